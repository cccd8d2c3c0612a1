"""The proxy's HTTP handler.

It is on aiohttp because uvicorn and httpx, which parse in Python, took over 3 ms a request.
"""

import asyncio
import ssl
import urllib.request
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from typing import Any, TypeVar

import aiohttp
import truststore
from aiohttp import web
from yarl import URL

from cavebase.errors import CaveError
from cavebrowse.frontends.http.guard import Names, is_loopback
from cavebrowse.llm import events, headers
from cavebrowse.llm.dialects import endpoint_of
from cavebrowse.llm.exchange import Exchange
from cavebrowse.llm.journal import TOKENS
from cavebrowse.llm.rewrite import Options
from cavebrowse.llm.shortener import Shortener
from cavebrowse.llm.stream import Stream
from cavebrowse.llm.usage import Meter
from cavebrowse.proxy.routes import Routes

T = TypeVar("T")

MOST_HEADER_BYTES = 2**16
_TIMEOUT = aiohttp.ClientTimeout(connect=30, sock_read=900)
_BODY_SECONDS = 120
_THREADS = 32
_BROKEN = (aiohttp.ClientError, OSError)
_STATUSES = {
    "cave_policy_denied": 403,
    "cave_route_not_found": 404,
    "cave_request_timeout": 408,
    "cave_request_too_large": 413,
    "cave_websocket_unsupported": 426,  # on which Codex turns to HTTP
    "cave_upstream_unreachable": 502,
}


