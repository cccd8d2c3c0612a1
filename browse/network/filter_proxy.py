"""A loopback HTTP proxy that carries all of a browser's traffic and drops what the rules deny.

CDP's interception does not see WebSockets; a proxy sees every connection. TLS is tunnelled, never
opened, and a plain connection carries one request, so that none can slip by behind another.
"""

import asyncio
import errno
import socket
import ssl
from asyncio import StreamReader, StreamWriter
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

import h11
from ada_url import URL

from policies.domains import Domains
from policies.hosts import canonical

BLOCKED = "BlockedByClient"  # failures are named as CDP's Network.ErrorReason names them
_CONNECT_SECONDS = 20
_NEXT_ADDRESS_SECONDS = 3
_LARGEST_HEAD = 2**18  # Chrome's own limit
_CHUNK = 2**16
_MOST_FAILURES = 1000
_CONNECTION_HEADERS = (b"connection:", b"keep-alive:", b"proxy-connection:")
_REASONS = {
    errno.ECONNREFUSED: "ConnectionRefused",
    errno.EHOSTUNREACH: "AddressUnreachable",
    errno.ENETUNREACH: "AddressUnreachable",
}

Link = tuple[StreamReader, StreamWriter]


class _Request(NamedTuple):
    host: str
    port: int
    is_tunnel: bool
    head: bytes  # as a proxy takes it
    origin_head: bytes  # as a server takes it


class _Failed(Exception):
    """Its argument is the reason."""


class FilterProxy:
    def __init__(self, domains: Domains, upstream: str) -> None:
        self.port = 0
        self.probed = False  # a request for the proxy's own address has come through it
        self.failures: dict[str, str] = {}  # why the last connection to a host was not made
        self._domains = domains
        self._upstream = urlsplit(upstream) if upstream else None
        self._tls = ssl.create_default_context() if upstream.lower().startswith("https") else None
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    async def start(self) -> None:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, limit=_LARGEST_HEAD)
        self.port = self._server.sockets[0].getsockname()[1]

    def close(self) -> None:
        if self.port:
            self._server.close()
        for task in self._tasks:
            task.cancel()

    def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        task = asyncio.create_task(self._serve(reader, writer))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: StreamReader, writer: StreamWriter) -> None:
        """A refusal is a closed connection: any answer could be taken for the site's own page."""
        with suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError, h11.ProtocolError):
            async with asyncio.timeout(_CONNECT_SECONDS):
                request = _read_request(await reader.readuntil(b"\r\n\r\n"))
            if (request.host, request.port) == ("127.0.0.1", self.port):
                self.probed = True
                writer.write(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n")
            elif link := await self._reach(request):
                try:
                    await self._relay(request, (reader, writer), link)
                finally:
                    link[1].close()

    async def _reach(self, request: _Request) -> Link | None:
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                link = await self._connect(request)
        except (_Failed, OSError, UnicodeError) as error:
            if len(self.failures) > _MOST_FAILURES:
                self.failures.clear()
            self.failures[request.host] = _reason(error)
            return None
        self.failures.pop(request.host, None)
        return link

    async def _connect(self, request: _Request) -> Link:
        if self._domains.objection(request.host):
            raise _Failed(BLOCKED)
        if upstream := self._upstream:
            port = upstream.port or (443 if self._tls else 80)
            return await _open(upstream.hostname or "", port, self._tls)
        # The addresses that were checked are the ones connected to, so rebinding gains nothing.
        addresses = await resolve(request.host)
        if request.host not in self._domains.exempt:
            if any(self._domains.is_off_limits(canonical(address)) for address in addresses):
                raise _Failed(BLOCKED)
        for address in addresses[:-1]:
            with suppress(OSError):
                async with asyncio.timeout(_NEXT_ADDRESS_SECONDS):
                    return await _open(address, request.port)
        return await _open(addresses[-1], request.port)

    async def _relay(self, request: _Request, browser: Link, server: Link) -> None:
        answered = request.is_tunnel and not self._upstream
        if answered:
            browser[1].write(b"HTTP/1.1 200 Connection established\r\n\r\n")
        else:
            server[1].write(request.head if self._upstream else request.origin_head)

        async def answer() -> None:
            with suppress(OSError, EOFError, asyncio.LimitOverrunError):
                if not answered:
                    await _pass_head(server[0], browser[1], request.is_tunnel)
                await _copy(server[0], browser[1])

        async def ask() -> None:
            await _copy(browser[0], server[1])
            while await browser[0].read(_CHUNK):  # a server may answer before it has read it all
                pass

        both = [asyncio.create_task(answer()), asyncio.create_task(ask())]
        try:
            await asyncio.wait(both, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in both:
                task.cancel()
            await asyncio.gather(*both, return_exceptions=True)


async def resolve(host: str) -> list[str]:
    if host == "localhost" or host.endswith(".localhost"):  # as browsers do, without asking DNS
        return ["::1", "127.0.0.1"] if socket.has_ipv6 else ["127.0.0.1"]
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(each[4][0]) for each in found))


