"""The table of actions, and reading and running a step."""

from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple

from browse.actions import dragging, keyboard, keys, page, pointer, scrolling, select, uploading
from browse.actions.actionability import Stage
from browse.actions.targets import Target, read_target
from browse.errors import ProtocolError
from cavebase.advice import ACTIONS_HELP
from cavebase.errors import CaveError, UsageError
from policies.urls import permitted_url

_MANY = 10_000
MOST_STEPS = 100


class Action(NamedTuple):
    run: Callable[[Stage, Any, list[str]], Coroutine[Any, Any, None]]
    on: str  # element, page or either
    values: range = range(1)
    check: Callable[[list[str]], object] | None = None


_SOME, _ANY = range(1, _MANY), range(_MANY)
ACTIONS = {
    "click": Action(pointer.click, "either", range(5), pointer.read_options),
    "dblclick": Action(pointer.double_click, "either", range(5), pointer.read_options),
    "rightclick": Action(pointer.right_click, "either", range(5), pointer.read_options),
    "hover": Action(pointer.hover, "either", range(3), pointer.read_options),
    "focus": Action(keyboard.focus, "element"),
    "fill": Action(keyboard.fill, "element", _SOME),
    "type": Action(keyboard.type_text, "either", _SOME),
    "press": Action(keyboard.press, "either", _SOME, lambda v: list(map(keys.read_chord, v))),
    "select": Action(select.select, "element", _SOME),
    "check": Action(select.check, "element"),
    "uncheck": Action(select.uncheck, "element"),
    "scroll": Action(scrolling.scroll, "either", range(3), scrolling.read_scroll),
    "drag": Action(dragging.drag, "element", range(1, 2)),
    "upload": Action(uploading.upload, "element", _SOME),
    "open": Action(page.open_url, "page", range(1, 2), lambda values: permitted_url(values[0])),
    "back": Action(page.back, "page"),
    "forward": Action(page.forward, "page"),
    "reload": Action(page.reload, "page"),
    "wait": Action(page.wait, "page", _ANY),
    "accept": Action(page.accept, "page", _ANY),
    "dismiss": Action(page.dismiss, "page"),
}


class Step(NamedTuple):
    target: Target | None  # None is the page
    action: str
    values: list[str]


def read_steps(steps: list[list[str]]) -> list[Step]:
    """All are checked before the first runs, so that a slip in the last costs nothing."""
    if len(steps) > MOST_STEPS:
        raise UsageError(f"there are over {MOST_STEPS} steps; split them over several calls")
    return [_read_step(words) for words in steps]


def _read_step(words: list[str]) -> Step:
    if len(words) < 2:
        raise UsageError(
            "a step needs a target and an action; write it as `7 click` or `page back`"
        )
    given, name, *values = words
    action = ACTIONS.get(name.lower())
    if action is None:
        swapped = f"put the target first, as in `{name} {given}`" if given in ACTIONS else ""
        raise CaveError(
            "cave_unknown_action",
            f"there is no action {name[:40]!r}",
            f"{swapped or 'use ' + ', '.join(ACTIONS)}",
        )
    name = name.lower()
    target = None if given.strip().lower() == "page" else read_target(given)
    if action.on == ("element" if target is None else "page"):
        other = "a uid or a description" if target is None else "`page`"
        raise UsageError(f"{name} does not apply to {given[:40]}; give {other} as its target")
    if len(values) not in action.values:
        problem = "needs a value" if not values else "has too many values"
        advice = "give '' to clear the field" if name == "fill" else ACTIONS_HELP
        raise UsageError(f"{name} {problem}").advising(advice)
    if action.check:
        action.check(values)
    return Step(target, name, values)


async def run_step(stage: Stage, step: Step) -> None:
    """Raises DialogOpen if a dialog stops it; `stage.input_sent` tells whether it caused that."""
    stage.input_sent = False
    tab = stage.browser.active
    work = ACTIONS[step.action].run(stage, step.target, step.values)
    try:
        if step.action in ("accept", "dismiss", "open"):
            await work
        else:
            await stage.browser.dialogs.unless_open(work)
    except ProtocolError:
        closed_itself = stage.input_sent and tab and tab.id not in stage.browser.tabs
        if not closed_itself:
            raise
        await stage.browser.dialogs.unless_open(stage.settle())
