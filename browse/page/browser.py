"""One browser and its tabs, however we came by it."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from time import monotonic
from urllib.parse import urlsplit

from browse.cdp.connection import CdpSession, Connection, Json
from browse.errors import Unavailable
from browse.events import Journal
from browse.network.auth import Credentials
from browse.network.interceptor import Interceptor
from browse.options import LIVE_PATH, Options
from browse.page.clipboard import Clipboard
from browse.page.dialogs import Dialogs
from browse.page.downloads import Downloads
from browse.page.emulation import Emulator
from browse.page.tab import AUTO_ATTACH, Tab
from cavebase.advice import DOCTOR
from cavebase.errors import CaveError, DeniedError

START_SECONDS = 30
_NEW_TAB_SECONDS = 3
_OWN_PAGES = ("chrome-extension:", "devtools:")


class Browser(ABC):
    pid: int | None = None
    hatch = ""  # the one folder that both we and a confined browser see
    is_everyday = False  # somebody's own, and not one that was started for us
    _is_attended = False  # a person may be at the window, even without --headed

    def __init__(self, options: Options) -> None:
        self.options = options
        self.connection = Connection()
        self.root = self.connection.browser
        self.journal = Journal()
        self.dialogs = Dialogs(self.journal)
        self.credentials = Credentials(options, self.journal)
        self.tabs: dict[str, Tab] = {}
        self.interceptor = Interceptor(options, self.credentials, self.journal, self.tabs)
        self.downloads = Downloads(self.journal)
        self.clipboard = Clipboard(self.has_had_company)
        self.emulator = Emulator(options.viewport, attended=self._is_attended or options.headed)
        self.past_origins: set[str] = set()  # with storage that no open tab may have been at
        self._closed: set[str] = set()  # the ids of tabs that we used
        self.active: Tab | None = None
        self._numbered = 0
        self._started = False
        self.notice: Callable[[str], object] = len  # to whoever waits for the start
        self.on_password: Callable[[str, str], object] = max  # with its text and its field

    async def start(self, env: Mapping[str, str], downloads: str) -> None:
        try:
            await self._connect(env)
            await self._take_over(downloads)
        except BaseException:
            await self.close()
            raise

    @abstractmethod
    async def _connect(self, env: Mapping[str, str]) -> None:
        """Give the connection its transport."""

    async def _take_over(self, downloads: str) -> None:
        self.root.on("Target.attachedToTarget", self._attached)
        self.root.on("Target.detachedFromTarget", self._detached)
        try:
            async with asyncio.timeout(START_SECONDS):
                await self._govern(downloads)
                await self.root.call("Target.setAutoAttach", **AUTO_ATTACH)
                await self._first_tab()
        except (CaveError, TimeoutError):
            raise self._start_failure() from None
        self._started = True

    @abstractmethod
    async def _govern(self, downloads: str) -> None:
        """Set up what holds for the whole browser."""

    def _prepare(self, target: CdpSession) -> None:
        """Set up a tab that we use, or a frame or worker of one, before it runs."""
        return

    def _may_fall_to(self, tab: Tab) -> bool:
        """Whether a tab may become the active one without being asked for."""
        return tab.is_used or not self.is_everyday

    def _guard(self, scope: CdpSession) -> asyncio.Future[bytes]:
        if self.options.insecure:
            scope.send("Security.setIgnoreCertificateErrors", ignore=True)
        return self.interceptor.follow(scope)

    async def _first_tab(self) -> None:
        return None

    def _start_failure(self) -> Unavailable:
        return Unavailable(f"the browser did not start ({self._last_words()})", DOCTOR)

    def _last_words(self) -> str:
        return "no answer"

    def _is_ours(self, asking: Tab | None) -> bool:
        """Whether a new tab, which `asking` opened, is for us to drive."""
        return True

    def _has_used(self, frame: str) -> bool:
        open_now = (tab.frames.get(frame) for tab in self.tabs.values() if tab.is_used)
        return frame in self._closed or any(open_now)  # a tab that only downloads closes at once

    def has_company(self) -> bool:
        """Whether another session uses the same Chrome."""
        return False

    def has_had_company(self) -> bool:
        return False

    def keep_to_itself(self) -> None:
        """Let no later session share its Chrome."""
        return

    def rest(self) -> None:
        """No call has come for a while, so it may give memory back."""
        return

    async def wake(self) -> None:
        return

    async def close(self) -> None:
        self.interceptor.close()
        if hasattr(self.connection, "transport"):
            self.connection.transport.close()
        self.connection.on_close()

    async def tab(self) -> Tab:
        """The active tab, or a blank one if none is left."""
        tab = self.active or await self.new_tab()
        await tab.ready()
        if self.options.is_confined and urlsplit(tab.frames.main.url).path.startswith(LIVE_PATH):
            cause = "this tab shows the live view, which is for a person"
            raise DeniedError("cave_browser_url_denied", cause, "use another tab")
        return tab

    async def new_tab(self) -> Tab:
        made = await self.root.call(
            "Target.createTarget", url="about:blank", background=self.is_everyday
        )
        while made["targetId"] not in self.tabs:
            await self.root.call("Target.getTargetInfo", targetId=made["targetId"])
            await self.journal.changed(0.05)
        self.active = tab = self.tabs[made["targetId"]]
        tab.borrowed = False
        await tab.ready()
        return tab

    async def activate(self, tab: Tab) -> None:
        self.active = tab
        await self.root.call("Target.activateTarget", targetId=tab.id)

    async def close_tab(self, tab: Tab) -> None:
        if len(self.tabs) == 1:  # Chrome leaves with its last tab
            await self.new_tab()
        self._forget(tab)
        with suppress(CaveError):
            await self.root.call("Target.closeTarget", targetId=tab.id)

    def _attached(self, event: Json) -> None:
        session, info = self.connection.session(event["sessionId"]), event["targetInfo"]
        if info["type"] != "page" or info["url"].startswith(_OWN_PAGES) or info.get("subtype"):
            # A shared worker that is detached before it has resumed never runs.
            session.send("Runtime.runIfWaitingForDebugger").add_done_callback(
                lambda _: self.root.send("Target.detachFromTarget", sessionId=session.id)
            )
            return
        attended = self._is_attended or self.options.headed
        tab = self.tabs[info["targetId"]] = Tab(
            info,
            session,
            self.emulator,
            self.journal,
            self.dialogs,
            self._prepare,
            attended,
            self.interceptor.pdf_bodies,
            self.downloads,
            self.interceptor.mocks,
        )
        tab.on_password = self.on_password
        self.credentials.follow(session)
        tab.number = self._numbered = self._numbered + 1
        opener = self.tabs.get(tab.opener)
        if opener and info.get("canAccessOpener"):
            tab.family = opener.family
        has_asked = self.active and monotonic() - self.active.opening_at < _NEW_TAB_SECONDS
        asking = opener or (self.active if has_asked else None)
        if not self._is_ours(asking):
            tab.borrowed = True  # somebody's own tab is left alone until it is used
            session.send("Runtime.runIfWaitingForDebugger")
        else:
            tab.start()
        if asking and self._started and not tab.borrowed:
            tab.opener, asking.opening_at = asking.id, 0.0
            tab.frames.main.asked_at = asyncio.get_running_loop().time()
            self.active = tab
            self.journal.add("tab", str(tab.number), "opened,active")
        self.active = self.active or (tab if self._may_fall_to(tab) else None)
        self.journal.pulse()

    def _detached(self, event: Json) -> None:
        tab = self.tabs.get(event.get("targetId", ""))
        if tab and tab.session.id == event["sessionId"]:
            was_active = tab is self.active
            self._forget(tab)
            if was_active:
                self.journal.add("tab", str(tab.number), "closed")
        self.connection.abandon(event["sessionId"], "its tab has closed")

    def _forget(self, tab: Tab) -> None:
        self.tabs.pop(tab.id, None)
        self.past_origins |= tab.frames.origins
        if tab.is_used:
            self._closed.add(tab.id)
        self.dialogs.forget(tab.session)
        for session in tab.sessions():
            self.connection.abandon(session.id, "its tab has closed")
        if tab is self.active:
            others = (self.tabs.get(tab.opener), *reversed(self.tabs.values()))
            self.active = next((each for each in others if each and self._may_fall_to(each)), None)
        self.journal.pulse()

    def on_lost(self) -> None:
        self.connection.on_close()
        self.journal.pulse()
