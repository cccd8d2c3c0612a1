"""Dragging, for pages that track the pointer and for native drag and drop."""

from a11y.changes.diff import changes
from browse.actions import pointer
from browse.actions.actionability import Aim, Aimed, Stage
from browse.actions.devices import Mouse
from browse.actions.targets import Target
from browse.cdp.connection import CdpSession, Json
from browse.errors import ActionFailed
from browse.page.element import Element
from browse.page.geometry import Point
from cavebase.steps import read_target

_ONTO = Aim(enabled=False, anywhere=True)
_NUDGES = (3, 8, 16)  # pixels; libraries start a drag only past a threshold
_STEPS = 6
_PAST = 3  # pixels


async def drag(stage: Stage, target: Target, values: list[str]) -> None:
    by = pointer.read_point(values[0])
    destination = None if by else read_target(values[0])
    goal = await stage.aim(destination, _ONTO) if destination is not None else None
    session = (await stage.tab()).session
    hand = _Hand(session)
    session.on("Input.dragIntercepted", hand.catch)
    try:
        await session.call("Input.setInterceptDrags", enabled=True)
        source, start = await pointer.press_on(stage, hand.mouse, target, Aim())
        hand.at = start
        if by:
            end = Point(start.x + by.x, start.y + by.y)
        else:
            assert goal is not None
            # The source may have scrolled the goal away, and the drag may move it.
            end = await stage.point_of(goal.element) or goal.point
        await hand.begin(end, source.element)
        if goal and destination is not None:
            goal, middle = await _reach(stage, goal, destination)
            end = _just_past(start, middle, await goal.element.run("size"))
        await hand.carry(end)
        await (goal or source).element.run("awaitDrop")
        await hand.drop()
    finally:
        hand.abandon()
        session.off("Input.dragIntercepted", hand.catch)
        session.send("Input.setInterceptDrags", enabled=False)
    outcome = hand.data and goal and await goal.element.run("dropOutcome")
    await stage.settle()
    if outcome == "elsewhere" and goal:
        raise ActionFailed(
            f"something came over {stage.name(goal)} and got the drop", "check the changes"
        )
    # Some lists reorder as the pointer passes, and never take the drop itself.
    if outcome == "refused" and goal:
        if not changes(source.page, (await stage.look()).page, stage.uids):
            raise ActionFailed(f"{stage.name(goal)} did not accept the drop", "drag it elsewhere")


async def _reach(stage: Stage, goal: Aimed, destination: Target) -> tuple[Aimed, Point]:
    """Where the goal is with the drag under way, scrolling to it if need be."""
    point = await stage.point_of(goal.element)
    if point is None:
        await goal.element.run("reveal")
        for frame in {goal.element.frame, (await stage.tab()).frames.main}:
            await frame.run("paint")
        goal = await stage.find(destination)  # a virtual list may have given it another record
        point = await stage.point_of(goal.element)
    if point is None:
        raise ActionFailed(f"{stage.name(goal)} went out of reach in the drag", "take a snapshot")
    return goal, point


class _Hand:
    def __init__(self, session: CdpSession) -> None:
        self.mouse = Mouse(session)
        self.at = Point(0, 0)
        self.data: Json | None = None  # set once a native drag has begun
        self._session = session
        self._entered = False

    def catch(self, event: Json) -> None:
        self.data = event["data"]

    async def begin(self, toward: Point, source: Element) -> None:
        start = self.at
        length = max(abs(toward.x - start.x), abs(toward.y - start.y), 1)
        for nudge in _NUDGES:
            await self._move(_between(start, toward, min(1, nudge / length)))
        await source.run("paint")

    async def carry(self, end: Point) -> None:
        start = self.at
        for step in range(1, _STEPS + 1):
            await self._move(_between(start, end, step / _STEPS))
        await self._move(end)

    async def drop(self) -> None:
        if self.data:
            await self._drag_event("drop")
            self._entered = False
        await self.mouse.release(self.at)

    def abandon(self) -> None:
        if self._entered:
            self._session.send("Input.cancelDragging")
        if self.mouse.held != "none":
            self.mouse.release(self.at)

    async def _move(self, point: Point) -> None:
        self.at = point
        if not self.data:
            await self.mouse.move(point)
        if self.data:
            if not self._entered:
                self._entered = True
                await self._drag_event("dragEnter")
            await self._drag_event("dragOver")

    async def _drag_event(self, kind: str) -> None:
        x, y = self.at
        await self._session.call("Input.dispatchDragEvent", type=kind, x=x, y=y, data=self.data)


def _just_past(start: Point, middle: Point, size: list[int]) -> Point:
    """A sortable list gives up an item's place only once the drag has crossed its middle."""
    x, y = (
        to + max(-reach, min(to - since, reach))
        for since, to, reach in zip(start, middle, (min(_PAST, s / 5) for s in size), strict=True)
    )
    return Point(x, y)


def _between(start: Point, end: Point, part: float) -> Point:
    return Point(start.x + (end.x - start.x) * part, start.y + (end.y - start.y) * part)
