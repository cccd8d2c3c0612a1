"""A detached process that listens on a Unix socket. The socket's directory keeps others out."""

import _socket
import fcntl
import os
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress

assert sys.platform != "win32"

ENDING_SIGNALS: tuple[int, ...] = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_LISTENER_FD = 3
_CONNECT_SECONDS = 1


def dial(path: str) -> tuple[_socket.socket, bytes, bytes]:
    """A connection, the password to send on it first, and the reply that must come back.

    Raises FileNotFoundError or ConnectionError if nobody listens.
    """
    connection = _socket.socket(_socket.AF_UNIX)
    connection.settimeout(_CONNECT_SECONDS)
    try:
        connection.connect(path)
    except BaseException:
        connection.close()
        raise
    return connection, b"", b""


def start_detached(command: list[str], env: Mapping[str, str], log: int, path: str) -> None:
    """Run a program that makes a `Listener` at once. On return, `path` can be dialled.

    The socket is bound here and handed over, so that clients can queue while Python starts.
    """
    if os.path.lexists(path):
        os.unlink(path)
    listener = _socket.socket(_socket.AF_UNIX)
    try:
        listener.bind(path)
        listener.listen(512)
        pid = spawn(command, env, {_LISTENER_FD: listener.fileno(), 1: log, 2: log})
    finally:
        listener.close()
    with suppress(ChildProcessError):  # a caller that ignores SIGCHLD has none to wait for
        os.waitpid(pid, 0)  # it forks and returns at once, which leaves the caller no zombie


def spawn(command: list[str], env: Mapping[str, str], given: Mapping[int, int]) -> int:
    """In a process group of its own. `given` maps its descriptors to ours."""
    above = max(given) + 1  # so that none is overwritten before it is copied
    spares = {to: fcntl.fcntl(ours, fcntl.F_DUPFD_CLOEXEC, above) for to, ours in given.items()}
    actions: list[tuple[object, ...]] = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)]
    actions += [(os.POSIX_SPAWN_DUP2, spare, to) for to, spare in spares.items()]
    try:
        return os.posix_spawn(
            command[0],
            command,
            env,
            file_actions=actions,
            setpgroup=0,
            # It must not inherit what its caller ignores or blocks.
            setsigdef=(signal.SIGCHLD, signal.SIGTERM),
            setsigmask=(),
        )
    finally:
        for spare in spares.values():
            os.close(spare)


class Listener:
    """Making one lets go of whoever started this process."""

    password = reply = b""

    def __init__(self, path: str) -> None:
        self._path, self._inode = path, _inode(path)
        if os.fork():
            os._exit(0)
        os.setsid()
        os.chdir("/")
        os.umask(0o077)
        os.closerange(_LISTENER_FD + 1, 1024)
        os.set_inheritable(_LISTENER_FD, False)
        self.descriptor = _LISTENER_FD

    def is_findable(self) -> bool:
        return _inode(self._path) == self._inode

    def withdraw(self) -> None:
        """From now on, a client starts another process."""
        if self.is_findable():
            with suppress(OSError):
                os.unlink(self._path)


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except OSError:
        return None
