"""Shortens a catalog recoverably, or only says what that would save."""

from contextlib import suppress
from typing import Any

from cavebase.errors import CaveError
from cavebrowse import tokens
from cavebrowse.engine import exact_json
from cavebrowse.engine.catalog.tools import shrink_catalog, shrink_each
from cavebrowse.engine.source import Source
from cavebrowse.store import Store, StoreError

CONTENT_TYPE = "toolschema"


def shrink(data: bytes, store: Store) -> tuple[bytes, dict[str, Any]]:
    """The output and its report. The output is `data` itself unless the report has a handle."""
    text = Source(data).text
    before = tokens.count(text or data.decode(errors="replace"))
    unchanged = {"content_type": CONTENT_TYPE, **_saving(before, before), "basis": tokens.BASIS}
    shorter = shrink_catalog(text)
    if shorter is None:
        return data, unchanged | {"note": "this is not a tool catalog, and is unchanged"}
    after = tokens.count(shorter + "\n")
    if after >= before:
        return data, unchanged
    try:
        handle = store.put(data, CONTENT_TYPE)
    except StoreError as error:
        return data, unchanged | {"error": error.code, "note": error.message}
    with suppress(StoreError):  # the original is safe, and only `stats` is the poorer
        store.record(CONTENT_TYPE, before, after)
    report = unchanged | _saving(before, after) | {"recovery_handle": handle}
    return (shorter + "\n").encode(), report


def lint(json_text: str) -> dict[str, Any]:
    """Tools are counted as compact JSON, so that the file's layout makes no difference."""
    tools = shrink_each(json_text)
    if tools is None:
        raise CaveError(
            "cave_invalid_catalog",
            f"{_fault(json_text)}; give the JSON of an MCP, OpenAI or Anthropic tool list",
        )
    befores = tokens.count_each([tool.before for tool in tools])
    afters = tokens.count_each([tool.after for tool in tools])
    rows = [
        {"name": tool.name, **_saving(before, after)}
        for tool, before, after in zip(tools, befores, afters, strict=True)
    ]
    return {"tools": rows, **_saving(sum(befores), sum(afters)), "basis": tokens.BASIS}


def _fault(json_text: str) -> str:
    try:
        exact_json.parse(json_text)
    except ValueError as error:
        return f"this is not valid JSON ({error})"
    return "this is not a tool catalog"


def _saving(before: int, after: int) -> dict[str, Any]:
    return {"tokens_before": before, "tokens_after": after, "ratio": tokens.ratio(before, after)}
