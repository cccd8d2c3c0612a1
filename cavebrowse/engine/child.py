"""Runs a command with its two outputs merged, and passes our signals on to it."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from types import FrameType

from cavebase.errors import CaveError
from cavebase.system import commands

_POLL_SECONDS = 0.05
_DRAIN_SECONDS = 1.0  # a daemon that the command left behind may hold the pipe for ever
_CHUNK = 2**16


class CannotStart(CaveError):
    status = 127


def cannot_start(program: str, error: Exception) -> CannotStart:
    reason = getattr(error, "strerror", None) or error
    return CannotStart(
        "cave_command_not_started",
        f"cannot run {program!r} ({reason}); check its name, or use sh -c",
    )


def shell_status(status: int) -> int:
    """As a shell gives it: 128 and the number for a signal."""
    return 128 - status if status < 0 else status


class Child:
    def __init__(self, command: list[str], env: Mapping[str, str]) -> None:
        commands.keep_exit_statuses()
        self._pending: list[int] = []
        # A signal that is ignored, as under nohup, stays ignored for both of us.
        self._signals = [n for n in commands.FORWARDED if signal.getsignal(n) != signal.SIG_IGN]
        for number in self._signals:
            signal.signal(number, self._note)
        self._pipe, writer = os.pipe()
        try:
            self._process = subprocess.Popen(
                commands.runnable(command, env),
                stdout=writer,
                stderr=writer,
                env=env,
                close_fds=False,
            )
        except (OSError, ValueError) as error:
            raise cannot_start(command[0], error) from None
        finally:
            os.close(writer)
        if sys.platform == "linux":  # which tells who sent a signal
            signal.pthread_sigmask(signal.SIG_BLOCK, self._signals)

    def output(self) -> Iterator[bytes]:
        """Ends when the command has, and its output is read."""
        is_open, deadline = True, float("inf")
        while is_open or self._process.poll() is None:
            self._forward()
            if self._process.poll() is not None:
                deadline = min(deadline, time.monotonic() + _DRAIN_SECONDS)
            overdue = time.monotonic() > deadline
            if not is_open:
                time.sleep(0.002)
            elif commands.is_readable(self._pipe, _POLL_SECONDS):
                chunk = os.read(self._pipe, _CHUNK)
                is_open = bool(chunk)
                yield chunk
            if overdue:
                return

    def wait(self) -> int:
        os.close(self._pipe)
        status = self._process.wait()
        for number in self._signals:
            signal.signal(number, signal.SIG_DFL)
        if sys.platform == "linux":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, self._signals)
        return shell_status(status)

    def _note(self, number: int, frame: FrameType | None) -> None:
        self._pending.append(number)

    def _forward(self) -> None:
        if sys.platform == "linux":
            while sent := signal.sigtimedwait(self._signals, 0):
                # Ctrl-C has no sender and reaches the command too. Twice would cut its cleanup.
                if sent.si_pid or sent.si_signo not in (signal.SIGINT, signal.SIGQUIT):
                    self._process.send_signal(sent.si_signo)
        while self._pending:
            commands.pass_on(self._pending.pop(0), self._process.send_signal)
