"""Brings a frame's tree up to date by asking Chrome only for the nodes that may have changed."""

import asyncio
from collections.abc import Callable

from a11y.tree import payload
from a11y.tree.payload import RawNode
from browse.capture.dom_changes import MOST_NODES
from browse.cdp.connection import CdpSession
from browse.errors import ProtocolError

Censor = Callable[[bytes], bytes]

# Below these the view reads nothing: line boxes, and the browser's own parts of a field.
_LEAVES = frozenset(
    "StaticText LineBreak ListMarker textbox searchbox spinbutton slider Date DateTime InputTime"
    " ColorWell".split()
)


async def patched(
    session: CdpSession,
    old: payload.Frame,
    dom_ids: set[int],
    censor: Censor,
    sent: dict[str, bytes],
) -> payload.Frame | None:
    """None if the change turns out to reach further than `dom_ids`. `sent` gains the answers."""
    if old.root != str(old.nodes[old.root].dom_id):
        return None  # an older Chrome numbers the nodes anew for every call
    nodes = dict(old.nodes)
    asked: set[int] = set()
    while dom_ids:
        asked |= dom_ids
        if len(asked) > MOST_NODES or min(dom_ids) <= 0:
            return None
        wanted = list(dom_ids)
        further: set[str] = set()
        for dom_id, node in zip(
            wanted,
            await asyncio.gather(*(_ask(session, each, censor, sent) for each in wanted)),
            strict=True,
        ):
            before = nodes.pop(str(dom_id), None)
            if before and before.parent:
                further.add(before.parent)
            if node is None:
                continue
            if before and (_changes_kind(before, node) or any(map(_is_a_player, (before, node)))):
                return None
            nodes[node.id] = node
            if node.parent:
                further.add(node.parent)
            if node.role.value not in _LEAVES:
                known = set(before.children) if before else set()
                further.update(c for c in node.children if c not in known or c.startswith("-"))
        # A node without a DOM node, such as generated text, cannot be asked for by itself.
        dom_ids = {int(each) for each in further if not (each.startswith("-") and each in nodes)}
        dom_ids -= asked
    return payload.Frame(old.document, old.root, _reachable(nodes, old.root), old.layout)


def _reachable(nodes: dict[str, RawNode], root: str) -> dict[str, RawNode]:
    """Asked for one node, Chrome also answers for those that its tree leaves out."""
    found: dict[str, RawNode] = {}
    waiting = [root]
    for name in waiting:  # grows as children are found
        if node := nodes.pop(name, None):
            found[name] = node
            waiting += node.children
    return found


async def _ask(
    session: CdpSession, dom_id: int, censor: Censor, sent: dict[str, bytes]
) -> RawNode | None:
    try:
        reply = await session.send(
            "Accessibility.getPartialAXTree", backendNodeId=dom_id, fetchRelatives=False
        )
    except ProtocolError as error:
        if "node" not in error.reason.lower():
            raise
        return None  # it has left the document
    for each in map(bytes, payload.undecoded(censor(reply))):
        if (node := payload.decode(each, RawNode)).id == str(dom_id):
            sent[node.id] = each
            return node
    return None


def _changes_kind(before: RawNode, now: RawNode) -> bool:
    """A table that turns from layout into data, say, changes the role of all that is in it."""
    return bool(before.children) and not (before.ignored or now.ignored) and before.role != now.role


def _is_a_player(node: RawNode) -> bool:
    """Its controls come and go with it, and no DOM snapshot has them."""
    return node.role.value in ("Video", "Audio") and bool(node.children)
