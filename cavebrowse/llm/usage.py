"""Reads the usage that a provider reports, from a reply that is passing by."""

import json
from contextlib import suppress
from typing import Any

from cavebrowse.llm import events
from cavebrowse.llm.dialects.base import Dialect, Json

_MOST_BYTES = 32 * 2**20


class Meter:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._framer = events.Framer()
        self._size = 0
        self._usage: Json = {}

    def feed(self, chunk: bytes, is_stream: bool) -> None:
        self._size += len(chunk)
        if not is_stream and self._size <= _MOST_BYTES:
            self._framer.hold(chunk)
        for event in self._framer.feed(chunk) if is_stream else ():
            if b'"usage' in event:
                self._note(events.data_of(event))

    def total(self) -> Json:
        rest = self._framer.rest()
        self._note(events.data_of(rest))
        with suppress(ValueError, RecursionError):
            whole = json.loads(rest)
            for reply in whole if isinstance(whole, list) else [whole]:
                self._note(reply)
        return self._usage

    def _note(self, event: object) -> None:
        """A stream's counts are running totals."""
        if isinstance(event, dict):
            given = self._dialect.usage_in(event)
            self._usage |= {name: value for name, value in given.items() if value is not None}


def added(first: Any, second: Any) -> Any:
    """The sum of two usage records, in the provider's own shape."""
    if isinstance(first, dict) and isinstance(second, dict):
        return {key: added(first.get(key), second.get(key)) for key in first | second}
    if type(first) is int and type(second) is int:
        return first + second
    return first if second is None else second
