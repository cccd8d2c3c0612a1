"""The handlers of `compress`, `detect` and `retrieve`."""

import gc
import json

from cavebase.errors import UsageError
from cavebrowse.engine import retrieval
from cavebrowse.engine.compression import Job
from cavebrowse.engine.registry import identify
from cavebrowse.engine.source import Source
from cavebrowse.engine.streams import STDIN, read_input
from cavebrowse.operations.engine import Compress, Detect, Retrieve
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply
from cavebrowse.store import open_store
from cavebrowse.store.ccr import nearly_full


def compress(call: Call[Compress]) -> Reply:
    args = call.args
    if args.toon and args.type not in ("auto", "json", "toon"):
        raise UsageError(f"--toon does not apply to --type {args.type}; give one of them")
    gc.disable()  # this process is about to end, and collecting doubles a large payload's time
    kind = "toon" if args.toon else args.type
    job = Job(open_store(call.env, call.cwd), call.env, kind, args.query, args.budget)
    result = job.run_on_file(_source(call))
    whole = result.report()
    if percent := job.store.percent_if_nearly_full():
        whole["warning"] = nearly_full(percent, call.frontend)
    if args.json:
        return Reply(json.dumps({"compressed": result.compressed, **whole}))
    report = {name: value for name, value in whole.items() if value is not None}
    return Reply(result.data, json.dumps(report))


def detect(call: Call[Detect]) -> Reply:
    kind = identify(_source(call))[0]
    return Reply(kind, fields={"content_type": kind})


def retrieve(call: Call[Retrieve]) -> Reply:
    query = " ".join([*call.args.words, call.args.query]).strip()
    store = open_store(call.env, call.cwd)
    return Reply(retrieval.retrieve(call.args.handle, query, lines=call.args.lines, store=store))


def _source(call: Call[Compress | Detect]) -> Source:
    file = call.args.file
    return Source(read_input(file if file in (None, STDIN) else call.path(file)), file or "")
