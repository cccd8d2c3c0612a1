"""Filling, typing and pressing keys, with the result read back."""

import re
from contextlib import suppress
from typing import Any

from a11y.tree import roles
from a11y.tree.states import MASKED
from browse.actions import keys, pointer
from browse.actions.actionability import Aim, Aimed, Stage
from browse.actions.devices import Keyboard, Mouse
from browse.actions.targets import Target
from browse.chrome import platform
from browse.errors import ActionFailed, ProtocolError
from cavebase.text import letters, quote, shorten

Field = dict[str, Any]  # see cave.field in js/fields.js

FOR_TEXT = Aim(keyboard=True, anywhere=True, prefers=roles.FIELDS)
_TEXT_KINDS = ("text", "rich", "code")
_OTHER_ACTIONS = {"select": "select", "checkbox": "check", "radio": "check", "file": "upload"}
_FORMATS = {
    "date": "2031-03-09",
    "datetime-local": "2031-03-09T14:30",
    "month": "2031-03",
    "week": "2031-W10",
    "time": "14:30",
    "color": "#ff8800",
}
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"-?\d+,\d\d?")
_MEANINGFUL_SIGNS = "@&=<>!?*\\"
_MOST_STEPS = 300
_LINES_IN_VIEW = 10  # a code editor draws only the lines near its viewport


async def fill(stage: Stage, target: Target, values: list[str]) -> None:
    text = " ".join(values).replace("\r\n", "\n")
    aimed, before = await _editable(stage, target, text, (*_TEXT_KINDS, "direct", "stepper"))
    if before["kind"] == "direct":
        text = await _set_directly(stage, aimed, before, text)
    elif before["kind"] == "stepper":
        await _step_to(stage, aimed, text)
    else:
        if before["type"] == "number" and text and not _NUMBER.fullmatch(text):
            raise ActionFailed(f"{stage.name(aimed)} takes a number", "write it as 12 or 12.5")
        await replace_text(stage, aimed, before, text)
    await stage.settle()
    after = await _read_back(stage, aimed)
    if after is None or _same(after, text):
        return
    holds = _shown(stage, after)
    if not is_reformatted(text, after["text"]):
        verb = "rejected" if after["text"] == before["text"] else "changed"
        raise ActionFailed(
            f"the page {verb} the text, and {stage.name(aimed)} holds {holds}",
            "check what it accepts, or try type",
        )
    stage.note(f"the page changed the text to {holds}")


async def replace_text(stage: Stage, aimed: Aimed, field: Field, text: str) -> None:
    keyboard = await focus_on(stage, aimed, "all")
    if field["kind"] != "text":  # an editor keeps a selection of its own
        await keyboard.press(keys.read_chord(f"{platform.SHORTCUT_KEY}+a"))
    if not text:
        if field["text"]:
            await keyboard.press(keys.read_chord("Backspace"))
    elif field["kind"] != "code" or not await aimed.element.run("paste", text):
        await keyboard.insert(text)
        if field["kind"] == "text":
            await keyboard.let_go()


async def type_text(stage: Stage, target: Target | None, values: list[str]) -> None:
    text = " ".join(values)
    if target is None:
        await (await _page_keyboard(stage, text)).type(text)
        return await stage.settle()
    kinds = (*_TEXT_KINDS, "direct", "none", "stepper")
    aimed, before = await _editable(stage, target, text, kinds)
    if before["kind"] == "none" and aimed.node.role not in (*roles.FIELDS, "listbox", "clickable"):
        raise _not_editable(stage, aimed, before)
    keyboard = await focus_on(stage, aimed, "end")
    if before["kind"] == "code":
        await keyboard.press(keys.read_chord("Meta+Down" if platform.IS_MAC else "Control+End"))
    await keyboard.type(text)
    await stage.settle()
    after = await _read_back(stage, aimed) if before["kind"] != "none" else None
    if after is None or text.endswith("\n") or _same(after, before["text"].rstrip("\n") + text):
        return None
    if after["text"] == before["text"]:
        raise ActionFailed(
            f"the page rejected the keys, and {stage.name(aimed)} holds {_shown(stage, after)}",
            "check what it accepts",
        )
    return stage.note(f"the page changed the text to {_shown(stage, after)}")


async def press(stage: Stage, target: Target | None, values: list[str]) -> None:
    if target is None:
        keyboard = await _page_keyboard(stage)
    else:
        keyboard = await focus_on(stage, await stage.aim(target, FOR_TEXT), None)
    for chord in map(keys.read_chord, values):
        await keyboard.press(chord)
    await stage.settle()


async def focus(stage: Stage, target: Target, _: list[str]) -> None:
    await focus_on(stage, await stage.aim(target, FOR_TEXT), None)
    await stage.settle()


