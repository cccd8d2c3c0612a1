"""Checks that text survives its field being left, where pages clamp numbers and drop bad dates.

No field is left for the check's sake, since that would close suggestions and inline editors. The
check waits for the step that moves the focus, and runs before that step's own click or keys.
"""

from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from a11y.page import Page
from a11y.tree.node import Node
from browse.actions import fields, sameness
from browse.actions.actionability import Aimed, Stage
from browse.actions.fields import Field
from browse.errors import ActionFailed, ProtocolError
from browse.page.frames import Frame
from browse.page.tab import Tab
from cavebase.text import quote

_SUGGESTIONS = frozenset(("option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem"))


class _Entry(NamedTuple):
    frame: Frame
    document: str
    name: str
    text: str
    before: Field
    page: Page  # as it was before the text went in


_entries: WeakKeyDictionary[Tab, _Entry] = WeakKeyDictionary()  # they last from call to call


async def remember(stage: Stage, aimed: Aimed, page: Page, before: Field, after: Field) -> None:
    if after["kind"] != "code" and after["text"].strip():
        frame = aimed.element.frame
        frame.start("watchEntry", objectId=aimed.element.object_id)
        entry = _Entry(frame, frame.document, stage.name(aimed), after["text"], before, page)
        _entries[await stage.tab()] = entry


async def forget(stage: Stage) -> None:
    _entries.pop(await stage.tab(), None)


async def for_field(stage: Stage, aimed: Aimed) -> bool:
    """Move the focus to a field that is about to be set, and say whether it took it."""
    has_focus = bool(await aimed.element.run("focus", None))
    stage.input_sent = True
    await check(stage, aimed.node)
    return has_focus


async def check(stage: Stage, towards: Node | None = None) -> None:
    """The focus has gone to `towards`, or moved on by the Tab key."""
    tab = await stage.tab()
    if (entry := _entries.get(tab)) is None:
        return
    is_new = towards is not None and towards.key not in entry.page.controls
    if towards and (towards.role in _SUGGESTIONS or (is_new and towards.role != "button")):
        del _entries[tab]  # picking a suggestion is meant to change the text
        return
    # An inline editor, which opens with the focus, closes on a timer that a click must beat.
    field = await _read(entry, "leftEntry", not (is_new or entry.before["focused"]))
    if field and field["focused"]:
        return
    _entries.pop(tab, None)
    if field is None or (towards is None and field["suggests"] and field["text"]):
        return
    in_a_date = field["kind"] == "rich" and towards and towards.role == "spinbutton"
    if field["numeric"] and field["invalid"] and not in_a_date:
        what = "marked it invalid"
    elif field["otherPart"]:
        what = "changed another part of its date from {} to {}".format(
            *map(quote, field["otherPart"])
        )
    elif fields.holds(field, entry.text) or field["tagged"]:
        return
    elif fields.means(field, entry.text, left=True):
        stage.note(f"{entry.name} became {fields.shown(stage, field)} as it was left")
        return
    else:
        what = "changed the text" if field["text"] else "dropped the text"
    raise ActionFailed(
        f"as {entry.name} was left, the page {what}, and it holds {fields.shown(stage, field)}"
        + (", so this step was not done" if towards else ""),
        "fill it with what it accepts" + (", or repeat the step to go on" if towards else ""),
    )


async def check_after_enter(stage: Stage) -> None:
    """Enter may rightly clear or reset a field, but should not make one number another."""
    entry = _entries.get(await stage.tab())
    field = entry and await _read(entry, "entryNow")
    if not (entry and field and field["text"]) or field["text"] == entry.before["text"]:
        return
    numbers = {sameness.amount(text, field["point"]) for text in (entry.text, field["text"])}
    if field["numeric"] and len(numbers) > 1 and None not in numbers:
        raise ActionFailed(
            f"at Enter, the page changed {entry.name} to {fields.shown(stage, field)}",
            "check whether that was submitted",
        )


async def _read(entry: _Entry, question: str, *args: object) -> Field | None:
    with suppress(ProtocolError):
        if entry.frame.document == entry.document and not entry.frame.is_navigating():
            field: Field | None = await entry.frame.run(question, *args)
            return field
    return None
