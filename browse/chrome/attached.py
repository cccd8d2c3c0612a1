"""Somebody else's Chrome. We touch only the tabs that we were given or opened."""

from collections.abc import Mapping

from browse.cdp.connection import CdpSession
from browse.cdp.transports import WebSocket
from browse.page.browser import Browser
from browse.page.tab import Tab


class AttachedBrowser(Browser):
    _is_attended = True

    async def _connect(self, env: Mapping[str, str]) -> None:
        opening = WebSocket.open(self.options.cdp, self.connection.on_message, self._on_close)
        self.connection.transport = await opening

    async def _govern(self, downloads: str) -> None:
        """Chrome has one download folder for all tabs, so it stays where its owner put it."""
        self.downloads.follow(self.root, self._has_used)

    def _prepare(self, target: CdpSession) -> None:
        self._guard(target)

    def _has_used(self, frame: str) -> bool:
        open_now = (tab.frames.get(frame) for tab in self.tabs.values() if tab.is_used)
        return frame in self._closed or any(open_now)  # a tab that only downloads closes at once

    def _is_ours(self, asking: Tab | None) -> bool:
        return asking is not None and asking is self.active and asking.is_used
