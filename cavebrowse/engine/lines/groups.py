"""Sorts an output's like lines into groups, and tells what kind of thing each group is."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from operator import sub

from cavebrowse.engine.folding import roles
from cavebrowse.engine.folding.forms import numbers_in, slots_of
from cavebrowse.engine.folding.times import clock_seconds
from cavebrowse.engine.lines.sheet import Sheet
from cavebrowse.engine.lines.templates import Table

FEWEST_COPIES = 5
_FEWEST_ALIKE = 12
_SAMPLED = 100
_FALL_SECONDS = 30
_DURATION = re.compile(r"\d ?(?:[mµun]?s|sec)\b")
# Work in progress: a counter, an address, a command, a verb.
_ACTIVITY = re.compile(
    r"\[ *\d+(?:%|/\d+)\]|://| -\w\S* (?:\S+ )*?-\w|"
    r"^(?:\W*|\S*[\]:] +|[#\d. ]+)(?!Missing|Pending)[A-Z][a-z]+(?:ing|loaded) "
)
_LEVEL = re.compile(r"\b(?:INFO|DEBUG|TRACE|level=(?:info|debug))\b")


class Kind(Enum):
    EVENTS = auto()  # each has its time, and stands for itself
    PROGRESS = auto()  # steps of work, which may alternate with other steps
    SERIES = auto()  # numbers alone, perhaps with a counter
    LISTING = auto()  # anything else, of which every cell may matter


@dataclass(eq=False)
class Group:
    lines: list[int]
    table: Table
    key: int | None
    is_named: bool  # its keys are words
    has_level: bool
    kind: Kind = Kind.LISTING


def groups_of(sheet: Sheet) -> list[Group]:
    return [
        _group(sheet, lines)
        for lines in sheet.alike(sheet.open_lines())
        if len(lines) >= FEWEST_COPIES
        and sheet.shapes[lines[0]]
        and (len(lines) >= _FEWEST_ALIKE or len({sheet.texts[at] for at in lines}) == 1)
    ]


def _group(sheet: Sheet, lines: list[int]) -> Group:
    table = Table.of([sheet.texts[at] for at in lines])
    key = roles.key_of(table.columns)
    text = sheet.texts[lines[0]][:300]
    is_named = key is not None and roles.has_names(table.columns[key])
    group = Group(lines, table, key, is_named, bool(_LEVEL.search(text)))
    # A duration is a sign of work too, except in rows that start with a name.
    is_active = bool(
        _ACTIVITY.search(text) or (_DURATION.search(text) and not (is_named and key == 0))
    )
    is_stamped = bool(sheet.stamps[lines[0]])
    # Files that were written one after another have times in order, as events do.
    ends_in_name = is_named and key == len(table.columns) - 1 and not (is_active or group.has_level)
    is_files = ends_in_name and (not is_stamped or _are_adjacent(lines))
    if sheet.are_events or (_are_timed(sheet, lines) and not is_files):
        group.kind = Kind.EVENTS
    elif is_stamped:
        group.table = table.after([sheet.stamps[at] for at in lines])
        group.key = None if key is None else key + 1
    elif is_active or (group.has_level and not is_named):
        group.kind = Kind.PROGRESS
    elif _is_series(table, key):
        group.kind = Kind.SERIES
    return group


def _are_timed(sheet: Sheet, lines: list[int]) -> bool:
    """Times that are in no order are those of files or records, not of events."""
    seconds = clock_seconds([sheet.lines[at][:300] for at in lines[:_SAMPLED]])
    falls = sum(a - b > _FALL_SECONDS for a, b in pairwise(seconds))
    return falls * 5 <= len(seconds) and bool(any(seconds) or sheet.stamps[lines[0]])


def _are_adjacent(lines: list[int]) -> bool:
    return list(map(sub, lines[1:], lines)).count(1) * 10 >= len(lines) * 8


def _is_measure(column: list[str]) -> bool:
    """A whole number that keeps recurring is more likely a code."""
    return roles.is_quantity(column) or (
        roles.is_numeric(column) and roles.dominance(column) < 1 / 4
    )


def _is_series(table: Table, key: int | None) -> bool:
    others = (table.columns[at] for at in table.varying() if at != key)
    if not all(_is_measure(column) or roles.may_be_state(column) for column in others):
        return False
    if key is None:
        return True
    keys = table.columns[key]
    slots = slots_of(keys) if roles.is_numeric(keys) and roles.has_one_form(keys) else []
    numbers = numbers_in(slots[0]) if slots else None
    steps = Counter(map(sub, numbers[1:], numbers)) if numbers else None
    return bool(steps and max(steps.values()) * 2 > len(keys))
