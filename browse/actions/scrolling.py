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
    pane = await element.find("scroller", across)
    if pane is None and aimed and await _wheel_moves(stage, aimed, direction or "down", amount):
        return None
    if pane is None:
        raise ActionFailed("nothing scrolls that way here", "all of it is in the snapshot already")
    moved = await scroll_pane(stage, pane, direction or "down", amount)
    await stage.settle()
    position = await pane.run("position", across)
    where = f"{position['at']} of {position['most']} px"
    return stage.note(f"scrolled to {where}" if moved else f"did not scroll: already at {where}")


async def _wheel_moves(stage: Stage, aimed: Aimed, direction: str, amount: int | None) -> bool:
    """Some grids and editors have no scrollbar of the browser's, and only listen to the wheel."""
    across = direction in ("left", "right")
    width, height = await aimed.element.run("size")
    length = (width if across else height) * _OF_A_PAGE
    length = _TO_THE_END if direction in ("top", "bottom") else length
    distance = _SIGNS[direction] * (length if amount is None else amount)
    mouse = Mouse((await stage.tab()).session)
    stage.input_sent = True
    await mouse.move(aimed.point)
    await mouse.wheel(aimed.point, Point(distance, 0) if across else Point(0, distance))
    await aimed.element.run("paint")
    await stage.settle()
    return bool(changes(aimed.page, (await stage.look()).page, stage.uids))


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
