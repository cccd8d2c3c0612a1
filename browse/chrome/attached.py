"""Somebody else's Chrome. We touch only the tabs that we were given or opened."""

from collections.abc import Mapping

from browse.cdp.transports import WebSocket
from browse.page.browser import Browser
from browse.page.tab import Tab


class AttachedBrowser(Browser):
    async def _connect(self, env: Mapping[str, str]) -> None:
        opening = WebSocket.open(self.options.cdp, self.connection.on_message, self._on_close)
        self.connection.transport = await opening

    def _is_ours(self, asking: Tab | None) -> bool:
        return asking is not None and asking is self.active
