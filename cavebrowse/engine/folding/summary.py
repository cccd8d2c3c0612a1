"""Says what was true of a column: a constant, its members, its bounds, a tally, or *."""

import re
from collections import Counter
from decimal import Decimal, InvalidOperation
from itertools import groupby, takewhile

from cavebrowse.engine.folding.forms import MASK, SLOT, forms_of, readings, slots_of
from cavebrowse.engine.folding.times import earliest_and_latest, is_time

ANY = "*"
_MOST_CODES = 4
_MOST_TALLIED = 12
_LONGEST_VALUE = 200
_EXACT_DIGITS = 15  # beyond which two numbers can be the same float
_WORD_START = re.compile(r"^[^\W_]+")
_PART_OF_NUMBER = re.compile(r"0\d\d(?!\d)")  # as in 1 050
_TENTH_MINOR = re.compile(r"\.\d0 ")
_SINGLE_MINOR = re.compile(r"\.\d ")
_MINUS = re.compile(r"(?<![^\s=:(\[])-$")
_DATE = re.compile(r".*[ T:](?=\d\d:\d\d:\d\d)")
_MOST_SLOTS = 8
_MOST_RUNS = 4
_SHORTEST_RUN = 5
_LONG_MEMBER = 24  # a shorter one is given whole, ready to be copied


def describe(values: list[str], most: int = _MOST_TALLIED) -> str:
    """`most` is how many distinct words or forms are worth naming."""
    counts = Counter(values)
    if max(map(len, counts)) > _LONGEST_VALUE:
        return ANY
    if len(counts) == 1:
        return values[0]
    distinct = list(counts)
    runs = _MOST_RUNS if len(distinct) == len(values) else 1  # gaps matter among identifiers
    if numbers := list(readings(distinct)):
        return _tally(counts) if _are_codes(counts) else _extent(distinct, numbers, runs)
    forms = Counter(forms_of(distinct))
    if len(forms) > 1:
        forms = Counter(forms_of(values))
    if len(forms) == 1 and (len(counts) > most or not _are_codes(counts)):
        return _slot_by_slot(distinct, runs) + _busiest(counts)
    if len(counts) <= most:
        return _tally(counts)
    if len(forms) <= most:
        return _tally(forms).replace(MASK, ANY)
    return _shared_ends(distinct) + _busiest(counts)


def members(values: list[str]) -> str:
    """Every value. Only a run of whole numbers with none missing is shortened, to a..b."""
    counts = Counter(values)
    if len(counts) == 1:
        return values[0]
    if len(counts) == len(values) and len(set(forms_of(values))) == 1:
        slots = slots_of(values)
        varying = [at for at, slot in enumerate(slots) if len(set(slot)) > 1]
        runs = _runs(slots[varying[0]]) if len(varying) == 1 else []
        if runs and (len(runs) * 2 <= len(values) or len(values[0]) > _LONG_MEMBER):
            return _filled(values[0], slots, "{" + "|".join(runs) + "}")
    return _tally(counts, ordered=False)


