"""Runs a JSON route's operation, and shapes its output as one object."""

import asyncio
import base64
import json
import tempfile
from contextlib import suppress
from typing import Any

from cavebase.errors import CaveError
from cavebrowse.frontends.http.routes import INPUT, Route, has_envelope
from cavebrowse.frontends.http.seats import Key, Seats, named
from cavebrowse.frontends.mcp.engine_tools import compressed
from cavebrowse.frontends.mcp.setup import Setup
from cavebrowse.frontends.mcp.tool import Caller
from cavebrowse.ipc import calls
from cavebrowse.ipc.session import output_of, refuse_fixed, text_of
from cavebrowse.operations.model import Operation
from cavebrowse.operations.validate import validate
from cavebrowse.store import open_store

Object = dict[str, Any]


async def answer(route: Route, given: Object, setup: Setup, seats: Seats) -> Object:
    refuse_fixed(given, "serve")
    operation, args = route.operation, validate(route.offered, given)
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
            output = await _call(caller, key, operation.name, args)
    finally:
        if fresh:  # a name with no browser behind it, perhaps mistyped, must not take a seat
            with suppress(CaveError):
                await _end_if_empty(key, seats)
    return {"png": base64.b64encode(output).decode()} if inline else _shaped(operation, output)


async def _call(caller: Caller, key: Key, operation: str, args: Object) -> bytes:
    """The service knows the session by a name that its caller never gave."""
    try:
        return await caller.browser.call(operation, args)
    except CaveError as error:
        error.message = error.message.replace(caller.browser.name, key[1])
        raise


async def _status(key: Key, seats: Seats) -> Object:
    """Of the caller's session alone, though the service may have others."""
    if caller := seats.get(key):
        for session in json.loads(await caller.browser.call("status", {"json": True}))["sessions"]:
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
    if has_envelope(operation):
        args["json"] = True
    if INPUT.name not in args:
        return _shaped(operation, output_of(calls.call(operation.name, args, "http", setup.env)))
    with tempfile.NamedTemporaryFile() as file:
        file.write(args.pop(INPUT.name).encode(errors="surrogatepass"))
        file.flush()
        done = calls.call(operation.name, args | {"file": file.name}, "http", setup.env)
    result = _shaped(operation, output_of(done))
    return result | ({"report": json.loads(done[2])} if operation.name == "catalog" else {})


def _shaped(operation: Operation, output: bytes) -> Object:
    if has_envelope(operation):
        envelope: Object = json.loads(text_of(output))
        return envelope
    try:
        return {"text": output.decode()}
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(output).decode()}
