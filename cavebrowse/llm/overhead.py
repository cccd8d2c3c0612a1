"""The tokens that a request has only because of us, which every saving is reported net of."""

import re
from functools import lru_cache

from cavebrowse import tokens
from cavebrowse.llm import recovery
from cavebrowse.llm.dialects.base import Dialect, Json
from cavebrowse.llm.history import History
from cavebrowse.llm.splice import dumped, parsed

_count = lru_cache(maxsize=64)(tokens.count)  # the same texts come with every turn


def added(dialect: Dialect, body: str, server: str, saved: int) -> int:
    """`body` is as the provider got it. `server` is the MCP server that `wrap` gave the agent."""
    if recovery.NAME not in body and not (server and server in body):
        return 0
    request = parsed(body)
    retrieved = _retrieved(History(dialect, request)) if "ccr_" in body else []
    if retrieved and retrieved[-1] is not None:
        return tokens.count(body) + saved  # without us, there would be no such request at all
    return sum(map(_count, [*_tools(dialect, request, body, server), *filter(None, retrieved)]))


def _tools(dialect: Dialect, request: Json, body: str, server: str) -> list[str]:
    """Their definitions, and the names of those that the agent loads on demand."""
    prefix = f"mcp__{server}__"
    defined = [
        dumped(tool)
        for name, tool in dialect.tools(request)
        if recovery.is_retrieve(name) or (server and name.startswith(prefix))
    ]
    named = sorted(set(re.findall(prefix + r"\w+", body))) if server else []
    return [*defined, *named]


def _retrieved(history: History) -> list[str | None]:
    """What retrievals brought back. It ends with None unless the last turn did nothing else."""
    texts: list[str | None] = []
    for turn in history.turns:
        calls = history.calls(turn.items)
        ours = {call.id or call.name for call in calls if call.retrieves}
        results = [each for each in turn.results if (each.call or each.name) in ours] * bool(ours)
        texts += [text for result in results for _, text in result.texts]
        if not (calls and all(call.retrieves for call in calls)):
            texts.append(None)
    return texts
