"""Serves the live view from within the service, from the first time that it is asked for.

An address holds a token that opens the page once. The page then holds a key, in sessionStorage and
not in a cookie, since a cookie would also go to every other port of this machine.
"""

import asyncio
import hmac
import secrets
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, aclosing, nullcontext
from importlib import resources
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from browse.options import LIVE_PATH
from cavebase.errors import CaveError, UsageError
from cavebrowse.frontends.http.guard import Guard, Names, bearer_of
from cavebrowse.frontends.http.replies import failure, reply
from cavebrowse.service.live.feed import Viewer, feed
from cavebrowse.service.live.hands import Gesture, pass_on

if TYPE_CHECKING:
    from cavebrowse.service.sessions import Service

_HOST = "127.0.0.1"
_TOKEN_SECONDS = 3600
_COMING_SECONDS = 60  # for which a new address, or a viewer who left, keeps an idle service
_MOST = 64  # tokens, viewers and connections
_FILES = {"view.css": "text/css", "view.js": "text/javascript", "hands.js": "text/javascript"}
_HEADERS = {
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src data:; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'; "
    "form-action 'none'; require-trusted-types-for 'script'",
}


class _Order(msgspec.Struct):
    session: str
    do: Literal["take over", "done", "input"]
    gestures: list[Gesture] = []


class _Server(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()  # they are the service's


class _Feed(StreamingResponse):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """An idle feed writes nothing, so only the request tells that its viewer has left."""
        await super().__call__({**scope, "asgi": {"spec_version": "2.0"}}, receive, send)


class LiveView:
    def __init__(self, service: "Service") -> None:
        self._service = service
        self._tokens: dict[str, tuple[Viewer, float]] = {}
        self._viewers: list[Viewer] = []
        self._wanted_at = float("-inf")
        self._listener = socket.create_server((_HOST, 0))
        self._base = f"http://{_HOST}:{self._listener.getsockname()[1]}{LIVE_PATH}?token="
        routes = [
            Route(LIVE_PATH, self._page),
            *(Route(LIVE_PATH + name, _file(name, kind)) for name, kind in _FILES.items()),
            Route(LIVE_PATH + "feed", self._feed),
            Route(LIVE_PATH + "order", self._order, methods=["POST"]),
        ]
        public = [LIVE_PATH + name for name in ("", *_FILES)]
        guard = Guard(Starlette(routes=routes), self._viewer, Names(_HOST, ()), public)

        async def app(scope: Scope, receive: Receive, send: Send) -> None:
            # As it was sent, which is how an agent's browser knows what to block.
            await guard({**scope, "path": scope["raw_path"].decode("latin-1")}, receive, send)

        options: dict[str, Any] = {"log_level": "error", "log_config": None, "server_header": False}
        self._server = _Server(
            uvicorn.Config(
                app,
                ws="none",
                lifespan="off",
                proxy_headers=False,
                limit_concurrency=_MOST,
                **options,
            )
        )
        self._serving: asyncio.Task[None] | None = None

    @property
    def is_awaited(self) -> bool:
        """Whether the service should stay for somebody who watches all sessions."""
        return monotonic() - self._wanted_at < _COMING_SECONDS

    async def start(self) -> None:
        self._serving = self._serving or asyncio.create_task(self._server.serve([self._listener]))

    def dismiss(self) -> None:
        for viewer in self._viewers:
            viewer.is_dismissed = True
        self._tokens, self._viewers, self._wanted_at = {}, [], float("-inf")

    async def stop(self) -> None:
        self.dismiss()
        self._server.should_exit = True
        if self._serving:
            await asyncio.wait([self._serving], timeout=1)

    def address(self, first: str, *, is_limited: bool) -> str:
        token, viewer = secrets.token_urlsafe(18), Viewer(secrets.token_hex(24), first, is_limited)
        self._tokens = dict([*self._tokens.items(), (token, (viewer, monotonic()))][-_MOST:])
        self._stay_for(viewer)
        return self._base + token

    def is_unopened(self, address: str) -> bool:
        return self._invited(address.removeprefix(self._base)) is not None

    def _stay_for(self, viewer: Viewer) -> None:
        if not (viewer.is_limited or viewer.is_dismissed):
            self._wanted_at = monotonic()

    def _invited(self, token: str) -> Viewer | None:
        viewer, made_at = self._tokens.get(token, (None, 0))
        return viewer if monotonic() - made_at < _TOKEN_SECONDS else None

    def _viewer(self, key: str) -> Viewer | None:
        fits = (
            each for each in self._viewers if hmac.compare_digest(each.key.encode(), key.encode())
        )
        return next(fits, None)

    async def _page(self, request: Request) -> Response:
        """Without a token it has no key in it, which does for a reload."""
        token = request.query_params.get("token", "")
        if (viewer := self._invited(token)) and request.method == "GET":
            del self._tokens[token]
            self._viewers = [*self._viewers, viewer][-_MOST:]
            page = _read("view.html").replace('data-key=""', f'data-key="{viewer.key}"')
            return Response(page, 200, _HEADERS, "text/html")
        return Response(_read("view.html"), 401, _HEADERS, "text/html")

    async def _feed(self, request: Request) -> Response:
        viewer = self._viewer(bearer_of(request.headers))
        assert viewer is not None

        async def staying() -> None:
            while True:
                self._stay_for(viewer)
                await asyncio.sleep(1)

        async def lines() -> AsyncIterator[bytes]:
            stay = asyncio.create_task(staying())
            try:
                chosen = request.query_params.get("session", "")
                async with aclosing(feed(self._service, viewer, chosen)) as news:
                    async for line in news:
                        yield line
            finally:
                stay.cancel()

        return _Feed(lines(), 200, _HEADERS, "application/x-ndjson")

    async def _order(self, request: Request) -> Response:
        viewer = self._viewer(bearer_of(request.headers))
        assert viewer is not None
        try:
            order = msgspec.json.decode(await request.body(), type=_Order)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return failure(UsageError("that is no order of the live view; reload it"))
        if (session := viewer.sessions(self._service).get(order.session)) is None:
            return failure(CaveError("cave_browser_unavailable", "that session has ended"))
        person, session.used_at = session.person, monotonic()
        if order.do == "take over":
            person.take_over(viewer.key)
            session.secrets.is_attended = True
            if person.question is None:
                session.recording.left_out.add("what a person did")
        elif person.holder != viewer.key and (person.holder or order.do == "input"):
            return failure(CaveError("cave_forbidden", "you do not have control; take over first"))
        elif order.do == "done":
            person.finish()
        for gesture in order.gestures if order.do == "input" else ():
            await pass_on(session.browser, gesture)
        return reply({})


def _read(name: str) -> str:
    return resources.files(__package__).joinpath("page", name).read_text("utf-8")


def _file(name: str, kind: str) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(_: Request) -> Response:
        return Response(_read(name), 200, _HEADERS, kind)

    return endpoint
