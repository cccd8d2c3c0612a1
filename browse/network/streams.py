"""The last messages of WebSockets and event streams."""

import asyncio
import base64
import re
from collections import deque
from collections.abc import Callable, Mapping
from time import monotonic, time

from browse.cdp.connection import CdpSession, Json
from browse.network.request import MOST_STREAMED, Request, Streamed
from cavebase.text import counted, shorten

LONGEST_MESSAGE = 4000
_TEXT_FRAME = 1
_EVENT_END = re.compile(rb"\r\n\r\n|\n\n|\r\r")
_MOST_UNENDED = 2**16


class Streams:
    def __init__(
        self, requests: Mapping[str, Request], opened: Callable[[CdpSession, Json], Request]
    ) -> None:
        self._requests = requests
        self._opened = opened
        self._unended: dict[str, bytes] = {}  # of event streams that a script reads by fetch

    def follow(self, session: CdpSession) -> None:
        session.on("Network.webSocketCreated", lambda event: self._created(session, event))
        listeners: dict[str, Callable[[Request, Json], None]] = {
            "webSocketHandshakeResponseReceived": _accepted,
            "webSocketFrameSent": lambda request, event: _frame(request, event, is_sent=True),
            "webSocketFrameReceived": lambda request, event: _frame(request, event, is_sent=False),
            "webSocketFrameError": _broke,
            "webSocketClosed": _closed,
            "eventSourceMessageReceived": _event,
            "responseReceived": self._responded,
            "dataReceived": lambda request, event: self._read(request, event.get("data", "")),
            "loadingFinished": self._ended,
            "loadingFailed": self._ended,
        }
        for name, listener in listeners.items():
            session.on(f"Network.{name}", self._for_its_request(listener))

    def _for_its_request(self, listener: Callable[[Request, Json], None]) -> Callable[[Json], None]:
        def heard(event: Json) -> None:
            if request := self._requests.get(event["requestId"]):
                listener(request, event)

        return heard

    def _created(self, session: CdpSession, event: Json) -> None:
        self._opened(session, event).messages = deque(maxlen=MOST_STREAMED)

    def _responded(self, request: Request, _: Json) -> None:
        if request.mime != "text/event-stream" or request.type == "Document":
            return
        request.messages = deque(maxlen=MOST_STREAMED)
        if request.type == "EventSource":
            return

        def begin(reply: asyncio.Future[bytes]) -> None:
            if reply.exception():  # it has ended already, so it is a body like any other
                request.messages = None
            elif buffered := re.search(rb'"bufferedData":"([^"]*)"', reply.result()):
                self._read(request, buffered[1].decode())

        streaming = request.session.send("Network.streamResourceContent", requestId=request.id)
        streaming.add_done_callback(begin)

    def _read(self, request: Request, encoded: str) -> None:
        if not encoded or request.messages is None:
            return
        data = self._unended.pop(request.id, b"") + base64.b64decode(encoded)
        *events, rest = _EVENT_END.split(data)
        if len(rest) > _MOST_UNENDED or request.done:
            events.append(rest)
        elif rest:
            self._unended[request.id] = rest
        for event in filter(None, events):
            _add(request, event.decode(errors="replace").removeprefix("data:").strip())

    def _ended(self, request: Request, _: Json) -> None:
        if rest := self._unended.pop(request.id, b"").strip():
            _add(request, rest.decode(errors="replace").removeprefix("data:").strip())


def _add(request: Request, text: str, *, is_sent: bool = False) -> None:
    if request.messages is not None:
        request.message_count += 1
        request.messages.append(Streamed(is_sent, shorten(text, LONGEST_MESSAGE), time()))


def _accepted(request: Request, event: Json) -> None:
    response = event["response"]
    request.status, request.status_text = response["status"], response["statusText"]
    request.response_headers, request.answered = response["headers"], monotonic()


def _frame(request: Request, event: Json, *, is_sent: bool) -> None:
    text = event["response"]["payloadData"]
    if event["response"]["opcode"] != _TEXT_FRAME:
        text = f"({counted(len(text.rstrip('=')) * 3 // 4, 'byte')})"
    _add(request, text, is_sent=is_sent)


def _event(request: Request, event: Json) -> None:
    name = event["eventName"]
    _add(request, event["data"] if name == "message" else f"{name}: {event['data']}")


def _broke(request: Request, event: Json) -> None:
    """The message may quote the server, so only a code is taken from it."""
    said = event["errorMessage"]
    if status := re.search(r"Unexpected response code: (\d{3})", said):
        request.status = int(status[1])
    code = re.search(r"net::(ERR_[A-Z_]+)", said)
    request.failure = code[1] if code else "ERR_WS_PROTOCOL_ERROR"


def _closed(request: Request, _: Json) -> None:
    request.done, request.heard = True, monotonic()
