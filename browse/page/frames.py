"""A tab's frames, wherever they run, and calls into our isolated world in each."""

import asyncio
from collections.abc import Iterator
from time import monotonic
from typing import Any

from browse import scripts
from browse.cdp.connection import CdpSession, Json, result
from browse.errors import ProtocolError
from browse.events import Journal
from browse.network.pdf_bodies import MIME_TYPES
from policies.urls import origin_of

WITH_NODE_IDS = {"serialization": "deep", "maxDepth": 1}
_START_SECONDS = 1.0  # a navigation that is asked for and has not begun by then never will


class Frame:
    def __init__(self, frame_id: str, session: CdpSession, parent: "Frame | None") -> None:
        self.id = frame_id
        self.session = session
        self.parent = parent
        self.loader = ""
        self.url = ""
        self.unreachable = ""  # the URL that an error page stands for
        self.is_pdf = False
        self.is_on_a_phone = False  # whose screen may show only a part of the window
        self.viewer: CdpSession | None = None  # Chrome's own, whose frames we do not follow
        self.world: int | None = None
        self.main_world: int | None = None
        self.owner: int | None = None  # the iframe element, in the parent's session
        self.document_object = ""
        self.asked_at = 0.0
        self.loading_since: float | None = None
        self.parsed_at: float | None = None

    @property
    def document(self) -> str:
        return f"{self.id}/{self.loader}"

    @property
    def is_local_root(self) -> bool:
        return self.parent is None or self.parent.session is not self.session

    def is_navigating(self) -> bool:
        return self.loading_since is not None or monotonic() - self.asked_at < _START_SECONDS

    async def context(self) -> int:
        if self.world is None:
            made = await self.session.call(
                "Page.createIsolatedWorld", frameId=self.id, worldName=scripts.WORLD
            )
            context = made["executionContextId"]
            await self.session.call(
                "Runtime.evaluate", expression=scripts.isolated_world(), contextId=context
            )
            self.world = context
        return self.world

    async def owner_id(self) -> int:
        assert self.parent is not None
        if self.owner is None:
            owner = await self.parent.session.call("DOM.getFrameOwner", frameId=self.id)
            self.owner = owner["backendNodeId"]
        return self.owner

    async def run(self, name: str, *args: Any) -> Any:
        """Call `cave[name]` in the isolated world."""
        return await value_of(self.start(name, *args, executionContextId=await self.context()))

    def start_listing(self, context: int, name: str, *args: Any) -> asyncio.Future[bytes]:
        """For `members_of`."""
        return self.start(
            name,
            *args,
            by_value=False,
            executionContextId=context,
            serializationOptions=WITH_NODE_IDS,
        )

    def start(
        self, name: str, *args: Any, by_value: bool = True, **on: Any
    ) -> asyncio.Future[bytes]:
        return self.session.send(
            "Runtime.callFunctionOn",
            functionDeclaration=scripts.source("call"),
            arguments=[{"value": each} for each in (name, *args)],
            returnByValue=by_value,
            awaitPromise=True,
            **on,
        )


async def remote_object(reply: asyncio.Future[bytes]) -> Json:
    answer = await result(reply)
    if failure := answer.get("exceptionDetails"):
        what = failure.get("exception", {}).get("description") or failure["text"]
        raise ProtocolError("a script", what.partition("\n")[0])
    found: Json = answer["result"]
    return found


async def value_of(reply: asyncio.Future[bytes]) -> Any:
    return (await remote_object(reply)).get("value")


async def members_of(session: CdpSession, reply: asyncio.Future[bytes]) -> list[Json]:
    """Of an array that was asked for `WITH_NODE_IDS`, which is then let go. Null has none."""
    found = await remote_object(reply)
    if "objectId" not in found:
        return []
    session.send("Runtime.releaseObject", objectId=found["objectId"])
    items: list[Json] = found["deepSerializedValue"]["value"]
    return items


