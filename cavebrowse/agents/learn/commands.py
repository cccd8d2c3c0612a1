"""`learn` and `learn apply`."""

import os
import sys
import time
from functools import cache, partial
from pathlib import Path

from cavebase.errors import CaveError, UsageError
from cavebase.text import printable
from cavebrowse.agents.hosts import files
from cavebrowse.agents.learn import memory_files, report
from cavebrowse.agents.learn.fixes import Fix, fixes_for
from cavebrowse.agents.learn.progress import Progress
from cavebrowse.agents.learn.tally import Sink, Tally
from cavebrowse.agents.learn.transcripts import Transcripts
from cavebrowse.operations.agents import Learn, LearnApply
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply, dumps
from cavebrowse.store.settings import seconds_of


def learn(call: Call[Learn]) -> Reply:
    tally, transcripts = _read(call)
    found = report.gather(tally, transcripts.damage, call.args.since)
    if not tally.sessions and not found["sinks"]:
        nothing = "\n".join([_nothing_found(call, transcripts), *report.skipped(found)])
        return Reply(dumps(found), nothing) if call.args.json else Reply(nothing)
    note = _save(call.path(call.args.html), report.page(found)) if call.args.html else ""
    return Reply(dumps(found) if call.args.json else report.table(found), note)


def apply(call: Call[LearnApply]) -> Reply:
    tally, transcripts = _read(call)
    if not tally.sessions:
        return Reply(_nothing_found(call, transcripts))
    problems: list[CaveError] = []
    offered = 0
    for fix in fixes_for(call, _chosen(call, tally.ranked()), problems):
        offered += 1
        _say(f"{printable(fix.edit.path)} would change:\n{fix.edit.diff()}")
        if not call.args.dry_run:
            try:
                _say(_tried(fix) if call.args.yes or _agrees() else "left alone")
            except CaveError as error:
                problems.append(error)
    nothing = "there is no fix that can be made for you; `cavebrowse learn` lists the others"
    return Reply("" if offered else nothing, "\n".join(map(str, problems)), int(bool(problems)))


def _read(call: Call[Learn | LearnApply]) -> tuple[Tally, Transcripts]:
    since = time.time() - seconds_of(call.args.since)
    transcripts = Transcripts(call, since)
    tally = Tally(since, cache(partial(memory_files.loaded_by, call=call)))
    sessions = transcripts.sessions()
    progress = Progress(len(sessions))
    for session in sessions:
        tally.add(session, progress.tick)
        progress.done += 1
    progress.clear()
    return tally, transcripts


def _nothing_found(call: Call[Learn | LearnApply], transcripts: Transcripts) -> str:
    places = ", ".join(map(str, transcripts.roots.values()))
    return f"Found no transcript from the last {call.args.since} in {places}."


def _save(path: str, page: str) -> str:
    """For its owner alone, as it quotes the transcripts."""
    file = Path(os.path.realpath(path))
    with files.explained(path):
        if file.exists() and not file.is_file():
            raise UsageError(f"{path} is not an ordinary file; give --html a file's name")
        files.replace(str(file), file.read_bytes() if file.exists() else None, page.encode())
    return f"wrote {path}"


def _chosen(call: Call[LearnApply], sinks: list[Sink]) -> list[Sink]:
    wanted = set(call.args.ids)
    if unknown := sorted(wanted - {sink.id for sink in sinks}):
        raise UsageError(f"there is no finding {unknown[0]!r}; give an id that `learn` printed")
    return [sink for sink in sinks if not wanted or sink.id in wanted]


def _tried(fix: Fix) -> str:
    fix.make()
    saved = fix.saving()
    if saved <= 0:
        fix.undo()
        return "undone: measured again, it saved nothing"
    return f"kept: it saves {saved:,} tokens (inferred) on the same sessions; {fix.afterwards}"


def _agrees() -> bool:
    """The end of the input is a no."""
    print("Apply it? [y/N] ", end="", flush=True)
    return bool(sys.stdin) and sys.stdin.readline().strip().lower() in ("y", "yes")


def _say(text: str) -> None:
    sys.stdout.buffer.write(text.encode(errors="replace") + b"\n")
    sys.stdout.buffer.flush()
