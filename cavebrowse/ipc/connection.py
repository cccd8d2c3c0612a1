"""Reaches the service of a CAVEMAN_HOME, and starts it if need be."""

import os

from cavebase.errors import CaveError
from cavebase.system import endpoint
from cavebrowse import paths
from cavebrowse.ipc import wire
from cavebrowse.ipc.address import socket_path
from cavebrowse.ipc.exchange import Answer, Exchange
from cavebrowse.version import __version__

_ATTEMPTS = 4


def request(kind: bytes, words: list[bytes], env: dict[str, str], *, start: bool) -> Answer | None:
    """Ask the service. None means that none is running and `start` was false."""
    call = submit(kind, words, env, start=start)
    if call is None:
        return None
    try:
        return call.receive()
    finally:
        call.close()


def submit(kind: bytes, words: list[bytes], env: dict[str, str], *, start: bool) -> Exchange | None:
    """Return the call once it is accepted."""
    cwd = working_directory()
    home = paths.home(env, cwd)
    header = [__version__.encode(), kind, os.fsencode(cwd), wire.pack_environment(env)]
    message = wire.pack(header + words)
    if len(message) > wire.MAX_REQUEST_BYTES:
        raise CaveError("cave_payload_too_large", "the request is over 96 MiB; send less")
    try:
        call = offer(socket_path(home), message)
        if call is not None or not start:
            return call
        from cavebrowse.ipc.start import ensure_service, log_path

        for _ in range(_ATTEMPTS):
            ensure_service(home, env)
            if call := offer(socket_path(home), message):
                return call
        problem = f"it did not start; read {log_path(home)}"
    except BlockingIOError:  # so many wait for it that no more can
        from cavebrowse.ipc.stalls import Watch

        raise Watch(message).refusal(is_accepted=False) from None
    except TimeoutError as error:
        problem = f"{error}; try again"
    except OSError as error:
        from cavebrowse.ipc.sandbox import explanation

        problem = f"{error}; check that CAVEMAN_HOME ({home}) is a writable directory"
        problem = explanation(error, env) or problem
    raise CaveError("cave_service_unavailable", f"cannot reach the service: {problem}")


def offer(path: str, message: bytes) -> Exchange | None:
    """None if nothing was begun."""
    try:
        connection, password, reply = endpoint.dial(path)
    except (FileNotFoundError, ConnectionError):
        return None
    call = Exchange(connection, message)
    return call if call.offer(password, reply) else None


def working_directory() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return "/"
