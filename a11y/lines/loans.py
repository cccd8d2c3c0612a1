"""The parts of a tree that a look has from an earlier one, as the very same objects."""

from collections.abc import Hashable, Iterator, Set
from itertools import filterfalse, islice
from typing import Generic, TypeVar

from a11y.lines.line import Line, Part
from a11y.tree.node import Node

Tree = TypeVar("Tree", Line, Node)

_LEADING = 16  # nodes that say what an article or an item is about


class Loan(Generic[Tree]):
    """A part has one parent, so it hangs in one look's tree at a time, or in the first one's."""

    def __init__(self, root: Tree, tops: list[Tree], homes: dict[Tree, Tree | None]) -> None:
        """The `tops` hang below `root` now. `homes` has their parents in the first look."""
        self.root: Tree = root
        self.tops: frozenset[Tree] = frozenset(tops)
        self._order: list[Tree] = tops
        self._parents: list[Tree | None] = [top.parent for top in tops]
        self._homes: dict[Tree, Tree | None] = homes

    def take(self) -> None:
        for top, parent in zip(self._order, self._parents, strict=True):
            top.parent = parent

    def give_back(self) -> None:
        homes = self._homes
        for top in self._order:
            top.parent = homes[top]

    def own(self) -> Iterator[Tree]:
        return walk_but(self.root, self.tops)

    def shared_with(self, other: "Loan[Tree]") -> set[Tree]:
        """The outermost parts that both have."""
        shared = set(self.tops & other.tops)
        for one, two in ((self, other), (other, self)):
            rest = one.tops - two.tops
            held = set(filter(two._holds, set(map(self._homes.get, rest))))
            shared.update(top for top in rest if self._homes[top] in held)
        return shared

    def _holds(self, part: Tree | None) -> bool:
        while part is not None and part is not self.root and part not in self.tops:
            part = self._homes.get(part, part.parent)
        return part is not None

    def new_surroundings(self) -> frozenset[Hashable]:
        """What stands above the parts and bears on what their controls mean, where it differs."""
        pairs = set(zip(self._parents, map(self._homes.get, self._order), strict=True))
        both = (tuple(map(_surroundings, pair)) for pair in pairs)
        return frozenset((now, was) for now, was in both if now != was)


def walk_but(root: Tree, skipped: Set[Tree]) -> Iterator[Tree]:
    stack = [root]
    while stack:
        yield (top := stack.pop())
        stack += filterfalse(skipped.__contains__, reversed(top.children))


def link_around(root: Line, homes: dict[Line, Line | None]) -> Loan[Line]:
    """As `link`, but a line that has a size is an earlier look's, and linked within."""
    own, tops = [root], []
    for line in own:  # grows
        for child in line.children:
            if child.size:
                homes.setdefault(child, child.parent)
                tops.append(child)
            else:
                own.append(child)
            child.parent = line
    for line in reversed(own):
        line.size = bool(line.parts) + sum([child.size for child in line.children])
    return Loan(root, tops, homes)


def _surroundings(parent: Line | Node | None) -> Hashable:
    family = (parent, *parent.ancestors())[:-1] if parent else ()
    return tuple(_outline(each) if isinstance(each, Line) else _block(each) for each in family)


def _outline(line: Line) -> Hashable:
    return line.kind, line.level, line.item, line.node.key, *map(_looks, line.parts)


def _block(node: Node) -> Hashable:
    leading = islice(node.walk(), _LEADING) if node.role in ("article", "listitem") else ()
    return _looks(node), *(each.name for each in leading)


def _looks(part: Part) -> Hashable:
    if not isinstance(part, Node):
        return part
    return part.key, part.role, part.name, part.value, part.control, part.covers
