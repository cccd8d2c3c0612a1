"""What shows only under the pointer or with the focus, and where to point."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from a11y.tree.payload import Layout
from browse.capture import clipping
from browse.capture.dom import VISIBILITY, Dom
from browse.capture.sight import Why
from browse.capture.spoken import Spoken
from browse.capture.tally import Tally
from browse.errors import ProtocolError
from browse.page.frames import Frame, members_of

Pairs = Sequence[tuple[int | None, int]]  # ids: what is pointed at, or None, and what that shows

_MOST_MARKED = 12  # of one kind; more are rows, and the last line speaks for them
_LONGEST_TRIGGER = 60  # nodes that show
_MENU_ITEMS = frozenset(("a", "link", "menuitem", "li"))
_BUTTONS = frozenset(("button", "input", "select"))


class Revealed(NamedTuple):
    number: int = 0  # by which the script knows them
    pairs: Pairs = ()


def ask(frame: Frame, known: Revealed) -> asyncio.Future[bytes] | None:
    if frame.world is None:
        return None
    return frame.start_listing(frame.world, "reveals", known.number)


async def revealed(frame: Frame, reply: asyncio.Future[bytes] | None, known: Revealed) -> Revealed:
    if reply is not None:
        with suppress(ProtocolError):
            if not (found := await members_of(frame.session, reply)):
                return known
            number, *nodes = found
            # A node that comes twice is spelled out once.
            ids = {
                each.get("weakLocalObjectReference", -at): each["value"]["backendNodeId"]
                for at, each in enumerate(nodes, 1)
                if "value" in each
            }
            flat = [
                ids.get(n.get("weakLocalObjectReference", -at)) for at, n in enumerate(nodes, 1)
            ]
            pairs = zip(flat[::2], flat[1::2], strict=True)
            return Revealed(number["value"], [(a, b) for a, b in pairs if b is not None])
    return Revealed()


class Reveals:
    def __init__(self, dom: Dom, found: Pairs, spoken: Spoken) -> None:
        self._dom = dom
        self._spoken = spoken
        index_of = dom.index_of
        self._triggers = {
            index_of[target]: index_of.get(trigger or 0)
            for trigger, target in found
            if target in index_of
        }
        self._holders = {dom.parents[target]: target for target in self._triggers}

    def wakes_in_place(self, root: int, why: Why) -> bool:
        """Whether it shows when the pointer or the focus comes to where it is."""
        dom = self._dom
        target = root if root in self._triggers else self._holders.get(root)
        if target is None:
            return False
        if (trigger := self._triggers[target]) is None:
            return bool(self._spoken.controls_in(root))
        own = dom.rect(target)
        shared = clipping.area(clipping.overlap(own, dom.rect(trigger)))
        return why is Why.TRANSPARENT and shared * 2 > clipping.area(own)

    def offer(
        self, layout: Layout, offered: dict[int, str], left_out: set[int], tally: Tally
    ) -> None:
        """Marks a control in each trigger, and adds to `offered` where there is none."""
        dom = self._dom
        triggers = {
            target: trigger
            for target, trigger in self._triggers.items()
            if trigger is not None and trigger != target and trigger not in left_out
            if not self._spoken.is_in_a_control(target)
        }
        for target in triggers:
            tally.note(dom.ids[target], self._kind(target))
        for target, trigger in triggers.items():
            held = {dom.role(each) for each in dom.family(target)[:_LONGEST_TRIGGER]}
            count = tally.count(self._kind(target))
            has_buttons = not _BUTTONS.isdisjoint(held)
            is_menu = not _MENU_ITEMS.isdisjoint(held)
            is_row = dom.role(trigger) in ("tr", "row") or (
                not is_menu and (count > 1 or dom.tag(trigger) == "li")
            )
            if (has_buttons or is_menu) and (is_row or count > _MOST_MARKED):
                layout.hover_rows = True
            elif count <= _MOST_MARKED and dom.ids[target] not in layout.dormant:
                if (handle := self._handle(trigger, target, offered, left_out)) is not None:
                    layout.hovers.add(dom.ids[handle])

    def _kind(self, target: int) -> tuple[str, str]:
        return self._dom.tag(target), self._dom.attributes(target).get("class", "")

    def _handle(
        self, trigger: int, target: int, offered: dict[int, str], left_out: set[int]
    ) -> int | None:
        dom, controls = self._dom, self._spoken.controls
        family, inner = dom.family(trigger), dom.family(target)
        if len(family) - len(inner) * (target in family) > _LONGEST_TRIGGER:
            return None
        own = [each for each in family if each not in inner and each not in left_out]
        own = [each for each in own if dom.style(each, VISIBILITY) == "visible"]
        found = next((each for each in own if each in controls or each in offered), None)
        if found := found or self._spoken.control_around(trigger):
            return found
        if not own:
            return None
        text = next(filter(dom.text, own), None)
        handle = trigger if text is None else dom.parents[text]
        offered[handle] = "clickable"
        return handle
