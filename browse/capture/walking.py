"""Asks Chrome for a tree node by node: for a part of it, or without its longest texts."""

import asyncio
from contextlib import suppress
from itertools import chain

import msgspec

from a11y.tree import payload
from a11y.tree.payload import RawNode, Text
from browse.capture.dom import VISIBILITY, Dom
from browse.errors import ProtocolError
from browse.page.frames import Frame

_LEAVES = ("StaticText", "LineBreak", "ListMarker")
_AT_ONCE = 500
_MOST_LINES = 1000


async def tree(frame: Frame, dom: Dom, *, is_a_part: bool = False) -> bytes:
    """In the form of a whole tree. With `is_a_part`, only of the nodes that `dom` has."""
    found: dict[str, bytes] = {}
    waiting = [dom.ids[0]]
    while waiting:
        batch, waiting = waiting[:_AT_ONCE], waiting[_AT_ONCE:]
        for node, sent in chain(*await asyncio.gather(*(_ask(frame, each) for each in batch))):
            if found.setdefault(node.id, sent) is not sent or node.role.value in _LEAVES:
                continue
            for child in map(int, filter(str.isdecimal, node.children)):
                if text := _long_text(dom, child, node):
                    found[str(child)] = text
                elif child in dom.index_of or not is_a_part:
                    waiting.append(child)
    return payload.tree_of(found.values())


def _long_text(dom: Dom, dom_id: int, parent: RawNode) -> bytes:
    """Made here, since Chrome's time for a text's node grows with the square of its lines."""
    index = dom.index_of.get(dom_id, 0)
    if not (dom.text(index) and (lines := dom.line_count(index)) > _MOST_LINES):
        return b""
    text = dom.drawn_text(index)
    is_seen = parent.is_visible and dom.style(index, VISIBILITY) == "visible"
    name = Text(text if lines >= text.count("\n") else " ".join(text.split()))
    node = RawNode(str(dom_id), not is_seen, (), Text("StaticText"), name, parent=parent.id)
    return msgspec.json.encode(msgspec.structs.replace(node, dom_id=dom_id))


async def _ask(frame: Frame, dom_id: int) -> list[tuple[RawNode, bytes]]:
    """The node, and any generated content in it, which has no DOM node to be asked for by."""
    own = await _nodes(frame, "getPartialAXTree", backendNodeId=dom_id, fetchRelatives=False)
    node = own[0][0] if own else RawNode("")
    if node.role.value in _LEAVES or all(map(str.isdecimal, node.children)):
        return own[:1]
    below = await _nodes(frame, "queryAXTree", backendNodeId=dom_id)
    return own[:1] + [pair for pair in below if not pair[0].id.isdecimal()]


async def _nodes(frame: Frame, method: str, **params: object) -> list[tuple[RawNode, bytes]]:
    with suppress(ProtocolError):  # it has just left the document
        reply = await frame.session.send(f"Accessibility.{method}", **params)
        sent = map(bytes, payload.undecoded(reply))
        return [(payload.decode(each, RawNode), each) for each in sent]
    return []
