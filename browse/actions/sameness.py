"""Whether what a field holds still means what was put into it."""

import re
from decimal import Decimal
from itertools import accumulate

from cavebase.text import letters

# One number, with whatever stands before and after it, such as a currency or a unit.
_AMOUNT = re.compile(r"(\D*?)([.,]?\d(?:[\d.,'’\s]*\d)?)(\D*)")
_MINUS = re.compile(r"[-−–]")
_LEADING_MINUS = re.compile(r"(?<![\w)])[-−–]\d")
_SIGNED = re.compile(r"[-−–]?[\d.,]*\d")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_MEANINGFUL_SIGNS = "@&=<>!?*\\"
_SHORTEST_CODE = 3  # digits; the zeros that begin a postcode are part of it
_SHORTEST_PHONE = 7


def is_reformatted(wanted: str, got: str, point: str = ".", *, numeric: bool = False) -> bool:
    """Separators, letter case or padding differ, as after an input mask.

    `point` is the decimal mark of the page's language, which settles what "1,500" means.
    """
    if any(sign in wanted and sign not in got for sign in _MEANINGFUL_SIGNS):
        return False
    meant, shown = amount(wanted, point), amount(got, point)
    if meant is not None and shown is not None:
        return (
            meant == shown and _keeps_words(wanted, got) and (numeric or _keeps_zeros(wanted, got))
        )
    if len(_LEADING_MINUS.findall(wanted)) != len(_LEADING_MINUS.findall(got)):
        return False
    if letters(wanted) == letters(got):
        return bool(letters(got) or not wanted) and _keeps_points(wanted, got)
    return _padded(wanted) == _padded(got) and len(letters(got)) > len(letters(wanted))


def is_tidied(wanted: str, got: str, point: str = ".", *, numeric: bool = False) -> bool:
    """As a field is left, a page may also respell a date, or add a scheme or a dialling code."""
    if is_reformatted(wanted, got, point, numeric=numeric) or _is_same_day(wanted, got):
        return True
    own = letters(wanted)
    if own.isdecimal():
        is_phone = len(own) >= _SHORTEST_PHONE and got.startswith("+")
        return is_phone and letters(got).endswith(own.lstrip("0"))
    same_numbers = _SIGNED.findall(wanted) == _SIGNED.findall(got)
    return bool(own) and own in letters(got) and same_numbers


def amount(text: str, point: str = ".") -> Decimal | None:
    """The value of a text that is one number, however its thousands are grouped."""
    if not (found := _AMOUNT.fullmatch(text.strip())):
        return None
    before, digits, after = found.groups()
    for mark in (point, "," if point == "." else "."):
        whole, _, fraction = digits.partition(mark)
        is_grouped = re.fullmatch(r"\d*|(?!0)\d{1,3}(\D)(\d{2,3}\1)*\d{3}", whole)
        if is_grouped and (not fraction or fraction.isdecimal()):
            value = Decimal(f"{letters(whole) or 0}.{fraction or 0}")
            is_debit = "(" in before and after.endswith(")")
            minus = is_debit or (_MINUS.search(before) and not before[:1].isalpha())
            minus = minus or _MINUS.match(after) or re.search(r"\s[-−–]$", before)
            return value.copy_negate() if minus else value
    return None


def _keeps_words(wanted: str, got: str) -> bool:
    """A currency or a unit may be added beside a number, but "5" is not "5k" or "A5"."""
    meant, shown = (re.sub(r"\d", "", letters(text)) for text in (wanted, got))
    return meant == shown or not (meant or re.search(r"[^\W\d]\d|\d[^\W\d]", got))


def _keeps_zeros(wanted: str, got: str) -> bool:
    meant, shown = letters(wanted), letters(got)
    is_code = re.match(rf"0\d{{{_SHORTEST_CODE - 1}}}", wanted)
    return not is_code or meant in shown


def _keeps_points(wanted: str, got: str) -> bool:
    """Digits may be grouped anew, as long as no decimal point or part of a date moves."""
    meant, shown = _breaks(wanted, "[.,:/]"), _breaks(got, r"\W+")
    if not meant:
        return len(_breaks(got, "[.,]")) != 1
    return meant <= shown or (len(meant) > 1 and not shown)


def _breaks(text: str, marks: str) -> set[int]:
    """After how many digits one of these marks parts a number."""
    pieces = re.split(rf"(?<=\d){marks}(?=\d)", text)
    return set(accumulate(sum(map(str.isdecimal, piece)) for piece in pieces[:-1]))


def _padded(text: str) -> list[str]:
    """Its words, whatever zeros begin the parts of a date or a time."""
    if len(_breaks(text, "[.,]")) == 1:
        return [text]
    return [word.lstrip("0") for word in re.findall(r"[^\W_]+", text.casefold())]


def _is_same_day(wanted: str, got: str) -> bool:
    if not (date := _ISO_DATE.fullmatch(wanted)):
        return False
    year, month, day = map(int, date.groups())
    numbers = sorted(int(each) for each in re.findall(r"\d{1,9}", got))
    names_month = bool(re.search(r"[^\W\d]", got)) and numbers == [day, year]
    return names_month or numbers in (sorted((year, month, day)), sorted((year % 100, month, day)))
