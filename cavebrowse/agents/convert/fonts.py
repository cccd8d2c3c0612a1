"""Finds, for each character, a font on this machine that really has it."""

import os
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from fontTools.ttLib import TTFont, TTLibError
from PIL import ImageFont

from cavebase.errors import CaveError

DIRECTORIES = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
    *("C:/Windows/Fonts", "~/AppData/Local/Microsoft/Windows/Fonts"),
)
# Fixed-width fonts come first, as they tell I, l and 1 apart.
_NAMES = (
    *("DejaVuSansMono.ttf", "Menlo.ttc", "NotoSansMono-Regular.ttf", "LiberationMono-Regular.ttf"),
    *("NotoSansCJK-Regular.ttc", "NotoSansCJK-VF.ttc", "SourceHanSans-Regular.ttc"),
    *("PingFang.ttc", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc", "wqy-microhei.ttc"),
    *("wqy-zenhei.ttc", "DejaVuSans.ttf", "Arial Unicode.ttf"),
    *("consola.ttf", "msyh.ttc", "malgun.ttf", "segoeui.ttf"),
)
# The smallest sizes, in pixels, at which the strokes stay apart.
_SIZE = 12
_WIDE_SIZE = 15


class Glyph(NamedTuple):
    character: str
    font: ImageFont.FreeTypeFont
    width: int


class Fonts:
    def __init__(self, given: list[str]) -> None:
        for path in given:
            if not _characters(path):
                raise CaveError("cave_font_missing", f"{path} is no font; give a TTF, OTF or TTC")
        self._paths = [*given, *_installed()]

    def glyphs(self, text: str) -> dict[str, Glyph]:
        """One for each character, or a refusal: an empty box would lose text in silence."""
        characters = sorted(set(text))
        if joined := [character for character in characters if _needs_shaping(character)]:
            raise CaveError(
                "cave_cannot_draw",
                f"{_listed(joined)} cannot be drawn one by one; leave this skill as text",
            )
        found = {character: self._glyph(character) for character in characters}
        if missing := [character for character in characters if found[character] is None]:
            raise CaveError(
                "cave_font_missing",
                f"no font here can draw {_listed(missing)}; install DejaVu Sans Mono or "
                "Noto Sans CJK, or name another with --font",
            )
        return {character: glyph for character, glyph in found.items() if glyph}

    def _glyph(self, character: str) -> Glyph | None:
        for path in self._paths:
            if ord(character) in _characters(path):
                font = _sized(path, _WIDE_SIZE if is_wide(character) else _SIZE)
                if character.isspace() or font.getmask(character).getbbox():
                    return Glyph(character, font, max(1, round(font.getlength(character))))
        return None


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in ("W", "F")


def _needs_shaping(character: str) -> bool:
    """Right-to-left scripts, combining marks, and characters that have no picture."""
    is_reversed = unicodedata.bidirectional(character) in ("R", "AL")
    return is_reversed or unicodedata.category(character)[0] in "MC"


def _listed(characters: list[str]) -> str:
    more = f" and {len(characters) - 3} more" if len(characters) > 3 else ""
    return ", ".join(f"{each} (U+{ord(each):04X})" for each in characters[:3]) + more


def _installed() -> Iterator[str]:
    found = {
        name: os.path.join(folder, name)
        for root in DIRECTORIES
        for folder, _, names in os.walk(os.path.expanduser(root))
        for name in names
    }
    return (found[name] for name in _NAMES if name in found)


@cache
def _characters(path: str) -> frozenset[int]:
    """Empty if the file is no font that can be drawn at our size."""
    try:
        _sized(path, _SIZE)
        with open(path, "rb") as file:
            return frozenset(TTFont(file, fontNumber=0, lazy=True).getBestCmap() or ())
    except (OSError, TTLibError, KeyError):
        return frozenset()


@cache
def _sized(path: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.FreeTypeFont(path, size, layout_engine=ImageFont.Layout.BASIC)
