"""A CDP connection with flattened sessions. Every call has a deadline."""

import asyncio
import itertools
import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import msgspec

from a11y.tree.payload import HUGE, decode
from browse.cdp.transports import Transport
from browse.errors import ProtocolError, Unavailable
from cavebase.advice import OPEN
from cavebase.errors import CaveError

Json = dict[str, Any]
Listener = Callable[[Json], None]

CALL_SECONDS = 600.0  # the longest that an operation may be given; its own deadline comes first
_OF_A_CONTEXT = ("Storage.", "Browser.", "Target.createTarget")
_RESULT = re.compile(rb'\{"id":(\d+),"result":')
_ENDING = re.compile(rb'(?:,"sessionId":"[^"]*")?\}$')


class _Message(msgspec.Struct):
    id: int | None = None
    method: str = ""
    session: str = msgspec.field(default="", name="sessionId")
    params: msgspec.Raw = msgspec.Raw(b"{}")
    result: msgspec.Raw = msgspec.Raw(b"{}")
    error: Json | None = None


class _Waiting(NamedTuple):
    reply: asyncio.Future[bytes]
    method: str
    session: str
    sender: "Connection"


class Connection:
    transport: Transport

    def __init__(self) -> None:
        self.closed = False
        self.browser = CdpSession(self, "")
        self.sessions = {"": self.browser}
        self._waiting: dict[int, _Waiting] = {}
        self._numbers = itertools.count(1)
        self.context = ""  # the browser context that its browser-wide commands are about

    def branch_from(self, trunk: "Connection", context: str) -> None:
        """Send over another's transport, and hear of own sessions. It closes by itself."""
        self.transport, self.sessions = trunk.transport, trunk.sessions
        self._waiting, self._numbers = trunk._waiting, trunk._numbers
        self.context, self.closed = context, self.closed or trunk.closed

    def session(self, session_id: str) -> "CdpSession":
        return self.sessions.setdefault(session_id, CdpSession(self, session_id))

    def send(self, session: str, method: str, params: Json) -> asyncio.Future[bytes]:
        loop = asyncio.get_running_loop()
        reply: asyncio.Future[bytes] = loop.create_future()
        number = next(self._numbers)
        timer = loop.call_later(CALL_SECONDS, _fail, reply, ProtocolError(method, "no answer"))

        def forget(_: object) -> None:
            timer.cancel()
            self._waiting.pop(number, None)
            if not reply.cancelled():
                reply.exception()  # nobody need await a command

        reply.add_done_callback(forget)
        if self.closed:
            _fail(reply, gone())
        elif session not in self.sessions:
            _fail(reply, ProtocolError(method, "its tab or frame has closed"))
        else:
            self._waiting[number] = _Waiting(reply, method, session, self)
            if self.context and not session and method.startswith(_OF_A_CONTEXT):
                params = params | {"browserContextId": self.context}
            message = {"id": number, "method": method, "params": params}
            addressed = message | {"sessionId": session} if session else message
            self.transport.send(json.dumps(addressed).encode())
        return reply

    def on_message(self, data: bytes | bytearray) -> None:
        # A result is cut out, not parsed: it may be large, and it is stored as it came.
        if (start := _RESULT.match(data)) and (end := _ENDING.search(data, len(data) - 80)):
            return self._answer(int(start[1]), _cut(data, start.end(), end.start()))
        message = decode(bytes(data), _Message)
        if message.id is not None:
            return self._answer(message.id, bytes(message.result), message.error)
        session = self.sessions.get(message.session)
        if session and session.listeners.get(message.method):
            session.tell(message.method, decode(bytes(message.params), dict))
        return None

    def on_close(self) -> None:
        self.closed = True
        for waiting in list(self._waiting.values()):
            if waiting.sender is self:
                _fail(waiting.reply, gone())
        for session in list(self.sessions.values()):
            if session.connection is self and session.id:
                del self.sessions[session.id]

    def abandon(self, session: str, reason: str) -> None:
        """Chrome never answers the calls of a session that has crashed or gone."""
        self.sessions.pop(session, None)
        for waiting in list(self._waiting.values()):
            if waiting.session == session:
                _fail(waiting.reply, ProtocolError(waiting.method, reason))

    def _answer(self, number: int, result: bytes, error: Json | None = None) -> None:
        waiting = self._waiting.get(number)
        if waiting and error:
            _fail(waiting.reply, ProtocolError(waiting.method, str(error.get("message"))))
        elif waiting and not waiting.reply.done():
            waiting.reply.set_result(result)


class CdpSession:
    def __init__(self, connection: Connection, session_id: str) -> None:
        self.connection = connection
        self.id = session_id
        self.listeners: dict[str, list[Listener]] = {}

    def on(self, event: str, listener: Listener) -> None:
        self.listeners.setdefault(event, []).append(listener)

    def off(self, event: str, listener: Listener) -> None:
        self.listeners[event].remove(listener)

    def tell(self, event: str, params: Json) -> None:
        for listener in list(self.listeners.get(event, ())):
            listener(params)

    def send(self, method: str, /, **params: Any) -> asyncio.Future[bytes]:
        """Write a command now. The future holds its result's bytes, and may be ignored."""
        return self.connection.send(self.id, method, params)

    async def call(self, method: str, /, **params: Any) -> Json:
        return await result(self.send(method, **params))


async def result(reply: asyncio.Future[bytes]) -> Json:
    return decode(await reply, dict)


def _cut(data: bytes | bytearray, start: int, end: int) -> bytes:
    if isinstance(data, bytes) or end - start < HUGE:
        return bytes(memoryview(data)[start:end])
    del data[end:], data[:start]  # a copy would be the service's peak of memory
    return cast(bytes, data)


def _fail(reply: asyncio.Future[bytes], error: CaveError) -> None:
    if not reply.done():
        reply.set_exception(error)


def gone() -> Unavailable:
    return Unavailable("the browser has gone", "open the page again with ", OPEN)