async def focus_on(stage: Stage, aimed: Aimed, caret: str | None) -> Keyboard:
    """Keys go wherever the focus is, so none is sent until it is known to be here."""
    session = (await stage.tab()).session
    if not await aimed.element.run("focus", caret):
        if caret is not None and aimed.node.role not in ("button", "link"):
            mouse = Mouse(session)  # some editors take the focus only from a click
            await mouse.release((await pointer.press_on(stage, mouse, aimed.node, Aim()))[1])
        if not await aimed.element.run("focus", caret):
            raise ActionFailed(f"{stage.name(aimed)} does not take the focus", "try click")
    stage.input_sent = True
    return Keyboard(session)


def is_reformatted(wanted: str, got: str) -> bool:
    """Separators, letter case or trailing zeros differ, as after an input mask."""
    if _NUMBER.fullmatch(wanted) and (number := _NUMBER.search(re.sub(r"[,\s]", "", got))):
        if "." in wanted + got or wanted.startswith("-"):
            return float(wanted) == float(number[0])
    if _DECIMAL_COMMA.fullmatch(wanted) and not set(got) & set(".,"):
        return False
    if any(sign in wanted and sign not in got for sign in _MEANINGFUL_SIGNS):
        return False
    return letters(wanted) == letters(got) and bool(letters(got) or not wanted)


async def _editable(
    stage: Stage, target: Target, text: str, kinds: tuple[str, ...]
) -> tuple[Aimed, Field]:
    aimed = await stage.aim(target, FOR_TEXT)
    field: Field = await aimed.element.run("field")
    if field["type"] == "password" or aimed.node.value == MASKED:
        stage.secrets.add(text)
    if field["kind"] not in kinds:
        raise _not_editable(stage, aimed, field)
    if field["readonly"]:
        raise ActionFailed(f"{stage.name(aimed)} is read-only, so nothing was done", "try click")
    if field["suggests"]:  # or its list could open under the pointer, which picks an item by chance
        Mouse((await stage.tab()).session).move(aimed.point)
    return aimed, field


def _not_editable(stage: Stage, aimed: Aimed, field: Field) -> ActionFailed:
    other = _OTHER_ACTIONS.get(
        field["kind"], "select" if aimed.node.role == "combobox" else "click"
    )
    return ActionFailed(f"{stage.name(aimed)} takes no text, so nothing was done", f"use {other}")


async def _page_keyboard(stage: Stage, text: str = "") -> Keyboard:
    tab = await stage.tab()
    stage.watch.arm()
    if text and await tab.frames.main.run("isTypingPassword"):
        stage.secrets.add(text)
    await tab.frames.main.run("viewport")  # arming must come before the keys
    stage.input_sent = True
    return Keyboard(tab.session)


async def _set_directly(stage: Stage, aimed: Aimed, field: Field, text: str) -> str:
    stage.input_sent = True
    outcome = await aimed.element.run("setValue", text.strip())
    if "value" in outcome:
        return str(outcome["value"])
    form = _FORMATS.get(field["type"])
    advice = f"write it as {form}" if form else f"the nearest that it takes is {outcome['nearest']}"
    raise ActionFailed(f"{stage.name(aimed)} does not take {quote(shorten(text, 40))}", f"{advice}")


async def _step_to(stage: Stage, aimed: Aimed, text: str) -> None:
    """A slider built from ARIA is moved as a keyboard user would move it."""
    if not _NUMBER.fullmatch(text):
        raise ActionFailed(f"{stage.name(aimed)} takes a number", "write it as 12 or 12.5")
    keyboard = await focus_on(stage, aimed, None)
    ways = ("ArrowDown", "ArrowUp") if aimed.node.role == "spinbutton" else ("Left", "Right")
    seen = set()
    for _ in range(_MOST_STEPS):
        now = (await aimed.element.run("field"))["text"]
        if not _NUMBER.fullmatch(now) or float(now) == float(text) or now in seen:
            return
        seen.add(now)
        await keyboard.press(keys.read_chord(ways[float(now) < float(text)]))
        await aimed.element.run("yield")


async def _read_back(stage: Stage, aimed: Aimed) -> Field | None:
    with suppress(ProtocolError):
        field: Field = await aimed.element.run("field")
        if field["connected"]:
            return field
        if now := await stage.follow(aimed):
            return dict(await now.element.run("field"))
    stage.note("the page replaced the field, so its text was not read back")
    return None


def _same(field: Field, wanted: str) -> bool:
    got = field["text"]
    if field["kind"] not in ("rich", "code"):
        return bool(got == wanted)
    shown, meant = ("".join(text.replace("\u200b", "").split()) for text in (got, wanted))
    in_part = field["kind"] == "code" and got.count("\n") >= _LINES_IN_VIEW and shown in meant
    return shown == meant or in_part


def _shown(stage: Stage, field: Field) -> str:
    if field["type"] == "password" or field["text"] in stage.secrets:
        return "another password" if field["text"] else '""'
    return quote(shorten(field["text"], 120))
