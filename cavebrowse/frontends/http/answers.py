"""Runs a JSON route's operation, and shapes its output as one object."""

import asyncio
import base64
import os
import tempfile
from contextlib import suppress
from typing import Any

from cavebase.errors import CaveError, UnavailableError
from cavebrowse.frontends.cli.rendering import streams
from cavebrowse.frontends.http.routes import INPUT, Route, has_envelope
from cavebrowse.frontends.http.seats import Key, Seats, named
from cavebrowse.frontends.mcp.engine_tools import compressed
from cavebrowse.frontends.mcp.setup import Setup
from cavebrowse.ipc.client import refuse_fixed, run_locally
from cavebrowse.operations.browser import Status
from cavebrowse.operations.model import Operation
from cavebrowse.operations.results import Bytes
from cavebrowse.operations.validate import request_of, validate
from cavebrowse.store import open_store

Object = dict[str, Any]


async def answer(route: Route, given: Object, setup: Setup, seats: Seats) -> Object:
    refuse_fixed(given, "serve")
    operation, args = route.operation, validate(route.operation.name, route.params, given)
    if operation.runs != "service":
        return await asyncio.to_thread(_local, operation, args, setup)
    key = named(args.pop("session") or "default")
    if operation.name == "close":
        return {"closed": await _close(key, seats)}
    if operation.name == "status":
        return await _status(key, seats)
    inline = operation.name == "screenshot" and not args["output"]
    args |= {"inline": True} if inline else {"json": True} if has_envelope(operation) else {}
    fresh = seats.get(key) is None
    try:
        with seats.using(key) as caller:
            result = await caller.browser.call(request_of(operation, args))
    except UnavailableError as error:
        raise error.after(f"in session {key[1]!r}, ") from None
    finally:
        if fresh:  # a name with no browser behind it, perhaps mistyped, must not take a seat
            with suppress(CaveError):
                await _end_if_empty(key, seats)
    if isinstance(result, Bytes):
        return {"png": base64.b64encode(result.data).decode()} if inline else _plain(result.data)
    return dict(await asyncio.to_thread(result.fields))


async def _status(key: Key, seats: Seats) -> Object:
    """Of the caller's session alone, though the service may have others."""
    if caller := seats.get(key):
        for session in (await caller.browser.call(Status())).content["sessions"]:
            if session["name"] == caller.browser.name:
                return {"sessions": [session | {"name": key[1]}]}
    return {"sessions": []}


async def _close(key: Key, seats: Seats) -> int:
    was_open = seats.get(key) is not None
    await seats.end(key)
    return int(was_open)


async def _end_if_empty(key: Key, seats: Seats) -> None:
    if not (await _status(key, seats))["sessions"] and not seats.is_in_use(key):
        await seats.end(key)


def _local(operation: Operation, args: Object, setup: Setup) -> Object:
    if operation.name == "compress":
        return compressed(args, open_store(setup.env), setup.env, "/v1/retrieve {}")
    with tempfile.TemporaryDirectory() as folder:  # Windows cannot reopen a temporary file
        if INPUT.name in args:
            args["file"] = os.path.join(folder, "input")
            with open(args["file"], "wb") as file:
                file.write(args.pop(INPUT.name).encode(errors="surrogatepass"))
        reply = run_locally(request_of(operation, args), "http", setup.env)
    plain = {} if has_envelope(operation) else _plain(streams(None, reply)[1])
    return plain | (reply.fields or {})


def _plain(output: bytes) -> Object:
    try:
        return {"text": output.decode()}
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(output).decode()}
