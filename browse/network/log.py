"""A tab's requests: the log, and which of them an action is still waiting for."""

import asyncio
import re
from collections import Counter
from collections.abc import Container
from contextlib import suppress
from time import monotonic
from typing import Protocol
from urllib.parse import urlsplit

from browse.cdp.connection import CdpSession, Json
from browse.events import Journal
from browse.network import bodies, causes
from browse.network.request import Request
from browse.network.streams import Streams
from cavebase.errors import CaveError

MOST_REQUESTS = 1000
LARGEST_KEPT_BODY = 2**14
_LARGEST_EXAMINED_BODY = 8 * 2**20
_AWAITED = frozenset(("XHR", "Fetch", "Script", "Stylesheet"))
_REPORTED = frozenset(("XHR", "Fetch", "Script", "Document"))
_BACKGROUND_CALLER = "cavebrowseBackground"  # see js/timers.js
_ROUTINE_AFTER = 2  # times that the page made a request unprompted
_UNREAD_BODY_SECONDS = 0.3
_REPLY_SECONDS = 1.0
_SOCKET_LULL_SECONDS = 0.15
_DIGITS = re.compile(r"\d+")


class MainFrame(Protocol):
    id: str
    url: str
    loader: str


class Network:
    def __init__(self, main: MainFrame, journal: Journal, mocked: Container[str]) -> None:
        self._main = main
        self._mocked = mocked
        self.acted_in = ""  # the loader of the document that took the input
        self.requests: dict[int, Request] = {}
        self.total = 0
        self.acting = False
        self._journal = journal
        self._by_id: dict[str, Request] = {}
        self._unprompted: Counter[str] = Counter()
        self._socket_sent = self._socket_heard = 0.0
        self._streams = Streams(self._by_id, self._opened_socket)
        self._page_start = "", 0  # a loader, and its first request
        self._examining: set[asyncio.Task[None]] = set()

    def is_earlier(self, request: Request) -> bool:
        """Whether it came before the request that led to the page that is open."""
        loader = self._main.loader
        if self._page_start[0] != loader:
            own = (each.number for each in self.requests.values() if each.loader == loader)
            self._page_start = loader, next(own, self.total + 1)
        return request.number < self._page_start[1]

    def follow(self, session: CdpSession) -> None:
        session.on("Network.requestWillBeSent", lambda event: self._started(session, event))
        session.on("Network.responseReceived", self._responded)
        session.on("Network.dataReceived", self._progressed)
        session.on("Network.loadingFinished", self._ended)
        session.on("Network.loadingFailed", self._ended)
        session.on("Network.webSocketFrameSent", self._sent_on_socket)
        session.on("Network.webSocketFrameReceived", self._heard_on_socket)
        session.on("Network.responseReceivedExtraInfo", self._on_the_wire)
        self._streams.follow(session)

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
            if response := event.get("redirectResponse"):
                _take_in(redirected, response)
            redirected.done = True
        sent = event["request"]
        if not sent["url"].startswith("http"):
            return
        request = Request(
            self.total + 1,
            event["requestId"],
            session,
            sent["method"],
            sent["url"],
            event.get("type", "Other"),
            event.get("frameId", ""),
            event["loaderId"],
            sent["headers"],
            background=self._is_background(event),
            has_body=sent.get("hasPostData", False),
            sent=sent.get("postData"),
        )
        self._add(request)

    def _opened_socket(self, session: CdpSession, event: Json) -> Request:
        about = event["requestId"], session, "GET", event["url"], "WebSocket", "", self._main.loader
        self._add(request := Request(self.total + 1, *about, {}, background=True))
        return request

    def _add(self, request: Request) -> None:
        self.total += 1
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
            _take_in(request, event["response"])
            request.done, request.is_mocked = request.status == 204, request.id in self._mocked
            self._report(request)

    def _on_the_wire(self, event: Json) -> None:
        if (request := self._by_id.get(event["requestId"])) and event["statusCode"] >= 400:
            request.withheld_status = event["statusCode"]

    def _progressed(self, event: Json) -> None:
        if request := self._by_id.get(event["requestId"]):
            request.heard, request.size = monotonic(), request.size + event["dataLength"]

    def _ended(self, event: Json) -> None:
        if request := self._by_id.get(event["requestId"]):
            has_broken = "errorText" in event
            if not has_broken and _may_hold_a_reason(request):
                task = asyncio.create_task(self._examine(request))
                self._examining.add(task)
                task.add_done_callback(self._examining.discard)
                return
            request.done, request.is_mocked = True, request.id in self._mocked
            if cors := event.get("corsErrorStatus"):
                request.cors = cors["corsError"], cors["failedParameter"]
            if not request.status and has_broken:
                request.failure = (
                    event["errorText"].removeprefix("net::").partition(".")[0] or "blocked"
                )
                self._report(request)
            self._journal.pulse()

    async def _examine(self, request: Request) -> None:
        """Now, since Chrome drops bodies with their page. Until then an action waits for it."""
        with suppress(CaveError):
            if isinstance(body := await bodies.received(request), str):
                was_reported = request.failed
                if causes.is_graphql(request):
                    request.graphql_errors = len(causes.graphql_errors(body))
                if request.failed and len(body) <= LARGEST_KEPT_BODY:
                    request.received = body
                if not was_reported:
                    self._report(request)
        request.done = True
        self._journal.pulse()

    def _report(self, request: Request) -> None:
        if request.failed and not request.background and self._is_news(request):
            outcome = causes.cors_fault(request) or request.failure or str(request.status)
            outcome += (
                ",GraphQL error" * bool(request.graphql_errors) + ",mocked" * request.is_mocked
            )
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


def _take_in(request: Request, response: Json) -> None:
    request.status, request.status_text = response["status"], response["statusText"]
    request.mime, request.protocol = response["mimeType"], response.get("protocol", "")
    request.response_headers = response["headers"]
    request.answered = request.heard = monotonic()


def _may_hold_a_reason(request: Request) -> bool:
    is_suspect = (request.failed and request.is_a_call) or causes.is_graphql(request)
    return is_suspect and request.size <= _LARGEST_EXAMINED_BODY


def _is_left_unread(request: Request, now: float) -> bool:
    """Chrome does not finish a fetch whose body the page never reads."""
    sized = any(name.lower() == "content-length" for name in request.response_headers)
    return sized and request.type == "Fetch" and now - request.heard > _UNREAD_BODY_SECONDS
