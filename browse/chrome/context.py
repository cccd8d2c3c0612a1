"""A session's part of a Chrome that others may share: a browser context and its tabs."""

from collections.abc import Mapping

from browse.cdp.connection import CdpSession, Json, gone
from browse.chrome.launched import LaunchedBrowser
from browse.chrome.process import Chrome, HeadStart
from browse.chrome.rest import Rest
from browse.chrome.shared_chrome import DEFAULT_CONTEXT, SharedChrome, kind_of
from browse.options import Options

_WORKERS = ("service_worker", "shared_worker")


def may_share(options: Options) -> bool:
    """A profile is a whole Chrome's, and a person who quits a window ends all the others."""
    return not (options.cdp or options.profile or options.headed or options.unshared)


class ContextBrowser(LaunchedBrowser):
    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._shared: SharedChrome | None = None
        self._rest = Rest(self)

    async def _connect(self, env: Mapping[str, str]) -> None:
        kind, options = kind_of(self.options, env), await self.interceptor.launch_options()
        while shared := SharedChrome.open_to.get(kind):
            self._shared = shared
            if await shared.admit(self, options.proxy):
                break
            await self._leave()
        else:
            chrome = HeadStart.claim(options, env) or Chrome(options, env)
            self._shared = shared = SharedChrome(kind, chrome, self)
        await shared.wait_until_connected()
        if (context := shared.members.get(self)) is None:  # it was closed meanwhile
            raise gone()
        self._chrome, self.pid, self.hatch = shared.chrome, shared.chrome.pid, shared.chrome.hatch
        self.connection.branch_from(shared.trunk, context)

    async def _govern(self, downloads: str) -> None:
        self.downloads.follow(self.root, self._began_here, folder=downloads, hatch=self.hatch)

    def _began_here(self, frame: str) -> bool:
        """Chrome does not say whose a download is."""
        return not self.has_company() or self._has_used(frame)

    def _prepare(self, target: CdpSession) -> None:
        """Requests are caught at each target, since the browser's own events name no context."""
        self.interceptor.follow(target)
        self.clipboard.follow(target)

    async def _first_tab(self) -> None:
        if self.connection.context == DEFAULT_CONTEXT:
            await super()._first_tab()
        else:
            await self.new_tab()

    def _attached(self, event: Json) -> None:
        if event["targetInfo"]["type"] not in _WORKERS:
            return super()._attached(event)
        worker = self.connection.session(event["sessionId"])

        def resume(_: object = None) -> None:
            worker.send("Runtime.runIfWaitingForDebugger")

        self.interceptor.follow(worker)
        worker.on("Inspector.targetReloadedAfterCrash", resume)  # as when it is needed again
        return resume()

    def has_company(self) -> bool:
        return self._shared is not None and len(self._shared.members) > 1

    def has_had_company(self) -> bool:
        return self._shared is not None and self._shared.has_had_guests

    def keep_to_itself(self) -> None:
        if self._shared:
            self._shared.shut_the_door()

    def rest(self) -> None:
        if self.has_company():
            self._rest.begin()

    async def wake(self) -> None:
        await self._rest.end()

    async def _leave(self) -> None:
        shared, self._shared = self._shared, None
        if shared:
            await shared.leave(self)

    async def close(self) -> None:
        self._chrome = None
        self.on_lost()
        try:
            await self._leave()
        finally:
            self.interceptor.close()
