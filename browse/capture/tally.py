"""Elements that bear on others anywhere on a page, as a cross does on what a tick means."""

from collections import Counter
from collections.abc import Container, Hashable

LAYERS = "layers"  # popups and covers, each a kind of its own, and what they may hide

Kind = tuple[Hashable, Hashable]  # the group of those that bear on each other, and the kind in it

_THRESHOLDS = (0, 1, 12)  # no rule tells larger numbers apart


class Tally:
    def __init__(self, elsewhere: Counter[Kind] | None = None) -> None:
        self.here: list[tuple[int, Kind]] = []
        self._elsewhere = elsewhere or Counter()
        self._counts = self._elsewhere.copy()

    def note(self, dom_id: int, group: Hashable, kind: Hashable = None) -> None:
        self.here.append((dom_id, (group, kind)))
        self._counts[group, kind] += 1

    def count(self, group: Hashable, kind: Hashable = None) -> int:
        return self._counts[group, kind]

    def for_a_part(self, dom_ids: Container[int]) -> "Tally":
        return Tally(Counter(kind for dom_id, kind in self.here if dom_id not in dom_ids))

    def differs_elsewhere(self, other: "Tally") -> bool:
        """Of two states of one part: whether the rest of the page can tell them apart."""
        groups = {group for group, _ in self._elsewhere}
        return any(
            (self._counts[kind] > most) != (other._counts[kind] > most)
            for _, kind in (*self.here, *other.here)
            if kind[0] in groups
            for most in _THRESHOLDS
        )
