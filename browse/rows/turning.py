"""Clicks a pager, and waits for the rows that it brings or says why none came."""

import asyncio
from email.utils import parsedate_to_datetime
from time import monotonic, time

from browse.actions.devices import Mouse
from browse.errors import ProtocolError
from browse.network.request import Request
from browse.page.browser import Browser
from browse.page.element import Element
from browse.page.geometry import Point, on_screen
from browse.page.settling import Watch
from browse.rows.source import Source, State
from cavebase.errors import CaveError

_PAGE_SECONDS = 30
_GRACE_SECONDS = 1.0
_AIM_SECONDS = 3
_LONGEST_PAUSE = 120
_AIM = {"enabled": True, "anywhere": True, "guard": True, "align": None, "sameRow": False}


class Stopped(CaveError):
    """The list goes on, but we cannot."""

    def __init__(self, cause: str, pause: float | None = None, *, reload: bool = False) -> None:
        super().__init__("cave_rows_incomplete", cause)
        self.pause = pause  # after which the server said to try again
        self.reload = reload


async def click(browser: Browser, watch: Watch, pager: Element) -> None:
    """With the checks of any click, but without reading the page, which may be long by now."""
    deadline = monotonic() + _AIM_SECONDS
    watch.frame = pager.frame
    watch.arm()
    while True:
        spot = await pager.run("aim", _AIM)
        if "x" in spot:
            size = Point(spot["width"], spot["height"])
            point = await on_screen(pager.frame, Point(spot["x"], spot["y"]), size)
            if isinstance(point, Point):
                break
        if monotonic() > deadline:
            raise Stopped(f"its pager is {spot.get('obstacle', 'covered')}")
        await pager.run("paint")
    mouse = Mouse((await browser.tab()).session)
    await mouse.move(point)
    await mouse.press(point)
    await mouse.release(point)


async def arrival(
    browser: Browser, watch: Watch, source: Source, before: State, since: int
) -> State | None:
    """The list once it has changed, or None if it does not. `since` is a request's number."""
    began, rounds = monotonic(), 0
    while True:
        pending, tab = await watch.settle(), await browser.tab()
        requests = [request for request in tab.network.requests.values() if request.number > since]
        awaited = [
            r for r in requests if r.type in ("Document", "XHR", "Fetch") and not r.background
        ]
        if failed := [
            r
            for r in awaited
            if r.failed and r.type == "Document" and r.frame in (tab.id, source.element.frame.id)
        ]:
            raise _failure(failed[-1])
        try:
            now = await source.state(tab)
        except ProtocolError:
            now = None
        rounds += 1
        is_loading = pending and (rounds < 2 or any(not request.done for request in awaited))
        is_late = monotonic() > began + _PAGE_SECONDS
        has_changed = (
            now
            and now.count
            and (now.count, now.first, now.last) != (before.count, before.first, before.last)
        )
        failed = [request for request in awaited if request.failed]
        # A row that says "could not load" is no page of rows.
        if now and has_changed and not is_loading and not (failed and now.count == 1):
            return now
        if (
            failed
            and not is_loading
            and monotonic() > began + _GRACE_SECONDS
            and not await watch.expects_more()
        ):
            raise _failure(failed[-1])
        if is_late:
            raise Stopped(f"its rows did not come within {_PAGE_SECONDS} s")
        if not pending and monotonic() > began + _GRACE_SECONDS and not await watch.expects_more():
            return None if now is None or (not has_changed and now.count) else now
        await asyncio.sleep(0.05)


def _failure(request: Request) -> Stopped:
    cause = (
        f"it answered HTTP {request.status}"
        if request.status
        else f"it failed with {request.failure}"
    )
    asked = {name.lower(): value for name, value in request.response_headers.items()}.get(
        "retry-after", ""
    )
    try:
        pause = (
            float(asked)
            if asked.strip().isdecimal()
            else parsedate_to_datetime(asked).timestamp() - time()
        )
    except ValueError:
        return Stopped(cause)
    if pause > _LONGEST_PAUSE:
        return Stopped(f"{cause}, and asks for a pause of {pause:.0f} s")
    return Stopped(cause, max(0.0, pause), reload=request.type == "Document")
