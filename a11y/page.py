"""One look at a page, with everything that is derived from it."""

from collections.abc import Hashable, Iterable, Iterator, Set
from contextlib import contextmanager
from functools import cached_property
from operator import attrgetter
from typing import Any

from a11y.lines.flow import lay_out
from a11y.lines.line import LazyKeys, Line, LineKey, link
from a11y.lines.loans import Loan, link_around, walk_but
from a11y.tree.blocks import Entangled, Trace, blocks_of, with_ancestors
from a11y.tree.build import build
from a11y.tree.hints import name_the_unnamed
from a11y.tree.links import Merges, merge_card_links
from a11y.tree.node import Key, Node
from a11y.tree.omissions import gestures, omissions
from a11y.tree.payload import Frame

_key = attrgetter("key")


class Lineage:
    """The looks that take unchanged blocks over from a first one, with their lines."""

    def __init__(self, first: "Page", frame: Frame, trace: Trace) -> None:
        self.first = self.owner = first
        self.name = object()  # stands for it where it should not be kept alive
        self.derived: dict[str, Any] = {}
        self.blocks = blocks_of(frame, trace)  # those that nothing has touched so far
        self.large = {int(name) for name in trace.large if name.isdecimal()}
        self.headers = {*map(_key, trace.headers)}
        self.node_homes = {block: block.parent for block in self.blocks.values()}
        self.line_homes: dict[Line, Line | None] = {}
        self.controls_in: dict[Node, list[Node]] = {}

    def withdraw(self, frame: Frame, touched: Iterable[int]) -> None:
        """What holds these elements is built anew from now on."""
        names = [*map(str, (*touched, *frame.layout.frames))]
        for name in with_ancestors(frame.nodes, names):
            self.blocks.pop(name, None)

    def hand_to(self, page: "Page") -> None:
        if page is not self.owner:
            for loan in (self.owner.node_loan, self.owner.line_loan):
                loan.give_back()
            self.owner = page
            for loan in (page.node_loan, page.line_loan):
                loan.take()


