"""Somebody else's Chrome. We touch only the tabs that we were given or opened."""

import asyncio
from collections.abc import Mapping

from browse.cdp.connection import CdpSession
from browse.cdp.transports import ALLOW_SECONDS, WebSocket
from browse.chrome import discovery
from browse.options import AUTO
from browse.page.browser import Browser
from browse.page.tab import Tab

_PROMPT_SECONDS = 2


class AttachedBrowser(Browser):
    _is_attended = True

    async def _connect(self, env: Mapping[str, str]) -> None:
        url = self.options.cdp
        if url == AUTO:
            url = await asyncio.to_thread(discovery.own_chrome, env, self.options.profile)
        waiting = f"waiting up to {ALLOW_SECONDS} s for the browser; press Allow if it asks"
        reminder = asyncio.get_running_loop().call_later(_PROMPT_SECONDS, self.notice, waiting)
        try:
            link = await WebSocket.open(url, self.connection.on_message, self.on_lost)
        finally:
            reminder.cancel()
        self.connection.transport = link
        self.is_everyday = self.options.cdp == AUTO or link.was_allowed_by_hand

    async def activate(self, tab: Tab) -> None:
        if self.is_everyday:  # its window keeps showing the tab that its owner chose
            self.active = tab
        else:
            await super().activate(tab)

    async def _govern(self, downloads: str) -> None:
        """Chrome has one download folder for all tabs, so it stays where its owner put it."""
        self.downloads.follow(self.root, self._has_used)

    def _prepare(self, target: CdpSession) -> None:
        self._guard(target)

    def _is_ours(self, asking: Tab | None) -> bool:
        return asking is not None and asking is self.active and asking.is_used
