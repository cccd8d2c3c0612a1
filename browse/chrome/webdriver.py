"""Borrows a Chrome from a Selenium Grid or another W3C WebDriver endpoint, and gives it back."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import quote, urlsplit

import ada_url
import httpx2

from browse.errors import Unavailable
from browse.redaction import mask_url
from cavebase.errors import UsageError
from cavebase.system import processes
from cavebase.text import quote as quoted
from cavebase.text import shorten

_START_SECONDS = 120  # a grid queues requests
_CALL_SECONDS = 20
_KEEP_ALIVE_SECONDS = 60  # a grid ends a session that it hears nothing of, and CDP does not count


@asynccontextmanager
async def lent(url: str, *, headed: bool) -> AsyncIterator[str]:
    """The browser's CDP endpoint."""
    if not (url.startswith(("http://", "https://")) and ada_url.check_url(url)):
        raise UsageError("the grid is no URL; give one such as http://localhost:4444")
    url = ada_url.normalize_url(url)
    is_local = urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
    flags = ["--headless"] * (not headed) + ["--no-sandbox"] * (is_local and processes.is_root())
    wanted = {
        "browserName": "chrome",
        "goog:chromeOptions": {"args": flags},
        "unhandledPromptBehavior": "ignore",
    }
    async with httpx2.AsyncClient(
        base_url=url, timeout=_CALL_SECONDS, trust_env=not is_local
    ) as http:
        starting = asyncio.create_task(_new_session(http, url, wanted))
        try:
            value = await asyncio.shield(starting)
            keeping = asyncio.create_task(_keep_alive(http, _path_of(value)))
            try:
                yield _endpoint(value.get("capabilities") or {}, url, is_local)
            finally:
                keeping.cancel()
        finally:
            # A browser that was still starting when the caller gave up is given back too.
            with suppress(httpx2.HTTPError, Unavailable, TimeoutError):
                value = await asyncio.wait_for(starting, _CALL_SECONDS)
                await asyncio.shield(http.delete(_path_of(value)))


def _path_of(value: dict[str, Any]) -> str:
    return f"session/{quote(str(value['sessionId']), safe='')}"


async def _new_session(
    http: httpx2.AsyncClient, url: str, wanted: dict[str, Any]
) -> dict[str, Any]:
    try:
        reply = await http.post(
            "session", json={"capabilities": {"alwaysMatch": wanted}}, timeout=_START_SECONDS
        )
        value: dict[str, Any] = dict(reply.json()["value"])
    except (httpx2.HTTPError, ValueError, KeyError, TypeError) as error:
        cause = f"{mask_url(url)} does not answer as WebDriver ({type(error).__name__})"
        raise Unavailable(cause, "check the grid's URL") from None
    if "sessionId" not in value:
        said = quoted(shorten(str(value.get("message", "")), 200))
        raise Unavailable(f"the grid gave no Chrome: {said}", "check its nodes")
    return value


def _endpoint(capabilities: dict[str, Any], url: str, is_local: bool) -> str:
    if endpoint := capabilities.get("se:cdp"):
        path, grid = urlsplit(str(endpoint)).path, urlsplit(url)
        # A grid in a container gives an address of its own network, and relays at the one we have.
        scheme = grid.scheme.replace("http", "ws")
        return f"{scheme}://{grid.netloc}{path}" if path.endswith("/se/cdp") else str(endpoint)
    address = (capabilities.get("goog:chromeOptions") or {}).get("debuggerAddress")
    if not (address and is_local):  # the address is one on the driver's own machine
        raise Unavailable("the grid's browser offers no CDP from here", "use Selenium Grid 4")
    return f"http://{address}"


async def _keep_alive(http: httpx2.AsyncClient, session: str) -> None:
    while True:
        await asyncio.sleep(_KEEP_ALIVE_SECONDS)
        with suppress(httpx2.HTTPError):
            await http.get(f"{session}/timeouts")
