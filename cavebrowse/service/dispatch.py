"""The spine: a request passes the policy and its handler, and its outcome is redacted."""

import asyncio
import json
import sys
import traceback
from collections.abc import Callable
from typing import Any, cast

import msgspec

from cavebase.advice import Frontend
from cavebase.errors import CaveError, InternalError, UsageError
from cavebrowse import operations
from cavebrowse.frontends.cli.rendering import streams
from cavebrowse.ipc import wire
from cavebrowse.ipc.exchange import Answer
from cavebrowse.operations import results
from cavebrowse.operations.argv import parse
from cavebrowse.operations.model import Call, Request, load
from cavebrowse.operations.results import Refusal, Reply, Result, View
from cavebrowse.operations.validate import request_of
from cavebrowse.service import keeping
from cavebrowse.service.permits import check_call
from cavebrowse.service.sessions import Service, session_name


async def answer(
    service: Service,
    kind: bytes,
    cwd: bytes,
    env: bytes,
    words: list[bytes],
    progress: Callable[[str], object] = len,
    notice: Callable[[str], object] = len,
) -> Answer:
    call = deed = None
    try:
        request, frontend = _read(kind, list(map(wire.decode, words)))
        if isinstance(request, Reply):
            return streams(None, request)
        place = wire.decode(cwd), wire.unpack_environment(env)
        call = Call(request, *place, frontend, progress, notice)
        deed = service.activity.begin(request)
        outcome = await serve(service, call)
    except CaveError as error:
        outcome = Refusal.of(error)
    except asyncio.CancelledError:
        if deed:
            deed.end(Refusal.of(CaveError("cave_cancelled", "the caller stopped waiting")))
        raise
    except Exception as error:  # noqa: BLE001 - a bug in one call must not end the others
        # The frames alone are logged: a message may quote what was typed into a page.
        print(type(error).__name__, *traceback.format_tb(error.__traceback__), file=sys.stderr)
        outcome = Refusal.of(InternalError(error))
    if call:
        outcome = service.secrets_of(call).hide_in(outcome)
    if deed:
        deed.end(outcome)
    is_typed = kind == wire.REQUEST
    sent = (0, results.encode(outcome), b"") if is_typed else streams(call and call.args, outcome)
    if call and isinstance(outcome, View):
        shown = outcome.text if is_typed else sent[1].decode().removesuffix("\n")
        keeping.record_later(call, outcome.recovery_handle, shown)
    return sent


async def serve(service: Service, call: Call) -> Result | Refusal:
    operation = call.args.operation
    if operation.runs != "service":
        raise UsageError(f"{operation.name} does not run in the service; call it directly")
    check_call(service, call)
    result: Result = await load(operation.handler)(service, call)
    if operation.name in ("eval", "state") and call.args.change():
        if session := service.sessions.get(session_name(call)):
            session.recording.left_out.add(call.args.change())
    return result


def _read(kind: bytes, words: list[str]) -> tuple[Request[Any] | Reply, Frontend]:
    if kind == wire.ARGV:
        return parse(words), "cli"
    if kind == wire.REQUEST:
        name, fields, frontend = json.loads(words[0])
        return msgspec.convert(fields, operations.named(name).request), frontend
    return request_of(operations.named(words[0]), json.loads(words[1])), cast(Frontend, words[2])
