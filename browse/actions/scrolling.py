"""Scrolling the page, a pane, or an element into view."""

from a11y.changes.diff import changes
from browse.actions.actionability import Aim, Aimed, Stage
from browse.actions.devices import Mouse
from browse.actions.targets import Target
from browse.errors import ActionFailed
from browse.page.element import Element
from browse.page.geometry import Point, on_screen
from cavebase.errors import UsageError

_SIGNS = {"down": 1, "up": -1, "right": 1, "left": -1, "bottom": 1, "top": -1}
_TO_THE_END = 1_000_000  # pixels
_MOST_TURNS = 50
_OF_A_PAGE = 0.85  # a little overlap, so that no row is skipped


def read_scroll(values: list[str]) -> tuple[str | None, int | None]:
    direction = amount = None
    for value in (word.lower() for each in values for word in each.split()):
        digits = value.removesuffix("px").removeprefix("-")
        if value in _SIGNS and direction is None:
            direction = value
        elif digits.isdecimal() and len(digits) < 9 and amount is None:
            amount = -int(digits) if value.startswith("-") else int(digits)
        else:
            raise UsageError(f"cannot scroll by {value!r}; use {', '.join(_SIGNS)} and pixels")
    return direction, amount


async def scroll(stage: Stage, target: Target | None, values: list[str]) -> None:
    direction, amount = read_scroll(values)
    across = direction in ("left", "right")
    aimed = None
    if target is None:
        look = await stage.look()
        element = await Element.resolve((await stage.tab()).frames.main, look.page.root.key[1])
        stage.watch.arm()
    else:
        found = await stage.find(target)
        element = found.element
        if not values and found.node.role not in ("scrollable", "listbox"):
            stage.watch.arm()
            stage.input_sent = True
            await element.run("reveal")
            return await stage.settle()
        aimed = await stage.aim(target, Aim(enabled=False, anywhere=True))
        element = aimed.element
    direction = direction or "down"
    pane = await element.find("scroller", across)
    # An element's own use of the wheel comes before the pane around it.
    wheel_first = aimed and await element.run("isOutsideScroller", across)
    if wheel_first and await _by_wheel(stage, element, aimed, direction, amount):
        return None
    moved = pane and await scroll_pane(stage, pane, direction, amount)
    if not (moved or aimed) and await _by_wheel(stage, element, None, direction, amount):
        return None
    if pane is None:
        raise ActionFailed(
            "nothing scrolls that way here, and the wheel changed nothing",
            "it is at its end, or all of it is shown",
        )
    await stage.settle()
    position = await pane.run("position", across)
    where = f"{position['at']} of {position['most']} px"
    return stage.note(f"scrolled to {where}" if moved else f"did not scroll: already at {where}")


async def _by_wheel(
    stage: Stage, element: Element, aimed: Aimed | None, direction: str, amount: int | None
) -> bool:
    """Some lists, grids and maps have no scrollbar of the browser's, and listen to the wheel."""
    across, to_end = direction in ("left", "right"), direction in ("top", "bottom")
    width, height = await (element.run("size") if aimed else element.frame.run("viewport"))
    length = _TO_THE_END if to_end else (width if across else height) * _OF_A_PAGE
    distance = _SIGNS[direction] * (length if amount is None else amount)
    by = Point(distance, 0) if across else Point(0, distance)
    spots = [aimed.point] if aimed else [Point(*at) for at in await element.run("wheelSpots")]
    for spot in spots:
        moved, taken = await _turn(stage, element, spot, by)
        taken = taken or element.frame.is_pdf  # we do not watch Chrome's viewer
        if moved:
            for _ in range(_MOST_TURNS if to_end else 0):  # it may move a fixed way at each turn
                stage.carry_on("scrolling")
                if not (await _turn(stage, element, spot, by))[0]:
                    break
            else:
                if to_end:
                    stage.note(f"it still moved after {_MOST_TURNS} turns, so this is not its end")
            stage.note("scrolled by the wheel; only the part in view may be on the page")
        elif taken:
            stage.note(
                "the page took the wheel, but its text is as before: it is at its end, or only a "
                "screenshot shows the change"
            )
        if moved or taken:
            return True
    return False


async def _turn(stage: Stage, element: Element, spot: Point, by: Point) -> tuple[bool, bool]:
    """Whether the view changed, and whether the page said that the wheel was its own."""
    mouse = Mouse((await stage.tab()).session)
    stage.input_sent = True
    await mouse.move(spot)
    await element.frame.run("offerWheel")
    before = (await stage.look()).page
    await mouse.wheel(spot, by)
    taken = await element.frame.run("wasWheelTaken")
    await stage.settle()
    return bool(changes(before, (await stage.look()).page, stage.uids)), taken


async def scroll_pane(stage: Stage, pane: Element, direction: str, amount: int | None) -> bool:
    """Turn the wheel over a pane, and say whether it moved."""
    across = direction in ("left", "right")
    before = await pane.run("position", across)
    length = before["most"] if direction in ("top", "bottom") else before["page"] * _OF_A_PAGE
    wanted = _SIGNS[direction] * (length if amount is None else amount)
    # Never past the end, where the wheel would go on to scroll the page.
    distance = round(max(-before["at"], min(wanted, before["most"] - before["at"])))
    if not distance:
        return False
    by = Point(distance, 0) if across else Point(0, distance)
    stage.input_sent = True
    if spot := await pane.run("wheelPoint", across):
        size = Point(spot["width"], spot["height"])
        point = await on_screen(pane.frame, Point(spot["x"], spot["y"]), size)
        if isinstance(point, Point):
            mouse = Mouse((await stage.tab()).session)
            await mouse.move(point)
            await mouse.wheel(point, by)
            await pane.run("scrollEnd")
    if (await pane.run("position", across))["at"] == before["at"]:
        await pane.run("scrollBy", *by)
    return bool((await pane.run("position", across))["at"] != before["at"])
