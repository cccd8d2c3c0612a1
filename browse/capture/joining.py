"""The tree and layout to store for a page whose untouched rows were not read again."""

from msgspec import Raw, Struct, field, structs

from a11y.tree import payload
from browse.capture.rereading import Rest


class _Place(Struct, gc=False):
    id: str = field(name="nodeId")
    parent: str = field(default="", name="parentId")


class _Places(Struct):
    nodes: list[_Place]


def tree(rest: Rest) -> bytes:
    """Each node as Chrome last sent it."""
    lists, now = rest.lists, rest.reading.tree.nodes
    first, data = lists.whole.tree.nodes, bytes(lists.whole.raw or b"")
    opened = lists.nodes_of(lists.items_without(rest.runs))
    outdated = {name for name, node in opened.items() if now.get(name) is not node}
    sent = {name: node for name, node in rest.sent.items() if name in now}
    nodes: list[bytes | Raw] = []
    places = payload.decode(data, _Places).nodes
    for place, node in zip(places, payload.undecoded(data), strict=True):
        if place.id in outdated:
            nodes += [sent.pop(place.id)] if place.id in sent else []
        elif place.id in first or place.parent not in outdated:  # else a line of an outdated text
            nodes.append(node)
    return payload.tree_of([*nodes, *sent.values()])


def layout(rest: Rest) -> payload.Layout:
    lists, own = rest.lists, rest.reading.tree.layout
    index_of = lists.whole.dom.index_of

    def is_kept(key: int | str) -> bool:
        return isinstance(key, str) or lists.is_in(rest.runs, index_of.get(key))

    joined: dict[str, object] = {}
    for name, first in structs.asdict(lists.whole.tree.layout).items():
        if isinstance(first, set):
            joined[name] = {*filter(is_kept, first)} | getattr(own, name)
        elif isinstance(first, dict):
            joined[name] = {key: first[key] for key in filter(is_kept, first)} | getattr(own, name)
    return structs.replace(own, **joined)
