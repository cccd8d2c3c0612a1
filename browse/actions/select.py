"""Checking boxes and selecting options, native or custom, with the result read back."""

from contextlib import suppress
from typing import Any

from a11y.identity.choices import box_for
from a11y.identity.names import plain
from a11y.tree import roles
from browse.actions import leaving, pointer
from browse.actions.actionability import Aim, Aimed, Stage
from browse.actions.combobox import COMBOBOXES, Combobox
from browse.actions.options import listed, narrow, no_option, readings, with_group
from browse.actions.targets import Target, uid_for
from browse.errors import ActionFailed, ProtocolError
from cavebase.steps import CONTROL_ROLES, Locator, Step
from cavebase.text import quote


async def check(stage: Stage, target: Target, _: list[str]) -> None:
    await _set_checked(stage, target, "true")


async def uncheck(stage: Stage, target: Target, _: list[str]) -> None:
    await _set_checked(stage, target, "false")


async def _set_checked(stage: Stage, target: Target, wanted: str) -> None:
    found = await stage.find(target, roles.TOGGLES)
    word = "checked" if wanted == "true" else "unchecked"
    before = await _checked(stage, found)
    if before is None:
        raise ActionFailed(f"{stage.name(found)} has no checked state", "use click")
    if before == wanted:
        stage.note(f"already {word}")
        stage.watch.arm()
        return await stage.settle()
    if wanted == "false" and found.node.role in ("radio", "menuitemradio"):
        raise ActionFailed(f"{stage.name(found)} cannot be unchecked", "check another in its group")
    await pointer.click(stage, target if isinstance(target, int) else found.node, [])
    after = await _checked(stage, found)
    if after != wanted:  # the box may have been redrawn, or handed to another row
        now = await stage.follow(found)
        found, after = now or found, await _checked(stage, now) if now else None
    if before == "mixed" and after not in (wanted, "mixed", None):
        await pointer.click(stage, found.node, [])  # a mixed box passes through the other state
        after = await _checked(stage, found)
    if after is None:
        return stage.note("the page replaced the box, so its state was not read back")
    if after != wanted:
        raise ActionFailed(
            f"{stage.name(found)} was clicked but is not {word}", "the page refused it"
        )
    return None


async def _checked(stage: Stage, found: Aimed) -> str | None:
    with suppress(ProtocolError):
        field = await found.element.run("field")
        if field["connected"] and field["checked"] is not None:
            return str(field["checked"])
    node = (await stage.look()).page.controls.get(found.node.key)  # state set by ElementInternals
    if node is None or node.role not in roles.TOGGLES:
        return None
    return "mixed" if "mixed" in node.states else str("checked" in node.states).lower()


async def as_a_check(stage: Stage, step: Step) -> Step:
    """`Assignees select Ada` means Ada's box, where boxes stand under that label."""
    target = step.target
    if step.action != "select" or len(step.values) != 1 or stage.browser.dialogs.open:
        return step
    if not isinstance(target, Locator) or not target.name or target.within or target.uid:
        return step
    page = (await stage.look()).page
    box = (
        None
        if target.role in CONTROL_ROLES
        else box_for(page, target.name.rstrip("~"), step.values[0])
    )
    return Step(uid_for(page, stage.uids, box), "check") if box else step


async def select(stage: Stage, target: Target, values: list[str]) -> None:
    aimed = await stage.aim(target, Aim(keyboard=True, anywhere=True, prefers=COMBOBOXES))
    field = await aimed.element.run("field")
    if field["kind"] == "select":
        return await _select_native(stage, aimed, values, multiple=field["multiple"])
    if aimed.node.role in ("link", *roles.TOGGLES):
        raise ActionFailed(f"{stage.name(aimed)} has no options, so nothing was done", "use click")
    return await Combobox(stage, aimed).choose(values)


async def _select_native(stage: Stage, aimed: Aimed, values: list[str], *, multiple: bool) -> None:
    options: list[dict[str, Any]] = await aimed.element.run("options")
    name = stage.name(aimed)
    if (
        len(values) == 2
        and not multiple
        and any(plain(o["group"]) == plain(values[0]) for o in options)
    ):
        values = [with_group(*values)]
    if len(values) > 1 and not multiple:
        raise ActionFailed(f"{name} takes one option", "put an option of several words in quotes")
    chosen = [_native_option(name, options, value) for value in values]
    await leaving.for_field(stage, aimed)
    await aimed.element.run("choose", chosen)
    await stage.settle()
    with suppress(ProtocolError):  # a select may navigate
        await _confirm_native(stage, aimed, options, chosen)


async def _confirm_native(
    stage: Stage, aimed: Aimed, options: list[dict[str, Any]], indexes: list[int]
) -> None:
    chosen = [each for each in options if each["index"] in indexes]

    async def selected(select: Aimed) -> list[dict[str, Any]]:
        return [each for each in await select.element.run("options") if each["selected"]]

    def is_chosen(held: list[dict[str, Any]]) -> bool:
        """A page may reword an option or renumber them all, but a twin is another option."""
        labels = [o["label"] for o in options]
        is_twin = any(labels.count(o["label"]) > 1 for o in chosen)
        marks = ("value",) if is_twin else ("label", "value")
        return any([o[by] for o in held] == [o[by] for o in chosen] for by in marks)

    if (await aimed.element.run("field"))["connected"] and is_chosen(await selected(aimed)):
        return
    if (now := await stage.follow(aimed)) is None:
        stage.note("the page replaced the field, so its choice was not read back")
    elif not is_chosen(held := await selected(now)):
        holds = listed([each["label"] for each in held]) or "nothing"
        raise ActionFailed(
            f"the page changed the choice, and {stage.name(now)} holds {holds}", "see why"
        )


def _native_option(name: str, options: list[dict[str, Any]], value: str) -> int:
    for wanted in readings(value):
        found = [each for each in options if each["label"] == wanted.label]
        if wanted.group or not found:
            found = [each for each in options if plain(each["label"]) == plain(wanted.label)]
        if not found and wanted.label == value:
            found = [each for each in options if each["value"] == value][:1]
        if not wanted.group:
            found = [each for each in found if not each["disabled"]] or found[:1]
            if len({each["value"] for each in found}) == 1:  # as a country repeated at the top
                found = found[:1]
        if (at := narrow(name, wanted, [each["group"] for each in found])) is None:
            continue
        if found[at]["disabled"]:
            raise ActionFailed(f"the option {quote(value)} of {name} is disabled", "choose another")
        return int(found[at]["index"])
    raise no_option(name, value, [with_group(each["group"], each["label"]) for each in options])
