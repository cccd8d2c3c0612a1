"""Groups a page's blocks by the elements that hold them and by the headings above them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from zlib import crc32

from cavebrowse.engine.html.blocks import Block, Holder


@dataclass(slots=True, eq=False)
class Group:
    """A run of blocks. Elements that wrap the very same run are one group."""

    start: int
    stop: int
    parent: "Group | None" = None
    depth: int = 0
    shape: int = 0  # equal for groups reached by the same tags and classes
    twins: int = 1  # groups of this shape in the same parent, as cards and posts have
    pictures: int = 0

    def __len__(self) -> int:
        return self.stop - self.start


class Outline:
    def __init__(self, blocks: list[Block]) -> None:
        self.blocks = blocks
        self.sizes = [len(block.text.encode()) for block in blocks]
        self.holders = _outermost_first(blocks)
        self.page = Group(0, len(blocks))
        self.group_of = self._groups()
        self.own = [self.group_of[block.holder] for block in blocks]
        self.headings = _headings_above(blocks)

    def above(self, groups: list[Group]) -> list[Group]:
        return [group.parent or group for group in groups]

    def around(self, amounts: Sequence[float], share: float) -> list[Group]:
        """For each block, the smallest group around it that holds this share of the amounts."""
        running = Running(amounts)
        needed = share * running.over(self.page)
        found = {self.page: self.page}
        for group in self.group_of.values():
            is_enough = group.parent is None or running.over(group) >= needed
            found[group] = group if is_enough else found[group.parent or group]
        return [found[group] for group in self.own]

    def _groups(self) -> dict[Holder, Group]:
        starts: dict[Holder, int] = {}
        stops: dict[Holder, int] = {}
        pictures = {holder: holder.pictures for holder in self.holders}
        for at, block in enumerate(self.blocks):
            starts.setdefault(block.holder, at)
            stops[block.holder] = at + 1
        for holder in reversed(self.holders):
            if parent := holder.parent:
                starts[parent] = min(starts.get(parent, starts[holder]), starts[holder])
                stops[parent] = max(stops.get(parent, 0), stops[holder])
                pictures[parent] += pictures[holder]
        groups: dict[Holder, Group] = {}
        for holder in self.holders:
            group = groups[holder.parent] if holder.parent else self.page
            if (starts[holder], stops[holder]) != (group.start, group.stop):
                shape = crc32(f"{holder.tag} {holder.style}".encode(), group.shape)
                group = Group(starts[holder], stops[holder], group, group.depth + 1, shape)
                group.pictures = pictures[holder]
            groups[holder] = group
        alike = Counter((group.parent, group.shape) for group in set(groups.values()))
        for group in groups.values():
            group.twins = alike[group.parent, group.shape]
        return groups


class Running:
    """Sums a value of each block over any run of blocks, in constant time."""

    def __init__(self, amounts: Iterable[float]) -> None:
        self.before = list(accumulate(amounts, initial=0.0))

    def over(self, group: Group) -> float:
        return self.before[group.stop] - self.before[group.start]

    def each(self, groups: list[Group]) -> list[float]:
        before = self.before
        return [before[group.stop] - before[group.start] for group in groups]


def totals(keys: Sequence[Hashable], amounts: Iterable[float]) -> list[float]:
    """For each block, the sum over all blocks with the same key."""
    sums: dict[Hashable, float] = dict.fromkeys(keys, 0.0)
    for key, amount in zip(keys, amounts, strict=True):
        sums[key] += amount
    return [sums[key] for key in keys]


def _headings_above(blocks: list[Block]) -> list[int]:
    """For each block, where its section starts."""
    starts = (at * (block.kind == "heading") for at, block in enumerate(blocks))
    return list(accumulate(starts, max))


def _outermost_first(blocks: list[Block]) -> list[Holder]:
    """Every holder of these blocks, each after its parent."""
    ordered: dict[Holder, None] = {}
    for block in blocks:
        holder: Holder | None = block.holder
        new = []
        while holder is not None and holder not in ordered:
            new.append(holder)
            holder = holder.parent
        ordered.update(dict.fromkeys(reversed(new)))
    return list(ordered)
