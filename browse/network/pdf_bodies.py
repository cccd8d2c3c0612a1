"""Keeps the bytes of each PDF on their way to Chrome's viewer.

Chrome does not give them out afterwards, and asking the server again would repeat a POST or
spend a one-time link.
"""

import asyncio
import base64
from contextlib import suppress

from browse.cdp.connection import CdpSession, Json
from browse.cdp.streams import read_stream
from cavebase.errors import CaveError
from cavebase.pdf.document import MAX_BYTES

MIME_TYPES = ("application/pdf", "text/pdf")

_MOST_HELD_BYTES = 2 * MAX_BYTES
_MOST_HELD = 200
_OF_THE_WIRE = ("content-length", "content-encoding", "transfer-encoding")


class PdfBodies:
    def __init__(self) -> None:
        self.held: dict[str, bytes | None] = {}  # by loader; None for one over the limit
        self._copying: set[asyncio.Task[None]] = set()

    def takes(self, scope: CdpSession, event: Json) -> bool:
        """Whether this paused response is a PDF that we will copy and then let go on."""
        headers = {h["name"].lower(): h["value"].lower() for h in event.get("responseHeaders", ())}
        loader = event.get("networkId")  # a link with `download` has none
        if (
            not loader
            or headers.get("content-type", "").partition(";")[0].strip() not in MIME_TYPES
            or headers.get("content-disposition", "").startswith("attachment")
            or event["responseStatusCode"] not in (200, 201, 202, 203)
        ):
            return False
        length = headers.get("content-length", "")[:20]
        if length.isdecimal() and int(length) > MAX_BYTES:
            self._hold(loader, None)
            return False
        task = asyncio.create_task(self._copy(scope, event, loader))
        self._copying.add(task)
        task.add_done_callback(self._copying.discard)
        return True

    async def _copy(self, scope: CdpSession, event: Json, loader: str) -> None:
        data = await _body(scope, event["requestId"])
        self._hold(loader, data)
        scope.send(
            "Fetch.fulfillRequest",
            requestId=event["requestId"],
            responseCode=event["responseStatusCode"],
            responseHeaders=[
                h for h in event["responseHeaders"] if h["name"].lower() not in _OF_THE_WIRE
            ],
            body=base64.b64encode(data or b"").decode(),
        )

    def _hold(self, loader: str, data: bytes | None) -> None:
        held = self.held
        held[loader] = data
        while (
            len(held) > _MOST_HELD or sum(len(b or b"") for b in held.values()) > _MOST_HELD_BYTES
        ):
            del held[next(iter(held))]


async def _body(scope: CdpSession, request: str) -> bytes | None:
    """As a stream, since a server need not say how much it will send."""
    data = bytearray()
    with suppress(CaveError):  # the reader will say that it is cut short
        stream = (await scope.call("Fetch.takeResponseBodyAsStream", requestId=request))["stream"]
        await read_stream(scope, stream, data, MAX_BYTES)
    return bytes(data) if len(data) <= MAX_BYTES else None
