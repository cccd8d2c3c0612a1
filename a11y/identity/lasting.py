"""Locators for another day: by what names a record, and never by its place, age or count."""

import re
from collections.abc import Iterator

from msgspec import structs

from a11y.identity.facts import is_a_tally, lasting, phrases
from a11y.identity.identity import identities
from a11y.identity.locator import are_one, label_of, matches
from a11y.identity.names import without_count
from a11y.identity.records import Record
from a11y.page import Page
from a11y.tree import roles
from a11y.tree.node import Node
from cavebase.steps import Locator

_MOST_CHECKED = 1500  # lines; on a larger page a locator is first tried by its replay
_MOST_TEXTS = 10
_NAMED_BY_CONTENT = ("link", "clickable", "option", "treeitem", "draggable", "text")
_COUNTED = re.compile(r"(.*\D) \d{1,4}\+?")


def locators(page: Page, node: Node, given: Locator | None, *, edits: bool) -> list[Locator]:
    """Those that find this element and no other, the best first."""
    if are_one(page, identities(page).twins(node)):
        return [Locator(node.role, node.name.strip(), exact="place")]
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

    with page.owning_its_blocks():
        return [*filter(finds_it, found)]


def data_of(page: Page, node: Node) -> list[str]:
    """The texts of its record, which a message may repeat."""
    identity = identities(page).of(node)
    record = identity.record
    own = [node.name] * (node.role in _NAMED_BY_CONTENT and record is not None)
    return [*own, *(record.facts.texts if record else ())]


def _tried(page: Page, node: Node, given: Locator | None) -> Iterator[Locator]:
    identity, line = identities(page).of(node), page.line_of.get(node.key)
    record, has_twins = identities(page).record_around(node), identities(page).has_twins(node)
    record = None if line and line.kind == "header" else record
    landmarks = [block.role for block in node.ancestors() if block.role in roles.CONTAINERS]
    beside = [part for part in line.parts if isinstance(part, str)] if line else []
    for role, name in _names(page, node, given):
        if given and given.within in landmarks:
            yield Locator(role, name, given.within, in_a_landmark=True)
        elif given and _lasts(given.within) and (has_twins or given.within != name):
            yield Locator(role, name, given.within)
        if record and (has_twins or not _is_its_own_name(node, name, record)):
            for first, *others in record.lasting_names(but=name):
                yield Locator(role, name, first, also=tuple(others))
            # For a parameter, which may be any text of the row.
            texts = [*filter(_lasts, (*record.facts.phrases, *record.names()))]
            yield from (Locator(role, name, text) for text in texts[:_MOST_TEXTS] if text != name)
            if has_twins and len(record.peers.rows) > 1:
                continue  # a heading or a landmark would take whichever row is left under it
        if any(block.role in roles.DIALOGS for block in node.ancestors()):
            yield Locator(role, name, "dialog", in_a_landmark=True)
        yield Locator(role, name)
        subject = identity.subject
        near = (*subject.title[::-1][:3], *beside, *subject.details)
        texts = [*filter(_lasts, (phrase for text in near for phrase in phrases(text)))]
        for text in (*identity.context.values(), *texts[:_MOST_TEXTS]):
            yield Locator(role, name, text)
        yield from (Locator(role, name, each, in_a_landmark=True) for each in landmarks)


def _is_its_own_name(node: Node, name: str, record: Record) -> bool:
    """As a link with its ticket's number. In a lone row, "Edit" looks as rare as a name does."""
    if node.role in roles.FIELDS and record.facts.texts[:1] == (name,):
        return True  # the row is its label
    has_own_words = node.role in _NAMED_BY_CONTENT or any(map(str.isdigit, name))
    return record.has_a_code(name) or (has_own_words and len(record.peers.rows) > 1)


def _lasts(text: str) -> bool:
    """An age, a count or a place in the list will be another row's tomorrow."""
    return any(map(str.isalnum, text)) and text == lasting(text) and not is_a_tally(text.strip("."))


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
