"""Which elements listen for input, themselves or through a listener on the whole page."""

import asyncio
from contextlib import suppress

from msgspec import Struct, field

from a11y.tree import payload
from browse import scripts
from browse.capture import roleless
from browse.errors import ProtocolError
from browse.page.frames import WITH_NODE_IDS, Frame, members_of


class _Listener(Struct):
    type: str
    dom_id: int = field(default=0, name="backendNodeId")


class _Listeners(Struct):
    listeners: list[_Listener]


def read(reply: bytes, also_clicked: list[int]) -> roleless.Listeners:
    listeners: roleless.Listeners = {dom_id: {"click"} for dom_id in also_clicked}
    for listener in payload.decode(reply, _Listeners).listeners:
        if listener.type in roleless.WATCHED:
            listeners.setdefault(listener.dom_id, set()).add(listener.type)
    return listeners


def ask_delegated(frame: Frame) -> asyncio.Future[bytes] | None:
    if frame.main_world is None:
        return None
    return frame.session.send(
        "Runtime.evaluate",
        expression=scripts.source("delegated"),
        contextId=frame.main_world,
        includeCommandLineAPI=True,
        silent=True,
        serializationOptions=WITH_NODE_IDS,
    )


async def delegated(frame: Frame, reply: asyncio.Future[bytes] | None) -> list[int]:
    """DOM node ids. A page that has replaced the built-ins gives none, or anything at all."""
    if reply is not None:
        with suppress(ProtocolError, LookupError, TypeError):
            nodes = await members_of(frame.session, reply)
            return [node["value"]["backendNodeId"] for node in nodes]
    return []
