"""Texts as evidence of identity: which parts last, and which tick by themselves.

Nothing here knows a language. A figure is told from a name's number by how it is written.
"""

import re
from functools import lru_cache

_SEPARATOR = re.compile(r"\s[·•|–—-]\s|[,;，、：]\s(?!\d{4}\b)|[，、()（）]")
_BULLET = re.compile(r"\s[·•|]\s")
# Times that run: a clock with seconds, or a number with a unit's symbol.
_RUNNING = r"\d+:\d\d:\d\d(?:\.\d+)?|\d+(?:[.,]\d+)? ?(?:ms|s|se[ckg]\w*|min\w*|h)\b"
_FIGURE = re.compile(
    rf"(?<![A-Za-z\d#./:-])(?:(?P<running>{_RUNNING})"
    r"|(?P<share>[-+−]?\d[\d.,]* ?%)"
    r"|(?P<clock>\d\d?:\d\d)"
    r"|(?P<amount>\d[\d.,]*[.,]\d\d)(?![\w.]\w)"
    r"|(?P<count>\d{1,3}(?= ?[^\W\d_]| ?/ ?\d+$|\))))(?!\d)"
)
_RUNNING_TIME = re.compile(_RUNNING)
_LABEL_BEFORE = re.compile(r"([^\W\d_])[^\W\d_]*\.? ?$")
_TALLY = re.compile(r"(?:^|(?<=: ))[-+]?\d\d?$")
_LARGEST_TICK = 0.1  # of an amount
_LONGEST_TICK = 120  # seconds, of a clock that shows minutes and seconds


@lru_cache(maxsize=2**13)
def pieces(text: str) -> tuple[str, ...]:
    """A status often shares its text with a name, as in "Bench – sent"."""
    parts = (" ".join(part.split()).strip("·•|–— ") for part in _SEPARATOR.split(text))
    return tuple(filter(None, parts))


@lru_cache(maxsize=2**13)
def phrases(text: str) -> tuple[str, ...]:
    """Parted only by marks that no name holds, so "Acme, Inc." stays whole."""
    parts = (" ".join(part.split()).strip("·•| ") for part in _BULLET.split(text))
    return tuple(filter(None, parts))


@lru_cache(maxsize=2**13)
def lasting(text: str) -> str:
    """The text with `#` for each figure that may tick."""
    return _FIGURE.sub(lambda found: "#" if _may_tick(found) else found[0], text)


def _may_tick(figure: re.Match[str]) -> bool:
    """After a capitalised word a number is part of a name, as in "Room 12 east"."""
    label = _LABEL_BEFORE.search(figure.string, max(0, figure.start() - 30), figure.start())
    return figure.lastgroup in ("running", "share") or not (label and label[1].isupper())


def has_ticked(old: str, new: str) -> bool:
    """Whether two texts differ in no more than what a clock, a count or a price does by itself."""
    if old == new:
        return True
    pairs = zip(_FIGURE.finditer(old), _FIGURE.finditer(new), strict=False)
    return lasting(old) == lasting(new) and all(_is_a_tick(*pair) for pair in pairs)


def _is_a_tick(old: re.Match[str], new: re.Match[str]) -> bool:
    if old[0] == new[0] or old.lastgroup in ("running", "share", "count"):
        return True
    before, after = (int(re.sub(r"\D", "", figure[0])[:18]) for figure in (old, new))
    if old.lastgroup == "amount":
        return abs(after - before) <= _LARGEST_TICK * before
    on_a_schedule = before % 5 == after % 5 == 0  # 10:30 and 11:00 are two appointments
    return abs(after - before) <= _LONGEST_TICK and not on_a_schedule


def reads_the_same(old: str, new: str) -> bool:
    """For a heading or a caption, where a small number at the end is a tally, as in "Count: 2"."""
    return has_ticked(_TALLY.sub("", old), _TALLY.sub("", new))


def is_a_tally(text: str) -> bool:
    return bool(_TALLY.fullmatch(text))


def without_countdown(name: str) -> str:
    """A name may hold a running time, as in "Resend in 9s", unless that is all that it says."""
    rest = _RUNNING_TIME.sub("", name)
    return rest if any(map(str.isalpha, rest)) else name
