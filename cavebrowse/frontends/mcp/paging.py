"""Results too large for a host come in pages, which put together are the exact original."""

import asyncio
import base64
import json
from collections.abc import Iterator

from cavebase.errors import CaveError, NotFoundError, UsageError
from cavebrowse.frontends.mcp.tool import Caller, Content, is_ephemeral
from cavebrowse.operations.browser import Recover
from cavebrowse.operations.model import Param

# Below what every host shows whole. Some hand a result on as JSON, and count its escapes.
PAGE_BYTES = 18_000
PAGE_LINES = 900
MAX_MESSAGE_BYTES = 16 * 2**20

PAGE = Param("page", "int", "", minimum=1)


def too_large(what: str) -> CaveError:
    return CaveError("cave_payload_too_large", f"{what} is over 16 MiB; send it in parts")


def fits(data: bytes) -> bool:
    if len(data) > PAGE_BYTES or data.count(b"\n") > PAGE_LINES:
        return False
    return len(json.dumps(data.decode(errors="ignore"), ensure_ascii=False).encode()) <= PAGE_BYTES


def pages(data: bytes) -> Iterator[bytes]:
    """Cut UTF-8 after a line where there is one, and never inside a character."""
    start = 0
    while start < len(data):
        size = PAGE_BYTES + 1
        while not fits(data[start : start + size]):
            size = size * 15 // 16
        end = start + size
        if end < len(data):
            end = data.rfind(b"\n", start + size // 2, end) + 1 or end
            while data[end] & 0xC0 == 0x80:
                end -= 1
        yield data[start:end]
        start = end


def page_of(data: bytes, number: int, handle: str, tool: str) -> Content:
    """The page, and apart from it a note if it is not simply the whole."""
    notes = []
    if not _is_text(data):
        data = base64.b64encode(data)
        notes.append("not UTF-8, so shown as base64")
    parts = [data] if fits(data) else list(pages(data))
    if number > len(parts):
        raise UsageError(f"the last page of {handle} is {len(parts)}; ask for one up to that")
    if len(parts) > 1:
        notes.append(f"page {number} of {len(parts)} of {handle}")
    if number < len(parts):
        notes.append(f"{tool} with page {number + 1} continues, and a query costs less")
    return [parts[number - 1].decode(), *([f"({'; '.join(notes)})"] if notes else [])]


async def original(caller: Caller, handle: str, number: int | None, tool: str) -> Content:
    try:
        stored = await asyncio.to_thread(caller.store.get, handle)
        handle, data = stored.handle, stored.payload
    except NotFoundError:
        if not is_ephemeral(caller.env):
            raise
        data = (await caller.browser.call(Recover(handle))).data  # it is in the service's memory
    return await asyncio.to_thread(page_of, data, number or 1, handle, tool)


async def bounded(caller: Caller, result: str, tool: str, *, whole: bool = False) -> Content:
    """The result, or its first page once it is stored. JSON is kept `whole` while it can be."""

    def bound() -> Content:
        data = result.encode(errors="replace")
        if len(data) <= MAX_MESSAGE_BYTES if whole else fits(data):
            return [result]
        return page_of(data, 1, caller.store.put(data, "text"), tool)

    return [result] if len(result) <= PAGE_LINES else await asyncio.to_thread(bound)


def _is_text(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
