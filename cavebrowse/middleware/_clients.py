"""Puts our transport under an SDK's client, so that all its methods and helpers go through it."""

import os
from importlib import import_module
from typing import Any, TypeVar

from cavebase.errors import UsageError

Client = TypeVar("Client")


def wrap(client: Client) -> Client:
    """A copy of an OpenAI or Anthropic client, sync or async, that shortens large tool results.

    The model gets a tool to retrieve originals, which is answered without your code seeing it.
    Your messages are not changed. The copy shares the client's connections.
    """
    from cavebrowse.llm.rewrite import Options
    from cavebrowse.llm.shortener import Shortener
    from cavebrowse.middleware._transports import AsyncTransport, Transport

    given: Any = client
    inner: Any = getattr(client, "_client", None)
    # Older SDKs are built on httpx, and newer ones on httpx2.
    packages = [kind.__module__.partition(".")[0] for kind in type(inner).__mro__]
    package = next((name for name in packages if name in ("httpx", "httpx2")), None)
    if package is None or not hasattr(client, "with_options"):
        raise UsageError(
            f"cannot wrap a {type(client).__name__}; give an OpenAI or Anthropic client"
        )
    if isinstance(inner._transport, Transport | AsyncTransport):
        return client
    http = import_module(package)
    is_async = isinstance(inner, http.AsyncClient)
    options = Options.of(os.environ)._replace(recovery="proxy")
    transport = (AsyncTransport if is_async else Transport)(
        http, inner, Shortener.of(os.environ), options
    )
    shared = {name: getattr(inner, name) for name in ("headers", "params", "cookies", "timeout")}
    outer = (http.AsyncClient if is_async else http.Client)(
        transport=transport, trust_env=False, **shared
    )
    wrapped: Client = given.with_options(http_client=outer)
    return wrapped
