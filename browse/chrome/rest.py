"""Gives back memory while a session is unused: its pages' garbage, and its windows' pictures.

A page keeps its emulated size and goes on running. Only its `outerHeight` changes meanwhile.
"""

import asyncio
import sys
from contextlib import suppress

from browse.page.browser import Browser
from cavebase.errors import CaveError

FOLDS = sys.platform == "linux"  # elsewhere the system may resize a window at a later moment
_FOLDED_HEIGHT = 1


class Rest:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._heights: dict[int, int] = {}  # by window
        self._beginning: asyncio.Task[None] | None = None

    def begin(self) -> None:
        self._beginning = self._beginning or asyncio.create_task(self._give_back())

    async def _give_back(self) -> None:
        root = self._browser.root
        for tab in list(self._browser.tabs.values()):
            tab.session.send("HeapProfiler.collectGarbage")
            if not FOLDS:
                continue
            with suppress(CaveError):
                window = await root.call("Browser.getWindowForTarget", targetId=tab.id)
                self._heights.setdefault(window["windowId"], window["bounds"]["height"])
                self._set_height(window["windowId"], _FOLDED_HEIGHT)

    async def end(self) -> None:
        """A folded window would give no screenshot."""
        if self._beginning:
            self._beginning.cancel()
            self._beginning = None
        if self._heights:
            await asyncio.wait([self._set_height(*each) for each in self._heights.items()])
            self._heights.clear()
            for tab in self._browser.tabs.values():
                self._browser.emulator.restore_size(tab.session)

    def _set_height(self, window: int, height: int) -> asyncio.Future[bytes]:
        bounds = {"height": height}
        return self._browser.root.send("Browser.setWindowBounds", windowId=window, bounds=bounds)
