"""Chrome's process, and the limits of our own."""

import _socket
import os
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress

assert sys.platform != "win32"

from cavebase.system.posix.endpoint import spawn

_SOCKET_BUFFER = 4 * 2**20
_VERSION_SECONDS = 20


class PipedChrome:
    """`pipe` is the descriptor of a socket to it. It leaves when that closes, as when we die."""

    def __init__(self, command: list[str], env: Mapping[str, str], log: int) -> None:
        ours, theirs = _socket.socketpair()
        try:
            theirs.setsockopt(_socket.SOL_SOCKET, _socket.SO_SNDBUF, _SOCKET_BUFFER)
            self.pid = spawn(command, env, {1: log, 2: log, 3: theirs.fileno(), 4: theirs.fileno()})
            self.pipe = ours.detach()
        finally:
            ours.close()
            theirs.close()

    def has_exited(self) -> bool:
        try:
            return bool(os.waitpid(self.pid, os.WNOHANG)[0])
        except ChildProcessError:
            return True

    def kill(self) -> None:
        """With all its helpers. Blocks until it has gone."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        with suppress(ChildProcessError):
            os.waitpid(self.pid, 0)


def version_of(browser: str) -> str:
    import subprocess

    try:
        asked = subprocess.run(
            [browser, "--version"], capture_output=True, timeout=_VERSION_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise TimeoutError(str(error)) from None
    return asked.stdout.decode(errors="replace").strip()


def is_root() -> bool:
    return os.geteuid() == 0


def limit_self(seconds: int, memory_bytes: int) -> None:
    """This process dies past either."""
    import resource

    signal.alarm(seconds)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