async def _open(host: str, port: int, tls: ssl.SSLContext | None = None) -> Link:
    return await asyncio.open_connection(host, port, ssl=tls, limit=_LARGEST_HEAD)


def _reason(error: Exception) -> str:
    if isinstance(error, _Failed):
        return str(error)
    if isinstance(error, socket.gaierror | UnicodeError):
        return "NameNotResolved"
    if isinstance(error, TimeoutError):
        return "TimedOut"
    return _REASONS.get(getattr(error, "errno", 0), "ConnectionFailed")


def _read_request(head: bytes) -> _Request:
    parser = h11.Connection(h11.SERVER)
    parser.receive_data(head)
    request = parser.next_event()
    if not isinstance(request, h11.Request):
        raise EOFError
    is_tunnel = request.method == b"CONNECT"
    target = request.target.decode()
    url = URL(f"http://{target}" if is_tunnel else target)
    if url.protocol != "http:":
        raise ValueError(target)
    path = "".join(target.split("/", 3)[3:])  # as the browser spelled it
    direct = b"%b /%b HTTP/1.1\r\n%b" % (request.method, path.encode(), head.partition(b"\n")[2])
    return _Request(
        canonical(url.hostname),
        int(url.port or 80),
        is_tunnel,
        head if is_tunnel else _closing(head),
        _closing(direct, b"proxy-authorization:"),
    )


def _closing(head: bytes, *dropped: bytes) -> bytes:
    first, *fields = head.splitlines()[:-1]
    kept = [each for each in fields if not each.lower().startswith(_CONNECTION_HEADERS + dropped)]
    return b"\r\n".join([first, b"Connection: close", *kept, b"", b""])


async def _pass_head(server: StreamReader, browser: StreamWriter, is_tunnel: bool) -> None:
    """Tell the browser not to use this connection again, whatever the server says."""
    while True:
        head = await _read_head(server)
        status = head.partition(b" ")[2].lstrip()[:1]
        is_interim = status == b"1"
        browser.write(head if is_interim or (is_tunnel and status == b"2") else _closing(head))
        await browser.drain()
        if not is_interim:
            return


async def _read_head(server: StreamReader) -> bytes:
    """Not by h11, which rejects answers that Chrome accepts. Some end lines with a bare LF."""
    head = bytearray()
    while not head.endswith((b"\n\r\n", b"\n\n")):
        head += await server.readuntil(b"\n")
        if len(head) > _LARGEST_HEAD:
            raise EOFError
    return bytes(head).lstrip()


async def _copy(source: StreamReader, sink: StreamWriter) -> None:
    with suppress(OSError):
        while chunk := await source.read(_CHUNK):
            sink.write(chunk)
            await sink.drain()
