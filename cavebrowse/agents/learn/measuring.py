"""Runs the engine on what an agent was really sent, and keeps none of it."""

from functools import lru_cache
from typing import NamedTuple

from cavebrowse import tokens
from cavebrowse.agents.memory_files import rules
from cavebrowse.engine.compression import compress
from cavebrowse.engine.streams import MAX_INPUT_BYTES
from cavebrowse.store import Store
from cavebrowse.store.database import IN_MEMORY


class Measure(NamedTuple):
    tokens: int
    saved: int
    content_type: str = "text"


def by_engine(text: str) -> Measure:
    data = text.encode(errors="replace")
    if len(data) > MAX_INPUT_BYTES:
        return Measure(tokens.count(text), 0)
    store = Store(IN_MEMORY)  # a new one each time, so that memory does not grow with the history
    try:
        result = compress(data, store=store)
    finally:
        store.database.close()
    saved = result.tokens_before - result.tokens_after
    return Measure(result.tokens_before, saved, result.content_type)


@lru_cache(maxsize=64)
def by_rules(text: str) -> Measure:
    before, after = tokens.count_each([text, rules.shorten(text)])
    return Measure(before, max(0, before - after))
