"""What happened in the browser that no view shows, kept until it is reported."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

_MOST_EVENTS = 200


class Happening(NamedTuple):
    kind: str  # dialog, tab, download, toast, invalid, console, request or note
    text: str
    detail: str = ""


class Journal:
    def __init__(self) -> None:
        self._events: dict[Happening, int] = {}
        self._changed = asyncio.Event()

    def add(self, kind: str, text: str, detail: str = "") -> None:
        event = Happening(kind, text, detail)
        noisy = kind in ("console", "request", "dialog", "toast")
        if event in self._events or len(self._events) < _MOST_EVENTS or not noisy:
            self._events[event] = self._events.get(event, 0) + 1
        self.pulse()

    @property
    def has_news(self) -> bool:
        return bool(self._events)

    def take(self) -> dict[Happening, int]:
        """Each event with the number of times that it happened."""
        events, self._events = self._events, {}
        return events

    def peek(self) -> list[Happening]:
        return [*self._events]

    def put_back(self, events: dict[Happening, int]) -> None:
        """For events that were taken for a result which was then not printed."""
        self._events = events | self._events

    def pulse(self) -> None:
        """Wake whoever waits for the browser's state to change."""
        self._changed.set()
        self._changed = asyncio.Event()

    async def changed(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(max(0.0, seconds)):
                await self._changed.wait()
