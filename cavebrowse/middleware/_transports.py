"""Carries an exchange over the caller's own HTTP client, with its proxies, hooks and TLS."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from typing import Any

from anyio import CancelScope, to_thread

from cavebrowse.llm import events, headers
from cavebrowse.llm.dialects import endpoint_of
from cavebrowse.llm.exchange import Exchange
from cavebrowse.llm.rewrite import Options
from cavebrowse.llm.shortener import Shortener
from cavebrowse.llm.stream import Stream


@dataclass
class _Base:
    http: Any  # the module
    inner: Any
    shortener: Shortener
    options: Options

    def _exchange(self, request: Any) -> Exchange | None:
        endpoint = endpoint_of(request.method, request.url.path, request.url.query.decode())
        if endpoint is None or "json" not in request.headers.get("content-type", ""):
            return None
        return Exchange(self.shortener, endpoint, request.content)

    def _next(self, request: Any, exchange: Exchange) -> Any:
        return self.http.Request(
            request.method,
            request.url,
            headers=headers.for_upstream(request.headers.raw, exchange),
            content=exchange.body,
            extensions=request.extensions,
        )

    def _response(self, reply: Any, exchange: Exchange, **body: object) -> Any:
        pairs = headers.for_client(reply.headers.raw, exchange, rewritten=True)
        return self.http.Response(
            reply.status_code, headers=pairs, extensions=reply.extensions, **body
        )


class Transport(_Base):
    def handle_request(self, request: Any) -> Any:
        exchange = self._exchange(request)
        if exchange is None:
            return self.inner.send(request, stream=True)
        exchange.prepare(request.headers, self.options)
        content = None
        while content is None:
            reply = self._send(request, exchange)
            if reply.is_success and events.is_stream(reply.headers):
                kind = type("Body", (_Body, self.http.SyncByteStream), {})
                return self._response(reply, exchange, stream=kind(self, request, exchange, reply))
            content = exchange.finish(reply.read()) if reply.is_success else reply.read()
        exchange.close()
        return self._response(reply, exchange, content=content)

    def _send(self, request: Any, exchange: Exchange) -> Any:
        reply = self.inner.send(self._next(request, exchange), stream=True)
        if exchange.retries(reply.status_code):
            reply.close()
            return self._send(request, exchange)
        return reply

    def close(self) -> None:
        self.inner.close()


class AsyncTransport(_Base):
    async def handle_async_request(self, request: Any) -> Any:
        exchange = self._exchange(request)
        if exchange is None:
            return await self.inner.send(request, stream=True)
        await to_thread.run_sync(exchange.prepare, request.headers, self.options)
        content = None
        while content is None:
            reply = await self._send(request, exchange)
            if reply.is_success and events.is_stream(reply.headers):
                kind = type("Body", (_AsyncBody, self.http.AsyncByteStream), {})
                return self._response(reply, exchange, stream=kind(self, request, exchange, reply))
            content = await reply.aread()
            if reply.is_success:
                content = await to_thread.run_sync(exchange.finish, content)
        await to_thread.run_sync(exchange.close)
        return self._response(reply, exchange, content=content)

    async def _send(self, request: Any, exchange: Exchange) -> Any:
        reply = await self.inner.send(self._next(request, exchange), stream=True)
        if exchange.retries(reply.status_code):
            await reply.aclose()
            return await self._send(request, exchange)
        return reply

    async def aclose(self) -> None:
        await self.inner.aclose()


@dataclass
class _Body:
    transport: Transport
    request: Any
    exchange: Exchange
    reply: Any

    def __iter__(self) -> Iterator[bytes]:
        stream = Stream(self.exchange)
        while self.reply.is_success:
            for chunk in self.reply.iter_bytes():
                yield stream.feed(chunk)
            if (ending := stream.end()) is not None:
                yield ending
                return
            self.reply = self.transport._send(self.request, self.exchange)
        yield stream.error(self.reply.read())

    def close(self) -> None:
        self.reply.close()
        self.exchange.close()


@dataclass
class _AsyncBody:
    transport: AsyncTransport
    request: Any
    exchange: Exchange
    reply: Any

    async def __aiter__(self) -> AsyncIterator[bytes]:
        stream = Stream(self.exchange)
        while self.reply.is_success:
            async for chunk in self.reply.aiter_bytes():
                yield stream.feed(chunk)
            if (ending := await to_thread.run_sync(stream.end)) is not None:
                yield ending
                return
            self.reply = await self.transport._send(self.request, self.exchange)
        yield stream.error(await self.reply.aread())

    async def aclose(self) -> None:
        with CancelScope(shield=True):
            await self.reply.aclose()
            await to_thread.run_sync(self.exchange.close)
