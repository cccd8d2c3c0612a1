"""`fill-secret`: a value that the agent names but never sees."""

from contextlib import suppress

from browse.actions import keyboard, leaving
from browse.actions.actionability import Aimed, Stage
from browse.actions.targets import Target
from browse.errors import ActionFailed, ProtocolError
from cavebase.errors import DeniedError
from cavebase.text import shorten


async def fill_secret(stage: Stage, target: Target, values: list[str]) -> None:
    name, origins = values[0], stage.outside.origins_of(values[0])
    aimed, _ = await keyboard.editable(stage, target, "", ("text", "rich"))
    # An element's object dies with its document, so no redirect can come after this check.
    if (origin := await aimed.element.run("origin")) not in origins:
        where = "a frame of " * bool(aimed.element.frame.parent)
        raise DeniedError(
            "cave_secret_denied",
            f"{name} is only for {' and '.join(origins)}, and {stage.name(aimed)} is in {where}"
            f"{'no origin' if origin == 'null' else shorten(origin, 100)}, so nothing was filled",
            "check that this is the right site",
        )
    value = await stage.outside.value_of(stage, name)
    stage.secrets.add_secret(value)
    try:
        await _mark_fields(stage, aimed, len(value))
        await keyboard.focus_on(stage, aimed, "all")
    except ProtocolError:
        raise ActionFailed("the page moved on, so nothing was filled", "take a snapshot") from None
    await leaving.forget(stage)
    outcome = "gone"
    with suppress(ProtocolError):  # a page may send a whole code off by itself
        outcome = await aimed.element.run("fillSecret", value)
    await stage.settle()
    if outcome in ("held", "changed"):
        try:
            outcome = await aimed.element.run("secretOutcome")
        except ProtocolError:
            outcome = "gone" if outcome == "held" else outcome
    if outcome in ("gone", "cleared"):
        stage.note(f"the page then {'removed' if outcome == 'gone' else 'emptied'} the field")
    elif outcome != "held":
        with suppress(ProtocolError):
            await aimed.element.run("clearSecret")
        what = "did not keep the focus" if outcome == "focus" else f"did not take {name} as it is"
        cause = f"{stage.name(aimed)} {what}, and was emptied"
        raise ActionFailed(cause, "check that it is the right field")


async def _mark_fields(stage: Stage, aimed: Aimed, length: int) -> None:
    """Whatever they hold from now on is masked, be it one digit or the secret less a letter."""
    element = aimed.element
    if not (boxes := await element.run("countBoxes", length)):
        cause = f"{stage.name(aimed)} has too little room for it, so nothing was filled"
        raise ActionFailed(cause, "check that it is the right field")
    marked = stage.secrets.fields.setdefault(aimed.node.key[0], set())
    for at in range(boxes):
        if box := await element.find("secretBox", at):
            marked.add(await box.dom_id())
