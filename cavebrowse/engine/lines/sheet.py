"""The lines of an output, with what has been decided about each."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, chain, filterfalse

from cavebrowse.engine.lines.diagnostics import Placed, Settled
from cavebrowse.engine.lines.shapes import Shape, families, shapes_of, split_stamps
from cavebrowse.engine.output import Marker

_FEWEST_USUAL = 50


class Sheet:
    """A line is open until it is either settled, to be shown, or hidden behind a marker."""

    def __init__(self, lines: list[str], *, are_events: bool = False) -> None:
        self.lines = lines
        self.are_events = are_events  # each line is known to stand for itself
        self.stamps, self.texts = split_stamps(lines)
        self.shapes = shapes_of(self.texts)
        decided = Settled | Marker
        self.settled = {at for at, line in enumerate(lines) if isinstance(line, decided)}
        self.placed = {at for at in self.settled if isinstance(lines[at], Placed | Marker)}
        self.spared: set[int] = set()  # shown like the settled, but reporting no trouble
        self.hidden: set[int] = set()
        self._markers: dict[int, list[Marker]] = defaultdict(list)

    @cached_property
    def usual_shapes(self) -> set[Shape]:
        """The shapes of which a good part of the output is made."""
        least = max(_FEWEST_USUAL, len(self.lines) // 8)
        return {shape for shape, count in Counter(self.shapes).items() if count >= least}

    def is_open(self, at: int) -> bool:
        return not (at in self.settled or at in self.spared or at in self.hidden)

    def open_lines(self) -> list[int]:
        closed = self.settled | self.spared | self.hidden
        return list(filterfalse(closed.__contains__, range(len(self.lines))))

    def alike(self, lines: Iterable[int]) -> Iterator[list[int]]:
        """These lines, in sets that one template can stand for."""
        by_shape: dict[Shape, list[int]] = defaultdict(list)
        for at in lines:
            by_shape[self.shapes[at]].append(at)
        for family in families(list(by_shape)):
            yield sorted(chain.from_iterable(map(by_shape.__getitem__, family)))

    def stretches(self, within: Container[int]) -> list[int]:
        """A number for each line, which changes at any line that is not one of these."""
        return numbered(at not in within for at in range(len(self.lines)))

    def hide(self, lines: Iterable[int], markers: Iterable[Marker] = (), after: int = -1) -> None:
        """The markers stand where the first of the lines did, or after the line `after`."""
        lines = list(lines)
        self.hidden.update(lines)
        if markers:
            self._markers[after if after >= 0 else lines[0]] += markers

    def shown(self) -> list[str]:
        """One blank line stays of each run, since it may part one stanza from the next."""
        result: list[str] = []
        for at, line in enumerate(self.lines):
            if at not in self.hidden and (line or (result and result[-1])):
                result.append(line)
            result += self._markers.get(at, ())
        return result


def numbered(starts: Iterable[bool]) -> list[int]:
    return list(accumulate(map(int, starts)))
