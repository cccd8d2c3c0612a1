"""Each method of a browser, as the call that it makes and the way to read the answer."""

import json
import os
from collections.abc import Callable, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from cavebrowse.frontends.python.results import Changes, Snapshot
from cavebrowse.ipc.session import text_of

T = TypeVar("T")
Path = str | os.PathLike[str]
Uid = int | str
Word = str | int | float | os.PathLike[str]


class Request(NamedTuple, Generic[T]):
    operation: str
    args: dict[str, Any]
    read: Callable[[bytes], T]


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
) -> Request[Snapshot]:
    """Open `url` or look at the current page, whole or by query. Times are in milliseconds."""
    return Request("snapshot", {**locals(), "json": True}, _snapshot)


def act(
    target: Uid,
    action: str,
    *values: Word,
    query: str | None = None,
    budget: int | None = None,
    full: bool = False,
    timeout: int | None = None,
) -> Request[Changes]:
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
) -> Request[Changes]:
    """Take several steps, each (target, action, *values). The first failure stops them."""
    return Request("act", {**locals(), "steps": plain(steps), "json": True}, _changes)


def evaluate(
    expression: str,
    *,
    on: Uid | None = None,
    budget: int | None = None,
    timeout: int | None = None,
) -> Request[Any]:
    """The value of a JavaScript expression. Over a `budget`, its start as text, with a handle."""
    args = {**locals(), "full": budget is None, "json": True}
    return Request("eval", args, lambda output: json.loads(output)["result"])


def recover(
    handle: str, query: str | None = None, *, budget: int | None = None, full: bool = False
) -> Request[bytes]:
    """The exact bytes behind a handle, or a view of them as UTF-8 if anything more is asked."""
    return Request("recover", {**locals()}, bytes)


def screenshot(
    target: Uid | None = None, *, full: bool = False, marks: bool = False
) -> Request[bytes]:
    """A PNG of the viewport, the whole page or one element."""
    return Request("screenshot", {**locals(), "inline": True}, bytes)


def console(*words: str, budget: int | None = None, full: bool = False) -> Request[str]:
    """The tab's console, errors first."""
    return Request("console", {**locals()}, text_of)


def network(
    *words: str, request: int | None = None, budget: int | None = None, full: bool = False
) -> Request[str]:
    """The tab's requests, failures first, or one of them in full."""
    return Request("network", {**locals()}, text_of)


def tabs(
    action: Literal["list", "open", "switch", "close"] = "list", tab: int | str | None = None
) -> Request[str]:
    """List the tabs, open one with a URL, or switch to or close one by its number."""
    return Request("tabs", {**locals()}, text_of)


def state(action: Literal["save", "load"], file: Path) -> Request[str]:
    """Save or load cookies and localStorage, in Playwright's storage-state format."""
    return Request("state", {"action": action, "file": plain(file)}, text_of)


def plain(value: Any) -> Any:
    """Paths as text, however deep in lists they are."""
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _snapshot(output: bytes) -> Snapshot:
    fields = json.loads(output)
    counts = fields["tokens_before"], fields["view_tokens"]
    return Snapshot(fields["uids"], fields["recovery_handle"], *counts)


def _changes(output: bytes) -> Changes:
    fields = json.loads(output)
    return Changes(fields["note"], fields["settled"], fields["steps"])
