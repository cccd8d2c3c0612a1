"""The blocks of a large tree that a later build takes over as they are."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from a11y.tree.node import Node
from a11y.tree.payload import Frame, RawNode

LARGE = 300  # nodes. A smaller block is built anew whole, so no row or card is ever in two parts.


class Entangled(Exception):
    """Something that has been built anew bears on a block that was taken over."""


@dataclass
class Trace:
    """One build of the main frame: what it may take over, and what later builds need to know."""

    offered: Mapping[str, Node] = field(default_factory=dict)
    taken: list[Node] = field(default_factory=list)
    built: dict[int, Node] = field(default_factory=dict)
    large: set[str] = field(default_factory=set)  # and leaving what is in them as it is
    ties: list[tuple[Node, Node | int]] = field(default_factory=list)  # one has shaped the other
    headers: set[Node] = field(default_factory=set)  # tables that have no other rows
    is_flattened: bool = False


def blocks_of(frame: Frame, trace: Trace) -> dict[str, Node]:
    """The children of large elements, but for those that depend on something outside them."""
    nodes, layout, found = frame.nodes, frame.layout, {}
    holders = [frame.root] * (frame.root in trace.large and not trace.is_flattened)
    for holder in holders:  # grows
        for raw in filter(None, map(nodes.get, nodes[holder].children)):
            node = trace.built.get(raw.dom_id)
            is_grafted = raw.dom_id in layout.grafts_before or f"g{raw.id}" in layout.grafts
            if node and node.parent and (node.block or node.control) and not is_grafted:
                found[raw.id] = node
            if raw.id in trace.large:
                holders.append(raw.id)
    for name in _tied(frame, trace) if found else ():
        found.pop(name, None)
    return found


def _tied(frame: Frame, trace: Trace) -> Iterator[str]:
    """What holds one end of a tie and not the other. It is built whenever either is."""
    nodes = frame.nodes

    def name_of(end: Node | int) -> str:
        if isinstance(end, int):
            return str(end) if str(end) in nodes else frame.root  # it may come into view
        keys = (each.key for each in (end, *end.ancestors()) if each.key[0] == frame.document)
        return next((str(key[1]) for key in keys if str(key[1]) in nodes), frame.root)

    def block_around(end: Node | int) -> str:
        name = name_of(end)
        while name not in trace.large and (parent := nodes[name].parent) in nodes:
            if parent in trace.large:
                break
            name = parent
        return name

    for one, other in {(block_around(one), block_around(other)) for one, other in trace.ties}:
        if one != other:
            yield from with_ancestors(nodes, [one]) ^ with_ancestors(nodes, [other])
    for dom_id in frame.layout.frames:
        yield from with_ancestors(nodes, [str(dom_id)])


def with_ancestors(nodes: Mapping[str, RawNode], names: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for name in names:
        while name in nodes and name not in found:
            found.add(name)
            name = nodes[name].parent
    return found
