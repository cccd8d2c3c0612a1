"""Lays text out as full rows, since the blank end of a short line would cost as much as words."""

import re
import unicodedata
from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageDraw

from cavebase.errors import CaveError
from cavebrowse.agents.convert.fonts import Fonts, Glyph, is_wide
from cavebrowse.agents.convert.pricing import Provider

Row = list[Glyph]

_MARGIN = 4
_ROW_HEIGHT = 15
_WIDE_ROW_HEIGHT = 18
_DESCENT = 3
_BREAK_MARKS = "¶↵§¤"
_TAB_MARKS = "→⇥»¬"
_MARK_COLOUR = "#d00000"
_WORD = re.compile(r"[^\s\u2e80-\U0010ffff¶]{1,40}|.")
_PRESENTATION = re.compile("[\ufe0e\ufe0f]")  # these only choose an emoji's style


class Page(NamedTuple):
    rows: list[Row]
    width: int
    height: int


class Layout:
    def __init__(self, text: str, fonts: Fonts, provider: Provider) -> None:
        text = _PRESENTATION.sub("", unicodedata.normalize("NFC", text))
        text = re.sub(r"\r\n?", "\n", text).strip("\n")
        self.marks = {"\n": _unused(_BREAK_MARKS, text)}
        if "\t" in text:
            self.marks["\t"] = _unused(_TAB_MARKS, text)
        text = text.translate(str.maketrans(self.marks))
        self._row_height = _WIDE_ROW_HEIGHT if any(map(is_wide, set(text))) else _ROW_HEIGHT
        rows = _rows(text, fonts.glyphs(text), provider.width - 2 * _MARGIN)
        each = (provider.height - 2 * _MARGIN) // self._row_height
        parts = [rows[at : at + each] for at in range(0, len(rows), each)]
        self.pages = [
            Page(part, provider.width, len(part) * self._row_height + 2 * _MARGIN) for part in parts
        ]

    def png(self, page: Page) -> bytes:
        image = Image.new("RGB", (page.width, page.height), "white")
        draw = ImageDraw.Draw(image)
        for number, row in enumerate(page.rows, 1):
            left, baseline = _MARGIN, _MARGIN + number * self._row_height - _DESCENT
            for character, font, width in row:
                colour = _MARK_COLOUR if character in self.marks.values() else "black"
                draw.text((left, baseline), character, colour, font, anchor="ls")
                left += width
        image.save(output := BytesIO(), "PNG")
        return output.getvalue()


def _unused(marks: str, text: str) -> str:
    """A mark that the text has too could be read either way."""
    for mark in marks:
        if mark not in text:
            return mark
    raise CaveError("cave_cannot_draw", f"the text has each of {marks}; leave this skill as text")


def _rows(text: str, glyphs: dict[str, Glyph], width: int) -> list[Row]:
    rows: list[Row] = []
    room = 0
    for word in _WORD.findall(text):
        drawn = [glyphs[character] for character in word]
        needed = sum(glyph.width for glyph in drawn)
        if needed > room:
            rows.append([])
            room = width
        rows[-1] += drawn
        room -= needed
    return rows
