"""Parses a page into its metadata and its blocks."""

import re
from collections import Counter

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from cavebrowse.engine.html.blocks import Block, read_blocks
from cavebrowse.engine.html.elements import NEVER_SHOWN
from cavebrowse.engine.html.metadata import Metadata, metadata_of

MAX_DEPTH = 5000  # parsing takes time in the square of the depth
_NEARLY_EMPTY = 200
_TAG = re.compile(
    r"<(script|style|svg)\b.*?(?:</\1|\Z)|<(/?)([a-z][\w:-]*+)(?=[\s/>])", re.IGNORECASE | re.DOTALL
)
# Void elements, and those whose end tag may be left out.
_NEVER_NESTING = re.compile(
    r"a|area|base|br|col|d[dt]|embed|hr|img|input|li|link|meta|option|p|param|r[pt]|source|t[dhr]"
    r"|track|wbr",
    re.IGNORECASE,
)


def parse(html: str) -> tuple[Metadata, list[Block]] | None:
    """None if the page shows no text, or is nested too deep to parse."""
    if _is_too_deep(html):
        return None
    source = html.removeprefix("\ufeff").encode(errors="replace")
    document = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)
    metadata = metadata_of(document)
    document.strip_tags(NEVER_SHOWN, recursive=True)
    blocks = _read(document)
    return (metadata, blocks) if blocks else None


def _is_too_deep(html: str) -> bool:
    depth, unclosed = 0, Counter[str]()
    for _, closes, name in map(re.Match.groups, _TAG.finditer(html)):
        if name and not _NEVER_NESTING.fullmatch(name):
            step = -min(unclosed[name.lower()], 1) if closes else 1
            unclosed[name.lower()] += step
            depth += step
        if depth > MAX_DEPTH:
            return True
    return False


def _read(document: LexborHTMLParser) -> list[Block]:
    if document.body is None:
        return []
    shown = read_blocks(document.body)
    weight = sum(block.weight for block in shown if not block.zones & {"nav", "edge", "consent"})
    if weight >= _NEARLY_EMPTY:
        return shown
    # Such a page waits for a script to reveal it, or has its content in <noscript>.
    everything = read_blocks(document.body, with_hidden=True)
    revealed = sum(block.weight for block in everything)
    revealed -= sum(block.weight for block in shown)
    return everything if not shown or revealed > 4 * _NEARLY_EMPTY else shown
