"""A result as an exit status and two streams. The service runs this, so that the CLI stays thin."""

from typing import Any

from cavebrowse.ipc.exchange import Answer
from cavebrowse.operations.model import Request
from cavebrowse.operations.results import Bytes, Refusal, Reply, Result, dumps


def streams(request: Request[Any] | None, outcome: Reply | Result | Refusal) -> Answer:
    as_json = getattr(request, "json", False)
    if isinstance(outcome, Refusal):
        status = 1 if outcome.code == "cave_unknown_action" else outcome.status  # as Caveman's
        output = streams(request, outcome.result)[1] if outcome.result else b""
        return status, output, _line(str(outcome.error()))
    if isinstance(outcome, Bytes):
        return 0, outcome.data, b""
    if isinstance(outcome, Result):
        return 0, _line(dumps(outcome.fields()) if as_json else outcome.text), b""
    shown = dumps(outcome.fields) if as_json and outcome.fields else outcome.output
    return outcome.status, shown if isinstance(shown, bytes) else _line(shown), _line(outcome.note)


def _line(text: str) -> bytes:
    return (text + "\n").encode(errors="replace") if text else b""
