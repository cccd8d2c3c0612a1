"""The rows of a long list, which pass from one look at a page to the next as the same objects."""

from collections.abc import Hashable, Iterator, Sequence, Set
from itertools import accumulate, chain, filterfalse
from typing import Generic, NamedTuple, TypeVar

from a11y.lines.line import Line, Part
from a11y.tree.node import Key, Node

T = TypeVar("T")
Tree = TypeVar("Tree", Line, Node)


class Row(NamedTuple):
    node: Node
    line: Line


class Run(NamedTuple):
    """Rows of one list, by their places in it. The row on either side of them is read again."""

    number: int
    start: int
    stop: int


class ByRow(Generic[T]):
    def __init__(self, rows: list[list[T]]) -> None:
        self._all = [*chain.from_iterable(rows)]
        self._starts = [0, *accumulate(map(len, rows))]

    def __getitem__(self, run: Run) -> list[T]:
        return self._all[self._starts[run.start] : self._starts[run.stop]]


class LongList:
    def __init__(self, rows: Sequence[Row | None]) -> None:
        """None stands for a row that is not one block of lines of its own."""
        self.rows = rows
        self.nodes = ByRow([[row.node] if row else [] for row in rows])
        self.lines = ByRow([[row.line] if row else [] for row in rows])
        self.controls = ByRow(
            [[(n.key, n) for n in row.node.walk() if n.control] if row else [] for row in rows]
        )
        self.line_of = ByRow([[*_lines_of_controls(row.line)] if row else [] for row in rows])


class Kept(NamedTuple):
    """A run of rows, and where it stands in one page."""

    among: LongList
    run: Run
    node: Node
    line: Line

    def claim(self) -> None:
        for node in self.among.nodes[self.run]:
            node.parent = self.node
        for line in self.among.lines[self.run]:
            line.parent = self.line


def walk_but(root: Tree, skipped: Set[Tree]) -> Iterator[Tree]:
    stack = [root]
    while stack:
        yield (top := stack.pop())
        stack += filterfalse(skipped.__contains__, reversed(top.children))


def picture(line: Line, skipped: Set[Line] = frozenset()) -> list[Hashable]:
    """Equal for two blocks of lines only if nothing that is made from them can differ."""
    depths = {line.parent: 0}
    for each in walk_but(line, skipped):
        depths[each] = depths[each.parent] + 1
    return [(depth, _outline(each)) for each, depth in depths.items() if each and depth]


def surroundings(row: Row) -> Hashable:
    """All that stands above a row and bears on what its controls mean."""
    blocks = [*row.node.ancestors()][:-1]
    return *map(_outline, row.line.ancestors()), *map(_looks, blocks)


def _outline(line: Line) -> Hashable:
    node = line.node
    return line.kind, line.level, line.item, node.key, node.states, *map(_looks, line.parts)


def _looks(part: Part) -> Hashable:
    if not isinstance(part, Node):
        return part
    said = part.name, part.value, part.states, part.options, part.error, part.url
    return part.key, part.role, part.control, part.faint, part.covers, part.level, said


def _lines_of_controls(top: Line) -> Iterator[tuple[Key, Line]]:
    return ((control.key, line) for line in top.walk() for control in line.controls())
