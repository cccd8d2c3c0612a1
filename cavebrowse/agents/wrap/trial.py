"""`trial`: the same command as it is today, and then as `wrap` would run it."""

import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

from cavebase.errors import UsageError
from cavebase.system import commands
from cavebrowse.agents.wrap.report import describe
from cavebrowse.agents.wrap.running import Run, run_agent
from cavebrowse.agents.wrap.trials import Trials
from cavebrowse.engine.child import cannot_start
from cavebrowse.engine.output import inert
from cavebrowse.llm.ledger import Ledger
from cavebrowse.llm.rewrite import Options
from cavebrowse.llm.shortener import Shortener
from cavebrowse.operations.model import Call
from cavebrowse.operations.proxy import RunTrial
from cavebrowse.operations.results import Reply
from cavebrowse.store.database import IN_MEMORY

_PIPE_SECONDS = 1


def trial(call: Call[RunTrial]) -> Reply:
    program, trials = call.args.command[0], Trials(call)
    name = call.args.trial_id or time.strftime("trial_%Y%m%d_%H%M%S")
    if trials.get(name) and call.args.trial_id:
        raise UsageError(f"there is already a trial {name!r}; give another --trial-id")
    if not shutil.which(program):
        raise cannot_start(program, FileNotFoundError("not found"))
    _say(
        f"{inert(program)} will run twice, first without compression and then with it. "
        "Both runs are billed, and whatever it does happens twice."
    )
    # The first run leaves no trace in the ledger, or the second could shorten nothing alike.
    unnoted = replace(Shortener.of(call.env, call.cwd), ledger=Ledger(IN_MEMORY))
    with _repeatable_input() as stdin:
        first = run_agent(call, unnoted, Options(record=True), tools=False, stdin=stdin)
        if first.ending.was_interrupted or not first.counts["requests"]:
            why = "cavebrowse: interrupted" if first.ending.was_interrupted else first.note
            note = f"{why}\nThe second run was not started."
            return Reply(note=note, status=first.ending.status or 1)
        _say("second run, with compression")
        if stdin:
            os.lseek(stdin.fileno(), 0, os.SEEK_SET)
        options = Options.of(call.env, "compress")
        second = run_agent(call, Shortener.of(call.env, call.cwd), options, stdin=stdin)
    record = {"trial_id": name, "without": _figures(first), "with": _figures(second)}
    _say(f"both runs are done\n{describe(record)}")
    trials.add(record)
    return Reply(status=second.ending.status or first.ending.status)


def _say(text: str) -> None:
    print(f"cavebrowse: {text}", file=sys.stderr, flush=True)


def _figures(run: Run) -> dict[str, Any]:
    return {"status": run.ending.status, "seconds": round(run.seconds, 2), **run.counts}


@contextmanager
def _repeatable_input() -> Iterator[IO[bytes] | None]:
    """A prompt from a pipe or a file must reach both runs. A silent pipe is left alone."""
    mode = os.fstat(0).st_mode if sys.stdin else 0
    is_given = stat.S_ISREG(mode) or stat.S_ISFIFO(mode)
    if not (is_given and commands.is_readable(0, _PIPE_SECONDS)):
        yield None
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
        copy.seek(0)
        yield copy
