"""What a column is to its rows: the key that names them, a state, or a mere quantity."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from cavebrowse.engine.folding.forms import MASK, form_of, forms_of
from cavebrowse.engine.folding.summary import ANY
from cavebrowse.engine.folding.times import is_calendar, is_time

MOST_STATES = 8
_SKEW = 1.5
_USUAL = 0.5
_PROBED = 20
_LONGEST_STATE = 40
_NUMBER = re.compile(r"(?:[\w.-]*[=:])?[(\[\"]?[-+$€£]?\d[\d.,]*+([A-Za-zµ%/]{0,6})\W*")
_DECIMAL = re.compile(r"\d[.,]\d")
_DOTTED = re.compile(r"\d\.\d+\.\d")
_BAR = re.compile(r"[-+=#.>*▀-▟━─╸╺\[\]| ]{3,}")
_METHOD = re.compile(r"(?:\w+=)?\W?(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\W*")
_HASH = re.compile(r"(?=[a-f]{0,30}\d)(?=\d{0,30}[a-f])[0-9a-f-]{8}")


def is_numeric(column: list[str]) -> bool:
    """Numbers, with or without a label and a unit, or times. Versions and addresses are not."""
    return all(map(_is_number, column[:_PROBED]))


def is_quantity(column: list[str]) -> bool:
    """Numeric, and more than a whole number, which may as well be a code or an identifier."""
    return is_numeric(column) and not all(map(_is_whole, column[:_PROBED]))


def is_opaque(column: list[str]) -> bool:
    """Hashes, which cost many tokens and tell a reader nothing."""
    return _HASH.search(column[0]) is not None and len(form_of(column[0]).strip(MASK)) < 16


def has_names(column: list[str]) -> bool:
    """Its values differ in their words, not only in their numbers."""
    return len(set(forms_of(column[:200]))) > min(MOST_STATES, len(column) // 2)


def has_one_form(column: list[str]) -> bool:
    return len(set(forms_of(list(set(column))))) == 1


def key_of(columns: Sequence[list[str]]) -> int | None:
    """The column that best tells rows apart: names, or else the first identifier."""
    varied = [
        at
        for at, column in enumerate(columns)
        if len(set(column[:200])) > min(MOST_STATES, len(column) // 2) and not is_quantity(column)
    ]
    names = [at for at in varied if not is_numeric(columns[at])]
    plain = [at for at in names if not is_opaque(columns[at])]
    if plain:
        return min(plain, key=lambda at: (not has_names(columns[at]), _is_process(columns[at][0])))
    # A whole number names its row only if it seldom recurs.
    distinct = {at: len(set(columns[at])) for at in varied if at not in names}
    numbers = [at for at, count in distinct.items() if count * 10 >= len(columns[at]) * 9]
    return max(numbers, key=distinct.__getitem__) if numbers else next(iter(names), None)


def may_be_state(column: list[str]) -> bool:
    """A few short values that recur, and are neither amounts nor dates."""
    if len(set(column[:200])) > MOST_STATES:
        return False
    distinct = list(set(column))
    if not 1 < len(distinct) <= min(MOST_STATES, len(column) // 2):
        return False
    if max(map(len, distinct)) > _LONGEST_STATE or all(map(is_calendar, distinct)):
        return False
    return not (is_quantity(distinct) or all(map(_METHOD.fullmatch, distinct)))


def as_state(column: list[str]) -> list[str]:
    """Where one value is usual and many others occur, as with exit codes, they are one state."""
    opening = column[:200]
    if len(set(opening)) <= MOST_STATES or dominance(opening) < _USUAL or is_quantity(opening):
        return column
    usual = Counter(opening).most_common(1)[0][0]
    return [value if value == usual else ANY for value in column]


def dominance(column: list[str]) -> float:
    """The share of its commonest value."""
    return max(Counter(column).values()) / len(column)


def is_skewed(column: list[str]) -> bool:
    """Unevenly spread, as outcomes are and workers that take turns are not."""
    counts = Counter(column).values()
    return max(counts) >= _SKEW * min(counts)


def fitting(states: Sequence[list[str]]) -> list[int]:
    """The columns, taken in their order, that together have few enough combinations."""
    chosen: list[int] = []
    for at, column in enumerate(states):
        if len(set(zip(*(states[each] for each in chosen), column, strict=True))) <= MOST_STATES:
            chosen.append(at)
    return chosen


def by_state(states: Sequence[list[str]], rows: Iterable[int]) -> list[list[int]]:
    """The rows that agree in all these columns, the largest group last."""
    if not states:
        return [list(rows)]
    groups = defaultdict(list)
    for row in rows:
        groups[tuple([column[row] for column in states])].append(row)
    return sorted(groups.values(), key=len)


def _is_process(value: str) -> bool:
    """As in sshd[902]:, which says who wrote a line and not what it is about."""
    return value.endswith("]:")


def _is_number(value: str) -> bool:
    if is_time(value) or _BAR.fullmatch(value):
        return True
    return _NUMBER.fullmatch(value) is not None and not _DOTTED.search(value)


def _is_whole(value: str) -> bool:
    number = _NUMBER.fullmatch(value)
    return bool(number and not number[1] and not _DECIMAL.search(value) and not is_time(value))
