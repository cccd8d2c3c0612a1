"""A pattern for a text in the spellings that pages, URLs and request bodies give it."""

import base64
import re
from html.entities import codepoint2name

_SHORTEST_LOOSE = 6  # a shorter text is found only as a whole word
_BETWEEN = r"(?:[ \n-]|%20)?"  # a code is often shown in groups
_WORD_START = r"(?:(?<![^\W_])|(?<=%[0-9a-f]{2})|(?<=\\[nrt]))"
_BASE64_MARKS = {"+": "(?:[+-]|%2[Bb])", "/": r"(?:[/_]|\\/|%2[Ff])"}
_CONTROL_ESCAPES = {"\n": "n", "\r": "r", "\t": "t"}


def any_spelling(text: str) -> str:
    """In any letter case, escaped for a URL, JSON or HTML, or as base64 or hex."""
    is_long = len(text) >= _SHORTEST_LOOSE
    spelled = (_BETWEEN * is_long).join(map(_character, text))
    if not is_long:
        return rf"(?i:{_WORD_START}{spelled}(?![^\W_]|\] [a-z]+ [\"{{]))"  # never a uid
    data = text.encode(errors="replace")
    return "|".join([f"(?i:{spelled}|{data.hex()})", *(_base64(data, at) for at in range(3))])


def _character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    code, data = ord(character), character.encode(errors="replace")
    units = character.encode("utf-16-be", errors="replace").hex(" ", 2).split()
    forms = [
        "".join(f"%(?:25)?{byte:02x}" for byte in data),
        "".join(rf"\\+u{unit}" for unit in units),
        f"&#0*{code};|&#x0*{code:x};",
        *([f"&{codepoint2name[code]};"] if code in codepoint2name else []),
        *([f"%{code:02x}"] if 0x7F < code <= 0xFF else []),  # a form on a Latin-1 page
        *([rf"\\+{_CONTROL_ESCAPES[character]}"] if character in _CONTROL_ESCAPES else []),
        *([r"[+\s]"] if character.isspace() else []),
        rf"\\{{0,3}}{re.escape(character)}",
    ]
    return f"(?:{'|'.join(forms)})"


def _base64(data: bytes, offset: int) -> str:
    """The characters that the data alone decides, when `offset` other bytes come before it."""
    encoded = base64.b64encode(bytes(offset) + data).decode()
    own = encoded[(0, 2, 3)[offset] : (offset + len(data)) * 4 // 3]
    return "".join(_BASE64_MARKS.get(mark, mark) for mark in own)
