"""What PDFium knows of one page: its words with their places, its links, fields and pictures."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from ctypes import c_double, c_ushort, create_string_buffer
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from cavebase.pdf import layout, paragraphs
from cavebase.pdf.document import Gap, Page
from cavebase.pdf.layout import Piece
from cavebase.text import UNSAFE, clean

Box = tuple[float, float, float, float]  # left, bottom, right and top, as the file has them

_BROKEN = "\x02"  # PDFium's hyphen at the end of a line, which no line break follows
_WORD = re.compile(rf"[^\s{_BROKEN}]+{_BROKEN}?|{_BROKEN}")
_LIGATURES = re.compile("[\u2f00-\u2fd5\ufb00-\ufdff\ufe70-\ufefc]+")  # and other forms of letters
_WEB_OR_MAIL = re.compile(r"(?:https?://|mailto:|tel:)(?:www\.)?(.+?)/?", re.IGNORECASE)
_FIELD_SIZE = 10.0
_PICTURE_SHARE = 0.05  # of the page; a smaller picture is a logo or an icon
_SCAN_SHARE = 0.5
_WORDS_OF_A_STAMP = 40  # a scan may have a header or a number put on it as text
_STROKES_OF_A_BLANK_PAGE = 20
_GARBLED_SHARE = 0.3
_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13


class Word(NamedTuple):
    text: str
    box: Box
    origin: tuple[float, float]
    size: float
    turns: int  # quarters, anticlockwise
    is_mapped: bool = True  # its font says which letters it draws


def plain(text: str) -> str:
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return UNSAFE.sub("\ufffd", clean(text))


def read_page(page: pdfium.PdfPage, spelling: paragraphs.Spelling) -> Page:
    with closing(page.get_textpage()) as text_page:
        words = list(_words(text_page.raw))
    shares = _picture_shares(page)
    gap: Gap | None = None
    is_photographed = len(words) < _WORDS_OF_A_STAMP and sum(shares) > _SCAN_SHARE
    if is_photographed or (not words and _draws_something(page)):
        gap = "scan"
    elif sum(not word.is_mapped for word in words) > len(words) * _GARBLED_SHARE:
        gap = "garbled"
    spelling.learn(word.text for word in words)
    by_turns: dict[int, list[Piece]] = defaultdict(list)
    for order, word in enumerate(_with_annotations(page, words)):
        by_turns[word.turns].append(_upright(word, order))
    directions = sorted(by_turns.values(), key=len, reverse=True)
    rows = [row for pieces in directions for row in layout.in_reading_order(pieces)]
    pictures = sum(share > _PICTURE_SHARE for share in shares)
    return Page(paragraphs.blocks(rows, spelling), gap if gap or rows else "blank", pictures)


def _words(text_page: Any) -> Iterator[Word]:
    codes = (
        raw.FPDFText_GetUnicode(text_page, at) for at in range(raw.FPDFText_CountChars(text_page))
    )
    text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
    for found in _WORD.finditer(text):
        yield from _placed(text_page, text, *found.span())


def _placed(text_page: Any, text: str, start: int, end: int) -> Iterator[Word]:
    first, last, matrix = raw.FS_RECTF(), raw.FS_RECTF(), raw.FS_MATRIX()
    x, y = c_double(), c_double()
    raw.FPDFText_GetLooseCharBox(text_page, start, first)
    raw.FPDFText_GetLooseCharBox(text_page, end - 1, last)
    raw.FPDFText_GetMatrix(text_page, start, matrix)
    raw.FPDFText_GetCharOrigin(text_page, start, x, y)
    size = abs(raw.FPDFText_GetFontSize(text_page, start)) * math.hypot(matrix.c, matrix.d)
    box = (
        *(min(first.left, last.left), min(first.bottom, last.bottom)),
        *(max(first.right, last.right), max(first.top, last.top)),
    )
    # A letter beyond the basic plane comes as two halves.
    word = text[start:end].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    word = plain(
        word[:-1] + paragraphs.HYPHEN if word[-1] == "\xad" else word.replace(_BROKEN, "-")
    )
    if word and math.isfinite(sum(box) + size + x.value + y.value):
        turns = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        is_mapped = raw.FPDFText_HasUnicodeMapError(text_page, start) != 1
        yield Word(word, box, (x.value, y.value), max(size, 1.0), turns, is_mapped)


def _upright(word: Word, order: int) -> Piece:
    """With x along the line and y down the page, whichever way the text is turned."""

    def turned(x: float, y: float) -> tuple[float, float]:
        return ((x, -y), (y, x), (-x, y), (-y, -x))[word.turns]

    left, right = sorted((turned(*word.box[:2])[0], turned(*word.box[2:])[0]))
    return Piece(word.text, left, right, turned(*word.origin)[1], word.size, order)


def _picture_shares(page: pdfium.PdfPage) -> list[float]:
    width, height = page.get_size()
    boxes = (each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return [(box[2] - box[0]) * (box[3] - box[1]) / max(width * height, 1) for box in boxes]


def _draws_something(page: pdfium.PdfPage) -> bool:
    """More than the background and the rules that a blank page may have."""
    paths = page.get_objects([raw.FPDF_PAGEOBJ_PATH])
    strokes = sum(raw.FPDFPath_CountSegments(each) for each in paths)
    others = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_TEXT])
    return strokes > _STROKES_OF_A_BLANK_PAGE or next(others, None) is not None


def _with_annotations(page: pdfium.PdfPage, words: list[Word]) -> list[Word]:
    """A link's address follows its words. Fields and comments stand where they are drawn."""
    printed, added = list(words), []
    turns = page.get_rotation() // 90
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, rect = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        raw.FPDFAnnot_GetRect(annotation, rect)
        (left, right), (bottom, top) = (
            sorted((rect.left, rect.right)),
            sorted((rect.bottom, rect.top)),
        )
        box, kind, text = (left, bottom, right, top), raw.FPDFAnnot_GetSubtype(annotation), ""
        if raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN:
            pass
        elif kind == raw.FPDF_ANNOT_LINK:
            text = _link(_address(page, annotation), box, printed)
        elif kind == raw.FPDF_ANNOT_WIDGET:
            text = _field(page.formenv, annotation, is_labelled=_has_words_beside(box, words))
        elif kind != raw.FPDF_ANNOT_POPUP:
            text = _wide(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
            text = f"Comment: {text}" if text and kind != raw.FPDF_ANNOT_FREETEXT else text
        raw.FPDFPage_CloseAnnot(annotation)
        if text and math.isfinite(sum(box)):
            base = max((bottom + top) / 2 - _FIELD_SIZE / 3, top - _FIELD_SIZE * 1.5)
            origin = ((left + right) / 2, base) if turns else (left, base)
            added.append(Word(text, box, origin, _FIELD_SIZE, turns))
    return printed + added


def _address(page: pdfium.PdfPage, annotation: Any) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    buffer = create_string_buffer(raw.FPDFAction_GetURIPath(page.pdf, action, None, 0) + 1)
    raw.FPDFAction_GetURIPath(page.pdf, action, buffer, len(buffer))
    return plain(buffer.value.decode(errors="replace"))


def _link(address: str, box: Box, words: list[Word]) -> str:
    """Puts the address after the link's last word, or returns it if the link has no words."""
    if not (found := _WEB_OR_MAIL.fullmatch(address)):
        return ""
    inside = [at for at, word in enumerate(words) if _is_within(word, box)]
    if not inside:
        return f"({address})"
    if found[1] not in "".join(words[at].text for at in inside):
        word = words[inside[-1]]
        stem = word.text.rstrip(".,;:")
        words[inside[-1]] = word._replace(text=f"{stem} ({address}){word.text[len(stem) :]}")
    return ""


def _is_within(word: Word, box: Box) -> bool:
    left, bottom, right, top = word.box
    return box[1] <= (bottom + top) / 2 <= box[3] and left + 1 < box[2] and right - 1 > box[0]


def _has_words_beside(box: Box, words: list[Word]) -> bool:
    return any(box[1] <= word.origin[1] <= box[3] for word in words)


def _field(form: Any, annotation: Any, *, is_labelled: bool) -> str:
    if form is None:  # the file has widgets and no form
        return _wide(raw.FPDFAnnot_GetStringValue, annotation, b"V")
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind == raw.FPDF_FORMFIELD_PUSHBUTTON:
        return ""
    value = _wide(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        value = "☑" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    elif kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
        chosen = (at for at in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, at))
        labels = (_wide(raw.FPDFAnnot_GetOptionLabel, form, annotation, at) for at in chosen)
        value = ", ".join(labels) or value
    elif value and raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD:
        value = "•••"
    if is_labelled or not value:
        return value
    name = _wide(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation)
    name = name or _wide(raw.FPDFAnnot_GetFormFieldName, form, annotation).rpartition(".")[2]
    return f"{name.rstrip(':')}: {value}" if name else value


def _wide(function: Callable[..., int], *args: Any) -> str:
    """PDFium is asked for a text's length, and then for the text in UTF-16."""
    buffer = (c_ushort * (function(*args, None, 0) // 2 + 1))()
    function(*args, buffer, len(buffer) * 2)
    return plain(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0"))
