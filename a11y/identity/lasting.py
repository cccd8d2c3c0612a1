"""Locators for another day: by what names a record, and never by its place, age or count."""

import re
from collections.abc import Iterator

from msgspec import structs

from a11y.identity.identity import identities
from a11y.identity.locator import label_of, matches
from a11y.identity.names import without_count
from a11y.page import Page
from a11y.tree import roles
from a11y.tree.node import Node
from cavebase.steps import Locator

_MOST_CHECKED = 1500  # lines; on a larger page a locator is first tried by its replay
_NAMED_BY_CONTENT = ("link", "clickable", "option", "treeitem", "draggable", "text")
_COUNTED = re.compile(r"(.*\D) \d{1,4}\+?")


def locators(page: Page, node: Node, given: Locator | None, *, edits: bool) -> list[Locator]:
    """Those that find this element and no other, the best first."""
    found = [
        structs.replace(each, exact="place") for each in dict.fromkeys(_tried(page, node, given))
    ]
    if page.lines.size > _MOST_CHECKED:
        has_twins = identities(page).has_twins(node)
        return [each for each in found if each.within or not has_twins]

    def finds_it(locator: Locator) -> bool:
        nodes = matches(page, locator, edits=edits)
        return len(nodes) == 1 and (
            nodes[0].key == node.key or (bool(node.url) and nodes[0].url == node.url)
        )

    return [*filter(finds_it, found)]


def data_of(page: Page, node: Node) -> list[str]:
    """The texts of its record, which a message may repeat."""
    identity = identities(page).of(node)
    record = identity.record
    own = [node.name] * (node.role in _NAMED_BY_CONTENT and record is not None)
    return [*own, *(record.facts.texts if record else ())]


def _tried(page: Page, node: Node, given: Locator | None) -> Iterator[Locator]:
    identity = identities(page).of(node)
    record, has_twins = identity.record, identities(page).has_twins(node)
    for role, name in _names(page, node, given):
        is_its_own_name = node.role in _NAMED_BY_CONTENT or any(map(str.isdigit, name))
        if given and given.within:
            yield Locator(role, name, given.within)
        if record and (has_twins or not (is_its_own_name and len(record.peers.rows) > 1)):
            for first, *others in record.lasting_names(but=name):
                yield Locator(role, name, first, also=tuple(others))
            if has_twins:
                continue  # a heading or a landmark would take whichever row is left under it
        if any(block.role in roles.DIALOGS for block in node.ancestors()):
            yield Locator(role, name, "dialog")
        yield Locator(role, name)
        for text in (*identity.context.values(), *identity.subject.title[::-1][:3]):
            yield Locator(role, name, text)
        yield from (
            Locator(role, name, b.role) for b in node.ancestors() if b.role in roles.CONTAINERS
        )


def _names(page: Page, node: Node, given: Locator | None) -> Iterator[tuple[str, str]]:
    name = node.name.strip() or node.text()
    if (
        given
        and given.name
        and any(n.role == "text" and n.name.strip() == given.name for n in node.walk())
    ):
        name = given.name if node.role in ("clickable", "text") else name
    if node.role in ("clickable", "button") and given and given.name and given.name != name:
        if given.name.casefold() in (label := label_of(page, node)).casefold():
            yield "combobox", label  # a dropdown that is named by its value
    line = page.line_of.get(node.key)
    others = [_COUNTED.fullmatch(c.name) for c in line.controls() if c is not node] if line else []
    if (own := _COUNTED.fullmatch(name)) and any(o and o[1] != own[1] for o in others):
        if node.role in ("button", "tab"):  # as in "Open 57", beside "Closed 10"
            yield node.role, own[1]
    yield node.role, without_count(name) if node.role in ("button", "tab", "link") else name
    yield node.role, name
