"""The service's sessions: started on demand, each taking one call at a time, with a deadline."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from time import monotonic
from typing import TYPE_CHECKING, Any

from browse.errors import Unavailable
from browse.options import Options
from browse.page import navigation
from browse.redaction import Secrets
from cavebase.advice import OPEN
from cavebase.errors import CaveError, UsageError
from cavebrowse.operations.browser import InSession
from cavebrowse.operations.model import Call
from cavebrowse.secrets.vault import Vault
from cavebrowse.service import launch_options, policy_sources
from cavebrowse.service.deadlines import Deadline
from cavebrowse.service.live.activity import Activity
from cavebrowse.service.record import Record, recorded_names
from cavebrowse.service.repacking import REPACKER
from cavebrowse.service.session import Session
from policies.policy import Policy

if TYPE_CHECKING:
    from cavebrowse.service.live.server import LiveView

DEFAULT_SESSION = "default"
CALL_SECONDS = 26.0  # with the rescue of a stuck page, a call ends within 30
MOST_SESSIONS = 32
_REST_SECONDS = 0.5
_LONG_REST_SECONDS = 20
_CROWDED_REST_SECONDS = 2
_KEPT_READY = 2  # sessions, the last to be used
SessionCall = Call[InSession[Any]]
_NAME = re.compile(r"\w[\w.-]{0,63}", re.ASCII)


def session_name(call: Call) -> str:
    name: str = getattr(call.args, "session", None) or DEFAULT_SESSION
    if not _NAME.fullmatch(name):
        raise UsageError(f"{name[:70]!r} cannot name a session; use up to 64 letters and digits")
    return name


def _reads_what_is_open(call: Call) -> bool:
    """Such a call may start a browser, but in place of a lost one it would read a blank page."""
    name = call.args.operation.name
    return name == "eval" or (name == "state" and not call.args.change())


class Service:
    def __init__(self, home: str) -> None:
        self.home = home
        self.sessions: dict[str, Session] = {}
        self.activity = Activity()
        self.live: LiveView | None = None
        self._held: set[str] = set()
        self._has_closed = False

    @property
    def in_use(self) -> bool:
        return bool(self.sessions or self._held or (self.live and self.live.is_awaited))

    @property
    def closed_last_session(self) -> bool:
        return self._has_closed and not self.in_use

    def policy_of(self, name: str) -> Policy:
        """A session that idled out, or whose service died, is still bound until `close`."""
        session = self.sessions.get(name)
        return session.policy if session else Record(self.home, name).policy()

    def secrets_of(self, call: Call) -> Secrets:
        """Of the call's session, or of every session for a call that is about them all."""
        name = getattr(call.args, "session", "*") or DEFAULT_SESSION
        if name != "*":
            return self.sessions[name].secrets if name in self.sessions else Secrets()
        every = Secrets()
        for session in self.sessions.values():
            every.include(session.secrets)
        return every

    @asynccontextmanager
    async def using(
        self,
        call: SessionCall,
        *,
        opens_page: bool = False,
        seconds: float = CALL_SECONDS,
        asks: bool = False,
    ) -> AsyncIterator[Session]:
        """Wait for the session's turn. Only a call that `opens_page` may start a browser.

        While a person has control, only one that `asks` them gets a turn.
        """
        if not asks and (known := self.sessions.get(session_name(call))):
            known.person.refuse_if_in_control()  # at once, and not from the back of the queue
        deadline = Deadline(call, seconds)
        session = await self._turn(call, deadline)
        try:
            if not asks:
                session.person.refuse_if_in_control()
            async with deadline.starting():
                await self._ensure_browser(session, call, opens_page)
            session.vault = Vault(self.home, call.env)
            session.camera.seconds = seconds
            try:
                async with asyncio.timeout_at(deadline.when) as session.deadline:
                    await session.browser.wake()
                    yield session
            except TimeoutError:
                raise deadline.overdue(await navigation.rescue(session.browser)) from None
        finally:
            session.save_uids()
            session.used_at = monotonic()
            session.lock.release()
            # One that ran before keeps its options for the browser that replaces the lost one.
            if not session.has_run and self.sessions.get(session.name) is session:
                del self.sessions[session.name]
                session.closed = self._has_closed = True

    async def _turn(self, call: SessionCall, deadline: Deadline) -> Session:
        name, named = session_name(call), launch_options.requested(call)
        policy = policy_sources.requested(call)
        while True:
            session = self.sessions.get(name) or self._new_session(call, named, policy)
            await deadline.queue_for(session.lock, name)
            try:
                if not session.closed:
                    launch_options.check_agrees(session.options, named, name)
                    launch_options.check_covers(session.policy, policy, name)
                    return session
            except CaveError:
                session.lock.release()
                raise
            session.lock.release()

    def _new_session(self, call: SessionCall, named: dict[str, Any], policy: Policy) -> Session:
        name, is_confined = session_name(call), call.frontend in policy_sources.REMOTE
        if len(self.sessions) >= MOST_SESSIONS:
            raise Unavailable(f"{MOST_SESSIONS} sessions are running", "close one first")
        if (earlier := self.policy_of(name)) != Policy():
            launch_options.check_covers(earlier, policy, name)
            policy = earlier
        launch_options.check_enforceable(named, policy.domains)
        options = Options(**named, domains=policy.domains, is_confined=is_confined)
        self.sessions[name] = Session(name, self.home, options, policy)
        return self.sessions[name]

    async def _ensure_browser(self, session: Session, call: Call, opens_page: bool) -> None:
        lost = session.started and session.browser.connection.closed
        if lost:
            await session.stop()
        if not session.started:
            await self._start(session, call, opens_page, lost)
        is_choosing = opens_page or call.args.operation.name == "tabs"
        if session.browser.is_everyday and not (session.browser.active or is_choosing):
            cause = "no tab of the user's Chrome is in use"
            raise Unavailable(cause, "open one with ", OPEN, ", or list the tabs and switch to one")

    async def _start(self, session: Session, call: Call, opens_page: bool, lost: bool) -> None:
        was_cut_off, session.was_cut_off = session.was_cut_off, False
        if (lost or was_cut_off) and (not opens_page or _reads_what_is_open(call)):
            session.has_run = True  # it stays, so that this is said once
            raise self._no_page(session, lost=True)
        if not (opens_page or session.options.cdp):
            raise self._no_page(session, lost)
        await session.start(call.env, call.notice)
        if session.closed:
            await session.stop()
            raise self._no_page(session, lost=True)
        if lost:
            session.browser.journal.add("note", "the browser had gone, and this is a new one")

    async def close(self, name: str) -> bool:
        """A call that is under way fails, which is how a stuck session is ended."""
        session = self.sessions.pop(name, None)
        self._has_closed = True
        if session:
            session.closed = True
            await session.stop()
        Record(self.home, name).remove()
        self.activity.forget(name)
        return session is not None

    async def close_all(self) -> int:
        self._has_closed = True
        if self.live:
            self.live.dismiss()
        names = {*self.sessions, *recorded_names(self.home)}
        return sum(await asyncio.gather(*map(self.close, names)))

    async def end_all(self) -> None:
        await asyncio.gather(*map(self.end, list(self.sessions.values())))
        REPACKER.finish()

    def _is_resting(self) -> bool:
        sessions, since = list(self.sessions.values()), monotonic() - _REST_SECONDS
        return not any(each.lock.locked() or each.used_at > since for each in sessions)

    async def close_idle(self, seconds: float) -> None:
        REPACKER.work_while(self._is_resting)
        latest_first = sorted(self.sessions.values(), key=lambda each: -each.used_at)
        for rank, session in enumerate(latest_first):
            is_wanted = session.name in self._held or session.person.holder
            unused = not (session.lock.locked() or is_wanted)
            if session.started and session.browser.connection.closed:
                await session.browser.close()  # leaves no zombie or profile behind
            if unused and monotonic() - session.used_at > seconds:
                await self.end(session)
            elif session.started and not (session.lock.locked() or self.live):
                grace = _LONG_REST_SECONDS if rank < _KEPT_READY else _CROWDED_REST_SECONDS
                if monotonic() - session.used_at > grace:
                    session.browser.rest()
            if self._is_resting():
                session.camera.free_what_is_gone()

    async def end(self, session: Session) -> None:
        """As `close`, but the agent may still hold uids, so their numbers stay taken."""
        self.sessions.pop(session.name, None)
        session.closed = self._has_closed = True
        self.activity.forget(session.name)
        await session.stop()

    async def hold(self, name: str, until: Awaitable[object]) -> None:
        """Keep a session for as long as its owner's connection lasts."""
        self._held.add(name)
        try:
            await until
        finally:
            if _NAME.fullmatch(name):
                await self.close(name)
            self._held.discard(name)

    def _no_page(self, session: Session, lost: bool) -> CaveError:
        what = "the browser has gone, and its uids with it" if lost else "no page is open"
        where = (
            ""
            if session.name in (DEFAULT_SESSION, *self._held)
            else f" in session {session.name!r}"
        )
        return CaveError("cave_browser_unavailable", f"{what}{where}", "open one with ", OPEN)
