"""Filling, typing and pressing keys, with the result read back."""

import re
from math import isclose

from a11y.tree import roles
from a11y.tree.states import MASKED
from browse.actions import fields, keys, leaving, pointer, sameness, sliders
from browse.actions.actionability import Aim, Aimed, Stage
from browse.actions.devices import Keyboard, Mouse
from browse.actions.fields import Field
from browse.actions.page import shows
from browse.actions.targets import Target
from browse.chrome import platform
from browse.errors import ActionFailed
from cavebase.errors import UsageError
from cavebase.text import quote, shorten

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
_MOST_KEYS = 10_000
_KEYS_AT_A_TIME = 50
_UNHURRIED_KEYS = 100  # masks and codes, which need a frame between keys, are shorter
_CLOSERS = re.compile(r"[)\]}\"'`]")  # which a code editor adds by itself


async def fill(stage: Stage, target: Target, values: list[str]) -> None:
    text = " ".join(values).replace("\r\n", "\n")
    aimed, before = await editable(stage, target, text, (*_TEXT_KINDS, "direct", "stepper"))
    takes_number = before["kind"] == "stepper" or (before["type"] == "number" and text)
    if takes_number and not _NUMBER.fullmatch(text):
        raise ActionFailed(f"{stage.name(aimed)} takes a number", "write it as 12 or 12.5")
    _check_limits(stage, aimed, before, text, ", so nothing was done")
    if before["kind"] == "direct":
        text = await _set_directly(stage, aimed, before, text)
    elif before["kind"] == "stepper":
        await sliders.move(stage, aimed, float(text))
    else:
        await replace_text(stage, aimed, before, text)
    await stage.settle()
    await _confirm(stage, aimed, before, text, typed="")


async def _confirm(stage: Stage, aimed: Aimed, before: Field, wanted: str, typed: str) -> None:
    """`typed` is the part that went in key by key."""
    if (found := await fields.read_back(stage, aimed)) is None:
        return
    now, after = found
    if not (fields.holds(after, wanted) or _has_slid_to(after, wanted)):
        holds = fields.shown(stage, after)
        unchanged = after["text"] == before["text"]
        if not (typed and unchanged) and (
            fields.means(after, wanted) or (typed and _has_taken_keys(after, wanted, typed))
        ):
            stage.note(f"the page changed the text to {holds}")
        elif await now.element.run("hasPassedOn", typed or wanted):
            stage.note("the page spread the text over tags or boxes")
            return
        elif typed and unchanged:
            cause = f"the page rejected the keys, and {stage.name(now)} holds {holds}"
            raise ActionFailed(cause, "check what it accepts")
        else:
            verb = "rejected" if unchanged else "changed"
            other = "" if typed or after["kind"] not in _TEXT_KINDS else ", or try type"
            cause = f"the page {verb} the text, and {stage.name(now)} holds {holds}"
            raise ActionFailed(cause, f"check what it accepts{other}")
    if typed:
        _check_limits(stage, now, after, after["text"], f", and now holds {quote(after['text'])}")
    await leaving.remember(stage, now, aimed.page, before, after)


def _has_slid_to(field: Field, wanted: str) -> bool:
    """Steps of 0.1 add up to 0.30000000000000004."""
    is_number = field["kind"] == "stepper" and all(map(_NUMBER.fullmatch, (field["text"], wanted)))
    return is_number and isclose(float(field["text"]), float(wanted))


def _has_taken_keys(field: Field, wanted: str, typed: str) -> bool:
    """What typing rightly does beyond appending."""
    got = field["text"]
    if field["kind"] == "code":
        shown, meant = (fields.squeezed(_CLOSERS.sub("", text)) for text in (got, typed))
        is_cut = got.count("\n") >= fields.LINES_IN_VIEW
        return shown.endswith(meant) or (is_cut and meant.endswith(shown))
    if field["kind"] == "direct":  # its parts take the keys in the order of the browser's language
        same_digits = sorted(re.findall("[1-9]", got)) == sorted(re.findall("[1-9]", typed))
        return bool(got) and (same_digits or "time" in field["type"])
    is_part_of_date = field["numeric"] and field["kind"] != "text" and fields.means(field, typed)
    return is_part_of_date or field["completed"].casefold() == wanted.casefold()


def _check_limits(stage: Stage, aimed: Aimed, field: Field, text: str, outcome: str) -> None:
    """A widget shows a number beyond its limits while its application holds another."""
    number = sameness.amount(text, field["point"]) if field["numeric"] else None
    for limit, word, sign in zip(field["limits"], ("least", "most"), (-1, 1), strict=True):
        if number is not None and limit is not None and sign * (float(number) - limit) > 0:
            cause = f"{stage.name(aimed)} takes at {word} {limit}{outcome}"
            raise ActionFailed(cause, "fill it with a number in its range")


