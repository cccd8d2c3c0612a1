"""Finds the bytes of the PDF in a frame, and never asks its server a second time."""

import asyncio
import base64
from contextlib import suppress
from typing import Any

from browse import scripts
from browse.cdp.connection import CdpSession
from browse.errors import ProtocolError
from browse.page.frames import Frame, value_of
from browse.page.tab import Tab
from cavebase.pdf.document import MAX_BYTES, is_pdf, too_large, unreadable

_VIEWER_SECONDS = 15
_POLL_SECONDS = 0.1


async def bytes_of(tab: Tab, frame: Frame) -> bytes:
    held = tab.pdf_bodies.held
    if frame.loader in held:
        if (data := held.pop(frame.loader)) is None:
            raise too_large()
        return data
    with suppress(TimeoutError):
        async with asyncio.timeout(_VIEWER_SECONDS):
            if data := await _from_the_frame(frame) or await _from_the_viewer(tab, frame):
                return data
    raise unreadable("Chrome did not give out the PDF's bytes", "open it again by its link")


async def _from_the_frame(frame: Frame) -> bytes:
    """A blob's own bytes, or those in Chrome's cache, as for a tab that was open before we came."""
    with suppress(ProtocolError):
        if not frame.url.startswith("http"):
            return _decoded(await _ask(frame.session, contextId=await frame.context()))
        url = frame.url.partition("#")[0]
        found = await frame.session.call("Page.getResourceContent", frameId=frame.id, url=url)
        data = base64.b64decode(found["content"]) if found["base64Encoded"] else b""
        return data if is_pdf(data) else b""
    return b""


async def _from_the_viewer(tab: Tab, frame: Frame) -> bytes:
    """The slow way, for a blob that the page has revoked or a service worker's answer."""
    while True:
        # In a tab that was open already, we met the viewer before we knew of the PDF.
        followed = (child.session for child in tab.frames.children(frame) if child.is_local_root)
        viewer = frame.viewer or next(followed, None)
        with suppress(ProtocolError):
            if viewer and (answer := await _ask(viewer)) != "":
                return _decoded(answer)
        await asyncio.sleep(_POLL_SECONDS)


async def _ask(session: CdpSession, **where: int) -> Any:
    call = f"({scripts.source('pdf_bytes')})({MAX_BYTES})"
    return await value_of(
        session.send(
            "Runtime.evaluate", expression=call, awaitPromise=True, returnByValue=True, **where
        )
    )


def _decoded(answer: str | None) -> bytes:
    if answer == "large":
        raise too_large()
    return base64.b64decode(answer or "")
