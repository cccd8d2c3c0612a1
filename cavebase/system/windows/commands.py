"""The console signals a command itself, and a batch file's words pass through cmd.exe."""

import _winapi
import msvcrt
import os
import signal
import sys
import time
from collections.abc import Callable, Mapping

assert sys.platform == "win32"

FORWARDED = (signal.SIGINT, signal.SIGBREAK)
_BATCH = (".bat", ".cmd")
_PROGRAMS = (".com", ".exe", *_BATCH)
_POLL_SECONDS = 0.001


def runnable(command: list[str], env: Mapping[str, str]) -> list[str] | str:
    """Windows itself finds only .exe files, and npm and the like are batch files."""
    words = [_found(command[0], env), *command[1:]]
    if not words[0].lower().endswith(_BATCH):
        return words
    if any(mark in word for word in words for mark in "%\r\n"):
        raise ValueError("a batch file cannot be given % or a line break")
    shell = os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
    return f'"{shell}" /d /v:off /s /c "{" ".join(map(_quoted, words))}"'


def _found(program: str, env: Mapping[str, str]) -> str:
    """On PATH alone, as on POSIX, so that a project's own git.bat is not run for `git`."""
    folders = [""] if os.path.dirname(program) else filter(None, env.get("PATH", "").split(";"))
    endings = [""] if program.lower().endswith(_PROGRAMS) else _PROGRAMS
    for folder in folders:
        for ending in endings:
            if os.path.isfile(path := os.path.join(folder.strip('"'), program + ending)):
                return os.path.abspath(path)
    raise FileNotFoundError(2, "No such program")


def _quoted(word: str) -> str:
    """A doubled quote keeps cmd.exe inside its quotes, where & and | are text."""
    import re

    if re.fullmatch(r"[\w./\\:@+-]+", word):
        return word
    return '"' + re.sub(r'(\\+)("|\Z)', r"\1\1\2", word).replace('"', '""') + '"'


def keep_exit_statuses() -> None:
    """They are never lost here."""


def pass_on(number: int, send: Callable[[int], object]) -> None:
    """Every process on the console gets it."""


def is_readable(descriptor: int, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    try:
        while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor), 0)[0]:
            if time.monotonic() > deadline:
                return False
            time.sleep(_POLL_SECONDS)
    except OSError:  # it has ended, or is a file
        pass
    return True
