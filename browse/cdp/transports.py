"""The two ways to reach a browser: our own pipe, and a WebSocket."""

import asyncio
import json
import socket
from collections.abc import Callable
from typing import Protocol, cast
from urllib.parse import urlsplit

from browse.errors import Unavailable

OnMessage = Callable[[bytes | bytearray], None]
OnClose = Callable[[], None]

_CONNECT_SECONDS = 10
ALLOW_SECONDS = 120  # an everyday Chrome holds the handshake until its user has answered
_ASKING_PATH = "/devtools/browser"  # with no id, as only one switched on at chrome://inspect takes
_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")
_LARGEST_MESSAGE = 2**28


class Transport(Protocol):
    def send(self, message: bytes) -> None: ...

    def close(self) -> None: ...


class Pipe(asyncio.Protocol):
    """Messages end with a NUL."""

    def __init__(self, on_message: OnMessage, on_close: OnClose) -> None:
        self._on_message, self._on_close = on_message, on_close
        self._unfinished = bytearray()

    @classmethod
    async def open(cls, pipe: socket.socket, on_message: OnMessage, on_close: OnClose) -> "Pipe":
        loop = asyncio.get_running_loop()
        return (await loop.create_connection(lambda: cls(on_message, on_close), sock=pipe))[1]

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        *ends, rest = data.split(b"\0")
        for end in ends:
            self._unfinished += end
            message, self._unfinished = self._unfinished, bytearray()
            self._on_message(message)
        self._unfinished += rest

    def connection_lost(self, exc: Exception | None) -> None:
        self._on_close()

    def send(self, message: bytes) -> None:
        self._transport.write(message + b"\0")

    def close(self) -> None:
        self._transport.abort()


class WebSocket:
    def __init__(self, address: str) -> None:
        self.was_allowed_by_hand = address.endswith(_ASKING_PATH)
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._tasks: list[asyncio.Task[None]] = []

    @classmethod
    async def open(cls, url: str, on_message: OnMessage, on_close: OnClose) -> "WebSocket":
        from websockets.asyncio.client import connect
        from websockets.exceptions import InvalidStatus, WebSocketException

        where = urlsplit(url).netloc.rpartition("@")[2]
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                address = await asyncio.to_thread(_socket_address, url)
            is_local = urlsplit(address).hostname in _THIS_MACHINE
            link = await connect(
                address,
                max_size=_LARGEST_MESSAGE,
                compression=None,
                ping_interval=None,
                open_timeout=ALLOW_SECONDS if is_local else _CONNECT_SECONDS,
                proxy=None if is_local else True,
            )
        except (OSError, WebSocketException, ValueError, KeyError, TypeError) as error:
            if isinstance(error, InvalidStatus) and error.response.status_code == 403:
                cause = f"the browser at {where} did not allow the connection"
                raise Unavailable(cause, "try again, and have its user press Allow") from None
            raise Unavailable(
                f"cannot attach to {where} ({type(error).__name__})",
                "try again, and press Allow if the browser asks"
                if isinstance(error, TimeoutError)
                else "check the address, or for your everyday Chrome give --cdp auto",
            ) from None
        self = cls(address)

        async def read() -> None:
            try:
                while True:
                    on_message(await link.recv(decode=False))
            except WebSocketException:
                pass
            finally:
                link.transport.close()
                self.close()
                on_close()

        async def write() -> None:
            try:
                while True:
                    await link.send(await self._outbox.get(), text=True)
            except WebSocketException:
                self.close()

        self._tasks = [asyncio.create_task(read()), asyncio.create_task(write())]
        return self

    def send(self, message: bytes) -> None:
        self._outbox.put_nowait(message)

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()


def _socket_address(url: str) -> str:
    """An http endpoint names its WebSocket in /json/version."""
    parts = urlsplit(url)
    if parts.scheme in ("ws", "wss"):
        return url
    from urllib.error import HTTPError
    from urllib.request import urlopen

    version = parts._replace(path=parts.path.rstrip("/") + "/json/version").geturl()
    try:
        with urlopen(version, timeout=_CONNECT_SECONDS) as reply:
            return str(json.loads(reply.read(2**16))["webSocketDebuggerUrl"])
    except HTTPError as error:
        if error.code != 404 or parts.scheme != "http":
            raise
    return f"ws://{parts.netloc}{_ASKING_PATH}"
