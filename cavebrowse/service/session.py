"""One session: its browser, its uids, and what it has shown."""

import asyncio
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from time import monotonic

from a11y.identity.uids import Uids
from a11y.page import Page
from browse.capture.camera import Camera
from browse.chrome.attached import AttachedBrowser
from browse.chrome.context import ContextBrowser, may_share
from browse.chrome.launched import LaunchedBrowser
from browse.options import Options
from browse.page.browser import Browser
from browse.redaction import Secrets
from cavebrowse.paths import private_directory
from cavebrowse.secrets.vault import Vault
from cavebrowse.service.flows.recording import Recording
from cavebrowse.service.person import Person
from cavebrowse.service.record import Record
from cavebrowse.service.signed_in import SignedIn
from policies.policy import Policy

_MOST_VIEWS = 4
_LARGEST_VIEW = 1000  # lines


class Session:
    def __init__(self, name: str, home: str, options: Options, policy: Policy) -> None:
        self.name = name
        self.options = options
        self.policy = policy
        self.lock = asyncio.Lock()  # calls queue
        self.deadline: asyncio.Timeout | None = None  # of the call that is running
        self.used_at = monotonic()
        self.closed = False
        self.secrets = Secrets()
        self.camera = Camera(self.secrets)
        self.browser = _browser_for(options)
        self.started = self.has_run = False
        self.shown: Page | None = None  # the page as last reported, against which changes count
        self.behind: Page | None = None  # the same, from before a modal dialog hid it
        self.views: list[Page] = []  # recent pages that were shown whole, with later changes
        self.recording = Recording()
        self.person = Person()
        self.vault = Vault(home, {})  # with the variables of the call that is running
        self.offered: object = None  # the secrets that were last named, and on which page
        self._signed_in: SignedIn | None = None
        self._home = home
        self._record = Record(home, name)
        self.uids = Uids(self._record.last_uid())
        self._saved_uid: int | None = None  # so the first call leaves a record, even with no uid
        self.was_cut_off = self._record.exists() and not options.cdp  # killed, or idle too long
        self.secrets.is_attended = bool(options.cdp or options.headed)
        if options.auth:
            self.secrets.add(options.auth[1])

    async def start(self, env: Mapping[str, str], notice: Callable[[str], object] = len) -> None:
        if self.options.login or self.options.state:
            self._signed_in = SignedIn(self._home, self.options)
        self.browser = _browser_for(self.options)
        self.browser.notice, self.browser.on_password = notice, self._typed
        self.browser.dialogs.unanswerable = self.policy.read_only
        self.shown = None
        downloads = private_directory(os.path.join(self._home, "browse", "downloads"))
        await self.browser.start(env, downloads)
        if self._signed_in:
            try:
                await self._signed_in.put_into(self.browser)
            except BaseException:
                await self.browser.close()
                raise
        self.started = self.has_run = True
        if self.policy != Policy() and not (self.closed or self._record.policy() == self.policy):
            with suppress(OSError):  # the rules still hold for as long as the service runs
                self._record.save_policy(self.policy)

    async def stop(self) -> None:
        was_started, self.started = self.started, False
        try:
            if was_started and self._signed_in:
                await self._signed_in.take_back(self.browser)
        finally:
            await self.browser.close()

    def _typed(self, password: str, field: str) -> None:
        if self.secrets.is_attended:
            self.secrets.add_personal(password, field)

    def remember(self, page: Page, instead_of: Page | None = None) -> None:
        if page.lines.size <= _LARGEST_VIEW and (instead_of is None or instead_of in self.views):
            others = [each for each in self.views if each not in (page, instead_of)]
            self.views = [*others, page][-_MOST_VIEWS:]

    def save_uids(self) -> None:
        """Before uids are printed, so that none is handed out again after a crash."""
        if self.uids.last != self._saved_uid and self.has_run and not self.closed:
            with suppress(OSError):  # a full disk must not cost the answer
                self._record.save_uid(self.uids.last)
                self._saved_uid = self.uids.last

    def forget_old_documents(self) -> None:
        tabs = self.browser.tabs.values()
        self.uids.keep_only({frame.document for tab in tabs for frame in tab.frames})


def _browser_for(options: Options) -> Browser:
    if may_share(options):
        return ContextBrowser(options)
    return AttachedBrowser(options) if options.cdp else LaunchedBrowser(options)
