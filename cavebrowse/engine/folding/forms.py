"""The form of a value: what is left when its numbers and identifiers are masked."""

import math
import re
from collections.abc import Iterable, Iterator

MASK = "\0"  # no text that we shorten has one
_APART = "\1"
_ZEROED = bytes.maketrans(b"123456789", b"000000000")
_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_HEX = r"0x[0-9a-fA-F]++|(?=[a-f]{0,30}\d)[0-9a-f]{6,}+(?!\.\d)"
_RANDOM = r"(?=[A-Za-z]{0,30}+\d{1,30}+[A-Za-z]{1,30}+\d)[A-Za-z0-9]{6,}+"
SLOT = re.compile(
    rf"(?<![A-Za-z0-9])(?:{_UUID}|{_HEX}|{_RANDOM})(?![A-Za-z0-9])"
    r"|\d++(?:[.,]\d++|['’\xa0\u202f]\d{3})*+"
)
_UUID_TAIL = re.compile(rb"-[0a-f]{4}-[0a-f]{12}")
_ZEROED_UUID = re.compile(rb"\b[0a-f]{8}(?:-[0a-f]{4}){3}-[0a-f]{12}\b")
_ZEROED_ID = re.compile(rb"0[a-f]{1,20}+0[0a-f]{4,64}+(?![A-Za-z0])")
_BLUNT_ID = b"0a00000"
_WITH_POINT = re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d+)(?:\.\d+)?")  # 1,400.50
_WITH_COMMA = re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?")  # 1.400,50
_SPACED = re.compile(r"[-+]?\d{1,3}(?:[ '’\xa0\u202f]\d{3})*(?:[.,]\d+)?")  # 1 400,50
_SPACING = str.maketrans("", "", " '’\xa0\u202f")


def form_of(value: str) -> str:
    return SLOT.sub(MASK, value.replace(MASK, " "))


def forms_of(values: list[str]) -> list[str]:
    """As `form_of` each, but faster: once blunted, most values of a column are the same."""
    blunt = blunted(values)
    return list(map({value: form_of(value) for value in set(blunt)}.__getitem__, blunt))


def blunted(texts: list[str]) -> list[str]:
    """Texts of the same forms, with every digit 0 and long identifiers alike."""
    joined = _APART.join(texts)
    if joined.count(_APART) != len(texts) - 1:
        return texts
    # Bytes translate many times faster than text beyond ASCII does.
    data = joined.encode(errors="surrogatepass").translate(_ZEROED)
    if _UUID_TAIL.search(data):
        data = _ZEROED_UUID.sub(_BLUNT_ID, data)
    return _ZEROED_ID.sub(_BLUNT_ID, data).decode(errors="surrogatepass").split(_APART)


def slots_of(values: list[str]) -> list[list[str]]:
    """What the masks stand for in values of one form, as a column for each mask."""
    literals = SLOT.split(values[0])
    count = len(literals) - 1
    if count == 1:
        part = slice(len(literals[0]), -len(literals[1]) or None)
        return [[value[part] for value in values]]
    found = SLOT.findall(_APART.join(values))
    return [found[at::count] for at in range(count)] if len(found) == count * len(values) else []


def numbers_in(values: list[str]) -> list[float] | None:
    """The values as numbers, for comparing only. None unless all of them are."""
    return next(readings(values), None)


def readings(values: list[str]) -> Iterator[list[float]]:
    """Each way to read all the values as numbers, the likelier first: 1.400 may be 1400 or 1.4."""
    if not (values and values[0][-1:].isdigit()):
        return
    joined = "".join(values)
    if any(chr(sign) in joined for sign in _SPACING) and all(map(_SPACED.fullmatch, values)):
        values = [value.translate(_SPACING) for value in values]
    if "," in joined and all(map(_WITH_POINT.fullmatch, values)):
        yield from _finite(value.replace(",", "") for value in values)
    if ("," in joined or "." in joined) and all(map(_WITH_COMMA.fullmatch, values)):
        yield from _finite(value.replace(".", "").replace(",", ".") for value in values)
    if "_" not in joined:  # which Python would pass over
        yield from _finite(values)


def _finite(values: Iterable[str]) -> list[list[float]]:
    try:
        numbers = list(map(float, values))
    except ValueError:
        return []
    return [numbers] if math.isfinite(sum(numbers)) else []
