"""`mcp`: one host on the standard streams, with a browser of its own."""

import asyncio
import os
import signal
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from cavebrowse.frontends.mcp.setup import Setup, forbidden_tools
from cavebrowse.ipc.session import Session, finish
from cavebrowse.operations.model import Call, Reply

if TYPE_CHECKING:
    from mcp.server.lowlevel import Server


def serve(call: Call) -> Reply:
    setup = Setup.of(call)
    session = setup.session("mcp")
    # Dying is a clean way out, since the service closes the browser of a client that has gone.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        asyncio.run(_run(_server(setup, session)))
    finally:
        session.release()
    return Reply()


def _server(setup: Setup, session: Session) -> "Server[Any]":
    # The service starts and checks the flags while the SDK loads.
    asked = session.submit("policy", {"json": True}) if "browser" in setup.sets else None
    from cavebrowse.frontends.mcp.server import build

    forbidden = forbidden_tools(finish(asked)) if asked else set()
    caller = setup.caller(session)
    return build(setup.tools, forbidden, lambda _: nullcontext(caller))


async def _run(server: "Server[Any]") -> None:
    from mcp.server.stdio import stdio_server

    try:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())
    except* BrokenPipeError:
        os._exit(0)  # the host has gone, and a last flush would only fail again
