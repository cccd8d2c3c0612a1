"""Requests that Chrome pauses for us: denied ones fail, and the rest get their credentials."""

import asyncio
from collections.abc import Container
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from browse.cdp.connection import CdpSession, Json
from browse.errors import Unavailable
from browse.events import Journal
from browse.network.auth import Credentials
from browse.network.mocks import Mocks
from browse.network.pdf_bodies import PdfBodies
from browse.options import LIVE_PATH, Options
from policies.hosts import RESERVED_MARKS, host_of

if TYPE_CHECKING:
    from browse.network.filter_proxy import FilterProxy

_MOST_NOTED_HOSTS = 20
_UPDATE_SECONDS = 5


def guard_the_rest(browser: CdpSession, options: Options) -> asyncio.Future[bytes]:
    """Where sessions catch requests at their own targets, deny what no target is seen to ask."""

    def paused(event: Json) -> None:
        url, request = event["request"]["url"], event["requestId"]
        if options.domains.is_off_limits(host_of(url)) or (
            options.is_confined and _is_live_view(url)
        ):
            browser.send("Fetch.failRequest", requestId=request, errorReason="BlockedByClient")
        else:
            browser.send("Fetch.continueRequest", requestId=request)

    browser.on("Fetch.requestPaused", paused)
    marks = [*RESERVED_MARKS, *[LIVE_PATH] * options.is_confined]
    return browser.send("Fetch.enable", patterns=[{"urlPattern": f"*{mark}*"} for mark in marks])


def _is_live_view(url: str) -> bool:
    return urlsplit(url).path.startswith(LIVE_PATH)


class Interceptor:
    def __init__(
        self, options: Options, credentials: Credentials, journal: Journal, tabs: Container[str]
    ) -> None:
        self.proxy: FilterProxy | None = None
        self.pdf_bodies = PdfBodies()
        self.mocks = Mocks()
        self._scopes: list[CdpSession] = []
        self._options = options
        self._credentials = credentials
        self._journal = journal
        self._tabs = tabs
        self._noted: set[str] = set()

    async def launch_options(self) -> Options:
        """Start the filtering proxy, if there are rules for it, and point the browser at it."""
        if not self._options.domains.has_rules:
            return self._options
        from browse.network.filter_proxy import FilterProxy

        self.proxy = FilterProxy(self._options.domains, self._options.proxy)
        await self.proxy.start()
        return self._options._replace(proxy=self.proxy.url)

    def follow(self, scope: CdpSession) -> asyncio.Future[bytes]:
        scope.on("Fetch.requestPaused", lambda event: self._paused(scope, event))
        scope.on("Fetch.authRequired", lambda event: self._credentials.answer(scope, event))
        self._scopes = [*(s for s in self._scopes if s.id in s.connection.sessions), scope]
        return self._enable(scope)

    async def update(self) -> None:
        """After the mocks have changed. A tab that is stuck is not waited for."""
        if replies := [self._enable(scope) for scope in self._scopes]:
            await asyncio.wait(replies, timeout=_UPDATE_SECONDS)

    def _enable(self, scope: CdpSession) -> asyncio.Future[bytes]:
        """Without rules, credentials or mocks, Chrome pauses only what may be a reserved host.

        The cheaper blockers do not serve: setBlockedURLs lets navigations through, and the
        patterns of emulateNetworkConditionsByRule cannot express an IPv4 range.
        """
        everything = self.proxy or self._credentials.are_given or self.mocks.active
        globs = ["*"] if everything else [f"*{mark}*" for mark in RESERVED_MARKS]
        globs += [f"*{LIVE_PATH}*"] * (self._options.is_confined and not everything)
        patterns = [{"urlPattern": glob} for glob in globs]
        patterns.append({"resourceType": "Document", "requestStage": "Response"})
        return scope.send("Fetch.enable", patterns=patterns, handleAuthRequests=True)

    async def check_routed(self, tab: CdpSession, frame_id: str) -> None:
        """A wrapper script or a managed setting can override the proxy that we asked for."""
        assert self.proxy is not None
        await tab.call(
            "Network.loadNetworkResource",
            frameId=frame_id,
            url=self.proxy.url,
            options={"disableCache": True, "includeCredentials": False},
        )
        if not self.proxy.probed:
            raise Unavailable(
                "this browser ignores our filtering proxy, so domain rules cannot be enforced",
                "remove its own proxy settings, or set CAVEMAN_BROWSE_CHROME to another",
            )

    def close(self) -> None:
        if self.proxy:
            self.proxy.close()

    def _paused(self, scope: CdpSession, event: Json) -> None:
        request, paused = event["request"], event["requestId"]
        is_response = "responseErrorReason" in event or "responseStatusCode" in event
        if reason := self._true_failure(event) if is_response else self._denial(event):
            scope.send("Fetch.failRequest", requestId=paused, errorReason=reason)
        elif not (self.pdf_bodies if is_response else self.mocks).takes(scope, event):
            changes = {} if is_response else self._credentials.changes(request)
            scope.send("Fetch.continueRequest", requestId=paused, **changes)

    def _denial(self, event: Json) -> str:
        url = event["request"]["url"]
        is_page = event.get("resourceType") == "Document" and event.get("frameId") in self._tabs
        if is_page:
            self._noted.clear()
        if self._options.is_confined and _is_live_view(url):
            return "BlockedByClient"
        host = host_of(url)
        objection = host and self._options.domains.objection(host)
        if not objection or (self.proxy and url == self.proxy.url + "/"):
            return ""
        # A denied page becomes an error; a denied part of one would just be missing.
        if not is_page and host not in self._noted and len(self._noted) < _MOST_NOTED_HOSTS:
            self._noted.add(host)
            self._journal.add("note", f"not loaded: {host} {objection}")
        return "BlockedByClient"

    def _true_failure(self, event: Json) -> str:
        """Chrome only knows that our proxy hung up. The proxy knows why."""
        if not self.proxy or "responseErrorReason" not in event:
            return ""
        return self.proxy.failures.get(host_of(event["request"]["url"]), "")
