"""What an action works with, and the checks that come before its input."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import Any, NamedTuple, Protocol

from a11y.identity.identity import identities
from a11y.identity.locator import LONGEST_NAME, successor
from a11y.identity.names import is_loose, plain
from a11y.identity.uids import Input, Uids
from a11y.page import Page
from a11y.tree import roles
from a11y.tree.node import Node
from a11y.tree.states import MASKED
from browse.actions import targets
from browse.actions.devices import Mouse
from browse.actions.targets import NotThere, Target
from browse.capture.camera import Camera, Look
from browse.errors import ActionFailed, ProtocolError
from browse.inspection.report import Inspection
from browse.page.browser import Browser
from browse.page.element import OBJECT_GROUP, Element
from browse.page.frames import remote_object
from browse.page.geometry import Blocked, Point, on_screen
from browse.page.settling import Watch
from browse.page.tab import Tab
from browse.redaction import Secrets
from cavebase.errors import CaveError
from cavebase.steps import Locator
from cavebase.text import quote, shorten

OBSTACLE_SECONDS = 2.0
APPEAR_SECONDS = 5.0
_SMALL_PAGE = 40  # lines
_RETRY_SECONDS = 0.05
_REDRAW_SECONDS = 0.3  # for a virtual list to follow a scroll
_LONGEST_WORK_SECONDS = 570
_SECONDS_AFTER_WORK = 20
_MOST_SCROLLS = 6
_DEAF = "closed to pointer events"
_UNREACHED = ("covered", "clipped", "out of view")
_ADVICE = {
    "covered": "deal with that first",
    "disabled": "do what enables it first",
    "gone": "take a snapshot",
    "beyond": "a person cannot reach it either; do without it, or eval el.click() on it",
}


@dataclass(frozen=True)
class Aim:
    enabled: bool = True
    keyboard: bool = False  # the point will not be clicked
    anywhere: bool = False  # a point on a control inside the element will do
    guard: bool = False
    offset: Point | None = None
    prefers: frozenset[str] = frozenset()  # roles, for a description that matches several


class Aimed(NamedTuple):
    node: Node
    element: Element
    point: Point
    local: Point  # the same point within its frame
    page: Page


class _Obstacle(NamedTuple):
    what: str
    reporter: Element | None = None  # knows what covers it


class Outside(Protocol):
    """What steps need that a browser does not have: the user's secrets, and the user."""

    def origins_of(self, secret: str) -> tuple[str, ...]: ...

    async def value_of(self, stage: "Stage", secret: str) -> str: ...

    async def ask(self, stage: "Stage", question: str) -> None: ...

    def before(self, action: str) -> None:
        """Refuses while a person has control."""


