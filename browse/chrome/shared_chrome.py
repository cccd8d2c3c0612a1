"""One Chrome for several sessions. The first has its default context, and each later one its own.

An off-the-record context starts later and keeps its cache in memory, so a lone session has none.
"""

import asyncio
import re
from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import partial
from typing import ClassVar
from urllib.parse import urlsplit

from browse.cdp.connection import Connection, Json, result
from browse.cdp.transports import Pipe
from browse.chrome import platform
from browse.chrome.process import Chrome
from browse.network import interceptor
from browse.options import Options
from browse.page.browser import START_SECONDS, Browser
from cavebase.errors import CaveError

DEFAULT_CONTEXT = ""
_ANSWER_SECONDS = 10
_FOR_EVERY_SESSION = (
    "Target.detachedFromTarget",
    "Browser.downloadWillBegin",
    "Browser.downloadProgress",
)
# What Chrome reads of its environment: proxies, certificates, language, zone, fonts and flags.
_CHROME_READS = re.compile(
    r".*_PROXY|SOCKS_.*|SSL.*|NSS_.*|KRB5.*|HOME|XDG_(CONFIG|DATA)_.*|LANG.*|LC_.*|TZ"
    r"|FONTCONFIG_.*|CHROM(E|IUM)_.*",
    re.IGNORECASE,
)


def kind_of(options: Options, env: Mapping[str, str]) -> Hashable:
    """Sessions of one kind agree in all that holds for a whole Chrome."""
    of_a_context = ("header", "auth", "login", "state", "proxy", "domains")
    return (
        platform.find_browser(env),
        bool(options.proxy),
        options.domains.has_rules,
        options.domains.exempt,
        *(value for name, value in options._asdict().items() if name not in of_a_context),
        *sorted(item for item in env.items() if _CHROME_READS.fullmatch(item[0])),
    )


class SharedChrome:
    open_to: ClassVar[dict[Hashable, "SharedChrome"]] = {}  # those that a new session may join

    def __init__(self, kind: Hashable, chrome: Chrome, first: Browser) -> None:
        self.chrome = chrome
        self.trunk = Connection()
        self.members: dict[Browser, str | None] = {first: DEFAULT_CONTEXT}  # None while it joins
        self.has_had_guests = False
        self._kind = kind
        self._made: set[str] = set()
        self._in_default_context: dict[str, str] = {}  # tabs and workers, by their CDP session
        self._joining = asyncio.Lock()
        self._connected = asyncio.create_task(self._connect(first.options))
        self.open_to[kind] = self

    async def _connect(self, options: Options) -> None:
        trunk, root = self.trunk, self.trunk.browser
        trunk.transport = await Pipe.open(self.chrome.pipe, trunk.on_message, self._lost)
        root.on("Target.attachedToTarget", self._attached)
        root.on("Target.detachedFromTarget", self._detached)
        for event in _FOR_EVERY_SESSION:
            root.on(event, partial(self._tell_all, event))
        if options.insecure:
            root.send("Security.setIgnoreCertificateErrors", ignore=True)
        self._guarded = interceptor.guard_the_rest(root, options)

    async def wait_until_connected(self) -> None:
        await asyncio.shield(self._connected)

    async def admit(self, browser: Browser, proxy: str) -> bool:
        """False if this Chrome has gone or is stuck, and then nobody else will try it."""
        self.members[browser] = None
        try:
            async with asyncio.timeout(START_SECONDS):
                await self.wait_until_connected()
                await asyncio.shield(self._guarded)
            async with self._joining, asyncio.timeout(_ANSWER_SECONDS):
                if self.open_to.get(self._kind) is not self:
                    return False
                self.has_had_guests = True
                made = self.trunk.browser.send("Target.createBrowserContext", **_routed(proxy))
                context = (await result(made))["browserContextId"]
        except (CaveError, TimeoutError):
            self.shut_the_door()
            return False
        self._made.add(context)
        if browser in self.members:  # or it was closed meanwhile
            self.members[browser] = context
        else:
            self._clear(browser, context)
        return True

    def shut_the_door(self) -> None:
        if self.open_to.get(self._kind) is self:
            del self.open_to[self._kind]

    async def leave(self, browser: Browser) -> None:
        """The last to leave ends Chrome."""
        context = self.members.pop(browser)
        if not self.members:
            self.shut_the_door()
            await asyncio.shield(self._end())
        elif context is not None and self._connected.done():
            try:
                async with asyncio.timeout(_ANSWER_SECONDS / 2):
                    with suppress(CaveError):
                        await self._clear(browser, context)
            except TimeoutError:  # it will be done if Chrome wakes
                self.shut_the_door()

    async def _end(self) -> None:
        await asyncio.wait([self._connected])
        await asyncio.to_thread(self.chrome.end)
        self.trunk.transport.close()

    def _clear(self, browser: Browser, context: str) -> asyncio.Future[bytes]:
        root = self.trunk.browser
        if context != DEFAULT_CONTEXT:
            return root.send("Target.disposeBrowserContext", browserContextId=context)
        # The default one cannot be disposed of. It is emptied, and never given out again.
        root.send("Browser.setDownloadBehavior", behavior="deny", eventsEnabled=True)
        for download in browser.downloads.running:
            root.send("Browser.cancelDownload", guid=download)
        for target in self._in_default_context.values():
            root.send("Target.closeTarget", targetId=target)
        return root.send("Storage.clearCookies")

    def _attached(self, event: Json) -> None:
        info = event["targetInfo"]
        context = info.get("browserContextId")
        if context not in self._made:
            context = DEFAULT_CONTEXT
            self._in_default_context[event["sessionId"]] = info["targetId"]
        if owner := next((each for each, its in self.members.items() if its == context), None):
            owner.root.tell("Target.attachedToTarget", event)
        else:  # of a session that has closed
            self.trunk.browser.send("Target.closeTarget", targetId=info["targetId"])

    def _detached(self, event: Json) -> None:
        self._in_default_context.pop(event["sessionId"], None)

    def _tell_all(self, name: str, event: Json) -> None:
        for member in list(self.members):
            member.root.tell(name, event)

    def _lost(self) -> None:
        self.shut_the_door()
        self.trunk.on_close()
        for member, context in list(self.members.items()):
            if context is not None:
                member.on_lost()


def _routed(proxy: str) -> Json:
    if not proxy:
        return {}
    parts = urlsplit(proxy)
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    return {"proxyServer": address, "proxyBypassList": "<-loopback>"}
