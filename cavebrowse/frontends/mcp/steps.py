"""Reads `browser_act`'s arguments, which are Caveman's and more, as the steps of `act`."""

import json
import re
from contextlib import suppress
from typing import Any

from cavebase.errors import UsageError
from cavebase.steps import ACTIONS
from cavebrowse.frontends.mcp.tool import renamed

_ONE_STEP = ("action", "uid", "text", "option")
# Models bring these names from other browser tools.
_OTHER_NAMES = {
    **dict.fromkeys(("ref", "target"), "uid"),
    **dict.fromkeys(("value", "key", "url", "direction", "path"), "text"),
}
_OTHER_ACTIONS = {"navigate": "open", "goto": "open"}
_POINTING = ("click", "dblclick", "rightclick", "hover")
_SEVERAL_WORDS = (*_POINTING, "press", "scroll")
_MAY_BE_EMPTY = ("fill", "accept")
_UID = re.compile(r"\s*\[?\d+\]?\s*")
_POINT = re.compile(r"\d\s*,\s*\d")


def gathered(given: dict[str, Any]) -> dict[str, Any]:
    """The arguments with one step or many as `steps`, a list of lists."""
    given = renamed(given, _OTHER_NAMES)
    args = {name: value for name, value in given.items() if name not in _ONE_STEP}
    single = {name: given[name] for name in _ONE_STEP if name in given}
    steps = given.get("steps")
    if isinstance(steps, str):  # some hosts pass a list on as the text that the model wrote
        with suppress(ValueError, RecursionError):
            steps = json.loads(steps)
    if not steps:
        steps = [single]
    elif any(single.values()):
        raise UsageError("there are both steps and a single action; put that into the steps")
    return args | {"steps": list(map(_step, steps)) if isinstance(steps, list) else steps}


def _step(step: Any) -> Any:
    """A short list is read as a single action's arguments are, and a longer one word by word."""
    if (
        isinstance(step, list)
        and len(step) in (2, 3)
        and (str(step[0]) not in ACTIONS or str(step[1]) in ACTIONS)
        and isinstance(step[1], str)
    ):
        step = dict(zip(("uid", "action", "text"), step, strict=False))
    return _words(renamed(step, _OTHER_NAMES)) if isinstance(step, dict) else step


def _words(step: dict[str, Any]) -> list[Any]:
    if unknown := [name for name in step if name not in _ONE_STEP]:
        raise UsageError(f"a step has no {unknown[0][:40]!r}; it takes {', '.join(_ONE_STEP)}")
    if not isinstance(step.get("action"), str) or not step["action"].strip():
        raise UsageError('browser_act needs an action or steps; try {"action":"click","uid":"7"}')
    action, *modifiers = step["action"].lower().split()  # as in `wait gone` and `tab close`
    action = _OTHER_ACTIONS.get(action, action)
    target, text = "page" if step.get("uid") in (None, "") else step["uid"], step.get("text")
    if target == "page" and action in (*_POINTING, "inspect") and _is_a_name(text):
        target, text = text, None
    values = _values(action, text, step.get("option"))
    if action == "wait":
        return _waiting(target, modifiers, values)
    if action == "tab" and target != "page" and not values:
        target, values = "page", [target]
    return [target, action, *modifiers, *values]


def _is_a_name(text: Any) -> bool:
    return isinstance(text, str) and bool(text.strip()) and not _POINT.search(text)


def _waiting(target: Any, modifiers: list[str], values: list[Any]) -> list[Any]:
    """Caveman's wait takes a uid, and ignores it. A wait for an element must not seem to pass."""
    is_for_quiet = not (modifiers or values) and _UID.fullmatch(str(target))
    if (target != "page" and not is_for_quiet) or (modifiers == ["gone"] and not values):
        raise UsageError("wait looks for words on the page; give them as text, with no uid")
    return ["page", "wait", *modifiers, *values]


def _values(action: str, text: Any, option: Any) -> list[Any]:
    given = [value for value in (option, text) if value not in (None, "")]
    if len(given) > 1 and text != option:
        raise UsageError("there are both text and option; give one")
    if not given:
        return [""] if text == "" and action in _MAY_BE_EMPTY else []
    if isinstance(given[0], list):
        return given[0]
    if action in _SEVERAL_WORDS and isinstance(given[0], str):
        return given[0].split() or ["Space"] * (action == "press")
    return given[:1]
