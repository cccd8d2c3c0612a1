"""Waits for the navigation, requests, timers and rendering that an action set off."""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import Any

from browse.errors import ProtocolError
from browse.page.browser import Browser
from browse.page.frames import Frame
from browse.page.tab import Tab

SETTLE_SECONDS = 3.0
_NAVIGATION_SECONDS = 20.0
_STREAM_SECONDS = 2.0
_TRICKLE = 100_000  # bytes a second; a large page that comes faster is waited for
_NEW_TAB_SECONDS = 1.0
_POLL_SECONDS = 0.05
_LONG_TIMER_MS = 1000


class Watch:
    """Made before the input, so that it can tell what the input caused."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._since = monotonic()
        self._deadline = 0.0
        self.frame: Frame | None = None  # where the input went

    def arm(self) -> None:
        self._since = monotonic()
        if tab := self._browser.active:
            tab.network.acting = True
            tab.network.acted_in = (self.frame or tab.frames.main).loader
            _tell_frames(tab, "arm")

    def include_earlier(self) -> None:
        """Also wait for the loads and requests that an earlier call left pending."""
        self._since -= _NAVIGATION_SECONDS

    def disarm(self) -> None:
        for tab in self._browser.tabs.values():
            tab.network.acting = False
        # The script that a dialog holds up still belongs to the action.
        if self._browser.active and not self._browser.dialogs.open:
            _tell_frames(self._browser.active, "disarm")

    async def settle(self, seconds: float = SETTLE_SECONDS) -> list[str]:
        """What is still running at the end. Empty only if the page was then seen to be quiet."""
        began = monotonic()
        self._deadline = began + seconds
        journal = self._browser.journal
        while True:
            tab = await self._browser.tab()
            tab.network.acting = True
            loader, pause = tab.frames.main.loader, _POLL_SECONDS
            if not (pending := self._outside(tab)):
                pending, pause = await self._inside(tab)
                pending += self._outside(tab)
                if not pending and tab is self._browser.active:
                    return []
            # Chrome holds our calls while it navigates, so that may be all that took so long.
            navigated = self._is_loading_document(tab) or tab.frames.main.loader != loader
            if navigated and await self._streams_on(tab):
                return ["the page's load"]
            if navigated and monotonic() < began + _NAVIGATION_SECONDS:
                self._deadline, pause = monotonic() + seconds, max(0.0, pause)
            if monotonic() >= self._deadline or pause < 0 or tab.crashed:
                return pending or ["a new tab"]
            if pause:
                await journal.changed(min(pause, self._deadline - monotonic()))

    async def is_fetching(self) -> bool:
        return bool(self._outside(await self._browser.tab()))

    async def expects_more(self) -> bool:
        """Whether a load, a request or a one-off timer, of any call, may yet change the page."""
        earlier, tab = Watch(self._browser), await self._browser.tab()
        earlier.include_earlier()
        if await earlier.is_fetching():
            return True
        with suppress(ProtocolError):
            return any([await frame.run("expectsMore") for frame in tab.frames if frame.world])
        return True

    def _is_loading_document(self, tab: Tab) -> bool:
        main = tab.frames.main
        loading = main.loading_since is not None and main.loading_since >= self._since
        return loading and main.parsed_at is None

    async def _streams_on(self, tab: Tab) -> bool:
        """Whether its answer is slow to end, though the page has something to show."""
        main = tab.frames.main
        request = tab.network.document(main.loader)
        if not request or request.done or request.started < self._since or not request.answered:
            return False
        if monotonic() - request.answered > max(_STREAM_SECONDS, request.size / _TRICKLE):
            with suppress(ProtocolError, TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS * 10):  # or it is busy with what it has
                    return bool(await main.run("hasWords")) and not request.done
        return False

    def _outside(self, tab: Tab) -> list[str]:
        """What the browser knows to be under way."""
        if tab.crashed:
            return ["a crashed tab"]
        pending = [f"the download of {name}" for name in self._browser.downloads.running.values()]
        if monotonic() - tab.opening_at < _NEW_TAB_SECONDS:
            pending.append("a new tab")
        if tab.frames.is_one_in_transit():
            pending.append("a frame's load")
        for frame in tab.frames:
            if frame.is_navigating() and (frame.loading_since or self._since) >= self._since:
                pending.append("a frame's load" if frame.parent else "the page's load")
        return pending + tab.network.pending(self._since, {frame.loader for frame in tab.frames})

    async def _inside(self, tab: Tab) -> tuple[list[str], float]:
        """What the page is still doing, and how long to pause; below zero, waiting is no use."""
        left = max(0.0, self._deadline - monotonic())
        frames = [f for f in tab.frames if f.parent is None or f.world is not None]
        try:
            async with asyncio.timeout(left + 1):
                states = await asyncio.gather(*(self._state(frame) for frame in frames))
        except TimeoutError:
            return ["a busy script"], -1
        if any(state is None or state["rendering"] for state in states):
            return ["rendering"], 0 if all(states) else _POLL_SECONDS
        timers = [timer for state in states for timer in state["timers"]]
        if not timers:
            return [], 0
        soonest = min(timer["left"] for timer in timers)
        # A long timer after a message most often hides that message again.
        announced = any(state["announced"] for state in states)
        if announced and all(timer["delay"] > _LONG_TIMER_MS for timer in timers):
            return [], 0
        pause = -1 if soonest / 1000 > left else min(soonest / 1000, _POLL_SECONDS * 4)
        return [f"a timer in {soonest:.0f} ms"], pause

    async def _state(self, frame: Frame) -> Any:
        painted = frame.parent is None or frame is self.frame
        with suppress(ProtocolError):
            return await frame.run("quiet", painted)
        return None if frame.parent is None else {"rendering": False, "timers": [], "announced": 0}


def _tell_frames(tab: Tab, name: str) -> None:
    for frame in tab.frames:
        if frame.world is not None:
            frame.start(name, executionContextId=frame.world)
