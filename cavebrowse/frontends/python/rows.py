"""What `Browser.rows` returns."""

import warnings
from decimal import Decimal
from typing import Any, get_args

from cavebase.errors import CaveError
from cavebase.text import letters, quote
from cavebrowse.operations import results


class Rows(list[Any]):
    """A list of dicts, or of a model's instances. It warns if it is only a part of the list."""

    def __init__(self, result: results.Rows, model: type[Any] | None = None) -> None:
        self.text = result.text
        self.complete = result.complete
        self.recovery_handle = result.recovery_handle
        super().__init__(_instances(result, model) if model else result.fields()["rows"])
        if not result.complete:
            warnings.warn(f"these are not all the rows: {result.ending}", stacklevel=3)


def _instances(result: results.Rows, model: type[Any]) -> list[Any]:
    """A field takes the column of its name or alias, whatever the case, spaces and signs."""
    places = {letters(name): at for at, name in reversed([*enumerate(result.columns)])}
    numbers = result.numbers or result.rows
    taken = {}
    for name, field in model.model_fields.items():
        key = field.validation_alias if isinstance(field.validation_alias, str) else name
        is_a_number = {int, float, Decimal} & {field.annotation, *get_args(field.annotation)}
        if (at := places.get(letters(key), places.get(letters(name)))) is not None:
            taken[key] = at, numbers if is_a_number else result.rows, field
    instances = []
    for row in range(len(result.rows)):
        values = {key: (source[row][at], field) for key, (at, source, field) in taken.items()}
        given = {
            k: v for k, (v, field) in values.items() if v not in ("", None) or field.is_required()
        }
        try:
            instances.append(model.model_validate(given))
        except ValueError as error:
            columns = ", ".join(map(quote, result.columns))
            problem = " ".join(str(error).split())[:300]
            cause = f"row {row + 1} does not fit {model.__name__} ({problem})"
            raise CaveError("cave_rows_invalid", cause, f"the columns are {columns}") from error
    return instances
