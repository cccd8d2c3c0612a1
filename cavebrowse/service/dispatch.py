"""Turns a request into a reply. Every failure becomes one line here."""

import json
import sys
import traceback
from typing import cast

from cavebase.errors import CaveError, InternalError, UsageError
from cavebrowse import operations
from cavebrowse.ipc import wire
from cavebrowse.operations.argv import parse
from cavebrowse.operations.model import Call, Door, Reply, load
from cavebrowse.operations.validate import validate
from cavebrowse.service.enforcement import enforce
from cavebrowse.service.sessions import Service


async def answer(
    service: Service, kind: bytes, cwd: bytes, env: bytes, words: list[bytes]
) -> Reply:
    try:
        return await _run(service, kind, cwd, env, [wire.decode(word) for word in words])
    except CaveError as error:
        return failure(error)
    except Exception as error:  # noqa: BLE001 - a bug in one call must not end the others
        # The frames alone are logged: a message may quote what was typed into a page.
        print(type(error).__name__, *traceback.format_tb(error.__traceback__), file=sys.stderr)
        return failure(InternalError(error))


def failure(error: CaveError, output: str = "") -> Reply:
    known = error if isinstance(error, CaveError) else CaveError(error.code, error.message)
    status = 2 if known.code == "cave_invalid_arguments" else known.status
    return Reply(output, str(known), status)


async def _run(service: Service, kind: bytes, cwd: bytes, env: bytes, words: list[str]) -> Reply:
    door: Door = "cli"
    if kind == wire.ARGV:
        parsed = parse(words)
        if isinstance(parsed, Reply):
            return parsed
        operation, args = parsed
    else:
        operation = operations.named(words[0])
        args, door = validate(operation, json.loads(words[1])), cast(Door, words[2])
    if operation.runs != "service":
        raise UsageError(f"{operation.name} does not run in the service; call it directly")
    call = Call(args, wire.decode(cwd), wire.unpack_environment(env), door)
    enforce(service, operation, call)
    reply: Reply = await load(operation.handler)(service, call)
    return reply
