"""Folds the lines that are left once errors are settled: by section, and in each by state."""

from collections.abc import Iterator
from itertools import groupby

from cavebrowse.engine.folding import roles
from cavebrowse.engine.folding.summary import members
from cavebrowse.engine.folding.unusual import rare
from cavebrowse.engine.lines import context
from cavebrowse.engine.lines.groups import FEWEST_COPIES, Group, Kind
from cavebrowse.engine.lines.layout import Layout
from cavebrowse.engine.lines.shapes import are_akin
from cavebrowse.engine.lines.sheet import Sheet
from cavebrowse.engine.lines.templates import Table, summary

MOST_LISTED = 2000
_MOST_LISTED_EVENTS = 100
_ALWAYS_LISTED = 40
_FEWEST = {
    Kind.EVENTS: FEWEST_COPIES,
    Kind.PROGRESS: FEWEST_COPIES,
    Kind.SERIES: 8,
    Kind.LISTING: 40,
}
_FEWEST_OF_MINORITY = 30  # fewer are read line by line
_FEW_GROUPS = 4
_BUSY = 25
_SHORT_LIST = 200  # characters
_NEAR_END = 8


def fold_routine(sheet: Sheet, layout: Layout) -> None:
    groups = [group for group in layout.groups if not _are_sentences(group)]
    if not groups:
        return
    pause = context.around_pause(sheet)
    parts = [
        (group, rows, is_minority)
        for group in groups
        for rows, is_minority in _parts(sheet, group, layout.sections(group.kind), pause)
    ]
    folding = {group.lines[row] for group, rows, _ in parts for row in rows}
    folding -= context.stanzas(sheet, folding, layout)
    folding -= context.parents(sheet, folding)
    largest = max(groups, key=lambda group: len(group.lines))
    # Beside the error in a busy log, the bounds of routine events would be most of the output.
    busy = [group for group in groups if group.kind is Kind.EVENTS and len(group.lines) >= _BUSY]
    tersely = set(busy if sheet.settled and len(busy) > 1 else ())
    for group, rows, is_minority in parts:
        is_other_fate = len(groups) <= _FEW_GROUPS and _is_other_fate(sheet, group, largest)
        rest = [row for row in rows if group.lines[row] in folding]
        if len(rest) >= FEWEST_COPIES:
            _fold(sheet, group, rest, is_minority or is_other_fate, terse=group in tersely)


def _is_other_fate(sheet: Sheet, group: Group, largest: Group) -> bool:
    """Among few kinds of line, a smaller group may tell of the same things in another state."""
    shapes = (sheet.shapes[each.lines[0]] for each in (group, largest))
    return group is not largest and (are_akin(*shapes) or _has_short_keys(group))


def _are_sentences(group: Group) -> bool:
    if group.kind is Kind.EVENTS or group.key is None:
        return False
    return group.table.is_sentence(group.key)


def _parts(
    sheet: Sheet, group: Group, section_at: list[int], pause: set[int]
) -> Iterator[tuple[list[int], bool]]:
    """The sets of rows that may share a marker, and whether each is a minority."""
    numbers = [section_at[at] for at in group.lines]
    fewest = _FEWEST[group.kind]
    has_key, are_events = group.key is not None, group.kind is Kind.EVENTS
    runs = (list(run) for _, run in groupby(range(len(numbers)), numbers.__getitem__))
    long_runs = [run for run in runs if len(run) >= fewest]
    odd = _exceptions(sheet, group) if long_runs else set()
    for run in long_runs:
        rows = [row for row in run if row not in odd and group.lines[row] not in pause]
        if len(rows) < FEWEST_COPIES:
            continue
        table = group.table.only(rows)
        *minorities, majority = table.by_state(has_key=has_key, are_events=are_events)
        least = fewest if are_events else _FEWEST_OF_MINORITY
        for own in minorities:
            # A step that names nothing needs the line above it.
            if len(own) >= least and (has_key or are_events):
                yield [rows[at] for at in own], True
        yield [rows[at] for at in majority], False


def _exceptions(sheet: Sheet, group: Group) -> set[int]:
    rows = group.table.unusual_rows() | rare([sheet.shapes[at] for at in group.lines])
    varies = sheet.texts[group.lines[0]] != sheet.texts[group.lines[-1]]
    ends_output = group.lines[-1] >= len(sheet.lines) - _NEAR_END
    # Where a run of measurements ended is its result, unless an error is.
    if varies and ends_output and not (sheet.settled and group.kind is Kind.EVENTS):
        rows.add(len(group.lines) - 1)
    return rows


def _fold(sheet: Sheet, group: Group, rows: list[int], is_minority: bool, *, terse: bool) -> None:
    lines = [group.lines[row] for row in rows]
    table = group.table.only(rows)
    listed = _listed(sheet, group, table, is_minority)
    if not table.can_list(listed):
        return
    is_throughout = (lines[-1] - lines[0]) * 4 > len(sheet.lines) * 3
    is_undated = group.kind is Kind.LISTING or (terse and is_throughout)
    stamps = [] if is_undated else [sheet.stamps[lines[0]], sheet.stamps[lines[-1]]]
    note = summary(len(lines), table.template(listed, terse=terse), stamps)
    size = len(" ".join(sheet.lines[lines[0]].split())) * len(lines)  # padding costs few tokens
    if len(note) * 4 < size * 3:
        sheet.hide(lines, [note])


def _listed(sheet: Sheet, group: Group, table: Table, is_minority: bool) -> list[int]:
    """The columns whose every value the marker gives."""
    if group.kind is Kind.LISTING:
        return table.varying() if is_minority or len(table.columns[0]) <= MOST_LISTED else []
    if group.key is None:
        return []
    keys = table.columns[group.key]
    is_event = group.kind is Kind.EVENTS
    if is_minority:
        most = _MOST_LISTED_EVENTS if is_event else MOST_LISTED
    elif roles.is_opaque(keys) or (is_event and not group.is_named):
        return []
    elif not group.is_named and len(members(keys)) <= _SHORT_LIST:
        most = MOST_LISTED
    elif not (is_event or sheet.settled) and group.is_named and _has_short_keys(group):
        most = MOST_LISTED  # with no error to read, what was worked on is the news
    else:
        most = _ALWAYS_LISTED
    listed = table.with_key(group.key)
    count = len(set(zip(*(table.columns[at] for at in listed), strict=True)))
    return listed if count <= most else []


def _has_short_keys(group: Group) -> bool:
    """Listing them would cost under a third of the lines."""
    sizes = [sum(map(len, column[:_ALWAYS_LISTED])) for column in group.table.columns]
    return group.key is not None and sizes[group.key] * 3 < sum(sizes)