async def replace_text(stage: Stage, aimed: Aimed, field: Field, text: str) -> None:
    keyboard = await focus_on(stage, aimed, "all")
    if field["kind"] == "rich" and field["numeric"] and text:
        return await keyboard.type(text)  # a part of a date, where "select all" takes every part
    if field["kind"] != "text":  # an editor keeps a selection of its own
        await keyboard.press(keys.read_chord(f"{platform.SHORTCUT_KEY}+a"))
    if not text:
        if field["text"]:
            await keyboard.press(keys.read_chord("Backspace"))
    elif field["kind"] != "code" or not await aimed.element.run("paste", text):
        await keyboard.insert(text)
        if field["kind"] == "text":
            await keyboard.let_go()
    return None


def check_typed(values: list[str]) -> None:
    if len(" ".join(values)) > _MOST_KEYS:
        raise UsageError(f"type takes up to {_MOST_KEYS:,} characters; use fill")


async def type_text(stage: Stage, target: Target | None, values: list[str]) -> None:
    text = " ".join(values).replace("\r\n", "\n")
    if target is None:
        await _type(stage, await _page_keyboard(stage, text), text)
        return await stage.settle()
    kinds = (*_TEXT_KINDS, "direct", "none", "stepper")
    aimed, before = await editable(stage, target, text, kinds)
    if before["kind"] == "none" and aimed.node.role not in (*roles.FIELDS, "listbox", "clickable"):
        raise _not_editable(stage, aimed, before)
    if before["kind"] == "direct" and "value" in await aimed.element.run("setValue", text, True):
        return await fill(stage, aimed.node, values)  # as keys, an ISO date would become another
    keyboard = await focus_on(stage, aimed, "end")
    if before["kind"] == "code":
        await keyboard.press(keys.read_chord("Meta+Down" if platform.IS_MAC else "Control+End"))
    await _type(stage, keyboard, text)
    await stage.settle()
    # Enter may send the text and clear the field.
    moves_on = text.endswith("\n") or ("\n" in text and before["type"] not in ("", "textarea"))
    if before["kind"] != "none" and not moves_on:
        held = before["text"] if before["kind"] == "text" else before["text"].rstrip("\n")
        await _confirm(stage, aimed, before, held + text, typed=text)
    return None


async def _type(stage: Stage, keyboard: Keyboard, text: str) -> None:
    for at in range(0, len(text), _KEYS_AT_A_TIME):
        stage.carry_on(f"typing, with {at:,} of {len(text):,} characters sent")
        await keyboard.type(text[at : at + _KEYS_AT_A_TIME], hurried=at >= _UNHURRIED_KEYS)


async def press(stage: Stage, target: Target | None, values: list[str]) -> None:
    if target is None:
        keyboard = await _page_keyboard(stage)
    else:
        keyboard = await focus_on(stage, await stage.aim(target, FOR_TEXT), None)
    chords = list(map(keys.read_chord, values))
    for chord in chords:
        await stage.browser.clipboard.before_key(await stage.tab(), chord.key.key)
        await keyboard.press(chord)
    await stage.settle()
    pressed = {chord.key.key for chord in chords}
    if pressed == {"Tab"}:
        await leaving.check(stage)
    elif pressed == {"Enter"}:
        await leaving.check_after_enter(stage)
    elif pressed != {"Escape"}:  # which may only close a calendar
        await leaving.forget(stage)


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
    await leaving.check(stage, aimed.node)
    return Keyboard(session)


async def editable(
    stage: Stage, target: Target, text: str, kinds: tuple[str, ...]
) -> tuple[Aimed, Field]:
    aimed = await stage.aim(target, FOR_TEXT)
    field: Field = await aimed.element.run("field")
    if field["type"] == "password" or aimed.node.value == MASKED:
        stage.secrets.add(text, is_a_word=shows(aimed.page, text))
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
    outcome = await aimed.element.run("setValue", text.strip(), True)
    if "value" in outcome:
        if field["type"] == "range":
            await sliders.set_range(stage, aimed, field, float(outcome["value"]))
        else:
            await leaving.for_field(stage, aimed)
            await aimed.element.run("setValue", text.strip())
        return str(outcome["value"])
    form = _FORMATS.get(field["type"])
    advice = f"write it as {form}" if form else f"the nearest that it takes is {outcome['nearest']}"
    raise ActionFailed(f"{stage.name(aimed)} does not take {quote(shorten(text, 40))}", f"{advice}")
