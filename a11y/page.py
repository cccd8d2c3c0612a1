"""One look at a page, with everything that is derived from it."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from a11y.lines.flow import lay_out
from a11y.lines.line import LazyKeys, Line, LineKey
from a11y.lines.long_lists import Kept, walk_but
from a11y.tree.build import build
from a11y.tree.hints import name_the_unnamed
from a11y.tree.links import merge_card_links
from a11y.tree.node import Key, Node
from a11y.tree.omissions import gestures, omissions
from a11y.tree.payload import Frame


class Lineage:
    """The looks that share a long list's rows. The rows' parents are those of one at a time."""

    def __init__(self, owner: "Page") -> None:
        self.owner = owner
        self.controls = owner.controls  # of the first look
        self.name = object()  # stands for it where it should not be kept alive
        self.derived: dict[str, Any] = {}

    def hand_to(self, page: "Page") -> None:
        self.owner = page
        for kept in page.kept:
            kept.claim()


class Page:
    def __init__(self, frames: list[Frame], status: int = 0) -> None:
        self.root = build(frames)
        self.documents = [frame.document for frame in frames]
        self.title = self.root.name
        self.url = self.root.url
        self.status = status
        controls = [node for node in self.root.walk() if node.control]
        merge_card_links(controls)
        controls = [node for node in controls if node.control]
        name_the_unnamed(controls)
        self.controls: dict[Key, Node] = {control.key: control for control in controls}
        self.lines = lay_out(self.root)
        layouts = [frame.layout for frame in frames]
        self.omissions, self.gestures = omissions(layouts), gestures(layouts)
        self.is_partial = any(each.unread_elements for each in layouts)
        self.derived: dict[str, Any] = {}  # indexes, kept for as long as this look is
        self.lineage: Lineage | None = None
        self.kept: list[Kept] = []
        self.kept_lines: frozenset[Line] = frozenset()
        self.kept_nodes: frozenset[Node] = frozenset()
        # On looks with an equal setting, a row that both have kept means the same.
        self.setting: Hashable = object()

    def keep(self, kept: list[Kept], lineage: Lineage, surroundings: Hashable) -> None:
        self.kept, self.lineage, self.setting = kept, lineage, (lineage.name, surroundings)
        last = lineage.owner
        if last is not self and [each.run for each in last.kept] == [each.run for each in kept]:
            self.kept_lines, self.kept_nodes = last.kept_lines, last.kept_nodes
        else:
            self.kept_lines = frozenset().union(*(each.among.lines[each.run] for each in kept))
            self.kept_nodes = frozenset().union(*(each.among.nodes[each.run] for each in kept))
        for outdated in ("own_lines", "own_nodes"):
            vars(self).pop(outdated, None)

    @contextmanager
    def owning_its_rows(self) -> Iterator[None]:
        """For going up from a row of a look that may not be the newest."""
        if (lineage := self.lineage) is None or (newest := lineage.owner) is self:
            yield
            return
        lineage.hand_to(self)
        try:
            yield
        finally:
            lineage.hand_to(newest)

    @cached_property
    def own_lines(self) -> list[Line]:
        """All but those of the kept rows."""
        return [*walk_but(self.lines, self.kept_lines)]

    @cached_property
    def line_keys(self) -> dict[Line, LineKey]:
        return LazyKeys(self.lines)

    @cached_property
    def line_of(self) -> dict[Key, Line]:
        """The line on which each control stands."""
        found = {control.key: line for line in self.own_lines for control in line.controls()}
        for kept in self.kept:
            found.update(kept.among.line_of[kept.run])
        return found

    @cached_property
    def elements(self) -> dict[Key, Node]:
        return {node.key: node for node in self.root.walk() if node.children} | self.controls

    def own_controls(self) -> Iterator[Node]:
        return (node for node in self.own_nodes.values() if node.control)

    @cached_property
    def own_nodes(self) -> dict[Key, Node]:
        """The blocks and controls outside the kept rows."""
        nodes = [*walk_but(self.root, self.kept_nodes)]
        return {n.key: n for n in nodes if n.children} | {n.key: n for n in nodes if n.control}
