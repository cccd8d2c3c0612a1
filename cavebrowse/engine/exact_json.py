"""JSON that is read and written again with every value and number spelling intact."""

import json
from collections.abc import Callable
from typing import Any, NoReturn

import msgspec

Number = msgspec.Raw


def parse(text: str, number: Callable[[str], object] = Number, *, finite: bool = True) -> Any:
    """Raises ValueError for anything that could not be written back, such as a repeated key.

    Unless `finite`, NaN and Infinity are numbers, as Python writes them.
    """
    try:
        return json.loads(
            text.removeprefix("\ufeff"),
            parse_int=number,
            parse_float=number,
            parse_constant=_refuse if finite else number,
            object_pairs_hook=_object,
        )
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def write(value: object) -> str:
    """Compact JSON. Raises ValueError for a lone surrogate."""
    try:
        return msgspec.json.encode(value).decode()
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members: dict[str, object] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"the key {key[:60]!r} stands twice in one object")
        members[key] = value
    return members


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON number")
