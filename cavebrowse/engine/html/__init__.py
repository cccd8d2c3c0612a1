"""HTML as compact Markdown, with no browser."""

from typing import Literal

from cavebrowse.engine.html.decoding import decode_html, looks_like_html

__all__ = ["decode_html", "looks_like_html", "to_markdown"]

Part = Literal["content", "all but menus", "all"]


def to_markdown(html: str, part: Part = "content") -> str | None:
    """That part of what a page shows. None if there is no text to show."""
    from cavebrowse.engine.html.pages import convert  # detecting a format needs no parser

    return convert(html, part)
