"""A refusal's next step, as data that each front end words for its own user."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Frontend = Literal["cli", "python", "http", "mcp"]


class Way(NamedTuple):
    """Something to use next, such as an argument. Its name is a key of `_WORDINGS`."""

    name: str
    value: str = ""


Advice = str | Way  # text is printed as it is, so a page's words are never reworded

_COLUMNS: tuple[Frontend, ...] = ("cli", "python", "http", "mcp")
_SERVER_OPTION = "ask the user to start the server with --{}"
_WORDINGS = {
    "open": ("`snapshot URL`", "snapshot(url)", "snapshot and a url", "browser_snapshot and a url"),
    "under": (
        "`snapshot --under {}`",
        "snapshot(under={})",
        "snapshot and under {}",
        "browser_snapshot and under {}",
    ),
    "answer": (
        "`act page accept` or `act page dismiss`",
        'act("page", "accept") or act("page", "dismiss")',
        "the step page accept or page dismiss",
        "action accept or dismiss",
    ),
    "ask": ("`act page ask`", 'act("page", "ask")', "the step page ask", "action ask"),
    "actions": (*["see `cavebrowse act --help`"] * 3, "see below"),
    "eval": ("`eval`", "eval()", "eval", "browser_eval"),
    "from": ("--from {}", "from_step={}", "from_step {}", "--from {}"),
    "argument": ("--{}", "{}", "{}", "{}"),
    "option": ("start a session with --{}", "start a Browser with {}", *[_SERVER_OPTION] * 2),
    "command": (*["run `cavebrowse {}`"] * 3, "ask the user to run `cavebrowse {}`"),
    "memory": ("`cavebrowse mem {}`", "Memory.{}", "/v1/mem/{}", "cavemem_{}"),
}

OPEN = Way("open")
ANSWER = Way("answer")
ACTIONS_HELP = Way("actions")
EVAL = Way("eval")
TIMEOUT = Way("argument", "timeout")
LONGER = ("take a snapshot, or give a longer ", TIMEOUT)
DOCTOR = Way("command", "doctor")


def worded(advice: Iterable[Advice], frontend: Frontend) -> str:
    column = _COLUMNS.index(frontend)
    return "".join(part if isinstance(part, str) else _wording(part, column) for part in advice)


def _wording(way: Way, column: int) -> str:
    form = _WORDINGS[way.name][column]
    return form.format(way.value.replace("-", "_") if form == "{}" else way.value)
