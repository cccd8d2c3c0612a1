"""Running a user's command in the foreground."""

import os
import signal
import sys
from collections.abc import Callable, Mapping

assert sys.platform != "win32"

_FROM_THE_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)
# Those that would end us before the command.
FORWARDED = (*_FROM_THE_KEYBOARD, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)


def runnable(command: list[str], env: Mapping[str, str]) -> list[str] | str:
    """What Popen must be given for each word to arrive as it is. Raises ValueError if none will."""
    return command


def keep_exit_statuses() -> None:
    """While SIGCHLD is ignored, which is inherited, every child seems to have exited with 0."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)


def pass_on(number: int, send: Callable[[int], object]) -> None:
    """Unless the terminal has sent it to the command too. Twice would cut its cleanup short."""
    if not (number in _FROM_THE_KEYBOARD and _has_the_terminal()):
        send(number)


def _has_the_terminal() -> bool:
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def is_readable(descriptor: int, seconds: float) -> bool:
    """Whether a read of a pipe or file would return at once, if only to tell of its end."""
    import select

    return bool(select.select([descriptor], [], [], seconds)[0])
