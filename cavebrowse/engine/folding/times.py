"""Dates and times of day as numbers of seconds, for comparing only."""

import re
from datetime import datetime, timedelta
from operator import methodcaller, mul, sub

DAY = 86400
_DAYS_IN = (372, 31, 1)
_LEEWAY = 2  # characters, for days and months that are not padded
MONTH = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_CALENDAR = re.compile(rf"(?:{MONTH}|Mon|Tue|Wed|Thu|Fri|Sat|Sun),?")
CLOCK = re.compile(r"(\d\d?):(\d\d):(\d\d)")
_TIME = re.compile(r"\d:\d\d:\d\d|\d{4}[-/]\d\d[-/]\d\d|^\d\d?[./]\d\d?[./]\d{4}$")
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[-/](\d\d)[-/](\d\d)")
# The order of day and month is not known, so only the year counts.
_YEAR_LAST = re.compile(r"\b\d\d?[./]\w{1,3}[./](\d{4})")
_SORTABLE = re.compile(
    r"(\D*(?:\d{4}[-/]\d\d[-/]\d\d\D?|\d\d/\w{3}/\d{4}:)?)[\d:.,]*(.*)", re.DOTALL
)
_DAY_AND_MONTH = re.compile(r"(\d\d?)[./-](\d\d?)[./-](\d{4})(| \d\d:\d\d(?::\d\d)?)")


def is_time(value: str) -> bool:
    return len(value) < 60 and _TIME.search(value) is not None


def is_calendar(word: str) -> bool:
    return _CALENDAR.fullmatch(word) is not None


def earliest_and_latest(values: list[str]) -> tuple[str, str] | None:
    """None where the spelling leaves the order in doubt, as 02/03/2025 and mixed zones do."""
    if _DAY_AND_MONTH.fullmatch(values[0]):
        return _ends_in_either_order(values)
    first, last = min(values), max(values)
    low, high = _SORTABLE.match(first), _SORTABLE.match(last)
    if not (low and high) or len(set(map(len, values))) > 1:
        return None
    is_one_zone = all(map(methodcaller("endswith", low[2]), values))
    is_sortable = low[1] == high[1] or _YEAR_FIRST.search(low[1])
    return (first, last) if is_one_zone and is_sortable and "M" not in low[2] else None


def _ends_in_either_order(values: list[str]) -> tuple[str, str] | None:
    dates = [date for date in map(_DAY_AND_MONTH.fullmatch, values) if date]
    ends = set()
    for day, month in ((1, 2), (2, 1)) if len(dates) == len(values) else ():
        keyed = [(date[3], int(date[month]), int(date[day]), date[4], date[0]) for date in dates]
        if all(key[1] <= 12 for key in keyed):
            ends.add((min(keyed)[-1], max(keyed)[-1]))
    return ends.pop() if len(ends) == 1 else None


def moments(values: list[str]) -> list[float]:
    """Seconds since the first value. Empty unless all are in ISO 8601."""
    try:
        times = list(map(datetime.fromisoformat, values))
        return list(map(timedelta.total_seconds, map(sub, times, times[:1] * len(times))))
    except (ValueError, TypeError):  # the second for a mix of local and zoned times
        return []


def rough_dates(values: list[str]) -> list[float]:
    """Empty unless each value has a date where the first has."""
    first = _YEAR_FIRST.search(values[0]) or _YEAR_LAST.search(values[0])
    if not first:
        return []
    starts = [value[: first.end() + _LEEWAY] for value in values]
    seconds = {}
    for start in set(starts):
        if not (date := first.re.search(start)):
            return []
        days = sum(map(mul, map(int, date.groups()), _DAYS_IN))
        seconds[start] = float(days * DAY)
    return list(map(seconds.__getitem__, starts))


def clock_seconds(texts: list[str]) -> list[float]:
    """Empty unless each text has one time of day."""
    clocks = CLOCK.findall("\n".join(texts))
    seconds = [float(h) * 3600 + float(m) * 60 + float(s) for h, m, s in clocks]
    return seconds if len(seconds) == len(texts) else []
