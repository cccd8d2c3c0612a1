"""Runs an agent on our own terminal, and outlives it."""

import signal
import subprocess
from contextlib import suppress
from typing import IO, NamedTuple

from cavebase.system import commands
from cavebrowse.agents.wrap.launch import Launch
from cavebrowse.engine.child import cannot_start, shell_status

_POLL_SECONDS = 1


class Ending(NamedTuple):
    status: int
    was_interrupted: bool


def run(launch: Launch, stdin: IO[bytes] | None = None) -> Ending:
    commands.keep_exit_statuses()
    received: list[int] = []
    started: list[subprocess.Popen[bytes]] = []

    def forward(number: int, _: object) -> None:
        received.append(number)
        if started:
            commands.pass_on(number, started[0].send_signal)

    heeded = (n for n in commands.FORWARDED if signal.getsignal(n) != signal.SIG_IGN)
    before = {number: signal.signal(number, forward) for number in heeded}
    try:
        try:
            line = commands.runnable(launch.command, launch.env)
            child = subprocess.Popen(line, env=launch.env, stdin=stdin, close_fds=False)
        except (OSError, ValueError) as error:
            raise cannot_start(launch.command[0], error) from None
        started.append(child)
        for number in list(received):  # those that came while it started
            with suppress(ValueError):  # Windows cannot send them
                child.send_signal(number)
        # A signal that lands on the proxy's thread would not interrupt one long wait.
        while child.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                child.wait(_POLL_SECONDS)
        return Ending(shell_status(child.returncode), bool(received))
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