class Stage:
    outside: Outside

    def __init__(
        self, browser: Browser, camera: Camera, uids: Uids, secrets: Secrets, patience: float | None
    ) -> None:
        self.browser = browser
        self.camera = camera
        self.uids = uids
        self.secrets = secrets
        self.patience = patience  # the caller's own limit for each wait
        self.watch = Watch(browser)
        self.pending: list[str] = []
        self.inspections: list[Inspection] = []
        self.deadline_of_call: asyncio.Timeout | None = None
        self._began = monotonic()
        self.edits = False  # the current step changes what a field holds
        self._input_sent = False
        self._found: Aimed | None = None
        self.met: dict[int | Locator, Aimed] = {}  # what the step's targets first turned out to be

    @property
    def input_sent(self) -> bool:
        return self._input_sent

    @input_sent.setter
    def input_sent(self, is_sent: bool) -> None:
        if is_sent and not self._input_sent and (last := self.camera.last):
            page, node = (self._found.page, self._found.node) if self._found else (last.page, None)
            self.uids.places(page)
            self.uids.input = Input(page, node or _focused(page), self.edits)
        self._input_sent = is_sent

    def begin_step(self, *, edits: bool) -> None:
        self.edits, self._input_sent, self._found, self.met = edits, False, None, {}

    def password_field(self, met: Aimed | None, page: Page | None) -> str:
        """The name of the step's target or of what had the focus, if that takes a password."""
        node = met.node if met else page and _focused(page)
        reading = node and self.camera.last and self.camera.last.reading(node.key[0])
        if node and (
            node.value == MASKED or (reading and node.key[1] in reading.tree.layout.passwords)
        ):
            return node.name or "password"
        return ""

    async def tab(self) -> Tab:
        return await self.browser.tab()

    async def look(self) -> Look:
        return await self.camera.look(await self.tab())

    def note(self, text: str) -> None:
        self.browser.journal.add("note", text)

    def deadline(self, seconds: float) -> float:
        return monotonic() + (seconds if self.patience is None else self.patience)

    def carry_on(self, doing: str) -> None:
        """Long work that is getting on moves the call's deadline, which is for a silent page."""
        if monotonic() - self._began > _LONGEST_WORK_SECONDS:
            raise ActionFailed(f"the call's time ran out while {doing}", "do the rest in another")
        if limit := self.deadline_of_call:
            soonest = asyncio.get_running_loop().time() + _SECONDS_AFTER_WORK
            limit.reschedule(max(limit.when() or 0, soonest))

    def name(self, aimed: Aimed) -> str:
        return targets.mention(aimed.page, self.uids, aimed.node)

    async def settle(self) -> None:
        """A small page is read while its next frame is awaited, and most often stays as read."""
        last = self.camera.last
        ahead = None
        if last and last.page.lines.size <= _SMALL_PAGE and len(last.readings) == 1:
            ahead = asyncio.ensure_future(self._look_ahead())
        try:
            self.pending = await self.watch.settle()
            if ahead and not self.pending:
                await ahead
        finally:
            if ahead:
                ahead.cancel()

    async def _look_ahead(self) -> None:
        with suppress(CaveError):  # the look that counts will say what is wrong
            if not (tab := await self.tab()).frames.main.is_navigating():
                await self.camera.look(tab)

    async def find(self, target: Target, prefers: frozenset[str] = frozenset()) -> Aimed:
        """The element, with no check that it can be reached. A description is waited for."""
        deadline = self.deadline(APPEAR_SECONDS)
        while True:
            page = (await self.look()).page
            try:
                node = targets.locate(page, self.uids, target, prefers, edits=self.edits)
                frame = (await self.tab()).frames.holding(node.key[0])
                if frame:
                    element = await Element.resolve(frame, node.key[1])
                    self._found = Aimed(node, element, Point(0, 0), Point(0, 0), page)
                    if isinstance(target, Locator) and target not in self.met:
                        if (
                            is_loose(target.name)
                            and plain(node.name) != plain(target.name or "")[:-1]
                        ):
                            self.note(f"{target.name} was {shorten(node.name, LONGEST_NAME)}")
                    if not isinstance(target, Node):
                        self.met.setdefault(target, self._found)
                    return self._found
            except NotThere:
                if self.patience is None and not await self._may_still_change(page):
                    deadline = 0
            except ProtocolError:
                pass
            if monotonic() >= deadline:
                if isinstance(target, Locator):
                    raise await self._missing(page, target)
                raise ActionFailed("the element has gone", "take a snapshot")
            await asyncio.sleep(_RETRY_SECONDS)

    async def _missing(self, page: Page, target: Locator) -> NotThere:
        missing, main = targets.no_match(page, self.uids, target), (await self.tab()).frames.main
        if page.omissions and target.name and not target.within:
            with suppress(ProtocolError):
                on = {"executionContextId": await main.context(), "objectGroup": OBJECT_GROUP}
                asked = main.start("clipperOfNamed", target.name, by_value=False, **on)
                if found := (await remote_object(asked)).get("objectId"):
                    clipper = await self._plain(Element(main, found))
                    missing.cause = f"nothing matches {target} but one that is cut off by {clipper}"
        return missing.worded_for("cli")

    async def _may_still_change(self, page: Page) -> bool:
        """On a quiet page, waiting for a description would only delay its refusal."""
        return await self.watch.expects_more() or (await self.look()).page is not page

    async def follow(self, aimed: Aimed) -> Aimed | None:
        """The element that now stands for the same control, as after a page redrew its form."""
        node = successor(aimed.page, aimed.node, (await self.look()).page)
        return await self.find(node) if node else None

    async def aim(self, target: Target, aim: Aim, *, same_row: bool = True) -> Aimed:
        """Retries the checks until they all pass, or refuses with what stood in the way."""
        deadline = None
        scrolls = 0
        align: int | None = None
        while True:
            found = await self.find(target, aim.prefers)
            deadline = deadline or self.deadline(OBSTACLE_SECONDS)
            self.watch.frame = found.element.frame
            if not self.input_sent:
                self.watch.arm()
            how = {**vars(aim), "prefers": None, "align": align, "sameRow": same_row}
            try:
                outcome = await self._probe(found, how)
            except ProtocolError as error:
                outcome = _Obstacle(f"out of reach ({error.reason})")
            if isinstance(outcome, Aimed) and outcome.node.faint and aim.enabled:
                await Mouse((await self.tab()).session).move(outcome.point)  # which may show it
                outcome = _Obstacle("transparent")
            if isinstance(outcome, Aimed):
                return outcome
            align = None
            in_frame = outcome and outcome.reporter and outcome.reporter is not found.element
            if (outcome is None or in_frame) and scrolls < _MOST_SCROLLS:
                align = scrolls // 2 if in_frame else None
                scrolls += 1
                # Scrolling to an option can move the rest of its row out of a box that clips.
                is_an_option = found.node.role in ("clickable", "option") and found.node.has_text
                if is_an_option and not identities(found.page).has_twins(found.node):
                    target = found.node
            elif monotonic() >= deadline:
                raise await self._refusal(found, outcome or _Obstacle("still moving"))
            else:
                if aim.guard and outcome and outcome.what == _DEAF:
                    await self._hover_near(found.element)
                await asyncio.sleep(_RETRY_SECONDS)

    async def _hover_near(self, element: Element) -> None:
        """A row's buttons often take the pointer only while it is over the row."""
        if point := await self.point_of(element):
            await Mouse((await self.tab()).session).move(point)

    async def point_of(self, element: Element) -> Point | None:
        """The middle of an element, whatever lies over it, as what is being dragged does."""
        spot = await element.run("middle")
        if spot is None:
            return None
        size = Point(spot["width"], spot["height"])
        point = await on_screen(element.frame, Point(spot["x"], spot["y"]), size)
        return point if isinstance(point, Point) else None

    async def _probe(self, found: Aimed, how: dict[str, Any]) -> Aimed | _Obstacle | None:
        """None after scrolling."""
        element = found.element
        if found.node.faint:
            await element.run("wake")
        spot = await element.run("aim", how)
        if "obstacle" in spot:
            return _Obstacle(spot["obstacle"], element if spot["obstacle"] == "covered" else None)
        if "scrolled" in spot:
            if spot["uncovered"] and (pane := await element.find("cover")):
                container = f"its container {await self._plain(pane)}"
                self.note(f"{self.name(found)} was cut off by {container}, which was scrolled")
            if spot["scrolled"] == "pane":
                await self.watch.settle(_REDRAW_SECONDS)
            if element.frame.parent:  # the frames above scroll a moment later
                await (await self.tab()).frames.main.run("paint")
            return None
        local = Point(spot["x"], spot["y"])
        point = await on_screen(element.frame, local, Point(spot["width"], spot["height"]))
        if isinstance(point, Blocked):
            return _Obstacle("covered", point.iframe)
        return found._replace(point=point, local=local)

    async def _refusal(self, found: Aimed, obstacle: _Obstacle) -> ActionFailed:
        what = obstacle.what
        is_at_its_place = obstacle.reporter in (None, found.element) and what in _UNREACHED
        if is_at_its_place and (clipper := await found.element.find("clipper")):
            what = f"cut off by {await self._plain(clipper)}"
        elif obstacle.reporter:
            cover = await self._cover(found.node, obstacle.reporter)
            what = f"covered by {cover}" if cover else "out of view in its frame"
        advice = _ADVICE.get(what.partition(" ")[0], "take a snapshot to see why")
        if re.match(r"(covered|cut off) by \[\d+\] element", what):  # which no snapshot shows
            advice = "deal with that first, or inspect it"
        return ActionFailed(f"{self.name(found)} is {what}, so nothing was done", f"{advice}")

    async def _cover(self, target: Node, reporter: Element) -> str:
        cover = await reporter.find("cover")
        look = await self.look()
        reading = look.reading(reporter.frame.document)
        if cover is None or reading is None:
            return ""
        dom, page = reading.dom_with(dom_id := await cover.dom_id()), look.page
        index = dom.index_of.get(dom_id, 0)
        keys = [(reading.tree.document, dom.ids[each]) for each in (index, *dom.ancestors(index))]
        around = {ancestor.key for ancestor in target.ancestors()}
        holders = [page.elements[key] for key in keys if key in page.elements and key not in around]
        dialogs = [n for n in (*holders, *page.elements.values()) if n.role in roles.DIALOGS]
        # An empty backdrop belongs to the dialog that is open.
        if dialogs and dialogs[0].key not in around and (dialogs[0] in holders or not holders):
            return targets.mention(page, self.uids, dialogs[0])
        if not holders:
            inside = ((reading.tree.document, dom.ids[each]) for each in dom.below(index))
            holders = [page.elements[key] for key in inside if key in page.elements][:1]
        if holders:
            return targets.mention(page, self.uids, holders[-1])
        return await self._plain(cover)

    async def _plain(self, element: Element) -> str:
        """An element that the view does not show, with a uid for `inspect`."""
        uid = self.uids.element((element.frame.document, await element.dom_id()))
        return f"[{uid}] element {quote(shorten(await element.run('label'), 70))}"


def _focused(page: Page) -> Node | None:
    return next(
        (control for control in page.controls.values() if "focused" in control.states), None
    )
