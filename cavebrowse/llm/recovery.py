"""The retrieve tool, for models whose agent does not bring it."""

import json
import re
from typing import Any

from cavebase.errors import CaveError, UsageError
from cavebrowse.engine.retrieval import retrieve
from cavebrowse.store import Store

# These three open the prompt: a change to them makes every running conversation miss its cache.
NAME = "caveman_retrieve"
DESCRIPTION = (
    "Get the original of a tool result that was shortened and names a ccr_ handle: "
    "all of it, the records that match query, or lines as in 10:20."
)
SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {name: {"type": "string"} for name in ("handle", "query", "lines")},
    "required": ["handle"],
}

POINTER = NAME + " <<ccr:{}>>"
_UNDER_ANY_PREFIX = re.compile(rf"(?:^|[\W_]){NAME}$")


def is_retrieve(tool: str) -> bool:
    return bool(_UNDER_ANY_PREFIX.search(tool))


def is_called_by(program: object) -> bool:
    """Codex's models reach MCP tools from a script."""
    return isinstance(program, str) and bool(re.search(rf"tools\W+\w*{NAME}\b", program))


def answer(arguments: object, store: Store) -> str:
    """What was asked for, or an error line from which the model can correct its call."""
    try:
        given = _object(arguments)
        handle = given.get("handle") or given.get("recovery_handle") or ""
        query, lines = (str(given.get(name) or "") for name in ("query", "lines"))
        return retrieve(str(handle), query, lines=lines, store=store).decode(errors="replace")
    except CaveError as error:
        return str(error)


def _object(arguments: object) -> dict[str, Any]:
    try:
        given = json.loads(arguments) if isinstance(arguments, str) else arguments
    except ValueError:
        given = None
    if not isinstance(given, dict):
        raise UsageError('the arguments are not a JSON object; give {"handle": "ccr_…"}')
    return given
