"""How long a client bears a silent service, and what it then says.

One that is stopped, or busy with a huge page, cannot keep a call's deadline, so its client does.
"""

import json
import sys
from contextlib import suppress
from functools import cached_property
from time import monotonic
from typing import Any

from cavebase.errors import CaveError
from cavebrowse import paths
from cavebrowse.ipc import wire
from cavebrowse.ipc.address import SERVICE_MODULE, pid_path

_PAUSE_SECONDS = 2  # a shorter stop goes unnoticed
_BUSY_SECONDS = 10  # for `status`, and a call whose timeout is for each of its steps
_CALL_SECONDS = 30
_RESCUE_SECONDS = 12  # past its deadline, the service gets a stuck page back
_SILENT_SECONDS = 660  # no call runs this long without a word
_ENDS_AT_ITS_TIMEOUT = ("snapshot", "eval")  # for the others, it limits a part of the call


class Watch:
    def __init__(self, request: bytes, waited: float = 0) -> None:
        _, self._kind, cwd, env, *words = wire.unpack(request[4:])
        self._words = list(map(wire.decode, words))
        self._home = paths.home(wire.unpack_environment(env), wire.decode(cwd))
        self._began = self._heard = monotonic() - waited

    def heard(self) -> None:
        self._heard = monotonic()

    def is_in_vain(self, is_accepted: bool) -> bool:
        waited = monotonic() - self._began
        name, fields = self._asked
        timeout = (fields.get("timeout") or 0) / 1000
        if not is_accepted:
            least = _PAUSE_SECONDS if name in (*_ENDS_AT_ITS_TIMEOUT, "rows") else _BUSY_SECONDS
            most = max(timeout, least) if timeout or name == "status" else _CALL_SECONDS
            return waited >= most or (waited >= _PAUSE_SECONDS and service_of(self._home)[1])
        if timeout and name in _ENDS_AT_ITS_TIMEOUT:
            if waited > timeout + (fields.get("wait") or 0) / 1000 + _RESCUE_SECONDS:
                return True
        if monotonic() - self._heard > _SILENT_SECONDS:
            return True
        return waited >= (timeout or _CALL_SECONDS) and service_of(self._home)[1]

    def refusal(self, is_accepted: bool) -> CaveError:
        pid, is_stopped = service_of(self._home)
        who = f"the service (process {pid})" if pid else "the service"
        if is_stopped:
            state, advice = "is stopped", "resume that process or end it"
        else:
            state = f"has not answered in {monotonic() - self._began:.0f} s"
            advice = "try again, or end its process"
        effect = (
            "and the call may or may not have taken effect"
            if is_accepted
            else "so nothing was done"
        )
        return CaveError("cave_service_unavailable", f"{who} {state}, {effect}", advice)

    @cached_property
    def _asked(self) -> tuple[str, dict[str, Any]]:
        if self._kind == wire.REQUEST:
            name, fields, _ = json.loads(self._words[0])
            return name, fields
        if self._kind == wire.ARGV and any(w.startswith("--timeout") for w in self._words):
            _add_site()
            from cavebrowse.operations.argv import parse  # too slow for every long call

            with suppress(CaveError):
                request = parse(self._words)
                if operation := getattr(request, "operation", None):
                    times = {name: getattr(request, name, None) for name in ("timeout", "wait")}
                    return operation.name, times
        return self._words[0] if self._kind == wire.ARGV else "", {}


def service_of(home: str) -> tuple[int | None, bool]:
    """Its process, unless it is too old to tell, and whether that is stopped."""
    _add_site()
    import psutil

    with suppress(OSError, ValueError, psutil.Error), open(pid_path(home), "rb") as file:
        process = psutil.Process(int(file.read(20)))
        if SERVICE_MODULE in process.cmdline():
            return process.pid, process.status() in (
                psutil.STATUS_STOPPED,
                psutil.STATUS_TRACING_STOP,
            )
    return None, False


def _add_site() -> None:
    """bin/cavebrowse starts us without it."""
    if sys.flags.no_site and "site" not in sys.modules:
        import site

        site.main()