class Proxy:
    def __init__(
        self, shortener: Shortener, routes: Routes, options: Options, most_bytes: int
    ) -> None:
        self.shortener = shortener
        self.routes = routes
        self._options = options
        self._most_bytes = most_bytes
        self._names = Names("localhost", ())
        self._threads = ThreadPoolExecutor(_THREADS)

    @cached_property
    def _client(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, ssl=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=("accept", "accept-encoding", "content-type", "user-agent"),
            auto_decompress=False,
            timeout=_TIMEOUT,
            max_field_size=MOST_HEADER_BYTES,
        )

    async def close(self) -> None:
        await self._client.close()
        self._threads.shutdown()

    async def __call__(self, request: web.BaseRequest) -> web.StreamResponse:
        """The server cancels this when the client leaves, which closes the upstream."""
        try:
            self._check(request)
            if (own := self._own_page(request.path)) is not None:
                return own
            path, mark, query = request.raw_path.partition("?")
            url = URL(self.routes.url(path, request.headers) + mark + query, encoded=True)
            return await self._forward(request, url, await self._body(request))
        except CaveError as error:
            return _failure(error)

    def _check(self, request: web.BaseRequest) -> None:
        """A web page could reach a loopback port too."""
        origin = request.headers.get("origin", "http://localhost").partition("://")[2]
        if request.headers.get("host", "") not in self._names or origin not in self._names:
            raise CaveError("cave_policy_denied", "the proxy serves this machine; use 127.0.0.1")
        if request.headers.get("upgrade", "").lower() == "websocket":
            raise CaveError("cave_websocket_unsupported", "the proxy has no WebSockets; use HTTP")

    def _own_page(self, path: str) -> web.Response | None:
        if path in ("/health/live", "/health/ready"):
            return web.json_response({"status": "ok"})
        if path == "/metrics":
            return web.Response(text=_metrics(self.shortener.journal.of_this_run()))
        return None

    async def _body(self, request: web.BaseRequest) -> bytes:
        if request.headers.get("expect", "").lower() == "100-continue" and request.transport:
            request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        body = bytearray()
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                async for chunk in request.content.iter_any():
                    body += chunk
                    if len(body) > self._most_bytes:
                        raise CaveError(
                            "cave_request_too_large",
                            f"the body is over {self._most_bytes} bytes; "
                            "raise CAVE_MAX_REQUEST_BYTES",
                        )
        except TimeoutError:
            raise CaveError("cave_request_timeout", "the body stopped arriving; retry") from None
        return bytes(body)

    async def _forward(self, request: web.BaseRequest, url: URL, body: bytes) -> web.StreamResponse:
        endpoint = endpoint_of(request.method, request.path, request.query_string)
        if endpoint is None:
            self._threads.submit(self.shortener.journal.add, {"other_path": 1})
            async with await self._ask(request, url, body, None) as reply:
                return await _relay(request, reply, None)
        exchange = Exchange(self.shortener, endpoint, body)
        try:
            await self._aside(exchange.prepare, request.headers, self._options)
            while (response := await self._round(request, url, exchange)) is None:
                pass
            return response
        finally:
            self._threads.submit(exchange.close)

    async def _round(
        self, request: web.BaseRequest, url: URL, exchange: Exchange
    ) -> web.StreamResponse | None:
        """None if the provider is to be asked again."""
        async with await self._ask(request, url, exchange.body, exchange) as reply:
            if exchange.retries(reply.status):
                return None
            if exchange.intercepts and _is_success(reply) and events.is_stream(reply.headers):
                return await self._join(request, url, exchange, reply)
            is_ours = exchange.intercepts or exchange.has_rounds
            if not (is_ours and _is_success(reply)) or events.is_stream(reply.headers):
                return await _relay(request, reply, exchange)
            try:
                received = await reply.read()
            except _BROKEN as error:
                raise _unreachable(url, error) from None
        encoding = reply.headers.get("content-encoding", "")
        content = await self._aside(exchange.finish, received, encoding)
        if content is None:
            return None
        pairs = headers.for_client(reply.raw_headers, exchange, rewritten=content is not received)
        return web.Response(body=content, status=reply.status, headers=_as_text(pairs))

    async def _join(
        self, request: web.BaseRequest, url: URL, exchange: Exchange, reply: aiohttp.ClientResponse
    ) -> web.StreamResponse:
        """One stream for the client, through as many rounds as the model retrieves in."""
        pairs = _as_text(headers.for_client(reply.raw_headers, exchange, rewritten=True))
        response, stream = web.StreamResponse(status=reply.status, headers=pairs), Stream(exchange)
        try:
            await response.prepare(request)
            while _is_success(reply):
                async for chunk in reply.content.iter_any():
                    await response.write(stream.feed(chunk))
                if (ending := await self._aside(stream.end)) is not None:
                    await response.write(ending)
                    return response
                reply = await self._ask(request, url, exchange.body, exchange)
                if exchange.retries(reply.status):
                    reply.close()
                    reply = await self._ask(request, url, exchange.body, exchange)
            await response.write(stream.error(await reply.read()))
        except (*_BROKEN, CaveError):
            if request.transport:
                request.transport.close()
        finally:
            reply.release()
        return response

    async def _ask(
        self, request: web.BaseRequest, url: URL, body: bytes, exchange: Exchange | None
    ) -> aiohttp.ClientResponse:
        try:
            return await self._client.request(
                request.method,
                url,
                headers=_as_text(headers.for_upstream(request.raw_headers, exchange)),
                data=body or None,
                allow_redirects=False,
                proxy=_outer_proxy(url.scheme, url.host or ""),
            )
        except _BROKEN as error:
            raise _unreachable(url, error) from None

    async def _aside(self, work: Callable[..., T], *arguments: object) -> T:
        """The engine and SQLite must not hold up other clients' streams."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)


async def _relay(
    request: web.BaseRequest, reply: aiohttp.ClientResponse, exchange: Exchange | None
) -> web.StreamResponse:
    meter = Meter(exchange.dialect) if exchange and _is_success(reply) else None
    is_stream = events.is_stream(reply.headers)
    pairs = _as_text(headers.for_client(reply.raw_headers, exchange))
    response = web.StreamResponse(status=reply.status, reason=reply.reason, headers=pairs)
    try:
        await response.prepare(request)
        async for chunk in reply.content.iter_any():
            if meter:
                meter.feed(chunk, is_stream)
            await response.write(chunk)
    except _BROKEN:
        if request.transport:
            request.transport.close()  # unfinished, so the client sees it break as we did
    finally:
        if exchange and meter:
            exchange.count(meter.total())
    return response


def _is_success(reply: aiohttp.ClientResponse) -> bool:
    return reply.status < 300


def _as_text(pairs: headers.Pairs) -> list[tuple[str, str]]:
    return [(name.decode(), value.decode(errors="replace")) for name, value in pairs]


@cache
def _outer_proxy(scheme: str, host: str) -> str | None:
    """HTTPS_PROXY and NO_PROXY. aiohttp's own way to read them would also add .netrc's logins."""
    if is_loopback(host) or urllib.request.proxy_bypass(host):
        return None
    return urllib.request.getproxies().get(scheme)


def _unreachable(url: URL, error: Exception) -> CaveError:
    """Only the host is named: a key may stand in the query."""
    cause = f"{url.raw_authority} did not answer ({type(error).__name__})"
    return CaveError("cave_upstream_unreachable", f"{cause}; check the network and --upstream")


def _failure(error: CaveError) -> web.Response:
    """In a shape that every provider's SDK shows."""
    detail = {"type": error.code, "code": error.code, "message": str(error)}
    return web.json_response({"type": "error", "error": detail}, status=_STATUSES[error.code])


def _metrics(report: dict[str, Any]) -> str:
    outcomes = {"compressed": report["compressed"], **report["passed_through"]}
    lines = [f'requests_total{{outcome="{name}"}} {count}' for name, count in outcomes.items()]
    for name in TOKENS:
        lines.append(f'{name}_total{{basis="inferred"}} {report[name]}')
    lines += [f"provider_{name}_total {count}" for name, count in report["provider"].items()]
    return "".join(f"cavebrowse_proxy_{line}\n" for line in lines)
