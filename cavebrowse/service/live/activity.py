"""Each session's latest calls. They are only held here, and described when somebody looks."""

from collections import deque
from dataclasses import dataclass
from itertools import count
from typing import Any

from a11y.tree.states import MASKED
from browse.redaction import Secrets
from cavebase.steps import Step
from cavebase.text import quote, shorten
from cavebrowse import tokens
from cavebrowse.operations.browser import Act, InSession
from cavebrowse.operations.model import Request
from cavebrowse.operations.options import OPTIONS
from cavebrowse.operations.results import Changes, Refusal, Result

_MOST_CALLS = 60
_MOST_SESSIONS = 64
_LONGEST_KEPT = 100_000
_LONGEST_SHOWN = 2000
_LONGEST_STEP = 200


@dataclass
class Deed:
    number: int
    request: Request[Any]
    begun: int = 0  # steps
    done: int | None = None
    failure: str = ""
    text: str | None = None  # once it has ended
    size: int = 0
    described: dict[str, Any] | None = None

    def end(self, outcome: Result | Refusal) -> None:
        result = outcome.result if isinstance(outcome, Refusal) else outcome
        self.failure = outcome.error().message if isinstance(outcome, Refusal) else ""
        self.done = result.steps if isinstance(result, Changes) else None
        text = "\n".join(filter(None, (self.failure, result.text if result else "")))
        self.text, self.size = text[:_LONGEST_KEPT], len(text)

    def describe(self, secrets: Secrets) -> dict[str, Any]:
        if self.described:
            return self.described
        request, text = self.request, self.text
        if isinstance(request, Act):
            numbered = enumerate(request.steps)
            names = [_step(each, secrets, self._state(nth) == "done") for nth, each in numbered]
        else:
            names = [_command(request)]
        steps = [
            {"text": shorten(secrets.hide(name), _LONGEST_STEP), "state": self._state(nth)}
            for nth, name in enumerate(names)
        ]
        described: dict[str, Any] = {"number": self.number, "steps": steps}
        if text is not None:
            described["result"] = shorten(secrets.hide(text), _LONGEST_SHOWN)
            described["tokens"] = round(tokens.count(text) * self.size / max(1, len(text)))
            described["failed"] = bool(self.failure)
            self.described = described
        return described

    def _state(self, nth: int) -> str:
        under_way = max(0, self.begun - 1) if isinstance(self.request, Act) else 0
        if self.text is None:
            return "done" if nth < under_way else "running" if nth == under_way else "waiting"
        last = under_way if self.done is None else self.done
        if not self.failure or nth < last:
            return "done"
        return "failed" if nth == last else "skipped"


class Activity:
    def __init__(self) -> None:
        self._calls: dict[str, deque[Deed]] = {}
        self._numbers = count(1)

    def begin(self, request: Request[Any]) -> Deed | None:
        if not isinstance(request, InSession) or request.operation.name == "policy":
            return None
        if len(self._calls) > _MOST_SESSIONS:  # names that never came to a browser
            del self._calls[next(iter(self._calls))]
        deed = Deed(next(self._numbers), request)
        self._calls.setdefault(request.session or "default", deque(maxlen=_MOST_CALLS)).append(deed)
        return deed

    def step_begins(self, session: str) -> None:
        """Calls take their turns in order, so it is a step of the oldest that is under way."""
        if deed := next((each for each in self.of(session) if each.text is None), None):
            deed.begun += 1

    def of(self, session: str) -> list[Deed]:
        return list(self._calls.get(session, ()))

    def forget(self, session: str) -> None:
        self._calls.pop(session, None)


def _step(step: Step, secrets: Secrets, has_run: bool) -> str:
    """Until it has run, nobody knows whether a text is a password."""
    target = (
        ""
        if step.target is None
        else f"[{step.target}]"
        if isinstance(step.target, int)
        else str(step.target)
    )
    text = " ".join(step.values)
    if step.action in ("fill", "type"):
        text = MASKED if text in secrets else quote(text) if has_run else "…"
    return " ".join(filter(None, (step.action, target, text)))


def _command(request: Request[Any]) -> str:
    words = [request.operation.name]
    for param in request.operation.params:
        value = getattr(request, param.name)
        is_shown = param not in OPTIONS and param.name not in (
            "session",
            "json",
            "inline",
            "param",
            "grid",
        )
        if is_shown and value and value != param.default:
            words += [param.flag] * (not (param.positional or param.hidden) or value is True)
            words += [] if value is True else map(str, value) if param.many else [str(value)]
    return " ".join(words)
