"""What a lone button acts on, where no row says: the text beside it."""

import re
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from a11y.identity.facts import reads_the_same
from a11y.tree import roles
from a11y.tree.node import Node

_LEVELS_UP = 4
_SIBLINGS = 6
_LARGEST_CARD = 60  # nodes
_ENDS = roles.TABLES | roles.SURROUNDINGS | roles.DIALOGS | {"main", "list", "listbox", "menu"}
_AMOUNT = re.compile(r"[^\w\s]{0,2} ?\d[\d., ]*[.,]\d\d ?[^\w\s]?")
_PASSING = roles.NOTICES | {"log", "timer", "marquee", "tooltip"}


class Subject(NamedTuple):
    title: tuple[str, ...] = ()  # what comes before it, where there is no field
    details: tuple[str, ...] = ()  # what follows it, or a form's words and values

    def is_kept_in(self, now: "Subject", *, but_for_details: bool = False) -> bool:
        """More text may have come, such as a message."""
        wanted = self.title if but_for_details else (*self.title, *self.details)
        said = {*now.title, *now.details}
        if but_for_details and any(map(_is_an_amount, said)):  # a total follows its form
            wanted = tuple(text for text in wanted if not _is_an_amount(text)) or wanted
        return all(t in said or any(reads_the_same(t, each) for each in said) for t in wanted)


def subject_of(control: Node, place: Callable[[Node], int]) -> Subject:
    """All of the small block around it or, in a larger one, its neighbours."""
    if own := _texts(list(islice(control.walk(), 1, _LARGEST_CARD))):
        if control.role == "clickable":
            return Subject((), own)  # a card is about what it says itself
    before: list[Node] = []
    after: list[Node] = []
    node = control
    for parent in islice(control.ancestors(), _LEVELS_UP):
        at, siblings = place(node), parent.children
        earlier, all_earlier = _within_reach(siblings[max(0, at - _SIBLINGS) : at][::-1])
        later, all_later = _within_reach(siblings[at + 1 : at + 1 + _SIBLINGS])
        is_a_card = all_earlier and all_later and parent.role not in _ENDS and parent.parent
        if (_texts(before) or _texts(after)) and not (is_a_card and len(siblings) <= _SIBLINGS):
            break
        before, after = earlier + before, after + later
        if parent.role in _ENDS:
            break
        node = parent
    if any(each.role in roles.INPUTS for each in (*before, *after)):
        return Subject((), _texts(before + after))
    return Subject(_texts(before), _texts(after))


def _within_reach(siblings: list[Node]) -> tuple[list[Node], bool]:
    """Their nodes, up to a table, a list or a large block, and whether that is all of them."""
    found: list[Node] = []
    for sibling in siblings:
        nodes = list(islice(sibling.walk(), _LARGEST_CARD))
        if len(found) + len(nodes) >= _LARGEST_CARD or any(n.role in _ENDS for n in nodes):
            return found, False
        passing = {id(each) for n in nodes if _passes(n) for each in n.walk()}
        found += [node for node in nodes if id(node) not in passing]
    return found, True


def _is_an_amount(text: str) -> bool:
    return bool(_AMOUNT.fullmatch(text))


def _passes(node: Node) -> bool:
    return node.role in _PASSING or "notice" in node.states


def _texts(nodes: list[Node]) -> tuple[str, ...]:
    said = (n.name if n.role in ("text", "link", "img") else n.value for n in nodes)
    return tuple(" ".join(text.split()) for text in said if any(map(str.isalnum, text)))
