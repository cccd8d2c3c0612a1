"""Finds the tools in a catalog and shortens each."""

from typing import Any, NamedTuple

from cavebrowse.engine import exact_json
from cavebrowse.engine.catalog.descriptions import shorten
from cavebrowse.engine.catalog.schemas import shrink_schema

_SCHEMA_KEYS = ("inputSchema", "input_schema", "parameters", "outputSchema", "output_schema")
_FOR_DISPLAY = ("title", "icons", "examples", "input_examples")
# What MCP clients assume when a hint is absent. That a tool destroys is too grave to leave unsaid.
_DEFAULT_HINTS = {
    "readOnlyHint": False,
    "idempotentHint": False,
    "openWorldHint": True,
}


class Shrunk(NamedTuple):
    name: str
    before: str
    after: str


def is_catalog(json_text: str) -> bool:
    return _read(json_text) is not None


def shrink_catalog(json_text: str) -> str | None:
    """The same document as compact JSON with every tool shortened, or None if it is no catalog."""
    if (catalog := _read(json_text)) is None:
        return None
    document, tools = catalog
    try:
        tools[:] = map(_shrink_tool, tools)
        return exact_json.write(document)
    except (ValueError, RecursionError):
        return None


def shrink_each(json_text: str) -> list[Shrunk] | None:
    """Each tool as compact JSON, before and after."""
    if (catalog := _read(json_text)) is None:
        return None
    try:
        return [
            Shrunk(_name(tool), exact_json.write(tool), exact_json.write(_shrink_tool(tool)))
            for tool in catalog[1]
        ]
    except (ValueError, RecursionError):
        return None


def _read(json_text: str) -> tuple[Any, list[Any]] | None:
    """The document, and the list of tools within it."""
    if not any(f'"{key}"' in json_text for key in (*_SCHEMA_KEYS, "function")):
        return None
    try:
        document = exact_json.parse(json_text)
    except ValueError:
        return None
    tools = document
    for wrapper in ("result", "tools", "functions"):
        if isinstance(tools, dict):
            tools = tools.get(wrapper, tools)
    if not isinstance(tools, list) or not all(map(_name, tools)):
        return None
    return (document, tools) if any(map(_declares_arguments, tools)) else None


def _definition(tool: dict[str, Any]) -> dict[str, Any]:
    """OpenAI's chat API wraps the definition once more."""
    inner = tool.get("function")
    return inner if isinstance(inner, dict) else tool


def _name(tool: Any) -> str:
    """A provider's built-in tool may have only a type."""
    name = (_definition(tool).get("name") or tool.get("type")) if isinstance(tool, dict) else None
    return name if isinstance(name, str) else ""


def _declares_arguments(tool: dict[str, Any]) -> bool:
    # Plenty of ordinary records have a name and "parameters", so those must look like a schema.
    definition = _definition(tool)
    parameters = definition.get("parameters")
    return "name" in definition and (
        isinstance(definition.get("inputSchema", definition.get("input_schema")), dict)
        or (tool.get("type") == "function" and "description" in definition)
        or (isinstance(parameters, dict) and parameters.get("type") in ("object", "OBJECT"))
    )


def _shrink_tool(tool: dict[str, Any]) -> dict[str, Any]:
    if (definition := _definition(tool)) is not tool:
        return {**tool, "function": _shrink_tool(definition)}
    described = bool(tool.get("description"))
    shrunk = {k: v for k, v in tool.items() if not (k in _FOR_DISPLAY and described)}
    if isinstance(tool.get("description"), str):
        shrunk["description"] = shorten(tool["description"])
    for key in _SCHEMA_KEYS:
        if key in tool:
            shrunk[key] = shrink_schema(tool[key])
    if isinstance(tool.get("annotations"), dict):
        shrunk["annotations"] = _telling_hints(tool["annotations"])
        if not shrunk["annotations"]:
            del shrunk["annotations"]
    return shrunk


def _telling_hints(annotations: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in annotations.items()
        if key != "title" and not (key in _DEFAULT_HINTS and value is _DEFAULT_HINTS[key])
    }
