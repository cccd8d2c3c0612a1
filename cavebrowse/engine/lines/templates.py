"""Like lines as a table, and the one line that stands for its rows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cavebrowse.engine.folding import roles
from cavebrowse.engine.folding.summary import ANY, describe, members, time_span
from cavebrowse.engine.folding.unusual import unusual, unusual_for_their_kind
from cavebrowse.engine.lines.shapes import cells_of, cells_of_each, is_wordy
from cavebrowse.engine.output import Marker, counted, marker

_MOST_FORMS = 12
_MOST_WORDS = 40
_BOUNDS = re.compile(r"\{min [^{}]*\}")
_VERSION = re.compile(r"\W?v?\d+\.\d+\.\d++(?!\.\d)")


class Table(NamedTuple):
    """Lines with the same number of cells, as columns."""

    gaps: list[str]  # what stands before each cell: a space or nothing
    columns: list[list[str]]

    @classmethod
    def of(cls, texts: list[str]) -> "Table":
        columns = list(map(list, zip(*cells_of_each(texts), strict=False)))
        gaps: list[str] = []
        position = 0
        for cell in cells_of(texts[0])[: len(columns)]:
            start = texts[0].index(cell, position)
            gaps.append(" " if start > position or not gaps else "")
            position = start + len(cell)
        return cls(gaps, columns)

    def after(self, column: list[str]) -> "Table":
        return Table([" ", *self.gaps], [column, *self.columns])

    def only(self, rows: Sequence[int]) -> "Table":
        return Table(self.gaps, [list(map(column.__getitem__, rows)) for column in self.columns])

    def unusual_rows(self) -> set[int]:
        rows = {row for row, _ in unusual_for_their_kind(self.columns)}
        return rows.union(*map(unusual, self.columns))

    def varying(self) -> list[int]:
        return [at for at, each in enumerate(self.columns) if each.count(each[0]) < len(each)]

    def is_sentence(self, at: int) -> bool:
        """Whether the blank at `at` is a word among words."""
        around = self.columns[max(at - 1, 0) : at + 2]
        return len(self.columns) > 2 and all(is_wordy(set(column)) for column in around)

    def by_state(self, *, has_key: bool, are_events: bool) -> list[list[int]]:
        """The rows of each state, the largest last. What events have evenly is mostly a label."""
        states = [
            column
            for column in filter(roles.may_be_state, map(roles.as_state, self.columns))
            if not are_events
            or roles.is_skewed(column)
            or (has_key and (len(set(column)) == 2 or not roles.has_one_form(column)))
        ]
        states.sort(key=roles.dominance, reverse=True)
        chosen = [states[at] for at in roles.fitting(states)]
        return roles.by_state(chosen, range(len(self.columns[0])))

    def with_key(self, key: int) -> list[int]:
        """The key's column, and those of the states and versions that must stay beside it."""
        return [
            at
            for at in self.varying()
            if at == key
            or roles.may_be_state(roles.as_state(self.columns[at]))
            or _VERSION.match(self.columns[at][0])
        ]

    def template(self, listed: Sequence[int] = (), *, terse: bool = False) -> str:
        """Each row's cells from the first to the last of `listed`, and a summary of the others."""
        first, end = (min(listed), max(listed) + 1) if listed else (0, 0)
        pieces = [
            "" if first <= at < end else gap + _blank(column, terse)
            for at, (gap, column) in enumerate(zip(self.gaps, self.columns, strict=True))
        ]
        if listed:
            row = "{}" + "".join(gap + "{}" for gap in self.gaps[first + 1 : end])
            pieces[first] = self.gaps[first] + members(
                list(map(row.format, *self.columns[first:end]))
            )
        return "".join(pieces).strip()

    def can_list(self, listed: Sequence[int]) -> bool:
        """Not if a cell holds the sign that parts the members."""
        span = self.columns[min(listed) : max(listed) + 1] if listed else []
        return not any("|" in "".join(column) for column in span)


def summary(count: int, template: str, stamps: Sequence[str] = (), noun: str = "line") -> Marker:
    when = f" {time_span(stamps[0], stamps[-1])}" if stamps and stamps[0] else ""
    return marker(f"{counted(count, noun)}:{when} {template}")


def _blank(column: list[str], terse: bool) -> str:
    if column.count(column[0]) == len(column):
        return column[0]
    described = describe(column, _MOST_WORDS if is_wordy(set(column[:200])) else _MOST_FORMS)
    return _BOUNDS.sub(ANY, described) if terse else described
