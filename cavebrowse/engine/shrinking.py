"""`shrink`: the output of a command, or of a pipe, in few tokens."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from cavebase.errors import UsageError
from cavebrowse.engine import streams
from cavebrowse.engine.child import Child
from cavebrowse.engine.compression import Job
from cavebrowse.engine.formats import code
from cavebrowse.engine.output import marker
from cavebrowse.engine.source import Source
from cavebrowse.operations.engine import Shrink
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply
from cavebrowse.store import open_store

_DEFAULT_LIMIT = 8 * 2**20


def shrink(call: Call[Shrink]) -> Reply:
    args = call.args
    if sum(map(bool, (args.command, args.file, args.stdin))) > 1:
        raise UsageError("there is more than one input; give a command, --file or --stdin")
    limit = 0 if args.raw else _limit(call)
    job = Job(open_store(call.env, call.cwd), call.env, args.type, args.query, args.budget)
    if args.command:
        child = Child(args.command, call.env)
        data = _collect(child.output(), limit)
        status = child.wait()
    else:
        path = call.path(args.file) if args.file else streams.STDIN if args.stdin else None
        with streams.opened(path) as stream:
            data, status = _collect(iter(partial(streams.read_some, stream), b""), limit), 0
    if data is None:
        over = f"the output is over {limit} bytes (CAVE_MAX_SHRINK_BYTES), so it was not shortened"
        return _unchanged(b"", status, over if limit else "")
    return _shortened(job, data, status) if data else _unchanged(data, status, "")


def _limit(call: Call) -> int:
    limit = call.env.get("CAVE_MAX_SHRINK_BYTES", "").strip() or str(_DEFAULT_LIMIT)
    if not limit.isdecimal():
        raise UsageError(f"CAVE_MAX_SHRINK_BYTES is {limit!r}; give a number of bytes")
    return min(int(limit), streams.MAX_INPUT_BYTES)


def _collect(chunks: Iterator[bytes], limit: int) -> bytes | None:
    """All the chunks, or None once there were too many and they were printed as they came."""
    held = bytearray()
    is_over = False
    for chunk in chunks:
        held += chunk
        is_over = is_over or len(held) > limit
        if is_over:
            sys.stdout.buffer.write(held)
            sys.stdout.buffer.flush()
            held.clear()
    return None if is_over else bytes(held)


def _shortened(job: Job, data: bytes, status: int) -> Reply:
    def preface(source: Source, before: int) -> str:
        ending = f"exit status {status}; " if status else ""
        return f"{ending}from {before} tokens (inferred)"

    source = Source(data)
    # Whoever prints a source file wants its bodies.
    if job.content_type == "auto" and source.text and code.read(source):
        job = replace(job, content_type="text")
    result = replace(job, preface=preface).run(source)
    if result.recovery_handle is None:
        failure = f"{result.error}: the store took nothing, so the output was not shortened"
        return _unchanged(data, status, failure if result.error else "")
    return Reply(result.data, _ending(status) if result.method == "view" else "", status)


def _unchanged(data: bytes, status: int, warning: str) -> Reply:
    """Our own words go to stderr, so that the output stays byte for byte."""
    return Reply(data, "\n".join(filter(None, (warning, _ending(status)))), status)


def _ending(status: int) -> str:
    return marker(f"exit status {status}") if status else ""
