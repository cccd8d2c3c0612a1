"""The engine's operations. They run in the caller's process and start no browser."""

from functools import partial
from typing import Annotated

from cavebrowse.operations.browser import QUERY, Budget
from cavebrowse.operations.model import Handle, Json, Request, arg, operation, word
from cavebrowse.operations.results import Reply

TYPES = (
    *("auto", "json", "ndjson", "log", "terminal", "diff", "search-result", "tabular", "config"),
    *("text", "code", "html", "a11y", "toolschema", "toon", "repetition"),
)

File = Annotated[str | None, word("a file (default: standard input)", "[FILE]", "path")]
_Type = Annotated[str, arg("one of " + ", ".join(TYPES), choices=TYPES, metavar="T")]
_Query = Annotated[str, QUERY._replace(help="keep whatever matches this")]
_compress = partial(operation, group="Compress")


@_compress("compress", "engine.commands:compress", runs="terminal")
class Compress(Request[Reply]):
    """shorten JSON, logs, diffs, tables, code, HTML or a PDF, and keep the original

    The result goes to stdout and ends with the original's handle. A report goes to
    stderr as JSON. Input that is binary, malformed or no smaller passes through unchanged.
    """

    file: File = None
    type: _Type = "auto"
    query: _Query = ""
    budget: Budget = None
    toon: Annotated[bool, arg("the same as --type toon")] = False
    json: Json = False


@_compress("shrink", "engine.shrinking:shrink", runs="terminal")
class Shrink(Request[Reply]):
    """run a command, or read a pipe, and print its output shortened

    The command's stdout and stderr are merged, signals are passed on to it, and its
    exit status is ours: 127 if it cannot start, and 128 + N if signal N ended it.
    """

    command: Annotated[list[str], word("what to run", "[-- COMMAND...]")] = []
    type: _Type = "auto"
    query: _Query = ""
    budget: Budget = None
    file: Annotated[str | None, arg("read this file instead", "path", metavar="FILE")] = None
    stdin: Annotated[bool, arg("read stdin, as it does with no command")] = False
    raw: Annotated[bool, arg("print the output unchanged")] = False


@_compress("retrieve", "engine.commands:retrieve", read_only=True)
class Retrieve(Request[Reply]):
    """print the original behind a handle, or the part that you ask for"""

    handle: Handle
    words: Annotated[list[str], word("only the best 20 records for this", "[QUERY...]")] = []
    query: Annotated[str, QUERY._replace(help="the same as QUERY")] = ""
    lines: Annotated[str, arg("only these lines, counted from 1", metavar="A:B")] = ""


@_compress("detect", "engine.commands:detect", read_only=True, runs="terminal")
class Detect(Request[Reply]):
    """print the type that compress would take the input for"""

    file: File = None
    json: Json = False
