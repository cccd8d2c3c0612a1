"""Finds the developer's own files behind a page's scripts and style sheets."""

import asyncio
import base64
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote, unquote_to_bytes, urljoin, urlsplit

from browse.cdp.connection import CdpSession, Json
from browse.cdp.streams import read_stream
from browse.errors import ProtocolError
from browse.inspection.source_maps import originals
from browse.page.console import StackFrame
from browse.page.tab import Tab
from policies.urls import origin_of

LARGEST_MAP = 32 * 2**20
_SECONDS = 5.0
_MOST_MAPS = 12
_LIBRARY = re.compile(r"node_modules|/\.vite/|/@vite/|/@react-refresh|\(webpack\)|webpack/runtime")
_BUNDLERS_PREFIX = re.compile(r"\A(?:[\w-]+://[^/]*)?(?:\.{0,2}/|@fs/|\([\w-]+\)/|\[project\]/)*")
_MOST_FOLDERS = 3


class Place(NamedTuple):
    file: str
    line: int  # from 1, as is the column
    column: int
    code: str = ""
    is_own: bool = True
    is_mapped: bool = False


class Mapped(NamedTuple):
    """A built file that names a source map."""

    session: CdpSession
    frame: str
    url: str
    map_url: str


async def places_of(tab: Tab, frames: Iterable[StackFrame]) -> dict[StackFrame, Place]:
    """Where no map can be had in time, a frame keeps its place in the built file."""
    found = {
        frame: Place(
            short_path(frame.url),
            frame.line + 1,
            frame.column + 1,
            is_own=not _LIBRARY.search(frame.url),
        )
        for frame in frames
    }
    urls = [*dict.fromkeys(frame.url for frame, place in found.items() if place.is_own)]
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS):
            scripts = await _mapped_scripts(tab) if urls else {}
            for script in [scripts[url] for url in urls if url in scripts][:_MOST_MAPS]:
                own = {each: (each.line, each.column) for each in found if each.url == script.url}
                mapped = await through(script, await map_of(script), [*own.values()])
                found |= {frame: mapped[at] for frame, at in own.items() if at in mapped}
    return found


async def map_of(built: Mapped) -> bytes:
    with suppress(ProtocolError, TimeoutError, ValueError):
        async with asyncio.timeout(_SECONDS):
            return await _load(built)
    return b""


async def through(
    built: Mapped, data: bytes, spots: list[tuple[int, int]]
) -> dict[tuple[int, int], Place]:
    base = built.url if built.map_url.startswith("data:") else _joined(built.url, built.map_url)
    return {
        spot: Place(
            short_path(_joined(base, each.source)),
            each.line + 1,
            each.column + 1,
            each.code,
            is_own=not (each.is_ignored or _LIBRARY.search(each.source)),
            is_mapped=True,
        )
        for spot, each in (await asyncio.to_thread(originals, data, spots)).items()
    }


def short_path(url: str) -> str:
    """From `src/` on, or else the last few folders."""
    path = _BUNDLERS_PREFIX.sub("", unquote(re.split(r"[?#]", url)[0])[-500:])
    parts = [part for part in path.replace("\\", "/").split("/") if part]
    start = max((at for at, part in enumerate(parts) if part == "src"), default=-_MOST_FOLDERS)
    return "/".join(parts[start:]) or "page"


def _joined(base: str, url: str) -> str:
    try:
        return urljoin(base, url)
    except ValueError:
        return url


async def _mapped_scripts(tab: Tab) -> dict[str, Mapped]:
    """The debugger slows a page and could pause it, so it is on only while it lists the scripts."""
    found: dict[str, Mapped] = {}

    async def ask(session: CdpSession) -> None:
        def parsed(event: Json) -> None:
            if event.get("sourceMapURL"):
                frame = event.get("executionContextAuxData", {}).get("frameId", "")
                found[event["url"]] = Mapped(session, frame, event["url"], event["sourceMapURL"])

        session.on("Debugger.scriptParsed", parsed)
        try:
            listed = session.send("Debugger.enable", maxScriptsCacheSize=0)
            session.send("Debugger.disable")
            with suppress(ProtocolError):
                await listed
        finally:
            session.off("Debugger.scriptParsed", parsed)

    await asyncio.gather(*map(ask, tab.sessions()))
    return found


async def _load(built: Mapped) -> bytes:
    """Through the browser, and so under its rules, and only from the built file's own origin."""
    if built.map_url.startswith("data:"):
        head, _, body = built.map_url.partition(",")
        return base64.b64decode(body + "==") if head.endswith(";base64") else unquote_to_bytes(body)
    url, session = urljoin(built.url, built.map_url), built.session
    if not origin_of(url) or origin_of(url) != origin_of(built.url) or urlsplit(url).username:
        return b""
    options = {"disableCache": True, "includeCredentials": True}
    loaded = await session.call(
        "Network.loadNetworkResource", frameId=built.frame, url=url, options=options
    )
    if not (stream := loaded["resource"].get("stream")):
        return b""
    data = bytearray()
    await read_stream(session, stream, data, LARGEST_MAP)
    return bytes(data) if len(data) <= LARGEST_MAP else b""
