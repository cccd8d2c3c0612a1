"""An HTML page, as Markdown."""

from dataclasses import dataclass

from cavebrowse.engine.formats.text import Text
from cavebrowse.engine.html import decode_html, looks_like_html, to_markdown
from cavebrowse.engine.output import Draft
from cavebrowse.engine.source import Source


@dataclass
class Html:
    data: bytes

    def shorten(self, query: str) -> Draft | None:
        html = decode_html(self.data)
        # What is asked for may stand anywhere, in a sidebar or a footer too.
        whole = to_markdown(html, "all but menus") if query else None
        focused = Text(whole).shorten(query) if whole else None
        if focused and focused.method == "passages":
            return Draft(focused.lines, "markdown")
        markdown = to_markdown(html)
        return None if markdown is None else Draft(markdown.rstrip("\n").split("\n"), "markdown")

    def records(self) -> list[str]:
        html = decode_html(self.data)
        return Text(to_markdown(html, "all") or html).records()


def read(source: Source) -> Html | None:
    if source.forced:
        return Html(source.data) if b"<" in source.data else None
    return Html(source.data) if b"<" in source.data[:200] and looks_like_html(source.data) else None
