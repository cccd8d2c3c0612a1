"""A browser session that belongs to one client, and ends when that client does."""

import _socket
import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cavebase.errors import CaveError, UsageError, from_line
from cavebrowse import operations, paths
from cavebrowse.ipc import connection, exchange, wire
from cavebrowse.ipc.calls import call_words
from cavebrowse.operations.browser import LAUNCH, POLICY
from cavebrowse.operations.model import Door
from cavebrowse.operations.validate import validate

OPTIONS = (*LAUNCH, *POLICY)
_UNSET: tuple[object, ...] = (None, False, [])  # an empty text goes on, for the service to judge
_CLOSE_SECONDS = 15


def options_of(args: Mapping[str, Any], env: Mapping[str, str]) -> dict[str, Any]:
    """The launch options and policies that are set, with paths that survive a chdir."""
    cwd = connection.working_directory()
    options = {param.name: args[param.name] for param in OPTIONS if args[param.name] not in _UNSET}
    for param in OPTIONS:
        if param.kind == "path" and (given := options.get(param.name)):
            whole = [paths.absolute(path, env, cwd) for path in (given if param.many else [given])]
            options[param.name] = whole if param.many else whole[0]
    return options


def output_of(answer: exchange.Answer) -> bytes:
    status, stdout, stderr = answer
    if status:
        raise from_line(status, stderr.decode(errors="replace"), text_of(stdout))
    return stdout


def text_of(output: bytes) -> str:
    return output.decode(errors="replace").removesuffix("\n")


class Session:
    """With a `name`, it joins that session instead, and leaves it running."""

    def __init__(
        self, door: Door, options: Mapping[str, Any], env: Mapping[str, str], name: str = ""
    ) -> None:
        self.name = name or f"{door}-{os.urandom(8).hex()}"
        self._owned = not name
        self._door = door
        self._fixed = {**options, "session": self.name}
        self._env = dict(env)
        self._lock = threading.Lock()
        self._hold: _socket.socket | None = None
        self._released = False

    def call(self, operation: str, args: Mapping[str, Any]) -> bytes:
        return finish(self.submit(operation, args))

    def submit(self, operation: str, args: Mapping[str, Any]) -> _socket.socket:
        """Start a call, which `finish` ends and closing the socket cancels."""
        declared = operations.named(operation)
        fixed = {p.name: self._fixed[p.name] for p in declared.params if p.name in self._fixed}
        checked = validate(declared, {**args, **fixed})
        with self._lock:
            if self._released:
                raise CaveError("cave_browser_unavailable", "this browser is closed; open another")
            if self._owned and not _is_open(self._hold):
                self._let_go()
                self._hold = self._start(wire.HOLD, [self.name.encode()])
            return self._start(wire.CALL, call_words(operation, checked, self._door))

    def release(self) -> None:
        """End a session of our own, and wait until its browser has gone."""
        with self._lock:
            self._released = True
            self._let_go()

    def _start(self, kind: bytes, words: list[bytes]) -> _socket.socket:
        accepted = connection.submit(kind, words, self._env, start=True)
        assert accepted is not None
        return accepted

    def _let_go(self) -> None:
        hold, self._hold = self._hold, None
        if hold is not None:
            with suppress(OSError):
                hold.shutdown(_socket.SHUT_WR)
                hold.settimeout(_CLOSE_SECONDS)
                hold.recv(1)
            hold.close()


def finish(call: _socket.socket) -> bytes:
    try:
        return output_of(exchange.receive(call))
    finally:
        call.close()


def refuse_fixed(args: Mapping[str, Any], command: str) -> None:
    """What the operator of a server has chosen is not for its callers to change."""
    for param in OPTIONS:
        if param.name in args:
            raise UsageError(
                f"{param.name} cannot be set by a call; "
                f"ask the user to start `cavebrowse {command}` with {param.flag}"
            )


def _is_open(hold: _socket.socket | None) -> bool:
    """The service sends nothing on a hold, so anything readable means that it has stopped."""
    if hold is None:
        return False
    hold.setblocking(False)
    try:
        hold.recv(1)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
