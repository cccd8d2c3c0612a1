"""One tab: its sessions, frames and logs."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from browse import scripts
from browse.cdp.connection import CdpSession, Json, result
from browse.events import Journal
from browse.network.log import LARGEST_KEPT_BODY, Network
from browse.network.mocks import Mocks
from browse.network.pdf_bodies import PdfBodies
from browse.page.console import Console
from browse.page.dialogs import Dialogs
from browse.page.downloads import Downloads
from browse.page.emulation import Emulator
from browse.page.frames import Frames
from cavebase.errors import CaveError

_BINDING = "cavePassword"  # see js/secrets.js
AUTO_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
_BODY_BUFFER_BYTES = 32 * 2**20


class Tab:
    def __init__(
        self,
        info: Json,
        session: CdpSession,
        emulator: Emulator,
        journal: Journal,
        dialogs: Dialogs,
        prepare: Callable[[CdpSession], None],
        attended: bool,
        pdf_bodies: PdfBodies,
        downloads: Downloads,
        mocks: Mocks,
    ) -> None:
        self.id: str = info["targetId"]
        self.opener: str = info.get("openerId", "")
        self.family = self.id  # shared by windows whose scripts can reach each other
        self.number = 0
        self.session = session
        self.frames = Frames(self.id, session, journal)
        self.network = Network(self.frames.main, journal, mocks.answered)
        self.console = Console(journal)
        self.pdf_bodies = pdf_bodies
        self.downloads = downloads
        self.emulator = emulator
        self.on_password: Callable[[str, str], object] = max  # with its text and its field
        self.crashed = False
        self.borrowed = False  # it was open in a browser that we attached to
        self.opening_at = 0.0  # when the page last asked for a new tab
        self.chooser: tuple[CdpSession, Json] | None = None
        self._journal = journal
        self._dialogs = dialogs
        self._prepare = prepare
        self._attended = attended
        self._ready: asyncio.Task[None] | None = None
        self._joining: set[asyncio.Task[None]] = set()

    @property
    def url(self) -> str:
        return self.frames.main.unreachable or self.frames.main.url

    @property
    def is_used(self) -> bool:
        return self._ready is not None

    def sessions(self) -> list[CdpSession]:
        return list({frame.session: None for frame in self.frames})

    def start(self) -> None:
        if self.is_used:
            return
        session = self.session
        self._dialogs.follow(session)
        session.on("Inspector.targetCrashed", self._crashed)
        session.send("Inspector.enable")
        # A tab in the background would run no animation frames.
        session.send("Emulation.setFocusEmulationEnabled", enabled=True)
        self.frames.main.is_on_a_phone = bool(self.emulator.conditions.device)
        self._ready = self._join(session)

    async def ready(self) -> None:
        self.start()
        assert self._ready is not None
        await asyncio.shield(self._ready)

    def intercept_file_choosers(self, session: CdpSession, *, uploading: bool) -> None:
        """A person at the window must still be able to pick files."""
        session.send("Page.setInterceptFileChooserDialog", enabled=uploading or not self._attended)

    def take_chooser(self) -> tuple[CdpSession, Json] | None:
        chooser, self.chooser = self.chooser, None
        return chooser

    def _join(self, session: CdpSession) -> asyncio.Task[None]:
        """Chrome holds a new target until it is told to run, so no early event is missed."""
        self._prepare(session)
        for follower in (self.frames, self.network, self.console):
            follower.follow(session)
        session.on("Target.attachedToTarget", self._attached)
        session.on("Target.detachedFromTarget", self._detached)
        session.on("Page.windowOpen", self._opening)
        session.on("Page.fileChooserOpened", lambda event: self._choosing(session, event))
        session.send("Page.enable")
        tree = session.send("Page.getFrameTree")
        add_script = "Page.addScriptToEvaluateOnNewDocument"
        for name in ("timers", "denials"):
            session.send(add_script, source=scripts.source(name), runImmediately=True)
        isolated = scripts.isolated_world()
        session.send(add_script, source=isolated, worldName=scripts.WORLD, runImmediately=True)
        session.send("Runtime.enable")
        # After the script and Runtime.enable, or a page that is already open would not get it.
        session.on("Runtime.bindingCalled", self._typed)
        session.send("Runtime.addBinding", name=_BINDING, executionContextName=scripts.WORLD)
        session.send("Log.enable")
        session.send("Performance.enable")
        session.send(
            "Network.enable",
            maxTotalBufferSize=_BODY_BUFFER_BYTES,
            maxPostDataSize=LARGEST_KEPT_BODY,
        )
        self.emulator.follow(session, is_a_tab=session is self.session)
        self.intercept_file_choosers(session, uploading=False)
        session.send("Target.setAutoAttach", **AUTO_ATTACH)
        running = session.send("Runtime.runIfWaitingForDebugger")

        async def adopt_frames() -> None:
            with suppress(CaveError):
                self.frames.adopt(session, (await result(tree))["frameTree"])
                await running

        task = asyncio.create_task(adopt_frames())
        self._joining.add(task)
        task.add_done_callback(self._joining.discard)
        return task

    def _attached(self, event: Json) -> None:
        session, info = self.session.connection.session(event["sessionId"]), event["targetInfo"]
        if pdf := self.frames.pdf(info.get("parentFrameId")):
            pdf.viewer = session
        if info["type"] == "iframe" and not pdf:
            self.frames.moved_to(session, info["targetId"], info.get("parentFrameId"))
            session.on("Inspector.targetCrashed", lambda _: self._detached(event))
            self._join(session)
        else:
            self._prepare(session)
            if info["type"].endswith("worker"):
                self.emulator.follow_worker(session)
            session.send("Runtime.runIfWaitingForDebugger")

    def _detached(self, event: Json) -> None:
        connection = self.session.connection
        if session := connection.sessions.get(event["sessionId"]):
            self.frames.forget(session)
            connection.abandon(session.id, "its frame has gone")

    def _typed(self, event: Json) -> None:
        if event["name"] == _BINDING:
            field, text = json.loads(event["payload"])
            self.on_password(text, field)

    def _opening(self, _: Json) -> None:
        self.opening_at = monotonic()

    def _choosing(self, session: CdpSession, event: Json) -> None:
        self.chooser = session, event
        self._journal.pulse()

    def _crashed(self, _: Json) -> None:
        self.crashed = True
        self._dialogs.forget(self.session)
        for session in self.sessions():
            session.connection.abandon(session.id, "the tab crashed")
        self._journal.pulse()
