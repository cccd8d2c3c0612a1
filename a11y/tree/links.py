"""Links that lead where another already does."""

from itertools import islice
from typing import NamedTuple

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


class Link(NamedTuple):
    """As it was built, before it was merged or named."""

    node: Node
    url: str
    rank: tuple[bool, bool]  # the lower, the better a title
    is_a_picture: bool


class Merges(NamedTuple):
    links: dict[Node, Link]
    titles: dict[Node, Node]  # for each link that is left as a picture


def merge_card_links(
    own: list[Node], controls: list[Node], first: Merges | None, trace: Trace
) -> Merges:
    """A card's picture, title and bare overlay often all link to one place; the title is enough.

    The `controls` that are not its `own` are the `first` look's, and must come out as they did.
    """
    links = {
        n: Link(n, n.url, (not n.has_text, not n.name), not (n.has_text or n.children))
        for n in own
        if n.role == "link" and has_destination(n)
    }
    every = first.links | links if first else links
    if not any(each.is_a_picture for each in every.values()):
        return Merges(links, {})
    in_order = [*filter(None, map(every.get, controls))]
    titles = _titles(in_order)
    if first:
        borrowed = (link.node for link in in_order if link.node not in links)
        if any(titles.get(node) is not first.titles.get(node) for node in borrowed):
            raise Entangled
    for picture, title in titles.items():
        if picture in links:
            trace.ties.append((picture, title))
            _leave_picture(picture, title)
    return Merges(links, titles)


def _titles(links: list[Link]) -> dict[Node, Node]:
    titles: dict[Node, Node] = {}
    addresses = [link.url for link in links]
    for at, link in enumerate(links):
        if link.url not in addresses[(start := max(0, at - _LINKS_APART)) : at]:
            continue
        alike = (each for each in links[start:at] if each.url == link.url)
        if twin := next((each for each in alike if each.node not in titles), None):
            kept, other = (link, twin) if link.rank < twin.rank else (twin, link)
            if other.is_a_picture and _are_neighbours(twin.node, link.node):
                titles[other.node] = kept.node
    return titles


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
