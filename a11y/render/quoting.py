"""Page text is printed bare, unless it could pass for the view's own structure."""

import re

from a11y.tree import roles
from cavebase.text import UNSAFE_CHARACTERS, quote

_STRUCTURE = re.compile(rf'["|{UNSAFE_CHARACTERS}]|\[\w+\]|^[={{]')
_LINE_STRUCTURE = re.compile(r"[(`]|#+(?: |$)|[-+~](?: |$)")
_LINE_WORDS = roles.CONTAINERS | roles.CONTAINERS_IF_NAMED | {"page"}


def bare_or_quoted(text: str, *, starts_line: bool) -> str:
    if _STRUCTURE.search(text):
        return quote(text)
    if starts_line and (text in _LINE_WORDS or _LINE_STRUCTURE.match(text)):
        return quote(text)
    return text