class Page:
    def __init__(
        self,
        frames: list[Frame],
        status: int = 0,
        *,
        lends: bool = False,
        after: Lineage | None = None,
    ) -> None:
        """A page that `lends` begins a lineage. One that comes `after` may raise `Entangled`."""
        self.documents = [frame.document for frame in frames]
        self.status = status
        layouts = [frame.layout for frame in frames]
        self.omissions, self.gestures = omissions(layouts), gestures(layouts)
        self.is_partial = any(each.unread_elements for each in layouts)
        self.derived: dict[str, Any] = {}  # indexes, kept for as long as this look is
        self.lineage = after
        # On looks with an equal setting, a block that both have means the same.
        self.setting: Hashable = object()
        if after:
            self._build_after(frames, after)
        else:
            self._build(frames, lends)
        self.title, self.url = self.root.name, self.root.url

    def _build(self, frames: list[Frame], lends: bool) -> None:
        self.root = build(frames, trace := Trace())
        found = [node for node in self.root.walk() if node.control]
        self._finish_controls(found, found, trace)
        if lends:
            lineage = self.lineage = Lineage(self, frames[0], trace)
            self.setting = lineage.name, frozenset(), frozenset()
            _note_controls(found, lineage)
        for block in (blocks := self.lineage.node_homes if self.lineage else ()):
            block.lines = []
        self.lines = link(lay_out(self.root))
        for block in blocks:
            if not (block.lines and all(line.size for line in block.lines)):
                block.lines = None  # they were joined to others
        self.node_loan, self.line_loan = Loan(self.root, [], {}), Loan(self.lines, [], {})

    def _build_after(self, frames: list[Frame], lineage: Lineage) -> None:
        owner, trace = lineage.owner, Trace(lineage.blocks)
        lineage.hand_to(lineage.first)
        try:
            self.root = build(frames, trace)
            if not lineage.headers.issuperset(map(_key, trace.headers)):
                raise Entangled
            self.node_loan = Loan(self.root, trace.taken, lineage.node_homes)
            own = [node for node in self.node_loan.own() if node.control]
            self._finish_controls(own, _controls_of(self.node_loan, lineage), trace)
        except Entangled:
            Loan(owner.root, trace.taken, lineage.node_homes).give_back()
            lineage.hand_to(owner)
            raise
        self.lines = lay_out(self.root)
        self.line_loan = link_around(self.lines, lineage.line_homes)
        lineage.owner = self
        self.setting = (
            lineage.name,
            *(loan.new_surroundings() for loan in (self.node_loan, self.line_loan)),
        )

    def _finish_controls(self, own: list[Node], every: list[Node], trace: Trace) -> None:
        first = self.lineage.first._merges if self.lineage else None
        self._merges: Merges = merge_card_links(own, every, first, trace)
        every = [node for node in every if node.control]
        name_the_unnamed(own, every, trace)
        self.controls: dict[Key, Node] = dict(zip(map(_key, every), every, strict=True))

    @property
    def borrows(self) -> bool:
        return self.lineage is not None and self.lineage.first is not self

    def take_its_blocks(self) -> None:
        if self.lineage:
            self.lineage.hand_to(self)

    @contextmanager
    def owning_its_blocks(self) -> Iterator[None]:
        """For going up from a block of a look that may not be the newest."""
        newest = self.lineage.owner if self.lineage else self
        self.take_its_blocks()
        try:
            yield
        finally:
            newest.take_its_blocks()

    def is_firsts(self, control: Node) -> bool:
        """Whether the first look has this very control."""
        return self.lineage is not None and self.lineage.first.controls.get(control.key) is control

    def is_sealed(self, block: Node) -> bool:
        """Whether each look of the lineage has this block whole, or nothing of it."""
        if self.lineage is None or block.key[1] in self.lineage.large or not block.children:
            return False
        return block.parent is not None and not (self.borrows and block.key in self.own_nodes)

    def lines_shared_with(self, other: "Page") -> Set[Line]:
        """The outermost lines that are the very same in both."""
        if self.lineage is None or self.lineage is not other.lineage:
            return frozenset()
        if self.borrows and other.borrows:
            return self.line_loan.shared_with(other.line_loan)
        return self.line_loan.tops or other.line_loan.tops

    @cached_property
    def line_keys(self) -> dict[Line, LineKey]:
        return LazyKeys(self.lines)

    @cached_property
    def line_of(self) -> dict[Key, Line]:
        """The line on which each control stands."""
        own = {control.key: line for line in self.line_loan.own() for control in line.controls()}
        if self.lineage is None or not self.borrows:
            return own
        found = self.lineage.first.line_of.copy()
        for control in self.lost_controls:
            found.pop(control.key, None)
        found.update(own)
        return found

    @cached_property
    def lost_controls(self) -> list[Node]:
        """Those of the first look that this one has built anew, or lacks."""
        if self.lineage is None or not self.borrows:
            return []
        nodes = walk_but(self.lineage.first.root, self.node_loan.tops)
        return [node for node in nodes if node.control]

    @cached_property
    def elements(self) -> dict[Key, Node]:
        return {node.key: node for node in self.root.walk() if node.children} | self.controls

    def own_controls(self) -> Iterator[Node]:
        return (node for node in self.own_nodes.values() if node.control)

    @cached_property
    def own_nodes(self) -> dict[Key, Node]:
        """The blocks and controls that it has not taken over."""
        nodes = [*self.node_loan.own()]
        return {n.key: n for n in nodes if n.children} | {n.key: n for n in nodes if n.control}


def _note_controls(controls: list[Node], lineage: Lineage) -> None:
    held = lineage.controls_in = {block: [] for block in lineage.node_homes}
    for control in controls:
        node: Node | None = control
        while node:
            if node in held:
                held[node].append(control)
            node = node.parent


def _controls_of(loan: Loan[Node], lineage: Lineage) -> list[Node]:
    """In order, with the links of its borrowed blocks that were merged."""
    found: list[Node] = []
    tops, held, stack = loan.tops, lineage.controls_in, [loan.root]
    while stack:
        if (node := stack.pop()) in tops:
            found += held[node]
        else:
            found += [node] * node.control
            stack += reversed(node.children)
    return found
