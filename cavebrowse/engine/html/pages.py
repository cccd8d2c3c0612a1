"""Turns a page into Markdown: its content alone, or all that it shows."""

from cavebrowse.engine.html import Part, markdown
from cavebrowse.engine.html.blocks import Block
from cavebrowse.engine.html.content.selection import content_of, without_furniture
from cavebrowse.engine.html.metadata import Metadata
from cavebrowse.engine.html.parsing import parse


def convert(html: str, part: Part) -> str | None:
    parsed = parse(html)
    if parsed is None:
        return None
    metadata, blocks = parsed
    if part == "content":
        shown = content_of(blocks, metadata)
    else:
        shown = blocks if part == "all" else without_furniture(blocks)
    return markdown.write(_titled(shown, metadata), left_out=len(blocks) - len(shown))


def _titled(shown: list[Block], metadata: Metadata) -> list[Block]:
    if not metadata.title or any(block.is_title for block in shown):
        return shown
    return [Block(metadata.title, "heading", level=1), *shown]
