"""The operations for TOON, tool catalogs, memory and the store."""

from functools import partial
from typing import Annotated

from cavebrowse.operations.engine import File
from cavebrowse.operations.model import Json, Request, arg, operation, word
from cavebrowse.operations.results import Reply

_Indent = Annotated[int, arg("spaces for each level", minimum=1, maximum=16, metavar="N")]
_Id = Annotated[str, word("a fact's id, as in mem_3f9a1c7b2e40")]
_Text = Annotated[list[str], word("the fact, at most 256 KiB; - reads it from standard input")]
_format = partial(operation, group="TOON and tool catalogs", runs="terminal")
_memory = partial(operation, group="Remember")
_store = partial(operation, group="Manage the store")


@_format("toon encode", "tools.conversions:toon_encode", read_only=True)
class ToonEncode(Request[Reply]):
    """write JSON as TOON"""

    file: File = None
    delimiter: Annotated[
        str, arg("what separates values (default comma)", choices=("comma", "tab", "pipe"))
    ] = "comma"
    indent: _Indent = 2


@_format("toon decode", "tools.conversions:toon_decode", read_only=True)
class ToonDecode(Request[Reply]):
    """write TOON as JSON"""

    file: File = None
    indent: _Indent = 2
    lenient: Annotated[bool, arg("accept wrong lengths, repeated keys and uneven indentation")] = (
        False
    )


@_format("catalog", "tools.conversions:catalog")
class Catalog(Request[Reply]):
    """shorten a list of MCP, OpenAI or Anthropic tools

    Prints JSON that a model's API accepts in place of the original. The counts and
    the original's handle go to standard error. Any other input passes through.
    """

    file: File = None


@_format("catalog lint", "tools.conversions:catalog_lint", read_only=True)
class CatalogLint(Request[Reply]):
    """show what each tool of a catalog costs, and what shortening would save"""

    file: File = None
    json: Json = False


@_memory("mem remember", "tools.facts:remember")
class Remember(Request[Reply]):
    """keep a fact and print its id"""

    text: _Text
    json: Json = False


@_memory("mem recall", "tools.facts:recall", read_only=True)
class Recall(Request[Reply]):
    """print the facts that bear on a query, best first"""

    query: Annotated[list[str], word("what to look for")]
    limit: Annotated[
        int | None, arg("the most facts to print (default 5)", minimum=1, metavar="N")
    ] = None
    budget: Annotated[
        int | None, arg("the most tokens to print (default 2000; 0: any)", metavar="N")
    ] = None
    json: Json = False


@_memory("mem supersede", "tools.facts:supersede")
class Supersede(Request[Reply]):
    """replace a fact, keep the old one in its history, and print the new id"""

    id: _Id
    text: _Text
    json: Json = False


@_memory("mem history", "tools.facts:history", read_only=True)
class History(Request[Reply]):
    """print every version of a fact, oldest first"""

    id: _Id
    json: Json = False


@_memory("mem forget", "tools.facts:forget")
class Forget(Request[Reply]):
    """erase one version of a fact"""

    id: _Id
    json: Json = False


@_memory("mem recover", "tools.facts:recover", read_only=True)
class RecoverFact(Request[Reply]):
    """print the whole of a fact that recall shortened"""

    handle: Annotated[str, word("as recall printed it")]


@_store("stats", "tools.storage:stats", read_only=True)
class Stats(Request[Reply]):
    """show the tokens saved so far, by type of content"""

    json: Json = False


@_store("gc", "tools.storage:gc")
class Gc(Request[Reply]):
    """remove old originals from the store, and old screenshots

    An original's age counts from the last time that its handle was printed. A screenshot that was
    saved with --output is left alone. The age defaults to CAVEMAN_CCR_RETENTION.
    """

    older_than: Annotated[
        str | None, arg("as in 30m, 12h, 7d or 4w; 0 removes all", metavar="AGE")
    ] = None
    json: Json = False
