"""A tab's picture as it changes, for as long as somebody is looking."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple
from weakref import WeakKeyDictionary

from browse.cdp.connection import CdpSession, Json
from browse.page.tab import Tab

_FRAME_SECONDS = 1 / 15


class Picture(NamedTuple):
    jpeg: str  # base64
    width: float  # in CSS pixels
    height: float


class Screencast:
    def __init__(self, session: CdpSession) -> None:
        self.latest: Picture | None = None
        self._session = session
        self._viewers: list[Callable[[], object]] = []

    @classmethod
    def of(cls, tab: Tab) -> "Screencast":
        return _casts.setdefault(tab, cls(tab.session))

    @contextmanager
    def running(self) -> Iterator[None]:
        """Chrome draws a tab in the background only while it is being cast."""
        self.join(int)
        try:
            yield
        finally:
            self.leave(int)

    def join(self, on_picture: Callable[[], object]) -> None:
        self._viewers.append(on_picture)
        if len(self._viewers) == 1:
            self._session.on("Page.screencastFrame", self._arrived)
            self._session.send("Page.startScreencast", format="jpeg", quality=80, maxWidth=1920)

    def leave(self, on_picture: Callable[[], object]) -> None:
        self._viewers.remove(on_picture)
        if not self._viewers:
            self.latest = None
            self._session.off("Page.screencastFrame", self._arrived)
            self._session.send("Page.stopScreencast")

    def _arrived(self, event: Json) -> None:
        size = event["metadata"]
        self.latest = Picture(event["data"], size["deviceWidth"], size["deviceHeight"])

        def ask_for_the_next() -> None:
            self._session.send("Page.screencastFrameAck", sessionId=event["sessionId"])

        asyncio.get_running_loop().call_later(_FRAME_SECONDS, ask_for_the_next)
        for tell in self._viewers:
            tell()


_casts: WeakKeyDictionary[Tab, Screencast] = WeakKeyDictionary()
