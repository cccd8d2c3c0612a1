"""A Chrome of our own, which ends with its session."""

import asyncio
from collections.abc import Mapping

from browse.cdp.transports import Pipe
from browse.chrome import session_cookies
from browse.chrome.process import Chrome, HeadStart
from browse.errors import ProtocolError, Unavailable
from browse.page.browser import START_SECONDS, Browser
from cavebase.advice import DOCTOR

_SAVE_PROFILE_SECONDS = 5


class LaunchedBrowser(Browser):
    _chrome: Chrome | None = None

    async def _connect(self, env: Mapping[str, str]) -> None:
        options = await self.interceptor.launch_options()
        self._chrome = chrome = HeadStart.claim(options, env) or Chrome(options, env)
        self.pid, connection = chrome.pid, self.connection
        self.hatch = chrome.hatch
        connection.transport = await Pipe.open(chrome.pipe, connection.on_message, self.on_lost)

    async def _govern(self, downloads: str) -> None:
        self.downloads.follow(self.root, lambda _: True, folder=downloads, hatch=self.hatch)
        await self._guard(self.root)

    async def _take_over(self, downloads: str) -> None:
        await super()._take_over(downloads)
        if self.options.profile:
            if not await session_cookies.restore(self.root, self.options.profile):
                self.journal.add("note", "the profile's session cookies could not be restored")
        if not self.options.domains.has_rules:
            return
        try:
            async with asyncio.timeout(START_SECONDS):
                tab = await self.tab()
                await self.interceptor.check_routed(tab.session, tab.id)
        except (ProtocolError, TimeoutError):
            raise Unavailable("the browser did not confirm the domain rules", DOCTOR) from None

    async def _first_tab(self) -> None:
        while not self.tabs and not self.connection.closed:
            await self.journal.changed(0.5)

    def _start_failure(self) -> Unavailable:
        return (self._chrome and self._chrome.sandbox_failure()) or super()._start_failure()

    def _last_words(self) -> str:
        return (self._chrome and self._chrome.last_words()) or "no answer"

    async def close(self) -> None:
        chrome, self._chrome = self._chrome, None
        if chrome:
            keeps_profile = self.options.profile and not self.connection.closed
            if keeps_profile:
                if self._started:
                    await session_cookies.save(self.root, self.options.profile)
                self.root.send("Browser.close")
            await asyncio.to_thread(chrome.end, _SAVE_PROFILE_SECONDS if keeps_profile else 0)
        await super().close()
