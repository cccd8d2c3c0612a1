"""Starts the service exactly once, however many commands race."""

import _socket
import fcntl
import os
import signal
import sys
import time
from contextlib import suppress

from cavebrowse.ipc.address import own_directory, run_directory, socket_path

LISTENER_FD = 3
EXPECTS_PAGE = "CAVEBROWSE_EXPECTS_PAGE"  # tells a new service to start Chrome before all else
_LOCK_SECONDS = 20
_MAX_LOG_BYTES = 2**20


def ensure_service(home: str, env: dict[str, str]) -> None:
    """Bind the socket here and hand it over, so that clients can queue while Python starts."""
    directory = own_directory(run_directory(home))
    path = socket_path(home)
    with open(os.path.join(directory, "lock"), "ab") as lock:
        _acquire(lock.fileno())
        listener = _socket.socket(_socket.AF_UNIX)
        try:
            if not _answers(path):
                if os.path.lexists(path):
                    os.unlink(path)
                listener.bind(path)
                listener.listen(512)
                _spawn(home, listener.fileno(), {**env, "CAVEMAN_HOME": home})
        finally:
            listener.close()


def log_path(home: str) -> str:
    return os.path.join(run_directory(home), "service.log")


def _acquire(lock: int) -> None:
    """By hand, because importing filelock would add over 20 ms to every cold start."""
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise TimeoutError("another command is stuck starting it") from None
            time.sleep(0.005)


def _answers(path: str) -> bool:
    probe = _socket.socket(_socket.AF_UNIX)
    probe.settimeout(_LOCK_SECONDS)
    try:
        probe.connect(path)
    except (FileNotFoundError, ConnectionRefusedError):
        return False
    finally:
        probe.close()
    return True


def _spawn(home: str, listener: int, env: dict[str, str]) -> None:
    log = log_path(home)
    too_long = os.path.exists(log) and os.path.getsize(log) > _MAX_LOG_BYTES
    mode = os.O_WRONLY | os.O_CREAT | os.O_APPEND | (os.O_TRUNC if too_long else 0)
    # A relative entry would put the caller's own `policies/` or `browse/` on the path.
    inherited = env.pop("PYTHONPATH", "").split(os.pathsep)
    if kept := [entry for entry in inherited if os.path.isabs(entry)]:
        env["PYTHONPATH"] = os.pathsep.join(kept)
    # Installers such as uv compile nothing, and without a cache every call would.
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    spare = fcntl.fcntl(listener, fcntl.F_DUPFD_CLOEXEC, LISTENER_FD + 1)
    try:
        pid = os.posix_spawn(
            sys.executable,
            [sys.executable, "-P", "-m", "cavebrowse.service"],
            env,
            file_actions=[
                (os.POSIX_SPAWN_DUP2, spare, LISTENER_FD),
                (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                (os.POSIX_SPAWN_OPEN, 2, log, mode, 0o600),
                (os.POSIX_SPAWN_DUP2, 2, 1),
            ],
            # The service outlives its caller, and must not inherit what that one ignores or blocks.
            setsigdef=(signal.SIGCHLD, signal.SIGTERM),
            setsigmask=(),
        )
    finally:
        os.close(spare)
    with suppress(ChildProcessError):  # a caller that ignores SIGCHLD has none to wait for
        os.waitpid(pid, 0)  # it forks and returns at once, which leaves the caller no zombie
