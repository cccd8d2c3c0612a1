"""The tree and layout to store for a page whose untouched rows were not read again."""

from msgspec import structs

from a11y.tree import payload
from browse.capture.raw import Amended
from browse.capture.rereading import Rest


def tree(rest: Rest) -> Amended:
    lists = rest.lists
    opened = lists.nodes_of(lists.items_without(rest.runs))
    return lists.whole.source().then(opened, rest.reading.tree.nodes, rest.sent)


def layout(rest: Rest) -> payload.Layout:
    lists, own = rest.lists, rest.reading.tree.layout
    opened = {item.id for item in lists.items_without(rest.runs)}
    joined: dict[str, object] = {}
    for name, first in structs.asdict(lists.whole.tree.layout).items():
        if isinstance(first, set):
            joined[name] = first - opened | getattr(own, name)
        elif isinstance(first, dict):
            kept = {key: fact for key, fact in first.items() if key not in opened}
            joined[name] = kept | getattr(own, name)
    return structs.replace(own, **joined)
