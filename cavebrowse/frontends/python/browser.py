"""The two browsers. Their methods are written once, in `requests`."""

import inspect
import json
import os
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Concatenate, ParamSpec, Self, TypedDict, TypeVar, Unpack

from cavebase.errors import CaveError, UsageError
from cavebrowse import operations
from cavebrowse.frontends.python import requests
from cavebrowse.frontends.python.requests import Path, Request
from cavebrowse.ipc.async_session import AsyncSession
from cavebrowse.ipc.session import OPTIONS, Session, options_of
from cavebrowse.operations.validate import validate

P = ParamSpec("P")
T = TypeVar("T")


class Options(TypedDict, total=False):
    """The command line's launch options and policies, under the same names."""

    cdp: str
    headed: bool
    profile: Path
    viewport: str
    header: Sequence[str]
    proxy: str
    auth: str
    insecure: bool
    allow_domain: Sequence[str]
    deny_domain: Sequence[str]
    read_only: bool
    deny_action: Sequence[str]
    root: Sequence[Path]
    policy: Path


def _session(name: str, options: Options) -> Session:
    declared = operations.named("policy")._replace(name="Browser", params=OPTIONS)
    given = {key: requests.plain(value) for key, value in options.items()}
    if empty := [key for key in ("allow_domain", "root") if given.get(key) == []]:
        raise UsageError(f"{empty[0]} is empty, which would limit nothing; fill it or leave it out")
    checked = validate(declared, given)
    return Session("python", options_of(checked, os.environ), os.environ, name)


@contextmanager
def _plain_output() -> Iterator[None]:
    """A failed `act` has printed its envelope, of which callers want the text."""
    try:
        yield
    except CaveError as error:
        error.output = error.output and json.loads(error.output)["note"]
        raise


def _blocking(build: Callable[P, Request[T]]) -> Callable[Concatenate["Browser", P], T]:
    def method(self: "Browser", /, *args: P.args, **kwargs: P.kwargs) -> T:
        request = build(*args, **kwargs)
        with _plain_output():
            return request.read(self._session.call(request.operation, request.args))

    _describe(method, build)
    return method


def _awaited(
    build: Callable[P, Request[T]],
) -> Callable[Concatenate["AsyncBrowser", P], Coroutine[Any, Any, T]]:
    async def method(self: "AsyncBrowser", /, *args: P.args, **kwargs: P.kwargs) -> T:
        request = build(*args, **kwargs)
        with _plain_output():
            return request.read(await self._session.call(request.operation, request.args))

    _describe(method, build)
    return method


def _describe(method: Any, build: Callable[..., Any]) -> None:
    """For `help()` and for tools that read signatures."""
    signature = inspect.signature(build)
    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    method.__name__, method.__doc__ = build.__name__, build.__doc__
    method.__signature__ = signature.replace(
        parameters=[receiver, *signature.parameters.values()],
        return_annotation=signature.return_annotation.__args__[0],
    )


class Browser:
    """A browser of its own, which starts with the first page and ends with `close` or the process.

    With `session`, it joins that session of the command line instead, and leaves it running.
    """

    def __init__(self, *, session: str = "", **options: Unpack[Options]) -> None:
        self._session = _session(session, options)

    snapshot = _blocking(requests.snapshot)
    act = _blocking(requests.act)
    steps = _blocking(requests.steps)
    eval = _blocking(requests.evaluate)
    recover = _blocking(requests.recover)
    screenshot = _blocking(requests.screenshot)
    console = _blocking(requests.console)
    network = _blocking(requests.network)
    tabs = _blocking(requests.tabs)
    state = _blocking(requests.state)

    def close(self) -> None:
        self._session.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncBrowser:
    """`Browser` for asyncio. Cancelling a call stops it in the browser too."""

    def __init__(self, *, session: str = "", **options: Unpack[Options]) -> None:
        self._session = AsyncSession(_session(session, options))

    snapshot = _awaited(requests.snapshot)
    act = _awaited(requests.act)
    steps = _awaited(requests.steps)
    eval = _awaited(requests.evaluate)
    recover = _awaited(requests.recover)
    screenshot = _awaited(requests.screenshot)
    console = _awaited(requests.console)
    network = _awaited(requests.network)
    tabs = _awaited(requests.tabs)
    state = _awaited(requests.state)

    async def close(self) -> None:
        await self._session.release()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
