"""Brings a frame's tree up to date by asking Chrome only for the nodes that may have changed."""

import asyncio
from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from msgspec import structs

from a11y.tree import payload
from a11y.tree.overlay import Overlay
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
_GENERATED_SECONDS = 1.0  # Chrome answers for generated content with its next frame


class Patch(NamedTuple):
    nodes: Mapping[str, RawNode]  # all of the tree
    sent: dict[str, bytes]
    gone: set[str]
    changed: set[str]  # that read differently, or have gone


async def patched(
    session: CdpSession,
    old: payload.Frame,
    dom_ids: set[int],
    pseudos: Container[int],
    censor: Censor,
) -> Patch | None:
    """None if the change turns out to reach further than `dom_ids`."""
    if old.root != str(old.nodes[old.root].dom_id):
        return None  # an older Chrome numbers the nodes anew for every call
    asker, nodes = _Asker(session, censor), Overlay(old.nodes)
    asked: set[int] = set()
    while dom_ids:
        asked |= dom_ids
        if len(asked) > MOST_NODES or min(dom_ids) <= 0:
            return None
        wanted = list(dom_ids)
        further: set[str] = set()
        for dom_id, node in zip(
            wanted, await asyncio.gather(*map(asker.node, wanted)), strict=True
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
                further.update(c for c in node.children if c not in known or c[0] == "-")
                if dom_id in pseudos and node.children:
                    if (generated := await asker.generated(dom_id)) is None:
                        return None
                    nodes.update(generated)
        # A node without a DOM node, such as generated text, cannot be asked for by itself.
        dom_ids = {int(each) for each in further if not (each.startswith("-") and each in nodes)}
        dom_ids -= asked
    names = {*map(str, asked), *asker.sent}
    gone = _drop_the_unreachable(nodes, old, names)
    changed = {name for name in names | gone if _read(nodes, name) != _read(old.nodes, name)}
    sent = {name: each for name, each in asker.sent.items() if name in nodes}
    return Patch(nodes if changed else old.nodes, sent, gone & changed, changed)


def _read(nodes: Mapping[str, RawNode], name: str) -> RawNode | None:
    """As far as the view does."""
    node = nodes.get(name)
    return structs.replace(node, children=()) if node and node.role.value == "StaticText" else node


def _drop_the_unreachable(nodes: Overlay, old: payload.Frame, asked: set[str]) -> set[str]:
    """Asked for one node, Chrome also answers for those that its tree leaves out."""
    reached, waiting = {old.root}, [old.root]
    for name in waiting:  # grows. The ancestors of each asked node have been asked for too.
        children = nodes[name].children if name in nodes else ()
        waiting += asked.intersection(children) - reached
        reached.update(children)
    doubtful = [*asked]
    for name in filter(old.nodes.__contains__, asked):
        doubtful += [each for each in old.nodes[name].children if each not in reached]
    gone: set[str] = set()
    for name in doubtful:  # grows
        if name not in gone and (name not in reached or name not in nodes):
            gone.add(name)
            nodes.pop(name, None)
            doubtful += old.nodes[name].children if name in old.nodes else ()
    return gone


class _Asker:
    def __init__(self, session: CdpSession, censor: Censor) -> None:
        self._session, self._censor = session, censor
        self.sent: dict[str, bytes] = {}

    async def node(self, dom_id: int) -> RawNode | None:
        for node, sent in await self._ask("getPartialAXTree", dom_id, fetchRelatives=False):
            if node.id == str(dom_id):
                self.sent[node.id] = sent
                return node
        return None

    async def generated(self, pseudo: int) -> dict[str, RawNode] | None:
        try:
            async with asyncio.timeout(_GENERATED_SECONDS):
                found = await self._ask("queryAXTree", pseudo)
        except TimeoutError:
            return None
        own = [(n, sent) for n, sent in found if n.id[0] == "-" and n.role.value != "InlineTextBox"]
        if any(node.ignored and node.role.value == "image" for node, _ in own):
            return None  # unlike the tree, this answer names what is ignored
        self.sent |= {node.id: sent for node, sent in own}
        return {node.id: node for node, _ in own}

    async def _ask(self, method: str, dom_id: int, **more: object) -> list[tuple[RawNode, bytes]]:
        try:
            reply = await self._session.send(
                f"Accessibility.{method}", backendNodeId=dom_id, **more
            )
        except ProtocolError as error:
            if "node" not in error.reason.lower():
                raise
            return []  # it has left the document
        sent = map(bytes, payload.undecoded(self._censor(reply)))
        return [(payload.decode(each, RawNode), each) for each in sent]


def _changes_kind(before: RawNode, now: RawNode) -> bool:
    """A table that turns from layout into data, say, changes the role of all that is in it."""
    return bool(before.children) and not (before.ignored or now.ignored) and before.role != now.role


def _is_a_player(node: RawNode) -> bool:
    """Its controls come and go with it, and no DOM snapshot has them."""
    return node.role.value in ("Video", "Audio") and bool(node.children)
