"""Checks arguments against an operation's parameters, alike for every front end."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cavebase.errors import UsageError
from cavebase.steps import read_steps
from cavebrowse.operations.model import Operation, Param, Request


def request_of(operation: Operation, given: Mapping[str, Any]) -> Request[Any]:
    args = validate(operation.name, operation.params, given)
    steps = {p.name: read_steps(args[p.name]) for p in operation.params if p.kind == "steps"}
    return operation.request(**args | steps)


def validate(caller: str, params: Sequence[Param], given: Mapping[str, Any]) -> dict[str, Any]:
    """Every parameter, with defaults filled in. `caller` names the operation or tool in errors."""
    known = [param.name for param in params]
    for name in given:
        if name not in known:
            hint = suggestion(name, known) or f"it takes {', '.join(known)}"
            raise UsageError(f"{caller} has no argument {name!r}; {hint}")
    return {p.name: _argument(caller, p, given.get(p.name)) for p in params}


def suggestion(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word.lower(), list(known), n=1, cutoff=0.75)
    return f"did you mean {close[0]}?" if close else ""


def _argument(caller: str, param: Param, value: Any) -> Any:
    if value is None or value == []:
        if param.required:
            what = (param.metavar or param.name.upper()) if param.positional else param.flag
            raise UsageError(f"{caller} needs {what}; see `cavebrowse {caller} --help`")
        return [] if param.many else False if param.kind == "flag" else param.default
    if param.kind == "steps":
        return [[_text(param, word) for word in _list(param, s)] for s in _list(param, value)]
    if param.many:
        values = value if isinstance(value, list | tuple) else [value]
        return [_single(param, each) for each in values]
    return _single(param, value)


def _list(param: Param, value: Any) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise UsageError(f'{param.name} is a list of lists; give it as [["7", "click"]]')
    return list(value)


def _single(param: Param, value: Any) -> Any:
    if param.kind == "flag":
        if not isinstance(value, bool):
            raise UsageError(f"{param.name} is {_shown(value)}; give true or false")
        return value
    return _number(param, value) if param.kind == "int" else _text(param, value)


def _number(param: Param, value: Any) -> int:
    try:
        number = None if isinstance(value, bool) else int(str(value).removesuffix(".0"))
    except ValueError:
        number = None
    if number is None or not param.minimum <= number <= param.maximum:
        raise UsageError(
            f"{param.name} is {_shown(value)}; "
            f"give a whole number from {param.minimum} to {param.maximum}"
        )
    return number


def _text(param: Param, value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise UsageError(f"{param.name} is {_shown(value)}; give text")
    text = str(value)
    if len(text.encode(errors="replace")) > param.maximum:
        raise UsageError(f"{param.name} is over {param.maximum} bytes; shorten it")
    if param.kind == "path" and "\0" in text:
        raise UsageError(f"{param.name} holds a NUL character; give a file's path")
    if param.choices and text.lower() not in param.choices:
        raise UsageError(f"{param.name} is {_shown(text)}; use {', '.join(param.choices)}")
    return text.lower() if param.choices else text


def _shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
