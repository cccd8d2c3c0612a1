"""Results too large for a host come in pages, which put together are the exact original."""

import asyncio
import base64
from collections.abc import Iterator

from cavebase.errors import CaveError, NotFoundError, UsageError
from cavebrowse import tokens
from cavebrowse.frontends.mcp.tool import Caller, Content, is_ephemeral
from cavebrowse.operations.browser import Recover
from cavebrowse.operations.model import Param

# Claude Code refuses a result of over 25,000 tokens, and a token is at least one byte.
PAGE_BYTES = 24_000
_WHOLE_TOKENS = 20_000
MAX_MESSAGE_BYTES = 16 * 2**20

PAGE = Param("page", "int", "", minimum=1)


def too_large(what: str) -> CaveError:
    return CaveError("cave_payload_too_large", f"{what} is over 16 MiB; send it in parts")


def fits(data: bytes) -> bool:
    return len(data) <= 4 * PAGE_BYTES and tokens.fits(data.decode(), _WHOLE_TOKENS)


def pages(data: bytes) -> Iterator[bytes]:
    """Cut UTF-8 after a line where there is one, and never inside a character."""
    start = 0
    while len(data) - start > PAGE_BYTES:
        end = data.rfind(b"\n", start + PAGE_BYTES // 2, start + PAGE_BYTES) + 1
        end = end or start + PAGE_BYTES
        while data[end] & 0xC0 == 0x80:
            end -= 1
        yield data[start:end]
        start = end
    yield data[start:]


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

    return [result] if len(result) * 4 <= _WHOLE_TOKENS else await asyncio.to_thread(bound)


def _is_text(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
