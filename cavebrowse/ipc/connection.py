"""Reaches the service of a CAVEMAN_HOME, and starts it if need be."""

import _socket
import os

from cavebase.errors import CaveError
from cavebrowse import paths
from cavebrowse.ipc import wire
from cavebrowse.ipc.address import socket_path
from cavebrowse.ipc.exchange import Answer, offer, receive
from cavebrowse.version import __version__

_ATTEMPTS = 4


def request(kind: bytes, words: list[bytes], env: dict[str, str], *, start: bool) -> Answer | None:
    """Ask the service. None means that none is running and `start` was false."""
    connection = submit(kind, words, env, start=start)
    if connection is None:
        return None
    try:
        return receive(connection)
    finally:
        connection.close()


def submit(
    kind: bytes, words: list[bytes], env: dict[str, str], *, start: bool
) -> _socket.socket | None:
    """Return the connection on which the request was accepted. Closing it cancels the call."""
    cwd = working_directory()
    home = paths.home(env, cwd)
    header = [__version__.encode(), kind, os.fsencode(cwd), wire.pack_environment(env)]
    message = wire.pack(header + words)
    if len(message) > wire.MAX_REQUEST_BYTES:
        raise CaveError("cave_payload_too_large", "the request is over 96 MiB; send less")
    try:
        connection = offer(socket_path(home), message)
        if connection is not None or not start:
            return connection
        from cavebrowse.ipc.start import ensure_service, log_path

        for _ in range(_ATTEMPTS):
            ensure_service(home, env)
            if connection := offer(socket_path(home), message):
                return connection
        problem = f"it did not start; read {log_path(home)}"
    except OSError as error:
        from cavebrowse.ipc.sandbox import explanation

        problem = f"{error}; check that CAVEMAN_HOME ({home}) is a writable directory"
        problem = explanation(error, env) or problem
    raise CaveError("cave_service_unavailable", f"cannot reach the service: {problem}")


def working_directory() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return "/"
