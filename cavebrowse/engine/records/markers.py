"""What a marker says of folded records: facts by field, and the names that tell them apart."""

import re
from collections import Counter, defaultdict
from itertools import chain, islice

from cavebrowse.engine.folding import roles
from cavebrowse.engine.folding.forms import forms_of
from cavebrowse.engine.folding.summary import ANY, describe, members
from cavebrowse.engine.folding.times import is_time
from cavebrowse.engine.lines.fold import fold_lines
from cavebrowse.engine.lines.routine import MOST_LISTED
from cavebrowse.engine.output import Marker, counted, marker
from cavebrowse.engine.records.columns import Column
from cavebrowse.engine.records.errors import PLACE
from cavebrowse.engine.records.states import STATE_KEY, State, states_of

IDENTIFIER = re.compile(r"(?i:(?:^|[_ -])(?:u?u?id|key|ref|sku|number|email))$|[a-z]Id$")
_FEW_RECORDS = 100
_CLEAR_MAJORITY = 0.6
_MOST_MEMBERS = 500
_MOST_DEAR_MEMBERS = 40  # hashes and times cost a dozen tokens each
_MOST_NAMED = 300
_MOST_DESCRIBED = 40
_MOST_FORMS = 12
_MOST_TAGS = 4
_MOST_MESSAGE_FORMS = 40
_LONGEST_NAME = 160
_NAME = re.compile(
    r"(?:\w*_|full|display|file|host|user|node)?(?:name|title|subject|path|file)|"
    r"\(key\)|key|slug|login|package|test|nodeid",
    re.IGNORECASE,
)
_FILE = re.compile("file|path", re.IGNORECASE)
_MESSAGE = re.compile(r"@?(?:msg|message|event|log|output)", re.IGNORECASE)
_COMPANION = re.compile(r"id|number|version|tag|code|rule_?id|state|status", re.IGNORECASE)


def summarize(
    columns: list[Column], rows: list[int], noun: str, *, in_trouble: bool
) -> list[Marker]:
    count = len(rows)
    named = _naming_columns(columns, count)
    places = [at + 1 for at, column in enumerate(named) if PLACE.fullmatch(column.key)]
    others = [column for column in columns if column not in named]
    common = [column for column in others if column.holders * 10 >= count]
    shallowest = sorted(common, key=lambda column: len(column.path))[:_MOST_DESCRIBED]
    facts = [_fact(column, count) for column in shallowest]
    if len(facts) < len(others):
        facts.append(counted(len(others) - len(facts), "other field"))
    lines = [marker(f"{counted(count, 'more ' + noun)}: {'; '.join(facts)}".removesuffix(": "))]
    if places and named[places[0] :]:
        lines += _findings(named[: places[0]], named[places[0] :])
    elif named:
        lines += _names_by_state(named, states_of(columns, rows), rows)
    elif key := _key(columns, count):
        lines += _members(key, "", list(range(count))) if in_trouble else []
        lines += _minorities(key, states_of(others, rows))
    for column in filter(has_varied_messages, others):
        folded = fold_lines(messages(column), are_events=True)
        lines += [marker(f"{column.label}: {line}") for line in folded if line]
    return lines


def _names_by_state(named: list[Column], states: list[State], rows: list[int]) -> list[Marker]:
    """A list for each state. Where states are too many for that, a name is followed by its own."""
    states = [state for state in states if state.column is not named[0]]
    chosen = [states[at] for at in roles.fitting([state.values for state in states])]
    further = [state for state in states if state not in chosen]
    said = [state.column for state in states if ANY not in state.values]
    named = [column for column in named if column not in said]
    names = _by_row(named, " ")

    def name(index: int) -> str:
        own = ", ".join(s.at(index) for s in further if s.values[index] != s.usual)
        return names.get(rows[index], "?") + (f" ({own})" if own else "")

    usual = ", ".join(state.at(state.values.index(state.usual)) for state in further)
    lines = [marker(f"unless a name says otherwise, {usual}")] if further else []
    for group in roles.by_state([state.values for state in chosen], range(len(rows))):
        where = " where " + ", ".join(state.at(group[0]) for state in chosen) if chosen else ""
        counts = Counter(map(name, group))
        listed = (each if count == 1 else f"{each} ×{count}" for each, count in counts.items())
        lines.append(marker(f"their {_labels(named)}{where}: {'; '.join(listed)}"))
    return lines


def _key(columns: list[Column], count: int) -> Column | None:
    """The field that identifies a record, or else its time."""
    full = [
        c for c in columns if c.holders == len(c.values) == count and c.mean_length <= _LONGEST_NAME
    ]
    unique = [column for column in full if len(column.distinct) * 10 >= count * 9]
    keyed = (c for c in unique if IDENTIFIER.search(c.key) or _NAME.fullmatch(c.key))
    timed = (column for column in unique if is_time(column.values[0]))
    at = roles.key_of([column.values for column in unique[:1]])
    return next(chain(keyed, unique[:1] if at is not None else (), timed, unique), None)


