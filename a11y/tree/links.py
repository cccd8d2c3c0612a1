"""Links that lead where another already does."""

from collections import deque
from collections.abc import Container
from itertools import islice

from a11y.tree import roles
from a11y.tree.blocks import Entangled, Trace
from a11y.tree.node import Node
from a11y.tree.prune import mute
from cavebase.text import repeats

_LINKS_APART = 4
_LEVELS_UP = 4
_SHORTEST_TITLE = 8


def has_destination(link: Node) -> bool:
    """Links to "#" or to a script share an address and still do different things."""
    return link.url.startswith("http") and not link.url.endswith(("#", "#!"))


def merge_card_links(controls: list[Node], own: Container[Node], trace: Trace) -> None:
    """A card's picture, title and bare overlay often all link to one place; the title is enough.

    The controls that are not `own` are an earlier look's, and have been merged.
    """
    recent: deque[Node] = deque(maxlen=_LINKS_APART)
    addresses: deque[str] = deque(maxlen=_LINKS_APART)
    for node in [c for c in controls if not c.control or (c.role == "link" and has_destination(c))]:
        twins = (each for each in recent if each.url == node.url and each.control)
        twin = next(twins, None) if node.url in addresses else None
        recent.append(node)
        addresses.append(node.url)
        if twin is None or (twin.has_text and node.has_text) or not _are_neighbours(twin, node):
            continue
        if (twin in own) != (node in own):
            raise Entangled
        trace.ties.append((twin, node))
        kept, other = sorted((twin, node), key=lambda each: (not each.has_text, not each.name))
        if node in own and not (other.has_text or other.children):
            _leave_picture(other, kept)


def _are_neighbours(one: Node, other: Node) -> bool:
    near = {id(each) for each in islice(one.ancestors(), _LEVELS_UP)}
    for ancestor in islice(other.ancestors(), _LEVELS_UP):
        if id(ancestor) in near:
            return ancestor.role not in (*roles.TABLES, "list", "page")
    return False


def _leave_picture(node: Node, title: Node) -> None:
    node.control, node.role, node.states, node.url = False, "img", (), ""
    echoes = len(title.name) >= _SHORTEST_TITLE and repeats(title.name, node.name)
    if echoes or repeats(node.name, title.name):
        mute([node])
