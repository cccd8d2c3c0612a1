"""Finds elements by a locator, and makes the locator that finds an element."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from operator import attrgetter

from msgspec import structs

from a11y.identity import names
from a11y.identity.holders import ROWS
from a11y.identity.identity import identities
from a11y.identity.within import in_landmark, within, within_exactly
from a11y.lines.line import BAR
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
_MOST_PLACED = 200
# Pages choose among these at will, so an agent cannot guess which.
_SMALL_BLOCK = 200  # lines
_FIELDS = roles.FIELDS | {"listbox"}
_BARS = ("navigation", "search")
_TEXT_FIELDS = ("textbox", "searchbox", "spinbutton")
_DROPDOWNS = ("combobox", "listbox")
_TRIGGERS = ("clickable", "button")
_KINDRED = (
    frozenset(
        ("button", "link", "clickable", "tab", "menuitem", "option", "treeitem", "draggable")
    ),
    _FIELDS,
    roles.TOGGLES,
    roles.DIALOGS,
    roles.TABLES,
)


def matches(
    page: Page, wanted: Locator, preferred: frozenset[str] = frozenset(), *, edits: bool = False
) -> list[Node]:
    """Those that fit by the strictest rule that any fits by. A step that `edits` means a field."""
    may_be_behind = not (names.is_loose(wanted.name) and any(b.covers for b in page.root.walk()))
    for found in _by_each_rule(page, wanted, preferred, edits):
        if wanted.in_a_landmark:
            found = in_landmark(found, wanted.within)
        else:
            for text in filter(None, (wanted.within, *wanted.also)):
                found = found and (within_exactly if wanted.exact else within)(page, found, text)
        found = [node for node in found if _is_in_front(node)] or found * may_be_behind
        if found := [node for node in found if node.role in preferred] or found:
            to_one_place = has_destination(found[0]) and all(n.url == found[0].url for n in found)
            return found[:1] if to_one_place or (wanted.exact and are_one(page, found)) else found
    return []


def are_one(page: Page, twins: list[Node]) -> bool:
    """As a search box or a pager in a bar that stands both above and below the content."""
    bars = [next((a for a in n.ancestors() if a.role in _BARS), None) for n in twins[:3]]
    if len(bars) != 2 or not (bars[0] and bars[1]) or bars[0] is bars[1]:
        return False
    above = {block.role for bar in bars if bar for block in bar.ancestors()}
    names = [[node.name for node in bar.walk() if node.control] for bar in bars if bar]
    if "navigation" not in above and not above.isdisjoint(ROWS):
        return False
    # Two cards with a menu each are told apart by their text, and bars are not.
    records = [identities(page).of(node).record for node in twins]
    texts = [record.facts.texts if record else () for record in records]
    return names[0] == names[1] and texts[0] == texts[1]


def _by_each_rule(
    page: Page, wanted: Locator, preferred: frozenset[str], edits: bool
) -> Iterator[list[Node]]:
    if edits and wanted.name and not wanted.role:
        yield from _fields(page, wanted, preferred)
    yield from _attempts(page, wanted)
    if wanted.name and names.is_loose(wanted.name) and not wanted.exact:
        name = wanted.name.rstrip("~ ")
        yield from _by_each_rule(page, structs.replace(wanted, name=name), preferred, edits)
        kin = {wanted.role, *(each for kinds in _KINDRED if wanted.role in kinds for each in kinds)}
        controls = [c for c in page.controls.values() if not wanted.role or c.role in kin]
        if edits:
            fields = [c for c in controls if c.role in preferred or c.role in _TRIGGERS]
            labelled = [(c, label_of(page, c)) for c in fields if c.role in preferred or _opens(c)]
            yield [c for c, label in labelled if names.fits_loosely(name, f"{label} {c.name}")]
        else:
            yield [c for c in controls if names.fits_loosely(name, c.name)]


def _is_in_front(node: Node) -> bool:
    """Behind a dialog that covers the page, nothing can be reached."""
    return any(block.covers for block in node.ancestors())


def _attempts(page: Page, wanted: Locator) -> Iterator[list[Node]]:
    role, name, controls = wanted.role, wanted.name, list(page.controls.values())
    kin = {each for kinds in _KINDRED if role in kinds for each in kinds}
    if name is None:
        if role not in CONTROL_ROLES:  # `search` is a button of that name before it is a landmark
            yield [control for control in controls if names.plain(control.name) == role]
        yield [node for node in page.root.walk() if node.role == role]
        if role in _TEXT_FIELDS:  # a page may make any of them from a plain input
            fields = [control for control in controls if control.role in _TEXT_FIELDS]
            yield [
                f for f in fields if role == "searchbox" and names.fits_loosely("search", f.name)
            ]
            yield fields * (role != "searchbox")
        if role not in CONTROL_ROLES:
            yield [node for node in page.root.walk() if node.role in kin]
            yield from _attempts(page, Locator("", role, exact=wanted.exact))
        return

    own = [control for control in controls if role in ("", control.role)]
    yield from _named(wanted, own)
    yield from _named(wanted, [control for control in controls if control.role in kin])
    if kin & roles.INPUTS:
        yield from _fields(
            page, wanted, frozenset(kin if role in _DROPDOWNS else kin - {"listbox"})
        )
    if role not in CONTROL_ROLES:
        others = [n for n in page.root.walk() if n.role in (role or "text", *kin) and not n.control]
        yield from _named(wanted, others, lambda node: node.name or node.text()[:200])
        yield [control for control in controls if not role and control.role == name.lower()]
    elif "clickable" in kin:  # a card is named by its first words, and clicked by any of them
        cards = (control for control in controls if control.role == "clickable")
        yield from _named(wanted, [n for card in cards for n in card.walk() if n.role == "text"])


def _named(
    wanted: Locator, nodes: list[Node], name_of: Callable[[Node], str] = attrgetter("name")
) -> Iterator[list[Node]]:
    said = [(node, name_of(node)) for node in nodes]
    for fits in names.VERBATIM if wanted.exact == "name" else names.WHOLE:
        yield [node for node, text in said if fits(wanted.name or "", text)]


def _fields(page: Page, wanted: Locator, kinds: frozenset[str]) -> Iterator[list[Node]]:
    """By name, by the label beside them, and then by whole words of either."""
    fields = [control for control in page.controls.values() if control.role in kinds]
    yield from _named(wanted, fields)
    # A dropdown is often only a button or a clickable that shows its value.
    lookalikes = [c for c in page.controls.values() if "listbox" in kinds and c.role in _TRIGGERS]
    yield from _named(wanted, [*fields, *filter(_opens, lookalikes)], partial(label_of, page))
    yield from _named(wanted, lookalikes)
    name = wanted.name or ""
    texts = [f for f in fields if f.role not in roles.TOGGLES and not wanted.exact]
    yield [f for f in texts if any(names.has_words(name, t) for t in (f.name, label_of(page, f)))]


def _opens(trigger: Node) -> bool:
    """A plain button beside a label may as well be its Delete."""
    has_a_list = not {"collapsed", "expanded"}.isdisjoint(trigger.states)
    return trigger.role != "button" or has_a_list or trigger.name.endswith(tuple("▾▼⌄˅"))


def label_of(page: Page, field: Node) -> str:
    """The words just before a field that is named by its placeholder or its value."""
    line = page.line_of.get(field.key)
    if line is None or line.parent is None:
        return ""
    at = next((at for at, part in enumerate(line.parts) if part is field), 0)
    if line.kind == "row":
        header = next((each for each in line.parent.children if each.kind == "header"), None)
        cells = (
            " ".join(p if isinstance(p, str) else "|" * (p is BAR) for p in header.parts)
            if header
            else ""
        )
        return [*cells.split("|"), *[""] * at][line.parts[:at].count(BAR)]
    if at == 0 and line.parent.size < _SMALL_BLOCK and (nth := line.parent.children.index(line)):
        line = line.parent.children[nth - 1]
        at = len(line.parts)
    before = [*takewhile(lambda part: not isinstance(part, Node), line.parts[:at][::-1])]
    return next((part for part in before[::-1] if isinstance(part, str)), "")


def look_alikes(page: Page, wanted: Locator, most: int) -> list[Node]:
    from rapidfuzz import fuzz  # slow to import, and needed only after a miss

    name = names.plain(wanted.name or "")
    scored = [
        (fuzz.partial_ratio(name, other) + fuzz.ratio(name, other) / 10, control)
        for control in list(page.controls.values())[:_MOST_COMPARED]
        if len(other := names.plain(control.name)) * 2 >= len(name) > 0
    ]
    scored.sort(key=lambda pair: -pair[0] - 5 * (pair[1].role == wanted.role))
    alike = [control for score, control in scored[:_MOST_PLACED] if score >= _LOOKS_ALIKE]
    alike = within(page, alike, wanted.within) if wanted.within else alike
    return ([control for control in alike if _is_in_front(control)] or alike)[:most]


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
