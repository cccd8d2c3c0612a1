"""`toon` and `catalog`."""

from contextlib import suppress

from cavebase.errors import CaveError
from cavebrowse.engine import toon
from cavebrowse.engine.decoding import decode
from cavebrowse.engine.source import Source
from cavebrowse.engine.streams import MAX_INPUT_BYTES, STDIN, read_input
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply, dumps
from cavebrowse.operations.tools import Catalog, CatalogLint, ToonDecode, ToonEncode
from cavebrowse.tools.printing import savings_table

_MAX_CATALOG_BYTES = 32 * 2**20
_DELIMITERS = {"comma": ",", "tab": "\t", "pipe": "|"}


def toon_encode(call: Call[ToonEncode]) -> Reply:
    text = _text(call, "cave_invalid_json")
    delimiter = _DELIMITERS[call.args.delimiter]
    return Reply(toon.encode(text, delimiter=delimiter, indent=call.args.indent))


def toon_decode(call: Call[ToonDecode]) -> Reply:
    # The parser strips one byte order mark, so it must not find the document's second in front.
    text = "\ufeff" + _text(call, "cave_invalid_toon")
    return Reply(toon.decode(text, indent=call.args.indent, strict=not call.args.lenient))


def catalog(call: Call[Catalog]) -> Reply:
    from cavebrowse.engine.catalog.reports import shrink
    from cavebrowse.store import open_store

    output, report = shrink(_read(call, _MAX_CATALOG_BYTES), open_store(call.env, call.cwd))
    return Reply(output, dumps(report), fields={"report": report})


def catalog_lint(call: Call[CatalogLint]) -> Reply:
    from cavebrowse.engine.catalog.reports import lint

    report = lint(Source(_read(call, _MAX_CATALOG_BYTES)).text)
    dearest = sorted(report["tools"], key=lambda tool: -tool["tokens_before"])
    return Reply(
        savings_table("tool", [*((t["name"], t) for t in dearest), ("total", report)]),
        fields=report,
    )


def _read(call: Call[Catalog | CatalogLint | ToonEncode | ToonDecode], limit: int) -> bytes:
    name = call.args.file
    return read_input(name if name in (None, STDIN) else call.path(name), limit)


def _text(call: Call[ToonEncode | ToonDecode], error_code: str) -> str:
    """A conversion is exact, so an encoding that had to be guessed is refused."""
    data = _read(call, MAX_INPUT_BYTES)
    with suppress(UnicodeDecodeError):
        decoded = decode(data, errors="strict")
        if decoded.encoding and not decoded.is_legacy:
            return decoded.text
    raise CaveError(error_code, "the input is not valid UTF-8 or UTF-16 text; save it as UTF-8")
