"""Columns for the DOM snapshot of a huge page: slower to read, in a fraction of the memory."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any


class Boxes(Sequence[tuple[float, ...]]):
    def __init__(self, boxes: Sequence[tuple[float, ...]]) -> None:
        self._numbers = array("d", chain.from_iterable(boxes))

    def __len__(self) -> int:
        return len(self._numbers) // 4

    def __getitem__(self, box: Any) -> Any:
        return tuple(self._numbers[box * 4 : box * 4 + 4])

    def __iter__(self) -> Iterator[tuple[float, ...]]:
        return zip(*[iter(self._numbers)] * 4, strict=True)


class Numbers(Mapping[int, int]):
    """For keys that lie close together, and values from zero up."""

    def __init__(self, pairs: Mapping[int, int]) -> None:
        self._least, self._count = min(pairs), len(pairs)
        self._values = array("i", [-1]) * (max(pairs) - self._least + 1)
        for key, value in pairs.items():
            self._values[key - self._least] = value

    def __getitem__(self, key: int) -> int:
        at = -1 if key is None else key - self._least
        if not 0 <= at < len(self._values) or self._values[at] < 0:
            raise KeyError(key)
        return self._values[at]

    def __iter__(self) -> Iterator[int]:
        return (at + self._least for at, value in enumerate(self._values) if value >= 0)

    def __len__(self) -> int:
        return self._count
