"""A browser session that belongs to one client, and ends when that client does."""

import json
import os
import threading
from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from cavebase.advice import Frontend, Way
from cavebase.errors import CaveError, UsageError
from cavebrowse import paths
from cavebrowse.ipc import connection, exchange, wire
from cavebrowse.ipc.exchange import Exchange
from cavebrowse.operations import results
from cavebrowse.operations.model import Call, R, Request, load
from cavebrowse.operations.options import LAUNCH, POLICY, Launching
from cavebrowse.operations.results import Reply

OPTIONS = (*LAUNCH, *POLICY)
_UNSET: tuple[object, ...] = (None, False, [])  # an empty text goes on, for the service to judge
_CLOSE_SECONDS = 15


def options_of(args: Launching[Any], env: Mapping[str, str]) -> dict[str, Any]:
    """The launch options and policies that are set, with paths that survive a chdir."""
    cwd = connection.working_directory()
    options = {p.name: value for p in OPTIONS if (value := getattr(args, p.name)) not in _UNSET}
    for param in OPTIONS:
        if param.kind == "path" and (given := options.get(param.name)):
            whole = [paths.absolute(path, env, cwd) for path in (given if param.many else [given])]
            options[param.name] = whole if param.many else whole[0]
    return options


class Client:
    """With a `name`, it joins that session instead, and leaves it running."""

    def __init__(
        self, frontend: Frontend, options: Mapping[str, Any], env: Mapping[str, str], name: str = ""
    ) -> None:
        self.name = name or f"{frontend}-{os.urandom(8).hex()}"
        self._owned = not name
        self._frontend = frontend
        self._fixed = {**options, "session": self.name}
        self._env = dict(env)
        self._lock = threading.Lock()
        self._hold: Exchange | None = None
        self._released = False

    def call(self, request: Request[R]) -> R:
        result: R = self.finish(self.submit(request))
        return result

    def finish(self, call: Exchange, progress: Callable[[str], object] = len) -> Any:
        try:
            while (message := call.read_message())[0] in (wire.PROGRESS, wire.NOTICE):
                progress(wire.decode(message[1]))
                # A program's user is at its terminal. A server's is not.
                if message[0] == wire.NOTICE and self._frontend == "python":
                    exchange.show_notice(message[1])
        finally:
            call.close()
        return self._outcome(message)

    def another(self) -> "Client":
        """A further session, with the same options and rules."""
        return Client(self._frontend, self._fixed, self._env)

    def _outcome(self, message: list[bytes]) -> Any:
        _, answer, complaint = message
        if complaint:  # it did not understand the request, and so did nothing
            cause, advice = "an older cavebrowse has sessions open", Way("command", "close --all")
            raise CaveError("cave_service_unavailable", cause, advice).worded_for(self._frontend)
        if isinstance(outcome := results.decode(answer), results.Refusal):
            raise outcome.error().worded_for(self._frontend)
        return outcome

    def submit(self, request: Request[Any]) -> Exchange:
        """Start a call, which `finish` ends and closing it cancels."""
        fields = msgspec.to_builtins(request)
        fields |= {name: value for name, value in self._fixed.items() if name in fields}
        message = json.dumps([request.operation.name, fields, self._frontend]).encode()
        with self._lock:
            if self._released:
                raise CaveError("cave_browser_unavailable", "this browser is closed; open another")
            if self._owned and (self._hold is None or _ends_within(self._hold, 0)):
                self._let_go()
                self._hold = self._start(wire.HOLD, [self.name.encode()])
            return self._start(wire.REQUEST, [message])

    def release(self) -> None:
        """End a session of our own, and wait until its browser has gone."""
        with self._lock:
            self._released = True
            self._let_go()

    def _start(self, kind: bytes, words: list[bytes]) -> Exchange:
        accepted = connection.submit(kind, words, self._env, start=True)
        assert accepted is not None
        return accepted

    def _let_go(self) -> None:
        hold, self._hold = self._hold, None
        if hold is not None:
            hold.hang_up()
            if not _ends_within(hold, exchange.LOOK_SECONDS):
                from cavebrowse.ipc.stalls import service_of

                _, is_stopped = service_of(paths.home(self._env, connection.working_directory()))
                _ends_within(hold, 0 if is_stopped else _CLOSE_SECONDS)
            hold.close()


def refuse_fixed(args: Mapping[str, Any], command: str) -> None:
    """What the operator of a server has chosen is not for its callers to change."""
    for param in OPTIONS:
        if param.name in args:
            raise UsageError(
                f"{param.name} cannot be set by a call; "
                f"ask the user to start `cavebrowse {command}` with {param.flag}"
            )


def _ends_within(hold: Exchange, seconds: float) -> bool:
    """The service sends nothing on a hold, so anything readable means that it has let go."""
    hold.connection.settimeout(seconds)
    try:
        hold.connection.recv(1)
    except OSError as error:
        return not isinstance(error, BlockingIOError | TimeoutError)
    return True


def run_locally(request: Request[Reply], frontend: Frontend, env: Mapping[str, str]) -> Reply:
    call = Call(request, connection.working_directory(), env, frontend)
    reply: Reply = load(request.operation.handler)(call)
    return reply
