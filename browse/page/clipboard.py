"""What a session has copied. Chrome has one clipboard for all, so a paste is checked against it."""

import asyncio
from collections.abc import Callable
from functools import partial

from browse import scripts
from browse.cdp.connection import CdpSession, Json
from browse.page.tab import Tab

_BINDING = "caveCopied"  # see js/clipboard.js
_PASTING_KEYS = ("v", "insert")


class Clipboard:
    def __init__(self, has_had_company: Callable[[], bool]) -> None:
        self._copy = "{}"  # as JSON, by type
        self._is_watched = False
        self._is_taken_over = False
        self._has_had_company = has_had_company

    def follow(self, target: CdpSession) -> None:
        self._is_watched = True
        target.on("Runtime.bindingCalled", self._copied)
        bind = partial(target.send, name=_BINDING, executionContextName=scripts.WORLD)
        # After the tab's scripts, or a page that is already open would not get it.
        asyncio.get_running_loop().call_soon(bind, "Runtime.addBinding")

    async def before_key(self, tab: Tab, key: str) -> None:
        if self._is_watched and key.lower() in _PASTING_KEYS:
            await _in_every_frame(tab, "finishCopy")
            await _in_every_frame(tab, "expectPaste", self._copy if self._is_mixed() else None)

    async def take_over(self, tab: Tab) -> None:
        """The other sessions have left. What they copied last goes too."""
        if self._is_mixed():
            main = tab.frames.main
            context = await main.context()
            await main.start("putCopy", self._copy, executionContextId=context, userGesture=True)
            self._is_taken_over = True

    def _is_mixed(self) -> bool:
        return self._has_had_company() and not self._is_taken_over

    def _copied(self, event: Json) -> None:
        if event["name"] == _BINDING:
            self._copy = event["payload"]


async def _in_every_frame(tab: Tab, name: str, *args: object) -> None:
    """A frame that this misses lets no paste through."""
    await asyncio.gather(*(f.run(name, *args) for f in tab.frames), return_exceptions=True)
