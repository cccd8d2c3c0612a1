"""Reads one of Chrome's IO streams."""

import base64

from browse.cdp.connection import CdpSession

_CHUNK = 2**20


async def read_stream(session: CdpSession, stream: str, data: bytearray, most: int) -> None:
    """Into `data`, which keeps what came before a failure. It stops once that is over `most`."""
    try:
        while len(data) <= most:
            part = await session.call("IO.read", handle=stream, size=_CHUNK)
            is_encoded = part.get("base64Encoded")
            data += base64.b64decode(part["data"]) if is_encoded else part["data"].encode()
            if part["eof"]:
                break
    finally:
        session.send("IO.close", handle=stream)
