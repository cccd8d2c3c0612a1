"""The formats by name, and the order in which a payload is offered to them."""

import re
from dataclasses import replace
from importlib import import_module

from cavebase.errors import UsageError
from cavebase.pdf.document import is_pdf
from cavebrowse.engine.source import Document, Source
from cavebrowse.operations.engine import TYPES

BINARY = "binary"
PDF = "pdf"
_MODULES = {"search-result": "search", "repetition": "log"}
_STRUCTURED = ("html", "a11y", "toolschema", "json", "ndjson")
_BY_LINES = ("diff", "search-result", "code", "terminal", "config", "tabular", "log", "text")
# Lines of JSON are JSON to a caller who names the type.
_FORCED = {"json": ("toolschema", "json", "ndjson")}
# A first line that is whole in itself may open a log.
_LIKE_JSON = re.compile(
    r'\s*+(?![^\n]*[}\]]\n.)(?:(?:\[\s*+)*+\{\s*+"|(?:\[\s*+)++(?:"|[-\d.]++,)|\[{3})'
)


def identify(
    source: Source, content_type: str = "auto", *, pdfs: bool = True
) -> tuple[str, Document | None]:
    """The payload's type, and its document unless it is binary or malformed."""
    if content_type not in TYPES:
        raise UsageError(f"content_type is {content_type!r}; use {', '.join(TYPES)}")
    if pdfs and content_type == "auto" and is_pdf(source.data):
        return PDF, import_module("cavebrowse.engine.formats.pdf").read(source)
    if content_type != "auto":
        found = _first(replace(source, forced=True), _FORCED.get(content_type, (content_type,)))
        return content_type, found and found[1]
    if found := _first(source, _STRUCTURED):
        return found
    if _LIKE_JSON.match(source.text):
        return "json", None
    return _first(source, _BY_LINES) or (BINARY if source.data else "text", None)


def _first(source: Source, names: tuple[str, ...]) -> tuple[str, Document] | None:
    for name in names:
        if source.text or name == "html":  # a browser passes over a NUL
            module = import_module(f"cavebrowse.engine.formats.{_MODULES.get(name, name)}")
            if document := module.read(source):
                return name, document
    return None
