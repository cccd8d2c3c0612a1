"""Each method of a browser, as the call that it makes and the way to read the answer."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from functools import partial
from operator import attrgetter
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from cavebase.errors import UsageError
from cavebrowse.frontends.python.results import Changes, Snapshot
from cavebrowse.frontends.python.rows import Rows
from cavebrowse.operations.results import Result

T = TypeVar("T")
Path = str | os.PathLike[str]
Uid = int | str
Word = str | int | float | os.PathLike[str]


class Method(NamedTuple, Generic[T]):
    operation: str
    args: dict[str, Any]
    read: Callable[[Any], T]


def snapshot(
    url: str | None = None,
    query: str | None = None,
    *,
    budget: int | None = None,
    full: bool = False,
    under: Uid | None = None,
    interactive: bool = False,
    text: bool = False,
    urls: bool = False,
    diff: bool = False,
    wait: int | None = None,
    timeout: int | None = None,
) -> Method[Snapshot]:
    """Open `url` or look at the current page, whole or by query. Times are in milliseconds."""
    return Method("snapshot", {**locals(), "json": True}, _fields(Snapshot))


def act(
    target: Uid,
    action: str,
    *values: Word,
    query: str | None = None,
    budget: int | None = None,
    full: bool = False,
    timeout: int | None = None,
) -> Method[Changes]:
    """Act on a uid, a description such as 'button "Save"', or "page"."""
    return steps(
        [(target, action, *values)], query=query, budget=budget, full=full, timeout=timeout
    )


def steps(
    steps: Sequence[Sequence[Word]],
    *,
    query: str | None = None,
    budget: int | None = None,
    full: bool = False,
    timeout: int | None = None,
) -> Method[Changes]:
    """Take several steps, each (target, action, *values). The first failure stops them."""
    return Method("act", {**locals(), "steps": plain(steps)}, _fields(Changes))


def rows(
    url: str | None = None,
    target: Uid | None = None,
    *,
    all: bool = False,
    max_rows: int | None = None,
    sql: str | None = None,
    urls: bool = False,
    output: Path | None = None,
    model: type[Any] | None = None,
    timeout: int | None = None,
) -> Method[Rows]:
    """A table, grid or list of cards as dicts, or as instances of a pydantic `model`."""
    if model is not None and not hasattr(model, "model_validate"):
        raise UsageError("model is no pydantic model; give a subclass of pydantic.BaseModel")
    args = {**locals(), "output": plain(output), "numbers": model is not None}
    del args["model"]
    if url and url.startswith("ccr_"):
        args |= {"url": None, "target": url}
    return Method("rows", args, partial(Rows, model=model))


def save_flow(file: Path, params: Mapping[str, str] | None = None) -> Method[str]:
    """Write the steps so far as a flow. Wherever a value of `params` stands, it is a parameter."""
    return Method("flow save", {"file": plain(file), "param": _pairs(params)}, _text)


def start_flow() -> Method[str]:
    """Forget the steps so far."""
    return Method("flow start", {}, _text)


def run_flow(
    file: Path,
    params: Mapping[str, str] | None = None,
    *,
    from_step: int | None = None,
    each: Path | None = None,
    jobs: int = 1,
    again: Sequence[Literal["failed", "unknown"]] = (),
    output: Path | None = None,
    junit: Path | None = None,
    grid: str | None = None,
    timeout: int | None = None,
) -> Method[list[dict[str, str]]]:
    """Replay a flow, and return the rows that it took. With `each`, they have each outcome too."""
    args = {name: plain(value) for name, value in locals().items() if name != "params"}
    return Method("flow run", args | {"param": _pairs(params)}, attrgetter("rows"))


def _pairs(params: Mapping[str, str] | None) -> list[str]:
    return [f"{name}={value}" for name, value in (params or {}).items()]


def evaluate(
    expression: str,
    *,
    on: Uid | None = None,
    budget: int | None = None,
    timeout: int | None = None,
) -> Method[Any]:
    """The value of a JavaScript expression. Over a `budget`, its start as text, with a handle."""
    args = {**locals(), "full": budget is None}
    return Method("eval", args, attrgetter("result"))


def recover(
    handle: str, query: str | None = None, *, budget: int | None = None, full: bool = False
) -> Method[bytes]:
    """The exact bytes behind a handle, or a view of them as UTF-8 if anything more is asked."""
    return Method("recover", {**locals()}, _data)


def screenshot(
    target: Uid | None = None, *, full: bool = False, marks: bool = False
) -> Method[bytes]:
    """A PNG of the viewport, the whole page or one element."""
    return Method("screenshot", {**locals(), "inline": True}, _data)


def inspect(
    target: Uid = "page", *properties: str, budget: int | None = None, full: bool = False
) -> Method[str]:
    """What looks broken on the page, or an element's box and style rules."""
    return Method("inspect", {**locals()}, _text)


def console(*words: str, budget: int | None = None, full: bool = False) -> Method[str]:
    """The tab's console, errors first."""
    return Method("console", {**locals()}, _text)


def network(
    *words: str,
    request: int | None = None,
    budget: int | None = None,
    full: bool = False,
    har: Path | None = None,
    mock: str | None = None,
    status: int | Literal["fail", "off"] | None = None,
    body: str | None = None,
    file: Path | None = None,
) -> Method[str]:
    """The tab's requests, failures first, or one of them in full. Or save them, or set a mock."""
    return Method("network", {name: plain(value) for name, value in locals().items()}, _text)


def tabs(
    action: Literal["list", "open", "switch", "close"] = "list", tab: int | str | None = None
) -> Method[str]:
    """List the tabs, open one with a URL, or switch to or close one by its number."""
    return Method("tabs", {**locals()}, _text)


def state(action: Literal["save", "load"], file: Path) -> Method[str]:
    """Save or load cookies and localStorage, in Playwright's storage-state format."""
    return Method("state", {"action": action, "file": plain(file)}, _text)


def plain(value: Any) -> Any:
    """Paths as text, however deep in lists they are."""
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _fields(kind: type[T]) -> Callable[[Result], T]:
    return lambda result: kind(*(getattr(result, field.name) for field in fields(kind)))  # type: ignore[arg-type]


_text, _data = attrgetter("text"), attrgetter("data")
