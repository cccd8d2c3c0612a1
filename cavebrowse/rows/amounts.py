"""Reads a column of amounts, such as $1,204.50 or 1.204,50 €, as numbers."""

import re
import unicodedata
from typing import NamedTuple

Value = str | int | float | None

_AMOUNT = re.compile(
    r"(?P<open>\()?(?P<sign>[-+−–]?) ?"
    r"(?P<before>(?:[A-Z]{0,3}[^\w\s.,()+−–-]|[A-Z]{3} |kr\.? |Rs\.? ?)?) ?(?P<inner>[-−]?)"
    r"(?P<digits>\d(?:[\d.,'’ ]*\d)?|\.\d+) ?"
    r"(?P<after>[^\w\s.,()+-]|[A-Z]{3}|kr\.?|zł|Kč|Ft|円|元|원)?(?(open)\))"
)
_WITH_A_POINT = re.compile(r"(?:\d{1,3}(?:[,'’ ]\d{2,3})*[,'’ ]\d{3}|\d*)(?:\.\d+)?")
_WITH_A_COMMA = re.compile(r"(?:\d{1,3}(?:[.'’ ]\d{3})+|\d+)(?:,\d+)?")
_NOTHING = frozenset(("", "-", "–", "—", "n/a", "na", "none", "null", "?"))
_COMMA_LANGUAGES = frozenset(
    "bg cs da de el es fi fr hr hu id it nb nl no pl pt ro ru sk sl sr sv tr uk vi".split()
)
_MOST_DIGITS = 15


class Column(NamedTuple):
    values: list[Value]
    is_numeric: bool
    doubt: str = ""  # what a sum or comparison of it should say


def read_column(cells: list[str], language: str = "") -> Column:
    """One way of writing numbers holds for the whole column. Identifiers such as 007 stay text."""
    found = [None if cell.lower() in _NOTHING else _match(cell) or cell for cell in cells]
    amounts = [each for each in found if isinstance(each, re.Match)]
    digits = [amount["digits"] for amount in amounts]
    by_point, by_comma = (
        sum(bool(form.fullmatch(d)) for d in digits) for form in (_WITH_A_POINT, _WITH_A_COMMA)
    )
    is_an_identifier = any(
        re.match(r"0\d", d) or len(re.sub(r"\D", "", d.partition(".")[0])) > _MOST_DIGITS
        for d in digits
    )
    if is_an_identifier or 5 * max(by_point, by_comma) <= 3 * sum(
        each is not None for each in found
    ):
        return Column(list(cells), False)
    has_comma = by_comma > by_point or (
        by_comma == by_point and language[:2].lower() in _COMMA_LANGUAGES
    )
    values = [_number(each, has_comma) if isinstance(each, re.Match) else each for each in found]
    doubts = []
    if by_comma == by_point and (
        unclear := next((d for d in digits if re.search(r"[.,]", d)), None)
    ):
        doubts.append(f"reads {unclear} as {_digits(unclear, has_comma)}")
    if texts := sum(isinstance(value, str) for value in values):
        doubts.append(f"has {texts} of text, not numbers")
    if len(units := {(a["before"] or a["after"] or "").strip() for a in amounts} - {""}) > 1:
        doubts.append(f"mixes {' and '.join(sorted(units)[:4])}")
    return Column(values, True, " and ".join(doubts))


def _match(cell: str) -> re.Match[str] | None:
    found = _AMOUNT.fullmatch(" ".join(cell.split()))
    signs = (
        c
        for c in (found["before"] + (found["after"] or "") if found else "")
        if not c.isalpha() and c not in ". %"
    )
    return found if all(unicodedata.category(sign) == "Sc" for sign in signs) else None


def _number(amount: re.Match[str], has_comma: bool) -> Value:
    if not (_WITH_A_COMMA if has_comma else _WITH_A_POINT).fullmatch(amount["digits"]):
        return amount.string
    is_negative = amount["open"] or amount["inner"] or amount["sign"] not in ("", "+")
    return _digits(amount["digits"], has_comma) * (-1 if is_negative else 1)


def _digits(text: str, has_comma: bool) -> int | float:
    plain = re.sub(r"[^\d,]" if has_comma else r"[^\d.]", "", text).replace(",", ".")
    return float(plain) if "." in plain else int(plain)
