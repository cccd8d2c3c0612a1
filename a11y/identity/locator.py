"""Finds elements by a locator, and makes the locator that finds an element."""

from collections.abc import Callable, Iterator

from a11y.identity import names
from a11y.identity.identity import identities
from a11y.identity.within import within
from a11y.page import Page
from a11y.tree import roles
from a11y.tree.links import has_destination
from a11y.tree.node import Node
from cavebase.steps import CONTROL_ROLES, Locator
from cavebase.text import shorten

LONGEST_NAME = 60
_LONGEST_CONTEXT = 60
_LOOKS_ALIKE = 70
_MOST_COMPARED = 5000
# Pages choose among these at will, so an agent cannot guess which.
_KINDRED = (
    frozenset(
        ("button", "link", "clickable", "tab", "menuitem", "option", "treeitem", "draggable")
    ),
    frozenset((*roles.FIELDS, "listbox")),
    roles.TOGGLES,
    roles.DIALOGS,
    roles.TABLES,
    frozenset(("combobox", "listbox", "clickable", "button")),
)


def matches(page: Page, wanted: Locator, preferred: frozenset[str] = frozenset()) -> list[Node]:
    """Those that fit by the strictest rule that any fits by."""
    for found in _attempts(page, wanted, preferred):
        if found and wanted.within:
            found = within(page, found, wanted.within)
        if found := [node for node in found if node.role in preferred] or found:
            to_one_place = has_destination(found[0]) and all(n.url == found[0].url for n in found)
            return found[:1] if to_one_place else found
    return []


def _attempts(page: Page, wanted: Locator, preferred: frozenset[str]) -> Iterator[list[Node]]:
    role, name, controls = wanted.role, wanted.name, list(page.controls.values())
    kin = {each for kinds in _KINDRED if role in kinds for each in kinds}
    if name is None:
        if role not in CONTROL_ROLES:  # `search` is a button of that name before it is a landmark
            yield [control for control in controls if names.plain(control.name) == role]
        yield [node for node in page.root.walk() if node.role == role]
        if role not in CONTROL_ROLES:
            yield [node for node in page.root.walk() if node.role in kin]
            yield from _attempts(page, Locator("", role), preferred)
        return

    def named(
        nodes: list[Node], name_of: Callable[[Node], str] = lambda n: n.name
    ) -> Iterator[list[Node]]:
        for fits in names.WHOLE:
            yield [node for node in nodes if fits(name, name_of(node))]

    own = [control for control in controls if role in ("", control.role)]
    fields = [c for c in controls if c.role in roles.INPUTS and (c.role in kin or not role)]
    in_part = [c for c in fields if c.role not in roles.TOGGLES and names.has_words(name, c.name)]
    yield from named(own)
    yield from named([control for control in controls if control.role in kin])
    if role or preferred & roles.INPUTS:
        yield [field for field in in_part if role or field.role in preferred]
    if role not in CONTROL_ROLES:
        others = [n for n in page.root.walk() if n.role in (role or "text", *kin) and not n.control]
        yield from named(others, lambda node: node.name or node.text()[:200])


def look_alikes(page: Page, wanted: Locator, most: int) -> list[Node]:
    from rapidfuzz import fuzz  # slow to import, and needed only after a miss

    name = names.plain(wanted.name or "")
    scored = [
        (fuzz.partial_ratio(name, other) + fuzz.ratio(name, other) / 10, control)
        for control in list(page.controls.values())[:_MOST_COMPARED]
        if len(other := names.plain(control.name)) * 2 >= len(name) > 0
    ]
    scored.sort(key=lambda pair: -pair[0] - 5 * (pair[1].role == wanted.role))
    return [control for score, control in scored[:most] if score >= _LOOKS_ALIKE]


def locator_of(page: Page, node: Node, *, in_its_row: bool = False) -> Locator | None:
    """One that finds this element and no other, with the context that a person would give."""
    name = shorten(node.name.strip() or node.text(), LONGEST_NAME)
    contexts = [*_contexts(page, node)]
    record = identities(page).of(node).record
    for context in [*contexts, ""] if in_its_row and record else ["", *contexts]:
        locator = Locator(node.role, name, context)
        found = matches(page, locator)
        if len(found) == 1 and (
            found[0].key == node.key or (node.url and found[0].url == node.url)
        ):
            return locator
    return None


def _contexts(page: Page, node: Node) -> Iterator[str]:
    identity = identities(page).of(node)
    record, subject = identity.record, identity.subject
    texts = [*identity.context.values(), *subject.title[::-1]]
    if record:
        texts = [*record.names()[:3], record.label, *texts]
    for text in [*dict.fromkeys(texts)][:6]:
        if text and text != node.name:
            yield (
                text if len(text) <= _LONGEST_CONTEXT else text[:_LONGEST_CONTEXT].rsplit(" ", 1)[0]
            )
    yield from (block.role for block in node.ancestors() if block.role in roles.CONTAINERS)


def successor(before: Page, control: Node, now: Page) -> Node | None:
    """The element that stands for a control after we have acted on it."""
    return identities(now).heir(identities(before).of(control), "in its row")
