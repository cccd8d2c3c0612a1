"""TOON, a line-oriented spelling of JSON that names a table's columns once."""

from decimal import Decimal
from typing import Any

import toon_format

from cavebase.errors import CaveError
from cavebrowse.engine import exact_json


def encode(json_text: str, *, delimiter: str = ",", indent: int = 2) -> str:
    """Every digit survives, in TOON's canonical spelling: 1.50 becomes 1.5."""
    try:
        value = exact_json.parse(json_text, Decimal)
        return toon_format.dumps(value, delimiter=delimiter, indent_size=indent)
    except (ValueError, ArithmeticError) as error:
        reason = error if isinstance(error, ValueError) else "a number is out of range"
        raise CaveError(
            "cave_invalid_json", f"cannot encode this ({reason}); give one valid JSON value"
        ) from None


def decode(toon_text: str, *, indent: int = 2, strict: bool = True) -> str:
    """Compact JSON, with numbers as the document spells them."""
    try:
        return exact_json.write(_parse(toon_text, indent=indent, strict=strict))
    except ValueError as error:
        raise CaveError(
            "cave_invalid_toon", f"{str(error)[:300]}; mend the document or encode it again"
        ) from None


def encode_report(json_text: str) -> dict[str, Any]:
    """Caveman's fields. Input that is not JSON comes back as it is, and `note` says why."""
    try:
        output, note = encode(json_text), ""
    except CaveError as error:
        output, note = json_text, error.message
    encoded = not note
    before, after = (len(text.encode(errors="replace")) for text in (json_text, output))
    if encoded and after >= before:
        note = "TOON is not smaller than this JSON"
    return {
        "output": output,
        "encoded": encoded,
        "input_bytes": before,
        "output_bytes": after,
        "note": note,
    }


def lossless_toon(json_text: str) -> str | None:
    """The TOON form, unless it would change a value or the spelling of a number."""
    try:
        text = encode(json_text)
        return text if _parse(text) == exact_json.parse(json_text) else None
    except (CaveError, ValueError, RecursionError):
        return None


def _parse(text: str, *, indent: int = 2, strict: bool = True) -> Any:
    return toon_format.loads(
        text, indent_size=indent, strict=strict, parse_int=_number, parse_float=_number
    )


def _number(spelling: str) -> exact_json.Number:
    negative_zero = spelling[0] == "-" and not spelling.lower().partition("e")[0].strip("-0.")
    return exact_json.Number("0" if negative_zero else spelling)
