"""Chooses the records of a list that stay whole, and sums up the others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from cavebrowse.engine.folding.series import gaps
from cavebrowse.engine.folding.unusual import positions_by, rare, unusual, unusual_for_their_kind
from cavebrowse.engine.lines.fold import fold_lines
from cavebrowse.engine.output import Marker
from cavebrowse.engine.records.columns import ITEM, Column, Path, columns_of, split
from cavebrowse.engine.records.errors import errors
from cavebrowse.engine.records.markers import IDENTIFIER, has_varied_messages, messages, summarize

FEWEST_RECORDS = 16
_FEWEST_KEYS = 40
_MOST_DUPLICATES = 3
_MOST_REPEATS = 10  # of one error, before the rest are summed up


class Folded(NamedTuple):
    kept: list[int]
    markers: list[Marker]
    oddities: dict[int, set[Path]]  # of the rows that are kept only for some unusual fields


def fold_records(rows: Sequence[Any], noun: str, pinned: Iterable[int] = ()) -> Folded | None:
    """`rows` are JSON values with numbers as text. None if they are too few or too unlike."""
    if len(rows) < FEWEST_RECORDS:
        return None
    columns = columns_of(rows)
    if not _are_alike(columns, len(rows)):
        return None
    whole = {0, *pinned}
    repeats = []
    for group in errors(columns, len(rows)):
        whole.update(group if len(group) <= _MOST_REPEATS else (group[0], group[-1]))
        repeats += [set(group)] if len(group) > _MOST_REPEATS else []
    oddities: dict[int, set[Path]] = defaultdict(set)
    for find in (_rare_fields, _missing_fields, _unusual_values, _unusual_pairs):
        for row, path in find(columns, len(rows)):
            if row not in whole:
                oddities[row].add(path)
    kept = whole | oddities.keys()
    groups = [group - kept for group in (set(range(len(rows))).difference(*repeats), *repeats)]
    if sum(map(len, groups)) * 4 < len(rows):
        return None
    markers = [
        line
        for at, (own, group) in enumerate(zip(split(columns, groups), groups, strict=True))
        if group
        for line in summarize(own, sorted(group), noun, in_trouble=at > 0)
    ]
    return Folded(sorted(kept), markers, oddities)


def _are_alike(columns: list[Column], count: int) -> bool:
    shared = sum(len(column.values) for column in columns if column.holders >= min(count // 4, 20))
    return shared * 2 > sum(len(column.values) for column in columns)


def _rare_fields(columns: list[Column], count: int) -> Iterator[tuple[int, Path]]:
    by_parent: dict[Path, list[tuple[int, Path]]] = defaultdict(list)
    for column in columns:
        if column.holders <= max(2, count // 25):
            owners = sorted(set(column.owners))[:_MOST_REPEATS]
            by_parent[column.path[:-1]] += [(row, column.path) for row in owners]
    for found in by_parent.values():
        # Where many records have a rare key, the keys are data, as in a map of dependencies.
        if len(dict(found)) <= max(4, count // 5):
            yield from found


def _missing_fields(columns: list[Column], count: int) -> Iterator[tuple[int, Path]]:
    """The few records that lack what the others have, or have an empty list there."""
    for column in columns:
        if 0 < count - column.holders <= max(1, count // 25):
            lacking = sorted(set(range(count)).difference(column.owners))
            yield from ((row, column.path) for row in lacking[:_MOST_REPEATS])


def _unusual_pairs(columns: list[Column], count: int) -> Iterator[tuple[int, Path]]:
    full = [column for column in columns if column.holders == len(column.values) == count]
    for row, at in unusual_for_their_kind([column.values for column in full]):
        yield row, full[at].path


def _unusual_values(columns: list[Column], count: int) -> Iterator[tuple[int, Path]]:
    for column in columns:
        positions = unusual(column.values) | gaps(column.values) | _rare_types(column)
        positions |= _unusual_messages(column) | _duplicates(column)
        # In lists of tags, every record may have one that is rare.
        if ITEM not in column.path or len({column.owners[at] for at in positions}) <= count // 4:
            yield from ((column.owners[at], column.path) for at in positions)


def _rare_types(column: Column) -> set[int]:
    """A number in quotes among numbers, or the reverse: they are different kinds of `str`."""
    kinds = list(map(type, column.values))
    return rare(kinds) if len(set(kinds)) > 1 else set()


def _duplicates(column: Column) -> set[int]:
    """An identifier that stands twice, where all the others stand once."""
    is_key = IDENTIFIER.search(column.key) and len(column.values) == column.holders > _FEWEST_KEYS
    if not (is_key and 0 < len(column.values) - len(column.distinct) <= _MOST_DUPLICATES):
        return set()
    return {at for places in positions_by(column.values).values() if places[1:] for at in places}


def _unusual_messages(column: Column) -> set[int]:
    if not has_varied_messages(column):
        return set()
    lines = messages(column)
    unfolded = set(fold_lines(lines, are_events=True))
    first = {line: at for at, line in reversed(list(enumerate(lines))) if line in unfolded}
    return set(first.values()) if len(first) * 4 <= len(lines) else set()
