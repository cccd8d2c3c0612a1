"""Puts the routes together."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route as Path

from cavebase.errors import CaveError, InternalError, UsageError
from cavebrowse.frontends.http import openapi
from cavebrowse.frontends.http.answers import answer
from cavebrowse.frontends.http.guard import HEALTH
from cavebrowse.frontends.http.replies import failure, reply
from cavebrowse.frontends.http.routes import ROUTES, Route
from cavebrowse.frontends.http.seats import Seats
from cavebrowse.frontends.http.streamable import Streamable
from cavebrowse.frontends.mcp.setup import Setup
from cavebrowse.version import __version__

_CLIENT_LEFT = 499


def application(setup: Setup, forbidden: Collection[str], most_sessions: int) -> Starlette:
    seats = Seats(
        lambda key: setup.caller(setup.client("mcp" if key[0] == "mcp" else "http")), most_sessions
    )
    streamable = Streamable(setup.tools, forbidden, seats)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        sweeping = asyncio.create_task(_sweep(seats))
        try:
            async with streamable.manager.run():
                yield
        finally:
            sweeping.cancel()
            await seats.end_all()

    paths = [
        Path(HEALTH, _always({"status": "ok", "version": __version__})),
        Path("/openapi.json", _always(openapi.document())),
        Path("/mcp", streamable),
        *(Path(route.path, _endpoint(route, setup, seats), methods=["POST"]) for route in ROUTES),
    ]
    return Starlette(routes=paths, lifespan=lifespan, exception_handlers={HTTPException: _no_route})


async def _sweep(seats: Seats) -> None:
    while True:
        await asyncio.sleep(1)
        await seats.end_unused()


def _always(value: object) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(_: Request) -> Response:
        return reply(value)

    return endpoint


def _endpoint(route: Route, setup: Setup, seats: Seats) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request, body: bytes) -> Response:
        try:
            if request.query_params:
                raise UsageError("the URL has a query; put the arguments into the JSON body")
            return reply(await answer(route, _arguments(body), setup, seats))
        except Exception as error:  # noqa: BLE001 - no traceback reaches a caller
            return failure(error if isinstance(error, CaveError) else InternalError(error))

    async def endpoint(request: Request) -> Response:
        work = asyncio.create_task(respond(request, await request.body()))
        hung_up = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([work, hung_up], return_when=asyncio.FIRST_COMPLETED)
            return work.result() if work.done() else Response(status_code=_CLIENT_LEFT)
        finally:
            work.cancel()
            hung_up.cancel()

    return endpoint


def _arguments(body: bytes) -> dict[str, Any]:
    try:
        given = json.loads(body) if body.strip() else {}
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the body is not JSON ({error}); send one object") from None
    if not isinstance(given, dict):
        raise UsageError('the body is not an object; send one, as in {"url": "example.com"}')
    return given


async def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    code = "cave_method_not_allowed" if error.status_code == 405 else "cave_route_not_found"
    what = f"there is no {request.method} {request.scope['path'][:80]}"
    return failure(CaveError(code, f"{what}; see GET /openapi.json"), error.headers)
