"""Runs the proxy, as a command or beside an agent."""

import asyncio
import logging
import signal
import socket
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from aiohttp import web

from cavebase.errors import CaveError, UsageError
from cavebrowse.frontends.http.guard import is_loopback
from cavebrowse.llm.rewrite import Options
from cavebrowse.llm.shortener import Shortener
from cavebrowse.operations.model import Call
from cavebrowse.operations.proxy import RunProxy
from cavebrowse.operations.results import Reply
from cavebrowse.proxy.app import MOST_HEADER_BYTES, Proxy
from cavebrowse.proxy.routes import Routes

_ADDRESS = "127.0.0.1:8787"
_MOST_BYTES = 32 * 2**20
_BACKLOG = 1024
_STOP_SECONDS = 2
_IDLE_SECONDS = 120  # longer than clients keep a connection, so none is closed as it is reused


def proxy(call: Call[RunProxy]) -> Reply:
    options = Options.of(call.env, call.args.mode)
    routes = Routes(call.args.upstream)
    app = Proxy(Shortener.of(call.env, call.cwd), routes, options, most_bytes(call.env))
    address = call.args.listen or call.env.get("CAVEMAN_LISTEN") or _ADDRESS
    mode = "record" if options.record else "compress"
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with running(app, address) as url, suppress(KeyboardInterrupt):
        print(f"listening on {url} in mode {mode}", flush=True)
        while True:
            time.sleep(1)  # a signal that lands on another thread would not end one long wait
    return Reply()


def most_bytes(env: Mapping[str, str]) -> int:
    limit = env.get("CAVE_MAX_REQUEST_BYTES", "").strip() or str(_MOST_BYTES)
    if not limit.isdecimal():
        raise UsageError(f"CAVE_MAX_REQUEST_BYTES is {limit!r}; give a number of bytes")
    return int(limit)


@contextmanager
def running(app: Proxy, address: str = "127.0.0.1:0") -> Iterator[str]:
    """Serve from a thread, and give the proxy's URL."""
    stop: Future[None] = Future()
    with _listen(address) as listener:
        host, port = listener.getsockname()[:2]
        _refuse_a_loop(app.routes, port)
        thread = threading.Thread(
            target=asyncio.run, args=[_serve(app, listener, stop)], daemon=True
        )
        thread.start()
        try:
            yield f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        finally:
            stop.set_result(None)
            thread.join(5 * _STOP_SECONDS)


async def _serve(app: Proxy, listener: socket.socket, stop: Future[None]) -> None:
    silent = logging.Logger("proxy")  # a request line or a header may hold a key
    silent.disabled = True
    server = web.Server(
        app,
        handler_cancellation=True,
        auto_decompress=False,
        keepalive_timeout=_IDLE_SECONDS,
        max_field_size=MOST_HEADER_BYTES,
        access_log=None,
        logger=silent,
    )
    runner = web.ServerRunner(server, shutdown_timeout=_STOP_SECONDS)
    await runner.setup()
    await web.SockSite(runner, listener, backlog=_BACKLOG).start()
    await asyncio.wrap_future(stop)
    await runner.cleanup()
    await app.close()


def _listen(address: str) -> socket.socket:
    host, _, port = address.strip().lower().rpartition(":")
    host = host.strip("[]").replace("localhost", "127.0.0.1") or "127.0.0.1"
    if not (port.isdecimal() and int(port) < 2**16):
        raise UsageError(f"{address[:70]!r} is not HOST:PORT; write it as {_ADDRESS}")
    if not is_loopback(host):
        raise UsageError(f"the proxy carries keys, so it listens on loopback only; use {_ADDRESS}")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, int(port)), family=family, backlog=_BACKLOG)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise CaveError(
            "cave_proxy_failed", f"cannot listen on {address} ({reason}); give another --listen"
        ) from None


def _refuse_a_loop(routes: Routes, port: int) -> None:
    for upstream in map(urlsplit, routes.named.values()):
        if upstream.port == port and is_loopback(upstream.hostname or ""):
            raise UsageError("--upstream is the proxy itself; give the provider's address")
