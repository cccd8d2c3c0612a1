"""The states of folded records, and which records are in each."""

import re
from collections import Counter
from typing import NamedTuple

from cavebrowse.engine.folding import roles
from cavebrowse.engine.folding.summary import ANY
from cavebrowse.engine.records.columns import Column

STATE_KEY = re.compile(
    r"\w*(?:state|status|phase|result|outcome|conclusion|severity|level|health|code|action)",
    re.IGNORECASE,
)
_MISSING = "(missing)"
_NO_VALUE = frozenset(("", "null", "NULL", "None", "N/A", "NaN", "nan", "Infinity", "-Infinity"))
_FLAGS = frozenset(("true", "false", "yes", "no"))
_MOST_FIELDS = 12


class State(NamedTuple):
    column: Column
    values: list[str]  # one for each record
    usual: str
    is_plain: bool  # a flag, or called a state: no mere category

    def at(self, index: int) -> str:
        label, value = self.column.label, self.values[index] or '""'
        if value == ANY and self.usual not in (ANY, _MISSING, *_NO_VALUE):
            return f"{label} is not {self.usual}"
        return f"no {label}" if value == _MISSING else f"{label}={value}"


def states_of(columns: list[Column], rows: list[int]) -> list[State]:
    """The plainest first."""
    states = []
    for column in sorted(columns, key=lambda column: len(column.path)):
        if column.holders == len(column.values) and column.holders * 10 >= len(rows):
            values = _values(column, rows)
            if values and roles.may_be_state(values):
                usual = Counter(values).most_common(1)[0][0]
                is_plain = bool(STATE_KEY.fullmatch(column.key)) or usual.lower() in _FLAGS
                states.append(State(column, values, usual, is_plain))
    states.sort(key=lambda state: not state.is_plain)
    return _without_echoes(states[:_MOST_FIELDS])


def _values(column: Column, rows: list[int]) -> list[str]:
    """Of a field with many values, the state is whether it has one, or has the usual one."""
    values, is_full = column.values, column.holders == len(rows)
    if len(column.distinct) > roles.MOST_STATES:
        if is_full and _NO_VALUE.isdisjoint(column.distinct):
            return roles.as_state(values)
        values = [value if value in _NO_VALUE else ANY for value in values]
    if is_full:
        return values
    held = dict(zip(column.owners, values, strict=True))
    return [held.get(row, _MISSING) for row in rows]


def _without_echoes(states: list[State]) -> list[State]:
    """Of the fields of an object that some records lack, one is enough to say so."""
    by_pattern: dict[tuple[bool, ...] | int, State] = {}
    for state in states:
        distinct = set(state.values)
        is_presence = len(distinct) == 2 and _MISSING in distinct
        pattern = tuple(map(_MISSING.__eq__, state.values)) if is_presence else id(state)
        by_pattern.setdefault(pattern, state)
    return list(by_pattern.values())
