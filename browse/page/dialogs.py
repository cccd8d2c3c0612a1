"""JavaScript dialogs. An open one stalls its page, so every call is raced against them."""

import asyncio
from collections.abc import Coroutine
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from browse.cdp.connection import CdpSession, Json
from browse.errors import ActionFailed
from browse.events import Journal
from cavebase.advice import ANSWER
from cavebase.text import shorten

T = TypeVar("T")

_STORM_SIZE = 20
_STORM_SECONDS = 2.0


class Dialog(NamedTuple):
    session: CdpSession
    type: str
    message: str
    default: str


class DialogOpen(ActionFailed):
    def __init__(self, dialog: Dialog) -> None:
        super().__init__(
            f"a {dialog.type} dialog asks {shorten(dialog.message, 200)!r}",
            "answer it with ",
            ANSWER,
        )


class Dialogs:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._open: dict[CdpSession, Dialog] = {}
        self._opened = asyncio.Event()
        self._recent: list[float] = []
        self.dismissing = False  # set while a page is being left
        self.unanswerable = False  # the caller may not act, and would be shut out of the page

    @property
    def open(self) -> Dialog | None:
        return next(iter(self._open.values()), None)

    def follow(self, session: CdpSession) -> None:
        session.on("Page.javascriptDialogOpening", lambda event: self._opening(session, event))
        session.on("Page.javascriptDialogClosed", lambda _: self.forget(session))

    def forget(self, session: CdpSession) -> None:
        self._open.pop(session, None)
        if not self._open:
            self._opened.clear()

    async def answer(self, *, accept: bool, text: str | None = None) -> None:
        dialog = self.open
        if dialog is None:
            raise ActionFailed("no dialog is open", "alerts are accepted for you")
        self.forget(dialog.session)
        reply = dialog.default if text is None else text
        await dialog.session.call("Page.handleJavaScriptDialog", accept=accept, promptText=reply)

    async def unless_open(self, work: Coroutine[Any, Any, T]) -> T:
        """Await `work`, or raise DialogOpen as soon as a dialog waits for an answer."""
        if self.open:
            work.close()
            raise DialogOpen(self.open)
        task = asyncio.ensure_future(work)
        try:
            while not task.done():
                opened = asyncio.ensure_future(self._opened.wait())
                try:
                    await asyncio.wait((task, opened), return_when=asyncio.FIRST_COMPLETED)
                finally:
                    opened.cancel()
                if self.open and not task.done():
                    raise DialogOpen(self.open)
            return task.result()
        finally:
            task.cancel()

    def _opening(self, session: CdpSession, event: Json) -> None:
        kind = event["type"]
        if kind in ("confirm", "prompt") and not (self.dismissing or self.unanswerable):
            self._open[session] = Dialog(
                session, kind, event["message"], event.get("defaultPrompt", "")
            )
            self._opened.set()
            return
        accept = kind in ("alert", "beforeunload")
        if self._is_storm():
            session.send("Runtime.terminateExecution")
            self._journal.add("note", "a script opened dialogs without end and was stopped")
        session.send("Page.handleJavaScriptDialog", accept=accept)
        outcome = "accepted" if accept else "dismissed"
        self._journal.add("dialog", event["message"], f"{kind},{outcome}")

    def _is_storm(self) -> bool:
        now = monotonic()
        self._recent = [*(then for then in self._recent if now - then < _STORM_SECONDS), now]
        if storm := len(self._recent) >= _STORM_SIZE:
            self._recent = []
        return storm
