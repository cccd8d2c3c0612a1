"""A detached process that listens on loopback, since Python has no Unix sockets here.

Any user can connect to a port, so a private file holds it with two secrets: the client's password,
and the reply by which the client knows that no other program has taken the port.
"""

import _socket
import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress

assert sys.platform == "win32"

from cavebase.system.windows.files import create_private

ENDING_SIGNALS: tuple[int, ...] = ()  # none reaches a process with a console of its own
_LOOPBACK = "127.0.0.1"
_FORMAT = b"1"
_CONNECT_SECONDS = 5  # Windows takes two to refuse
_START_SECONDS = 20


def dial(path: str) -> tuple[_socket.socket, bytes, bytes]:
    # An open file cannot be removed, so this removes only that of a process which has gone.
    with suppress(PermissionError):
        os.unlink(path)
    if not (address := _read(path)):
        raise FileNotFoundError(path)
    port, password, reply = address
    connection = _socket.socket(_socket.AF_INET)
    connection.settimeout(_CONNECT_SECONDS)
    try:
        connection.connect((_LOOPBACK, int(port)))
        connection.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
    except BaseException:
        connection.close()
        raise
    return connection, password, reply


def _read(path: str) -> list[bytes]:
    """Empty until it is written whole."""
    with suppress(FileNotFoundError, PermissionError), open(path, "rb") as file:
        if (line := file.read()).startswith(_FORMAT + b" ") and line.endswith(b"\n"):
            return line.split()[1:]
    return []


def start_detached(command: list[str], env: Mapping[str, str], log: int, path: str) -> None:
    import subprocess

    def start(flags: int) -> subprocess.Popen[bytes]:
        # A hidden console, which its own children share. With none, each would open a window.
        flags |= subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(
            command,
            env={"SYSTEMROOT": root, **env},  # sockets do not work without it
            cwd=root,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            creationflags=flags,
        )

    root, before = os.environ.get("SYSTEMROOT", r"C:\Windows"), _read(path)
    try:
        process = start(subprocess.CREATE_BREAKAWAY_FROM_JOB)
    except PermissionError:  # our host lets nothing outlive us
        process = start(0)
    deadline = time.monotonic() + _START_SECONDS
    while _read(path) in ([], before) and process.poll() is None:
        if time.monotonic() > deadline:
            process.kill()
            raise TimeoutError(f"it did not start within {_START_SECONDS} s")
        time.sleep(0.005)
    process.returncode = 0  # it is meant to run on, which Popen would warn of


def _claim(path: str) -> int:
    """A client may be reading the old file, which cannot be removed until it has."""
    deadline = time.monotonic() + _CONNECT_SECONDS
    while True:
        try:
            with suppress(FileNotFoundError):
                os.unlink(path)
            return create_private(path)
        except (PermissionError, FileExistsError):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.005)


class Listener:
    def __init__(self, path: str) -> None:
        listener = _socket.socket(_socket.AF_INET)
        listener.setsockopt(_socket.SOL_SOCKET, _socket.SO_EXCLUSIVEADDRUSE, 1)
        listener.bind((_LOOPBACK, 0))
        listener.listen(512)
        self.password, self.reply = (os.urandom(32).hex().encode() for _ in range(2))
        port = listener.getsockname()[1]
        self.descriptor = listener.detach()
        self._path = path
        self._file = open(_claim(path), "wb", buffering=0)  # noqa: SIM115 - for as long as we listen
        self._file.write(b"%b %d %b %b\n" % (_FORMAT, port, self.password, self.reply))

    def is_findable(self) -> bool:
        return not self._file.closed

    def withdraw(self) -> None:
        if self.is_findable():
            self._file.truncate(0)
            self._file.close()
            with suppress(OSError):
                os.unlink(self._path)
