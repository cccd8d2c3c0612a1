"""`mcp`: one host on the standard streams, with a browser of its own."""

import asyncio
import os
import signal
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from cavebrowse.frontends.mcp.setup import Setup, forbidden_tools
from cavebrowse.frontends.mcp.tool import Caller
from cavebrowse.ipc.client import Client
from cavebrowse.operations.browser import Policy
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply
from cavebrowse.operations.servers import Mcp

if TYPE_CHECKING:
    from mcp.server.lowlevel import Server


def serve(call: Call[Mcp]) -> Reply:
    setup = Setup.of(call)
    client = setup.client("mcp")
    caller = setup.caller(client)
    # Dying is a clean way out, since the service closes the browser of a client that has gone.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        asyncio.run(_run(_server(setup, client, caller), caller))
    finally:
        client.release()
    return Reply()


def _server(setup: Setup, client: Client, caller: Caller) -> "Server[Any]":
    # The service starts and checks the flags while the SDK loads.
    asked = client.submit(Policy()) if "browser" in setup.sets else None
    from cavebrowse.frontends.mcp.server import build

    forbidden = forbidden_tools(client.finish(asked)) if asked else set()
    return build(setup.tools, forbidden, lambda _: nullcontext(caller))


async def _run(server: "Server[Any]", caller: Caller) -> None:
    from mcp.server.stdio import stdio_server

    try:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())
    except* BrokenPipeError:
        os._exit(0)  # the host has gone, and a last flush would only fail again
    await caller.release()
