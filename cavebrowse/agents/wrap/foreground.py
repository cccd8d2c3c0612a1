"""Runs an agent on our own terminal, and outlives it."""

import os
import signal
import subprocess
from contextlib import suppress
from typing import IO, NamedTuple

from cavebrowse.agents.wrap.launch import Launch
from cavebrowse.engine.child import FORWARDED, cannot_start, keep_exit_statuses, shell_status

_FROM_THE_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)
_POLL_SECONDS = 1


class Ending(NamedTuple):
    status: int
    was_interrupted: bool


def run(launch: Launch, stdin: IO[bytes] | None = None) -> Ending:
    keep_exit_statuses()
    received: list[int] = []
    started: list[subprocess.Popen[bytes]] = []

    def forward(number: int, _: object) -> None:
        received.append(number)
        # The terminal has sent Ctrl-C to the agent too, and a second one would make it quit.
        if started and not (number in _FROM_THE_KEYBOARD and _has_the_terminal()):
            started[0].send_signal(number)

    heeded = (number for number in FORWARDED if signal.getsignal(number) != signal.SIG_IGN)
    before = {number: signal.signal(number, forward) for number in heeded}
    try:
        try:
            child = subprocess.Popen(launch.command, env=launch.env, stdin=stdin, close_fds=False)
        except (OSError, ValueError) as error:
            raise cannot_start(launch.command[0], error) from None
        started.append(child)
        for number in list(received):  # those that came while it started
            child.send_signal(number)
        # A signal that lands on the proxy's thread would not interrupt one long wait.
        while child.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                child.wait(_POLL_SECONDS)
        return Ending(shell_status(child.returncode), bool(received))
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _has_the_terminal() -> bool:
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