def _runs(distinct: list[str]) -> list[str]:
    """Empty unless all are whole numbers, padded alike."""
    digits = "".join(distinct)
    widths = set(map(len, distinct))
    if not (digits.isascii() and digits.isdigit()) or min(widths) == 0 or max(widths) > 40:
        return []
    if len(widths) > 1 and any(value[0] == "0" != value for value in distinct):
        return []
    width, runs = min(widths), []
    for _, pairs in groupby(enumerate(sorted(map(int, distinct))), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        is_long = len(run) >= _SHORTEST_RUN or len(run) == len(distinct) > 2
        runs += (
            [f"{run[0]:0{width}}..{run[-1]:0{width}}"]
            if is_long
            else [f"{n:0{width}}" for n in run]
        )
    return runs


def _are_codes(counts: Counter[str]) -> bool:
    """Few values, unevenly spread, as statuses are and round-robin workers are not."""
    spread = counts.values()
    skew = 2 if len(counts) <= _MOST_CODES else 3
    return len(counts) <= 2 or (len(counts) <= 2 * _MOST_CODES and max(spread) > skew * min(spread))


def _tally(counts: Counter[str], *, ordered: bool = True) -> str:
    entries = (
        (value or '""') + (f"×{count}" if count > 1 else "")
        for value, count in (counts.most_common() if ordered else counts.items())
    )
    return "{" + "|".join(entries) + "}"


def _extent(distinct: list[str], numbers: list[list[float]], most_runs: int) -> str:
    """The members if they form a few runs, else the bounds on which every reading agrees."""
    may_run = max(numbers[0]) - min(numbers[0]) < 2 * len(distinct)
    if may_run and 0 < len(runs := _runs(distinct)) <= min(most_runs, len(distinct) - 1):
        return "{" + "|".join(runs) + "}"
    ends = {(each.index(min(each)), each.index(max(each))) for each in numbers}
    if len(ends) > 1:
        return ANY
    low, high = (distinct[at] for at in ends.pop())
    if _PART_OF_NUMBER.match(low) or _are_versions(distinct):
        return ANY
    if max(len(low), len(high)) > _EXACT_DIGITS:
        try:
            low, high = min(distinct, key=Decimal), max(distinct, key=Decimal)
        except InvalidOperation:
            return ANY
    return f"{{min {low}, max {high}}}"


def _are_versions(distinct: list[str]) -> bool:
    """1.10 beside 1.9 is no decimal."""
    joined = " ".join(distinct) + " "
    return bool(_TENTH_MINOR.search(joined) and _SINGLE_MINOR.search(joined))


def _slot_by_slot(distinct: list[str], most_runs: int) -> str:
    """Where several numbers vary, as in versions, a range for each would invent values."""
    if is_time(distinct[0]):
        ends = earliest_and_latest(distinct)
        return time_span(*ends) if ends else ANY
    slots = slots_of(distinct)
    if not 0 < len(slots) < _MOST_SLOTS:
        return ANY
    varying = [at for at, slot in enumerate(slots) if len(set(slot)) > 1]
    if len(varying) != 1:
        return _filled(distinct[0], slots, ANY)
    literals = SLOT.split(distinct[0])
    if "." in slots[varying[0]][0] and literals[varying[0]].endswith(("v", "V", "@", "==")):
        return _filled(distinct[0], slots, ANY)
    if len(slots) == 1 and _MINUS.search(literals[0]):  # which turns the order round
        return (
            literals[0][:-1] + _slot([f"-{number}" for number in slots[0]], most_runs) + literals[1]
        )
    return _filled(distinct[0], slots, _slot(slots[varying[0]], most_runs))


def _filled(first: str, slots: list[list[str]], varying: str) -> str:
    fillings = [slot[0] if len(set(slot)) == 1 else varying for slot in slots]
    return "".join(a + b for a, b in zip(SLOT.split(first), [*fillings, ""], strict=True))


def _slot(distinct: list[str], most_runs: int) -> str:
    numbers = list(readings(distinct))
    return _extent(distinct, numbers, most_runs) if numbers else ANY


def time_span(first: str, last: str) -> str:
    """A date that both have is said once."""
    if first == last:
        return first
    date = _DATE.match(first)
    shared = date.end() if date and last.startswith(date[0]) else 0
    return f"{first[:shared]}{{{first[shared:]} to {last[shared:]}}}"


def _shared_ends(distinct: list[str]) -> str:
    start = _WORD_START.sub("", _common_start(distinct)[::-1])[::-1]
    end = _common_start([value[len(start) :][::-1] for value in distinct])[::-1]
    return start + ANY + _WORD_START.sub("", end)


def _common_start(values: list[str]) -> str:
    pairs = zip(min(values), max(values), strict=False)
    return "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _busiest(counts: Counter[str]) -> str:
    """One client, user or key that dwarfs the others is often the finding."""
    usual = sorted(counts.values())[len(counts) // 2]
    busy = [(value, n) for value, n in counts.most_common(3) if n >= 5 * usual + 5]
    return "(often " + ", ".join(f"{value}×{n}" for value, n in busy) + ")" if busy else ""
