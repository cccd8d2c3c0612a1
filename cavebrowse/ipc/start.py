"""Starts the service exactly once, however many commands race."""

import os
import sys

from cavebase.files import wait_for_lock
from cavebase.system import endpoint
from cavebrowse.ipc.address import SERVICE_MODULE, own_directory, run_directory, socket_path

EXPECTS_PAGE = "CAVEBROWSE_EXPECTS_PAGE"  # tells a new service to start Chrome before all else
_LOCK_SECONDS = 20
_MAX_LOG_BYTES = 2**20


def ensure_service(home: str, env: dict[str, str]) -> None:
    with open(os.path.join(own_directory(run_directory(home)), "lock"), "ab") as lock:
        if not wait_for_lock(lock.fileno(), _LOCK_SECONDS):
            raise TimeoutError("another command is stuck starting it")
        try:
            endpoint.dial(socket_path(home))[0].close()
        except (FileNotFoundError, ConnectionRefusedError):
            _start(home, {**env, "CAVEMAN_HOME": home})


def log_path(home: str) -> str:
    return os.path.join(run_directory(home), "service.log")


def _start(home: str, env: dict[str, str]) -> None:
    path = log_path(home)
    too_long = os.path.exists(path) and os.path.getsize(path) > _MAX_LOG_BYTES
    mode = os.O_WRONLY | os.O_CREAT | os.O_APPEND | (os.O_TRUNC if too_long else 0)
    # A relative entry would put the caller's own `policies/` or `browse/` on the path.
    inherited = env.pop("PYTHONPATH", "").split(os.pathsep)
    if kept := [entry for entry in inherited if os.path.isabs(entry)]:
        env["PYTHONPATH"] = os.pathsep.join(kept)
    # Installers such as uv compile nothing, and without a cache every call would.
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    # Or glibc comes to keep what a huge page's large buffers have freed.
    env = {"MALLOC_MMAP_THRESHOLD_": f"{2**21}", "MALLOC_TRIM_THRESHOLD_": f"{2**23}"} | env
    command = [sys.executable, "-P", "-m", SERVICE_MODULE]
    log = os.open(path, mode, 0o600)
    try:
        endpoint.start_detached(command, env, log, socket_path(home))
    finally:
        os.close(log)