def _minorities(key: Column, states: list[State]) -> list[Marker]:
    """In a long list, a mere category with no clear majority is only counted."""
    lines = []
    for state in states:
        is_short = len(state.values) <= _MOST_NAMED
        if is_short or state.is_plain or roles.dominance(state.values) >= _CLEAR_MAJORITY:
            for group in roles.by_state([state.values], range(len(state.values)))[:-1]:
                lines += _members(key, f" where {state.at(group[0])}", group)
    return lines


def _members(key: Column, where: str, indexes: list[int]) -> list[Marker]:
    is_dear = roles.is_opaque(key.values) or is_time(key.values[0])
    if len(indexes) > (_MOST_DEAR_MEMBERS if is_dear else _MOST_MEMBERS):
        return []
    return [marker(f"their {key.label}{where}: {members([key.values[at] for at in indexes])}")]


def has_varied_messages(column: Column) -> bool:
    """Too varied for a tally, so they are folded as the lines of a log are."""
    is_message = _MESSAGE.fullmatch(column.key) is not None
    return is_message and len(set(forms_of(column.values))) > _MOST_MESSAGE_FORMS


def messages(column: Column) -> list[str]:
    return [" ".join(value.replace("\0", " ").split()) for value in column.values]


def _fact(column: Column, count: int) -> str:
    where = f" (in {column.holders})" if column.holders < count else ""
    several = len(column.values) > column.holders and len(column.distinct) > _MOST_FORMS
    most = _MOST_MESSAGE_FORMS if _MESSAGE.fullmatch(column.key) else _MOST_FORMS
    described = ANY if several else describe(column.values, most) or '""'
    return f"{column.label}={described}{where}".replace("\n", "\\n")


def _naming_columns(columns: list[Column], count: int) -> list[Column]:
    """The fields that tell one record from another, which a list is often read for."""
    shallowest: dict[str, Column] = {}
    for column in sorted(columns, key=lambda column: len(column.path)):
        if count <= 4 * column.holders == 4 * len(column.values) and len(column.distinct) > 1:
            shallowest.setdefault(column.key.lower(), column)
    candidates = list(shallowest.values())
    keyed = [column for column in candidates if _NAME.fullmatch(column.key)]
    places = [column for column in candidates if PLACE.fullmatch(column.key)][:1]
    companions = [column for column in candidates if _COMPANION.fullmatch(column.key)][:3]
    if places and len(places[0].distinct) > min(_MOST_FORMS, count // 2):  # findings to be fixed
        said = [column for column in candidates if _MESSAGE.fullmatch(column.key)]
        levels = [c for c in candidates if STATE_KEY.fullmatch(c.key) and c not in companions]
        files = [column for column in keyed if _FILE.search(column.key)] or keyed
        return files[:1] + places + companions + levels + said[:1]
    if count > (_MOST_NAMED if len(columns) > 1 else MOST_LISTED):
        return []
    tags = [c for c in columns if c.holders == count < len(c.values) <= _MOST_TAGS * count]
    others = [c for c in candidates + tags if not _MESSAGE.fullmatch(c.key)]
    worded = (c for c in others if _is_wordy(c) and _is_naming(c))
    # Tags and addresses differ only in their numbers, and are names where a record starts with one.
    first = (c for c in columns[:1] if c in others and (len(columns) == 1 or count <= _FEW_RECORDS))
    names = (
        [column for column in keyed if _is_naming(column) or _is_numbered_name(column)][:3]
        or list(islice(worded, 1))
        or list(filter(_is_numbered_name, first))
    )
    return names + [column for column in companions if column not in names] if names else []


def _is_naming(column: Column) -> bool:
    forms = len(set(forms_of(column.values)))
    return column.mean_length <= _LONGEST_NAME and forms > min(_MOST_FORMS, column.holders // 2)


def _is_numbered_name(column: Column) -> bool:
    """Not if a range can give them all."""
    values = column.values
    if len(column.distinct) * 10 < len(values) * 9 or column.mean_length > _LONGEST_NAME:
        return False
    return not (roles.is_numeric(values) or roles.is_opaque(values) or ".." in describe(values))


def _is_wordy(column: Column) -> bool:
    text = "".join(column.values[:100])
    return sum(map(str.isdigit, text)) * 8 < len(text) and "://" not in text


def _findings(where: list[Column], what: list[Column]) -> list[Marker]:
    """Each message once, with all its places."""
    places, said = _by_row(where, ":"), _by_row(what, " ")
    by_message = defaultdict(list)
    for row in sorted({*places, *said}):
        by_message[said.get(row, "")].append(places.get(row, "?"))
    entries = (f"{message} at {' '.join(own)}" for message, own in by_message.items())
    return [marker(f"their {_labels(what)} at {_labels(where, ':')}: {'; '.join(entries)}")]


def _labels(columns: list[Column], joint: str = " ") -> str:
    return joint.join(column.label for column in columns)


def _by_row(columns: list[Column], joint: str) -> dict[int, str]:
    cells = defaultdict(list)
    for column in columns:
        for owner, value in column.cells():
            cells[owner].append(" ".join(value.split()))
    return {owner: joint.join(cells[owner]) for owner in sorted(cells)}
