"""The two browsers. Their methods are written once, in `methods`."""

import inspect
import os
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Concatenate, ParamSpec, Self, TypedDict, TypeVar, Unpack

from cavebase.errors import UsageError
from cavebrowse import operations
from cavebrowse.frontends.python import methods
from cavebrowse.frontends.python.methods import Method, Path
from cavebrowse.ipc.async_client import AsyncClient
from cavebrowse.ipc.client import Client, options_of
from cavebrowse.operations.options import OPTIONS, Launching
from cavebrowse.operations.validate import request_of, validate

P = ParamSpec("P")
T = TypeVar("T")


class Options(TypedDict, total=False):
    """The command line's launch options and policies, under the same names."""

    cdp: str
    headed: bool
    profile: Path
    unshared: bool
    login: str
    state: Path
    viewport: str
    header: Sequence[str]
    proxy: str
    auth: str
    insecure: bool
    no_sandbox: bool
    allow_domain: Sequence[str]
    deny_domain: Sequence[str]
    read_only: bool
    deny_action: Sequence[str]
    root: Sequence[Path]
    policy: Path


def _client(name: str, options: Options) -> Client:
    given = {key: methods.plain(value) for key, value in options.items()}
    if empty := [key for key in ("allow_domain", "root") if given.get(key) == []]:
        raise UsageError(f"{empty[0]} is empty, which would limit nothing; fill it or leave it out")
    checked = Launching[None](**validate("Browser", OPTIONS, given))
    return Client("python", options_of(checked, os.environ), os.environ, name)


def _blocking(build: Callable[P, Method[T]]) -> Callable[Concatenate["Browser", P], T]:
    def method(self: "Browser", /, *args: P.args, **kwargs: P.kwargs) -> T:
        name, given, read = build(*args, **kwargs)
        return read(self._client.call(request_of(operations.named(name), given)))

    _describe(method, build)
    return method


def _awaited(
    build: Callable[P, Method[T]],
) -> Callable[Concatenate["AsyncBrowser", P], Coroutine[Any, Any, T]]:
    async def method(self: "AsyncBrowser", /, *args: P.args, **kwargs: P.kwargs) -> T:
        name, given, read = build(*args, **kwargs)
        return read(await self._client.call(request_of(operations.named(name), given)))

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
        self._client = _client(session, options)

    snapshot = _blocking(methods.snapshot)
    act = _blocking(methods.act)
    steps = _blocking(methods.steps)
    rows = _blocking(methods.rows)
    start_flow = _blocking(methods.start_flow)
    save_flow = _blocking(methods.save_flow)
    run_flow = _blocking(methods.run_flow)
    eval = _blocking(methods.evaluate)
    recover = _blocking(methods.recover)
    screenshot = _blocking(methods.screenshot)
    inspect = _blocking(methods.inspect)
    console = _blocking(methods.console)
    network = _blocking(methods.network)
    tabs = _blocking(methods.tabs)
    state = _blocking(methods.state)

    def close(self) -> None:
        self._client.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncBrowser:
    """`Browser` for asyncio. Cancelling a call stops it in the browser too."""

    def __init__(self, *, session: str = "", **options: Unpack[Options]) -> None:
        self._client = AsyncClient(_client(session, options))

    snapshot = _awaited(methods.snapshot)
    act = _awaited(methods.act)
    steps = _awaited(methods.steps)
    rows = _awaited(methods.rows)
    start_flow = _awaited(methods.start_flow)
    save_flow = _awaited(methods.save_flow)
    run_flow = _awaited(methods.run_flow)
    eval = _awaited(methods.evaluate)
    recover = _awaited(methods.recover)
    screenshot = _awaited(methods.screenshot)
    inspect = _awaited(methods.inspect)
    console = _awaited(methods.console)
    network = _awaited(methods.network)
    tabs = _awaited(methods.tabs)
    state = _awaited(methods.state)

    async def close(self) -> None:
        await self._client.release()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
