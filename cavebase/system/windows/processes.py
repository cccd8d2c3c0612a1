"""Job objects in place of process groups and resource limits."""

import msvcrt
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress

assert sys.platform == "win32"

import win32api
import win32con
import win32job

from cavebase.system.windows.files import os_errors

_CHUNK = 2**20
_EXIT_SECONDS = 5
# Edge, and a Chrome that an administrator starts, would start again without the pipes.
_STAY = ("--edge-skip-compat-layer-relaunch", "--do-not-de-elevate")


class PipedChrome:
    """It runs in a job that Windows ends with us. Threads join its two pipes to a socket."""

    def __init__(self, command: list[str], env: Mapping[str, str], log: int) -> None:
        import socket
        import subprocess

        import psutil

        (they_read, we_write), (we_read, they_write) = os.pipe(), os.pipe()
        requests, replies = open(we_write, "wb"), open(we_read, "rb", buffering=0)  # noqa: SIM115
        handles = [msvcrt.get_osfhandle(each) for each in (they_read, they_write)]
        try:
            for handle in handles:
                os.set_handle_inheritable(handle, True)
            pipes = "--remote-debugging-io-pipes={},{}".format(*handles)
            self._process = subprocess.Popen(
                [command[0], pipes, *_STAY, *command[1:]],
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
                creationflags=win32con.CREATE_SUSPENDED,  # so that no helper escapes the job
            )
        finally:
            os.close(they_read)
            os.close(they_write)
        self.pid = self._process.pid
        try:
            self._job = _job_for(self.pid, win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
        except OSError:
            self._process.kill()
            raise
        psutil.Process(self.pid).resume()
        ours, theirs = socket.socketpair()
        for end in (ours, theirs):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.pipe = ours.detach()

        def to_chrome() -> None:
            with suppress(OSError), theirs, requests:
                while chunk := theirs.recv(_CHUNK):
                    requests.write(chunk)
                    requests.flush()

        def from_chrome() -> None:
            with suppress(OSError), replies:
                while chunk := replies.read(_CHUNK):
                    theirs.sendall(chunk)
            with suppress(OSError):
                theirs.shutdown(socket.SHUT_WR)

        _in_background(to_chrome)
        _in_background(from_chrome)

    def has_exited(self) -> bool:
        return self._process.poll() is not None

    def kill(self) -> None:
        import subprocess

        win32job.TerminateJobObject(self._job, 1)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)


def version_of(browser: str) -> str:
    """From the file, since `--version` opens a window here."""
    try:
        with os_errors():
            info = win32api.GetFileVersionInfo(browser, "\\")
    except OSError:
        return ""
    halves = divmod(info["FileVersionMS"], 2**16), divmod(info["FileVersionLS"], 2**16)
    return ".".join(str(number) for half in halves for number in half)


def is_root() -> bool:
    return False


def limit_self(seconds: int, memory_bytes: int) -> None:
    import time

    def alarm() -> None:
        time.sleep(seconds)
        os._exit(1)

    _in_background(alarm)
    _job_for(os.getpid(), win32job.JOB_OBJECT_LIMIT_PROCESS_MEMORY, memory_bytes)


def _job_for(pid: int, limit: int, memory_bytes: int = 0) -> int:
    kind = win32job.JobObjectExtendedLimitInformation
    with os_errors():
        job: int = win32job.CreateJobObject(None, "")  # type: ignore[func-returns-value, assignment]
        limits = win32job.QueryInformationJobObject(job, kind)
        limits["BasicLimitInformation"]["LimitFlags"] = limit
        limits["ProcessMemoryLimit"] = memory_bytes
        win32job.SetInformationJobObject(job, kind, limits)
        rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
        win32job.AssignProcessToJobObject(job, win32api.OpenProcess(rights, False, pid))
    return job


def _in_background(work: Callable[[], None]) -> None:
    import threading

    threading.Thread(target=work, daemon=True).start()
