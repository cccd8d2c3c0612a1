"""A tab's requests: the log, and which of them an action is still waiting for."""

import re
from collections import Counter
from dataclasses import dataclass, field
from time import monotonic
from typing import Protocol
from urllib.parse import urlsplit

from browse.cdp.connection import CdpSession, Json
from browse.events import Journal

MOST_REQUESTS = 1000
_AWAITED = frozenset(("XHR", "Fetch", "Script", "Stylesheet"))
_REPORTED = frozenset(("XHR", "Fetch", "Script", "Document"))
_BACKGROUND_CALLER = "cavebrowseBackground"  # see js/timers.js
_ROUTINE_AFTER = 2  # times that the page made a request unprompted
_UNREAD_BODY_SECONDS = 0.3
_REPLY_SECONDS = 1.0
_SOCKET_LULL_SECONDS = 0.15
_DIGITS = re.compile(r"\d+")


@dataclass(slots=True)
class Request:
    number: int
    id: str
    session: CdpSession
    method: str
    url: str
    type: str
    frame: str
    loader: str
    headers: dict[str, str]
    background: bool
    started: float = field(default_factory=monotonic)
    heard: float = 0.0
    status: int = 0
    failure: str = ""
    mime: str = ""
    response_headers: dict[str, str] = field(default_factory=dict)
    done: bool = False

    @property
    def failed(self) -> bool:
        return self.status >= 400 or self.failure not in ("", "ERR_ABORTED")


class MainFrame(Protocol):
    id: str
    url: str


class Network:
    def __init__(self, main: MainFrame, journal: Journal) -> None:
        self._main = main
        self.acted_in = ""  # the loader of the document that took the input
        self.requests: dict[int, Request] = {}
        self.total = 0
        self.acting = False
        self._journal = journal
        self._by_id: dict[str, Request] = {}
        self._unprompted: Counter[str] = Counter()
        self._socket_sent = self._socket_heard = 0.0

    def follow(self, session: CdpSession) -> None:
        session.on("Network.requestWillBeSent", lambda event: self._started(session, event))
        session.on("Network.responseReceived", self._responded)
        session.on("Network.dataReceived", self._progressed)
        session.on("Network.loadingFinished", self._ended)
        session.on("Network.loadingFailed", self._ended)
        session.on("Network.webSocketFrameSent", self._sent_on_socket)
        session.on("Network.webSocketFrameReceived", self._heard_on_socket)

    def document(self, loader: str) -> Request | None:
        return self._by_id.get(loader)  # a navigation's request has its loader's id

    def pending(self, since: float, loaders: set[str]) -> list[str]:
        now = monotonic()
        waiting = [
            f"{request.method} {request.url}"
            for request in self._by_id.values()
            if not request.done
            and request.started >= since
            and request.type in _AWAITED
            and request.loader in loaders
            and not request.background
            and not _is_left_unread(request, now)
        ]
        if self._socket_sent >= since:
            answered = self._socket_heard > self._socket_sent
            if now - self._socket_sent < _REPLY_SECONDS and not answered:
                waiting.append("a WebSocket reply")
            elif answered and now - self._socket_heard < _SOCKET_LULL_SECONDS:
                waiting.append("WebSocket messages")
        return waiting

    def _started(self, session: CdpSession, event: Json) -> None:
        if redirected := self._by_id.get(event["requestId"]):
            redirected.status = event.get("redirectResponse", {}).get("status", redirected.status)
            redirected.done = True
        sent = event["request"]
        if not sent["url"].startswith("http"):
            return
        self.total += 1
        request = Request(
            self.total,
            event["requestId"],
            session,
            sent["method"],
            sent["url"],
            event.get("type", "Other"),
            event.get("frameId", ""),
            event["loaderId"],
            sent["headers"],
            background=self._is_background(event),
        )
        self.requests[request.number] = self._by_id[request.id] = request
        if oldest := self.requests.pop(self.total - MOST_REQUESTS, None):
            if self._by_id.get(oldest.id) is oldest:
                del self._by_id[oldest.id]
        self._journal.pulse()

    def _is_background(self, event: Json) -> bool:
        """Polling: made from a timer that the action did not set, or made unprompted before."""
        callers = event["initiator"].get("stack", {}).get("callFrames", ())
        if any(caller["functionName"].endswith(_BACKGROUND_CALLER) for caller in callers):
            return True
        shape = event["request"]["method"] + _DIGITS.sub("", event["request"]["url"])
        if not self.acting:
            if len(self._unprompted) > MOST_REQUESTS:
                self._unprompted.clear()
            self._unprompted[shape] += 1
        in_handler = event.get("hasUserGesture") and event["request"]["method"] != "GET"
        return self._unprompted[shape] >= _ROUTINE_AFTER and not in_handler

    def _responded(self, event: Json) -> None:
        if request := self._by_id.get(event["requestId"]):
            response = event["response"]
            request.status, request.mime = response["status"], response["mimeType"]
            request.response_headers, request.heard = response["headers"], monotonic()
            request.done = request.status == 204
            self._report(request)

    def _progressed(self, event: Json) -> None:
        if request := self._by_id.get(event["requestId"]):
            request.heard = monotonic()

    def _ended(self, event: Json) -> None:
        if request := self._by_id.get(event["requestId"]):
            request.done = True
            if not request.status and "errorText" in event:
                request.failure = (
                    event["errorText"].removeprefix("net::").partition(".")[0] or "blocked"
                )
                self._report(request)
            self._journal.pulse()

    def _report(self, request: Request) -> None:
        if request.failed and not request.background and self._is_news(request):
            outcome = request.failure or str(request.status)
            self._journal.add("request", f"{request.method} {request.url}", outcome)
        self._journal.pulse()

    def _is_news(self, request: Request) -> bool:
        """Most pages load trackers and advertisements that fail; `network` lists those."""
        if request.type not in _REPORTED or request.failure == "blocked":
            return False
        if request.status and request.type == "Document" and request.frame == self._main.id:
            return False  # the page's first line has its status
        caused = self.acting and request.loader == self.acted_in and request.type != "Script"
        return caused or urlsplit(request.url).hostname == urlsplit(self._main.url).hostname

    def _sent_on_socket(self, _: Json) -> None:
        if self.acting:
            self._socket_sent = monotonic()

    def _heard_on_socket(self, _: Json) -> None:
        self._socket_heard = monotonic()


def _is_left_unread(request: Request, now: float) -> bool:
    """Chrome does not finish a fetch whose body the page never reads."""
    sized = any(name.lower() == "content-length" for name in request.response_headers)
    return sized and request.type == "Fetch" and now - request.heard > _UNREAD_BODY_SECONDS
