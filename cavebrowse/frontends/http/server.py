"""`serve`: checks the flags, listens, and runs until it is told to stop."""

import hmac
import socket
import sys

import uvicorn

from cavebase.errors import CaveError
from cavebrowse.frontends.http.guard import HEALTH, Guard, Names, is_loopback
from cavebrowse.frontends.http.token import token_for
from cavebrowse.frontends.mcp.setup import Setup, forbidden_tools
from cavebrowse.operations.browser import Policy
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply
from cavebrowse.operations.servers import Serve

_MOST_CONNECTIONS = 512
_STOP_SECONDS = 3
_IDLE_SECONDS = 120  # longer than clients keep a connection, so none is closed as it is reused


def serve(call: Call[Serve]) -> Reply:
    setup = Setup.of(call)
    host = call.args.host.strip().strip("[]")
    names = Names(host, call.args.allow_host)
    token, source = token_for(call)
    with _listen(host, call.args.port) as listener:
        forbidden = _forbidden(setup)
        from cavebrowse.frontends.http.app import (
            application,  # the SDK is slow, so bad flags fail first
        )

        config = uvicorn.Config(
            Guard(
                application(setup, forbidden, call.args.max_sessions),
                lambda given: hmac.compare_digest(given.encode(), token.encode()),
                names,
                [HEALTH],
            ),
            ws="none",
            lifespan="on",
            log_level="error",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_STOP_SECONDS,
        )
        _announce(listener, source)
        uvicorn.Server(config).run([listener])
    return Reply()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family, backlog=_MOST_CONNECTIONS)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise CaveError(
            "cave_serve_failed",
            f"cannot listen on {host!r:.70} port {port} ({reason}); give another --host or --port",
        ) from None


def _forbidden(setup: Setup) -> set[str]:
    client = setup.client("http")
    try:
        return forbidden_tools(client.call(Policy()))
    finally:
        client.release()


def _announce(listener: socket.socket, token_source: str) -> None:
    host, port = listener.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    print(f"listening on {url} (MCP at /mcp); the bearer token is in {token_source}", flush=True)
    if not is_loopback(host):
        print("this is plain HTTP beyond loopback; put TLS in front of it", file=sys.stderr)
