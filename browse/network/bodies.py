"""The bodies that Chrome still holds of a request. None stands for one that it does not."""

import asyncio
import base64
from contextlib import suppress

from browse.cdp.connection import Json
from browse.errors import ProtocolError
from browse.network.request import Request

_SECONDS = 3.0  # a page with an open dialog or a busy script does not answer


async def sent(request: Request) -> str | bytes | None:
    if request.sent is not None or not request.has_body:
        return request.sent
    reply = await _ask(request, "Network.getRequestPostData")
    return _decoded(reply["postData"], reply.get("base64Encoded", False)) if reply else None


async def received(request: Request) -> str | bytes | None:
    if request.received is not None:
        return request.received
    # For a redirect, Chrome would answer with the body of where it led.
    if request.is_a_redirect or request.messages is not None or not request.status:
        return None
    if reply := await _ask(request, "Network.getResponseBody"):
        return _decoded(reply["body"], reply["base64Encoded"])
    # A fetch whose body the page never reads, as after `if (!response.ok)`, may never finish.
    reply = None if request.done else await _ask(request, "Network.streamResourceContent")
    return _decoded(reply["bufferedData"], True) if reply and reply["bufferedData"] else None


async def _ask(request: Request, method: str) -> Json | None:
    with suppress(ProtocolError, TimeoutError):
        async with asyncio.timeout(_SECONDS):
            return await request.session.call(method, requestId=request.id)
    return None


def _decoded(body: str, is_encoded: bool) -> str | bytes:
    if not is_encoded:
        return body
    data = base64.b64decode(body)
    try:
        return data if b"\0" in data else data.decode()
    except UnicodeDecodeError:
        return data
