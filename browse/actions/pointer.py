"""Clicks and hovers."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from a11y.changes.diff import changes
from a11y.identity.locator import successor
from browse.actions import keys, leaving
from browse.actions.actionability import Aim, Aimed, Stage
from browse.actions.devices import Keyboard, Mouse
from browse.actions.targets import Target
from browse.errors import ActionFailed, ProtocolError
from browse.page.frames import value_of
from browse.page.geometry import Point
from cavebase.errors import UsageError

_POINT = re.compile(r"([-+]?\d{1,6}(?:\.\d+)?) ?, ?([-+]?\d{1,6}(?:\.\d+)?)")
_NUMBER = re.compile(r"\d{1,6}(\.\d+)?")
_TRIES = 4
_ROUTING_TRIES = 10


def read_point(text: str) -> Point | None:
    point = _POINT.fullmatch(text.strip())
    return Point(float(point[1]), float(point[2])) if point else None


def read_options(values: list[str]) -> tuple[tuple[str, ...], Point | None]:
    """Modifier keys, and a point given as X,Y or as X Y."""
    if len(values) >= 2 and all(_NUMBER.fullmatch(value) for value in values[-2:]):
        values = [*values[:-2], ",".join(values[-2:])]
    modifiers: tuple[str, ...] = ()
    point = None
    for value in values:
        if held := keys.read_modifiers(value):
            modifiers += held
        elif point or not (point := read_point(value)):
            raise UsageError(f"{value!r} is neither keys nor a point; write Shift or 40,25")
    return modifiers, point


async def click(stage: Stage, target: Target | None, values: list[str]) -> None:
    await press_and_release(stage, target, values, "left", 1)


async def double_click(stage: Stage, target: Target | None, values: list[str]) -> None:
    await press_and_release(stage, target, values, "left", 2)


async def right_click(stage: Stage, target: Target | None, values: list[str]) -> None:
    await press_and_release(stage, target, values, "right", 1)


async def press_and_release(
    stage: Stage, target: Target | None, values: list[str], button: str, count: int
) -> None:
    modifiers, offset = read_options(values)
    tab = await stage.tab()
    mouse = Mouse(tab.session, modifiers)
    tab.chooser = None
    async with Keyboard(tab.session).holding(modifiers):
        if target is None:
            point = await _page_point(stage, offset)
            mouse.move(point)
            await mouse.press(point, button)
            aimed = None
        else:
            aimed, point = await press_on(stage, mouse, target, Aim(offset=offset), button)
        await mouse.release(point)
        for nth in range(2, count + 1):
            await mouse.press(point, button, nth)
            await mouse.release(point, nth)
    verdict = aimed and aimed.element.frame.start("endGuard", objectId=aimed.element.object_id)
    if not {"Control", "Meta", "Shift"}.isdisjoint(modifiers) and aimed and aimed.node.url:
        tab.opening_at = asyncio.get_running_loop().time()
    await stage.settle()
    if aimed and verdict and verdict.done() and button == "left":
        with suppress(ProtocolError):
            outcome = await value_of(verdict) or {}
            if outcome.get("redrawn") and count == 1:
                await _after_redraw(stage, aimed, outcome, modifiers)
            elif outcome.get("missed"):
                await _report_miss(stage, aimed, slipped=bool(outcome.get("slipped")))
    if tab.chooser and "backendNodeId" in tab.chooser[1]:  # else no input stands behind it
        stage.note("this opens a file chooser; use upload FILE on it")


async def _after_redraw(
    stage: Stage, aimed: Aimed, outcome: dict[str, Any], modifiers: tuple[str, ...]
) -> None:
    """It left the document between press and release, so Chrome sent no click."""
    by_press = outcome["redrawn"] == "by the press"
    if not by_press and await _finish_click(stage, aimed, modifiers):
        stage.note("the page redrew it during the press, so its successor got the click")
        return await stage.settle()
    reacted = changes(aimed.page, (await stage.look()).page, stage.uids)
    if outcome["twin"] and not (by_press and reacted):
        raise ActionFailed(
            f"{stage.name(aimed)} was redrawn between press and release, so it got no click",
            "check the changes and click again",
        )
    return None if by_press else stage.note("it went before the release, so it got only the press")


async def _finish_click(stage: Stage, aimed: Aimed, modifiers: tuple[str, ...]) -> bool:
    """An element that was only moved may hold another record by now, so it is followed too."""
    is_gone = not (await aimed.element.run("field"))["connected"]
    if is_gone and await aimed.element.run("finishClick", modifiers):
        return True
    for _ in range(_TRIES):
        with suppress(ActionFailed):  # it was redrawn once more
            if (now := await stage.follow(aimed)) is None:
                return False
            if await now.element.run("finishClick", modifiers):
                return True
    return False


async def _report_miss(stage: Stage, aimed: Aimed, *, slipped: bool) -> None:
    """A menu that opens on the press covers its own button, and that is no failure."""
    page = (await stage.look()).page
    now = page.controls.get(aimed.node.key)
    recycled = (
        now and now.name == aimed.node.name and successor(aimed.page, aimed.node, page) != now
    )
    if slipped or recycled or not changes(aimed.page, page, stage.uids):
        raise ActionFailed(
            f"{stage.name(aimed)} was pressed, but moved or was covered before the release, so it "
            "got no click",
            "take a snapshot",
        )
    if aimed.node.role != "combobox" and "collapsed" not in aimed.node.states:
        stage.note("the press reached it, but something covered it before the release")


async def press_on(
    stage: Stage, mouse: Mouse, target: Target, aim: Aim, button: str = "left"
) -> tuple[Aimed, Point]:
    """Press a button on the element, and say where to let go.

    A press that the guard stopped never reached the page, so trying again repeats nothing.
    """
    sent_before = stage.input_sent
    for attempt in range(_TRIES):
        stage.input_sent = sent_before
        aimed = await stage.aim(target, replace(aim, guard=True), same_row=attempt < 2)
        if aimed.element.frame.parent is None:
            mouse.move(aimed.point)
        elif not await _arrives(mouse, aimed):
            continue
        stage.input_sent = True
        try:
            await mouse.press(aimed.point, button)
            await _check_field_left(stage, mouse, aimed)
            state = await aimed.element.run("afterPress", *aimed.local)
        except ProtocolError:  # the press itself ended the document
            return aimed, aimed.point
        except asyncio.CancelledError:  # a dialog opened
            mouse.release(aimed.point)
            raise
        if state["lost"]:
            await mouse.release(aimed.point)
            raise ActionFailed(
                f"the page redrew or covered {stage.name(aimed)} as a field lost the focus, so it "
                "got no click",
                "check the changes and click again",
            )
        if state["pressed"]:
            moved = state["point"] or dict(zip("xy", aimed.local, strict=True))
            x, y = moved["x"] - aimed.local.x, moved["y"] - aimed.local.y
            return aimed, Point(aimed.point.x + x, aimed.point.y + y)
        await mouse.release(aimed.point)
        await aimed.element.run("paint")
        if not state["blocked"]:
            raise ActionFailed(
                f"the press did not reach {stage.name(aimed)} and may have hit something else",
                "take a snapshot",
            )
    stage.input_sent = sent_before
    raise ActionFailed(
        f"something else comes under the pointer at {stage.name(aimed)}, so nothing was done",
        "hover over it and see what changes",
    )


async def _check_field_left(stage: Stage, mouse: Mouse, aimed: Aimed) -> None:
    """The press has moved the focus, and the release would send the form."""
    try:
        await leaving.check(stage, aimed.node)
    except ActionFailed:
        await aimed.element.run("stopClick")
        await mouse.release(aimed.point)
        raise


async def hover(stage: Stage, target: Target | None, values: list[str]) -> None:
    _, offset = read_options(values)
    mouse = Mouse((await stage.tab()).session)
    if target is None:
        await mouse.move(await _page_point(stage, offset))
        return await stage.settle()
    aim = Aim(enabled=False, anywhere=True, guard=True, offset=offset)
    for _ in range(_TRIES):  # what closes as the pointer leaves it may move the target
        aimed = await stage.aim(target, aim)
        stage.input_sent = True
        if not await _arrives(mouse, aimed):
            raise ActionFailed(f"the pointer did not reach {stage.name(aimed)}", "take a snapshot")
        await stage.settle()
        if (moved := await _moved_away(stage, aimed)) is None:
            return None
        target = target if isinstance(target, int) and moved is aimed else moved.node
    raise ActionFailed(f"{stage.name(aimed)} keeps moving away from the pointer", "take a snapshot")


async def _moved_away(stage: Stage, aimed: Aimed) -> Aimed | None:
    """What a hover lays over its target, or puts in its place, is what the hover was for."""
    with suppress(ProtocolError):
        now: Aimed | None = aimed
        if (slipped := await aimed.element.run("hasSlipped", *aimed.local)) is None:
            now = await stage.follow(aimed)
            slipped = now and await now.element.run("hasSlipped", *aimed.local)
        return now if slipped else None
    return None


async def _arrives(mouse: Mouse, aimed: Aimed) -> bool:
    """Chrome routes input by the last frame that it painted, so moving comes first as a test."""
    for _ in range(_ROUTING_TRIES):
        await mouse.move(aimed.point)
        if await aimed.element.run("pointerArrived"):
            return True
        await aimed.element.run("paint")
    return False


async def _page_point(stage: Stage, point: Point | None) -> Point:
    width, height = await (await stage.tab()).frames.main.run("viewport")
    if point is None or not (0 <= point.x < width and 0 <= point.y < height):
        raise UsageError(f"on the page this needs a point X,Y within {width}x{height}; give one")
    stage.watch.arm()
    stage.input_sent = True
    return point
