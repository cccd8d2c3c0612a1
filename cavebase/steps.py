"""Steps and locators as data. Every front end reads them here, once."""

import json
import re

from msgspec import Struct, structs

from cavebase.advice import ACTIONS_HELP
from cavebase.errors import UsageError
from cavebase.text import clean, quote

MOST_STEPS = 100
CONTROL_ROLES = frozenset(
    "textbox searchbox spinbutton slider combobox date datetime time color checkbox radio switch"
    " menuitemcheckbox menuitemradio button link listbox option menuitem tab treeitem scrollbar"
    " clickable draggable dropzone scrollable canvas gridcell".split()
)
_BLOCK_ROLES = frozenset(
    "dialog alertdialog alert status table grid treegrid row cell list listitem form region group"
    " radiogroup toolbar tablist tabpanel menu menubar tree main navigation banner complementary"
    " contentinfo search article heading img iframe log feed tooltip progressbar".split()
)
_UID = re.compile(r"\[?(\d{1,18})\]?", re.ASCII)
_PASTED = re.compile(r'\[(\d{1,18})\] *([a-z-]+ ".*)', re.ASCII | re.DOTALL)
_STRING = r'"(?:\\.|[^"\\])*"'
_PLACE = re.compile(rf" in ({_STRING})$", re.DOTALL)
_LOCATOR = re.compile(
    rf"(?P<role>[A-Za-z-]+\b)? *(?P<name>{_STRING})?"
    rf"(?: *\bin +(?=\S)(?P<block>[a-z]+)? *(?P<within>{_STRING})?)?",
    re.DOTALL,
)
_NONE, _ONE, _SOME, _ANY = range(1), range(1, 2), range(1, 10_000), range(10_000)
# What each action applies to, and how many values it takes.
ACTIONS = {
    **dict.fromkeys(("click", "dblclick", "rightclick"), ("either", range(5))),
    **dict.fromkeys(("hover", "scroll"), ("either", range(3))),
    **dict.fromkeys(("type", "press"), ("either", _SOME)),
    **dict.fromkeys(("fill", "select", "upload"), ("element", _SOME)),
    **dict.fromkeys(("focus", "check", "uncheck"), ("element", _NONE)),
    "inspect": ("either", _ANY),
    **dict.fromkeys(("drag", "fill-secret"), ("element", _ONE)),
    **dict.fromkeys(("open", "har"), ("page", _ONE)),
    **dict.fromkeys(("back", "forward", "dismiss"), ("page", _NONE)),
    "reload": ("page", range(2)),
    **dict.fromkeys(("resize", "emulate", "grant", "mock"), ("page", _SOME)),
    **dict.fromkeys(("wait", "accept", "ask"), ("page", _ANY)),
}
SETTING_UP = ("resize", "emulate", "mock")  # these may come before the first page


class Locator(Struct, frozen=True, omit_defaults=True):
    """A role, a name and the context that makes them unique: `button "Edit" in "Order 147"`."""

    role: str = ""
    name: str | None = None
    within: str = ""
    uid: int = 0  # in a line that was pasted whole, as `[7] button "Save"`
    # For a replay, which nobody watches: further texts of the row, and what must match in full.
    also: tuple[str, ...] = ()
    exact: str = ""  # "place", or "name" for both
    in_a_landmark: bool = False  # `within` is a role, and a row that is called "main" is not

    def __str__(self) -> str:
        name = "" if self.name is None else quote(self.name)
        place = self.within if self.in_a_landmark else quote(self.within)
        return " ".join(filter(None, (self.role, name, self.within and f"in {place}")))


class Step(Struct, frozen=True):
    target: int | Locator | None  # a uid, a locator, or None for the page
    action: str
    values: list[str] = []


def path_in(action: str, value: str) -> tuple[str, str]:
    """A step's value as a prefix and the path of a file, which is "" if it names none."""
    if action == "mock" and value.startswith("@"):
        return "@", value[1:]
    return ("", value) if action in ("upload", "har") else (value, "")


def read_steps(steps: list[list[str]]) -> list[Step]:
    if len(steps) > MOST_STEPS:
        raise UsageError(f"there are over {MOST_STEPS} steps; split them over several calls")
    return list(map(read_step, steps))


def read_step(words: list[str]) -> Step:
    first, second = (*words, "", "")[:2]
    if first in ACTIONS and second.lower() not in ACTIONS and first != "type":
        # As other tools order them, and as in `open URL`, which can only be meant for the page.
        on_the_page = ACTIONS[first][0] == "page" or first in ("press", "scroll")
        on_the_page |= words == ["inspect"]
        words = ["page", *words] if on_the_page else [*words[1:2], first, *words[2:]]
    if len(words) < 2:
        raise UsageError("a step needs a target and an action; write `7 click` or `page back`")
    given, name, *values = words
    if (action := name.lower()) not in ACTIONS:
        swapped = f"put the target first, as in `{name} {given}`" if given in ACTIONS else ""
        error = UsageError(f"there is no action {name[:40]!r}", "cave_unknown_action")
        raise error.advising(swapped or "use " + ", ".join(ACTIONS))
    target = None if given.strip().lower() == "page" else read_target(given)
    applies_to, counts = ACTIONS[action]
    if applies_to == ("element" if target is None else "page"):
        other = "a uid or a description" if target is None else "`page`"
        raise UsageError(f"{action} does not apply to {given[:40]}; give {other} as its target")
    if len(values) not in counts:
        problem = "has too many values" if values else "needs a value"
        advice = "give '' to clear the field" if action == "fill" else ACTIONS_HELP
        raise UsageError(f"{action} {problem}").advising(advice)
    return Step(target, action, values)


def read_target(text: str) -> int | Locator:
    """Words without quotes are a role and a name if they start with a role, or else a name."""
    if not (text := text.strip()):
        raise UsageError("the target is empty; give a uid, a description or `page`")
    if uid := _UID.fullmatch(text):
        return int(uid[1])
    if pasted := _PASTED.fullmatch(text):
        return structs.replace(_read_locator(pasted[2]), uid=int(pasted[1]))
    return _read_locator(text)


def _read_locator(text: str) -> Locator:
    if form := _LOCATOR.fullmatch(text):
        role, name = form["role"] or "", _unquote(form["name"]) if form["name"] else None
        if name is not None or role in CONTROL_ROLES | _BLOCK_ROLES:
            within = _unquote(form["within"]) if form["within"] else form["block"] or ""
            return Locator(role.lower(), name, within)
    place = _PLACE.search(text)
    text, within = (text[: place.start()], _unquote(place[1])) if place else (text, "")
    role, _, rest = text.partition(" ")
    if role in CONTROL_ROLES and rest:
        return Locator(role, clean(rest).strip("'"), within)
    return Locator("", clean(text), within)


def _unquote(text: str) -> str:
    try:
        return clean(json.loads(text, strict=False))
    except ValueError:
        return clean(text[1:-1])
