"""Removes a JSON Schema's annotations, leaving what it accepts unchanged.

The walk follows the keywords that hold schemas and nothing else. That is how a parameter called
"title", or a default with a "description" member, stays apart from the keywords of those names.
"""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from cavebrowse.engine.catalog.descriptions import adds_words, shorten

_ANNOTATIONS = frozenset({"title", "examples", "example", "$schema", "$comment"})
_HOLD_SCHEMAS = frozenset(
    {
        *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"),
        *("additionalProperties", "unevaluatedProperties", "propertyNames", "contentSchema"),
        *("allOf", "anyOf", "oneOf", "not", "if", "then", "else"),
    }
)
_NAME_SCHEMAS = frozenset(
    {"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
)


def shrink_schema(schema: Any) -> Any:
    """The title of the whole schema is the name of some class, and always goes."""
    title = schema.get("title") if isinstance(schema, dict) else None
    unwanted = _ANNOTATIONS - set(_pointed_through(schema))
    return _shrink(schema, unwanted, title if isinstance(title, str) else "")


def _shrink(schema: Any, unwanted: frozenset[str], name: str) -> Any:
    if isinstance(schema, list):
        return [_shrink(each, unwanted, name) for each in schema]
    if not isinstance(schema, dict):
        return schema
    shrunk = {}
    for key, value in schema.items():
        if key in _HOLD_SCHEMAS:
            shrunk[key] = _shrink(value, unwanted, name)
        elif key in _NAME_SCHEMAS and isinstance(value, dict):
            shrunk[key] = {own: _shrink(each, unwanted, own) for own, each in value.items()}
        elif key == "description" and isinstance(value, str):
            shrunk[key] = shorten(value)
        elif key not in unwanted or _explains(key, schema, name):
            shrunk[key] = value
    return shrunk


def _explains(key: str, schema: dict[str, Any], name: str) -> bool:
    """Whether an annotation says something of a parameter that nothing else does."""
    value, description = schema[key], schema.get("description") or ""
    if key == "title":
        # Some generators put parameters straight into the schema, without "properties".
        return not isinstance(value, str) or adds_words(value, f"{name} {description}")
    if key == "$comment":
        return not description
    return key != "$schema" and not ("enum" in schema or "properties" in schema)


def _pointed_through(value: Any) -> Iterator[str]:
    """The keywords on the way to any `$ref` target."""
    if isinstance(value, list):
        for each in value:
            yield from _pointed_through(each)
    elif isinstance(value, dict):
        if isinstance(reference := value.get("$ref"), str):
            steps = iter(unquote(reference).split("/"))
            for step in steps:
                yield step
                if step in _NAME_SCHEMAS:
                    next(steps, None)
        yield from _pointed_through(list(value.values()))
