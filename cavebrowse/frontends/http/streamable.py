"""MCP over Streamable HTTP, with a browser session for each MCP session."""

import json
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext

from mcp.server.streamable_http import MCP_SESSION_ID_HEADER
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.inbound import MCP_PROTOCOL_VERSION_HEADER
from mcp.types import UNSUPPORTED_PROTOCOL_VERSION
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from cavebrowse.frontends.http.replies import reply
from cavebrowse.frontends.http.seats import IDLE_SECONDS, RECONNECT_SECONDS, Key, Seats, named
from cavebrowse.frontends.mcp.paging import MAX_MESSAGE_BYTES
from cavebrowse.frontends.mcp.server import Context, build
from cavebrowse.frontends.mcp.tool import Caller, Tool

_MOST_CONNECTIONS = 256  # one that has called no tool has no seat


class Streamable:
    def __init__(self, tools: Mapping[str, Tool], forbidden: Collection[str], seats: Seats) -> None:
        self._seats = seats
        self.manager = StreamableHTTPSessionManager(
            build(tools, forbidden, self._caller_of),
            session_idle_timeout=IDLE_SECONDS,
            max_request_body_size=MAX_MESSAGE_BYTES,
            max_sessions=_MOST_CONNECTIONS,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        if _is_stateless(request) and "session" not in request.query_params:
            return await (await _ask_for_handshake(request))(scope, receive, send)
        key: Key = "mcp", request.headers.get(MCP_SESSION_ID_HEADER, "")
        # A host listens on a GET for as long as it lives, so the end of that tells of its death.
        listening = request.method == "GET"
        with self._seats.present(key, RECONNECT_SECONDS) if listening else nullcontext():
            await self.manager.handle_request(scope, receive, send)
        return await self._seats.end(key) if request.method == "DELETE" else None

    def _caller_of(self, context: Context) -> AbstractContextManager[Caller]:
        request = context.request
        assert isinstance(request, Request)
        if "session" in request.query_params:
            return self._seats.using(named(request.query_params["session"]))
        return self._seats.using(("mcp", request.headers[MCP_SESSION_ID_HEADER]))


def _is_stateless(request: Request) -> bool:
    version = request.headers.get(MCP_PROTOCOL_VERSION_HEADER)
    return version is not None and version not in HANDSHAKE_PROTOCOL_VERSIONS


async def _ask_for_handshake(request: Request) -> Response:
    """Requests of protocol 2026-07-28 do not tell one host from another. Clients then fall back."""
    try:
        identity = json.loads(await request.body())["id"]
    except (ValueError, LookupError, TypeError, RecursionError):
        identity = None
    error = {
        "code": UNSUPPORTED_PROTOCOL_VERSION,
        "message": "a browser needs a session; use initialize, or add ?session=NAME to the URL",
        "data": {
            "supported": HANDSHAKE_PROTOCOL_VERSIONS,
            "requested": request.headers[MCP_PROTOCOL_VERSION_HEADER],
        },
    }
    usable = identity if isinstance(identity, str | int) else None
    return reply({"jsonrpc": "2.0", "id": usable, "error": error}, 400)
