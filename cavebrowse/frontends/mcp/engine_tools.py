"""The five `caveman_*` tools."""

import asyncio
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from cavebase.errors import UsageError
from cavebrowse import tokens
from cavebrowse.frontends.mcp import paging
from cavebrowse.frontends.mcp.tool import Caller, Content, Tool, text, with_handle
from cavebrowse.operations.browser import BUDGET, QUERY
from cavebrowse.operations.engine import TYPES
from cavebrowse.operations.model import Param
from cavebrowse.operations.results import dumps
from cavebrowse.store import Store

_RETRIEVE = "caveman_retrieve"
_POINTER = _RETRIEVE + " {}"
_INPUT = text("input", required=True)


def compressed(
    args: Mapping[str, Any], store: Store, env: Mapping[str, str], pointer: str = _POINTER
) -> dict[str, Any]:
    """The result of `compress --json`, for text in hand. `pointer` says how to get it back."""
    from cavebrowse.engine.compression import Job, as_bytes
    from cavebrowse.engine.source import Source

    job = Job(
        store, env, args["type"] or "auto", args["query"] or "", args["budget"], pointer=pointer
    )
    result = job.run(Source(as_bytes(args["input"])))
    return {"compressed": result.compressed, **result.report()}


def _with_json_as_text(given: dict[str, Any]) -> dict[str, Any]:
    """Models write JSON as itself, and some hosts parse a text that looks like it."""
    is_json = isinstance(given.get("input"), dict | list)
    return given | {"input": dumps(given["input"])} if is_json else given


async def _as_json(caller: Caller, result: dict[str, Any]) -> Content:
    return await paging.bounded(caller, dumps(result), _RETRIEVE, whole=True)


async def _compress(caller: Caller, args: dict[str, Any]) -> Content:
    kinds = {args["content_type"], args["type"]} - {None}
    if len(kinds) > 1:
        raise UsageError("content_type and type differ; give one")
    args["type"] = kinds.pop() if kinds else None
    result = await asyncio.to_thread(compressed, args, caller.store, caller.env)
    caller.tally.requests += 1
    caller.tally.tokens_before += result["tokens_before"]
    caller.tally.tokens_after += result["tokens_after"]
    return await _as_json(caller, result)


async def _retrieve(caller: Caller, args: dict[str, Any]) -> Content:
    from cavebrowse.engine.retrieval import retrieve

    handle, query, lines = args["recovery_handle"], args["query"] or "", args["lines"] or ""
    if not (query.strip() or lines):
        return await paging.original(caller, handle, args["page"], _RETRIEVE)
    if (args["page"] or 1) > 1:
        raise UsageError("page is for the whole original; leave out page, or query and lines")
    found = await asyncio.to_thread(retrieve, handle, query, lines=lines, store=caller.store)
    return await paging.bounded(caller, found.decode(errors="replace"), _RETRIEVE)


async def _stats(caller: Caller, _: dict[str, Any]) -> Content:
    ratio = tokens.ratio(caller.tally.tokens_before, caller.tally.tokens_after)
    about = {"ratio": ratio, "basis": tokens.BASIS, "scope": "session"}
    return await _as_json(caller, asdict(caller.tally) | about)


async def _encode(caller: Caller, args: dict[str, Any]) -> Content:
    from cavebrowse.engine import toon

    return await _as_json(caller, await asyncio.to_thread(toon.encode_report, args["input"]))


async def _decode(caller: Caller, args: dict[str, Any]) -> Content:
    from cavebrowse.engine import toon

    decoded = await asyncio.to_thread(toon.decode, args["input"])
    return await paging.bounded(caller, decoded, _RETRIEVE, whole=True)


TOOLS = (
    Tool(
        "caveman_compress",
        "Shorten JSON, logs, diffs, tables, code or HTML; the original is stored under "
        "recovery_handle. Whatever matches query is kept. budget: max tokens.",
        (
            _INPUT,
            Param("content_type", "text", "", choices=TYPES),
            Param("type", "text", "", choices=TYPES, hidden=True),
            QUERY,
            BUDGET,
        ),
        _compress,
        "adds",
        prepare=_with_json_as_text,
    ),
    Tool(
        _RETRIEVE,
        "Get the original behind a ccr_ handle: by page, by query, or lines as in 10:20.",
        (text("recovery_handle", required=True), QUERY, text("lines"), paging.PAGE),
        _retrieve,
        prepare=with_handle,
    ),
    Tool("caveman_stats", "Tokens that caveman_compress saved in this session.", (), _stats),
    Tool(
        "caveman_toon_encode",
        "Write JSON text as TOON.",
        (_INPUT,),
        _encode,
        prepare=_with_json_as_text,
    ),
    Tool("caveman_toon_decode", "Write TOON as JSON text.", (_INPUT,), _decode),
)