class Frames:
    def __init__(self, main_id: str, session: CdpSession, journal: Journal) -> None:
        self.main = Frame(main_id, session, None)
        self.origins: set[str] = set()  # that the main frame has been at
        self._all = {main_id: self.main}
        self._journal = journal
        self._in_transit: dict[str, float] = {}  # frames between two processes, and since when

    def is_one_in_transit(self) -> bool:
        now = monotonic()
        self._in_transit = {
            k: at for k, at in self._in_transit.items() if now - at < _START_SECONDS
        }
        return bool(self._in_transit)

    def __iter__(self) -> Iterator[Frame]:
        return iter(list(self._all.values()))

    def get(self, frame_id: str) -> Frame | None:
        return self._all.get(frame_id)

    def holding(self, document: str) -> Frame | None:
        frame = self._all.get(document.partition("/")[0])
        return frame if frame and frame.document == document else None

    def children(self, parent: Frame) -> list[Frame]:
        return [frame for frame in self._all.values() if frame.parent is parent]

    def follow(self, session: CdpSession) -> None:
        session.on("Page.frameAttached", lambda e: self._attached(session, e))
        session.on("Page.frameNavigated", lambda e: self._navigated(session, e["frame"]))
        session.on("Page.frameDetached", self._detached)
        session.on("Page.navigatedWithinDocument", self._moved)
        session.on("Page.frameRequestedNavigation", self._asked)
        session.on("Page.frameStartedLoading", lambda e: self._loading(e, started=True))
        session.on("Page.frameStoppedLoading", lambda e: self._loading(e, started=False))
        session.on("Page.domContentEventFired", lambda _: self._parsed(session))
        session.on("Runtime.executionContextCreated", lambda e: self._context(session, e))
        session.on("Runtime.executionContextDestroyed", lambda e: self._lost(session, e))
        session.on("Runtime.executionContextsCleared", lambda e: self._lost(session, e))

    def adopt(self, session: CdpSession, tree: Json) -> None:
        """Take in the frames that were there before we listened."""
        known = self._all.get(tree["frame"]["id"])
        if known is None or not known.loader:
            frame = self._place(tree["frame"]["id"], session, tree["frame"].get("parentId"))
            frame.loader, frame.url = tree["frame"]["loaderId"], tree["frame"]["url"]
            frame.is_pdf = tree["frame"].get("mimeType") in MIME_TYPES
        for child in () if self.pdf(tree["frame"]["id"]) else tree.get("childFrames", ()):
            self.adopt(session, child)

    def pdf(self, frame_id: str | None) -> Frame | None:
        frame = self._all.get(frame_id or "")
        return frame if frame and frame.is_pdf else None

    def moved_to(self, session: CdpSession, frame_id: str, parent_id: str | None) -> None:
        self._place(frame_id, session, parent_id)

    def forget(self, session: CdpSession) -> None:
        for frame in self:
            if frame.session is session and frame is not self.main:
                if frame.is_navigating():  # it may come back in its parent's process
                    self._in_transit[frame.id] = monotonic()
                self._remove(frame)

    def _place(self, frame_id: str, session: CdpSession, parent_id: str | None) -> Frame:
        if frame_id not in self._all:
            parent = self._all.get(parent_id or "", self.main)
            self._all[frame_id] = Frame(frame_id, session, parent)
        frame = self._all[frame_id]
        if frame.session is not session:
            frame.session = session
            frame.world = frame.main_world = None
        return frame

    def _attached(self, session: CdpSession, event: Json) -> None:
        if not self.pdf(event["parentFrameId"]):
            self._place(event["frameId"], session, event["parentFrameId"])

    def _navigated(self, session: CdpSession, info: Json) -> None:
        if self.pdf(info.get("parentId")):
            return
        frame = self._place(info["id"], session, info.get("parentId"))
        frame.is_pdf, frame.viewer = info.get("mimeType") in MIME_TYPES, None
        for child in self.children(frame):
            self._remove(child)
        frame.loader, frame.url = info["loaderId"], info["url"] + info.get("urlFragment", "")
        frame.unreachable = info.get("unreachableUrl", "")
        if frame is self.main and (origin := origin_of(frame.url)):
            self.origins.add(origin)
        frame.document_object, frame.asked_at = "", 0.0
        if self._in_transit.pop(frame.id, None):
            frame.loading_since = monotonic()
        self._journal.pulse()

    def _detached(self, event: Json) -> None:
        if (frame := self._all.get(event["frameId"])) and event.get("reason") != "swap":
            self._remove(frame)

    def _remove(self, frame: Frame) -> None:
        for child in self.children(frame):
            self._remove(child)
        self._all.pop(frame.id, None)
        self._journal.pulse()

    def _moved(self, event: Json) -> None:
        if frame := self._all.get(event["frameId"]):
            frame.url, frame.asked_at = event["url"], 0.0
            self._journal.pulse()

    def _asked(self, event: Json) -> None:
        if (frame := self._all.get(event["frameId"])) and event["disposition"] == "currentTab":
            frame.asked_at = monotonic()

    def _loading(self, event: Json, *, started: bool) -> None:
        if frame := self._all.get(event["frameId"]):
            frame.loading_since = monotonic() if started else None
            frame.asked_at, frame.parsed_at = 0.0, None
            self._journal.pulse()

    def _parsed(self, session: CdpSession) -> None:
        if session is self.main.session:
            self.main.parsed_at = monotonic()
            self._journal.pulse()

    def _context(self, session: CdpSession, event: Json) -> None:
        context = event["context"]
        about = context.get("auxData", {})
        frame = self._all.get(about.get("frameId", ""))
        if frame is None or frame.session is not session:
            return
        if about.get("isDefault"):
            frame.main_world, frame.document_object = context["id"], ""
        elif context["name"] == scripts.WORLD:
            frame.world = context["id"]

    def _lost(self, session: CdpSession, event: Json) -> None:
        lost = event.get("executionContextId")
        for frame in self:
            if frame.session is session:
                frame.world = None if lost in (None, frame.world) else frame.world
                frame.main_world = None if lost in (None, frame.main_world) else frame.main_world
