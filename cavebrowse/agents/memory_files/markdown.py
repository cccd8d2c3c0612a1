"""The one Markdown parser of this package, and the parts of a document by its account."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

PARSER = MarkdownIt("commonmark").enable("table")
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")


def lines_of(text: str) -> list[str]:
    """With their ends, and numbered as the parser numbers them."""
    return _LINE.findall(text)


def opens_section(token: Token) -> bool:
    return token.type == "heading_open" and token.level == 0


def sections_of(body: str) -> list[str]:
    """What precedes the first heading, even if that is nothing, then each heading with its text."""
    lines = lines_of(body)
    starts = [token.map[0] for token in PARSER.parse(body) if opens_section(token) and token.map]
    return ["".join(lines[start:end]) for start, end in pairwise([0, *starts, len(lines)])]
