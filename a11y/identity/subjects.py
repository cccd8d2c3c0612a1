"""What a lone button acts on, where no row or heading says: the code or name just before it."""

import re
from itertools import islice

from a11y.tree import roles
from a11y.tree.node import Key, Node

_LEVELS_UP = 3
_SIBLINGS = 6
_MOST_NODES = 30
_ENDS = roles.NOTICES | roles.TABLES | roles.SURROUNDINGS | {"heading", "list", "log", "timer"}
_NAME = r"[A-ZÀ-Þ][a-zß-ÿ]+"
# Narrow, since a figure or a status that changes of itself must not retire the button.
_SUBJECT = re.compile(
    r"\b[A-Z]{1,6}-\d{2,}\b|#\d{2,}\b|\b[\w.+-]{1,64}@[\w-]{1,63}\.[a-z]{2,}"
    r"|\b(?i:order|invoice|ticket|case|request|account|customer|claim|booking|no\.) ?\d+\b"
    rf"|^{_NAME}(?: {_NAME}){{1,2}}$"
)


def subjects_before(control: Node, places: dict[int, int]) -> dict[Key, str]:
    """By the block that holds them. `places` has each node's index among its siblings."""
    node = control
    for parent in islice(control.ancestors(), _LEVELS_UP):
        at = places.get(id(node), 0)
        texts: list[Node] = []
        for sibling in reversed(parent.children[max(0, at - _SIBLINGS) : at]):
            nodes = list(islice(sibling.walk(), _MOST_NODES))
            if any(each.role in _ENDS for each in nodes):
                return _by_block(texts)
            if "notice" not in sibling.states:
                texts += [each for each in nodes if each.role == "text" and each.name.strip()]
        if texts or parent.role in roles.CONTAINERS:
            return _by_block(texts)
        node = parent
    return {}


def _by_block(texts: list[Node]) -> dict[Key, str]:
    found: dict[Key, str] = {}
    for text in texts:
        if text.parent and (subject := _SUBJECT.search(text.name.strip()[:300])):
            found[text.parent.key] = subject[0]
    return found
