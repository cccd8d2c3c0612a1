"""Finding an element by its locator: `button "Save"`, `"Save"`, `button "Edit" in "Order 147"`."""

import re

from a11y.identity.identity import identities, stable
from a11y.lines.line import Line
from a11y.page import Page
from a11y.tree.links import has_destination
from a11y.tree.node import Node
from cavebase.steps import CONTROL_ROLES, Locator
from cavebase.text import clean

_LOOKS_ALIKE = 70
_MOST_COMPARED = 5000


def matches(page: Page, wanted: Locator, preferred: frozenset[str] = frozenset()) -> list[Node]:
    """Names match whole, since "Delete" must never settle for "Delete all"."""
    found = _named([c for c in page.controls.values() if wanted.role in ("", c.role)], wanted)
    if not found and wanted.role not in CONTROL_ROLES:
        kind = wanted.role or "text"
        found = _named([node for node in page.root.walk() if node.role == kind], wanted)
    if wanted.within:
        found = _within(page, found, wanted.within)
    found = [node for node in found if node.role in preferred] or found
    if found and has_destination(found[0]) and all(node.url == found[0].url for node in found):
        return found[:1]
    return found


def look_alikes(page: Page, wanted: Locator, most: int) -> list[Node]:
    from rapidfuzz import fuzz  # slow to import, and needed only after a miss

    name = plain(wanted.name or "")
    scored = [
        (fuzz.partial_ratio(name, other) + fuzz.ratio(name, other) / 10, control)
        for control in list(page.controls.values())[:_MOST_COMPARED]
        if len(other := plain(control.name)) * 2 >= len(name) > 0
    ]
    scored.sort(key=lambda pair: -pair[0] - 5 * (pair[1].role == wanted.role))
    return [control for score, control in scored[:most] if score >= _LOOKS_ALIKE]


def surroundings(page: Page, control: Node) -> str:
    """A few words that tell a control from others of its name."""
    identity = identities(page).of(control)
    if identity.record:
        return identity.record.label
    return identity.heading[1] if identity.heading else ""


def successor(before: Page, control: Node, now: Page) -> Node | None:
    """The control itself, or the only one of its name in the same surroundings."""
    same = now.controls.get(control.key)
    if same and identities(now).is_same(identities(before).of(control), same):
        return same
    place = surroundings(before, control)
    twins = [
        (each, surroundings(now, each))
        for each in now.controls.values()
        if (each.role, each.name, each.key[0]) == (control.role, control.name, control.key[0])
    ]
    alike = [each for each, around in twins if around == place] or [
        each for each, around in twins if stable(around) == stable(place)
    ]
    return alike[0] if len(alike) == 1 else None


def plain(name: str) -> str:
    return clean(name).casefold().strip(":：*… .")


def _named(nodes: list[Node], wanted: Locator) -> list[Node]:
    if wanted.name is None:
        return nodes
    name = plain(wanted.name)
    loose = [node for node in nodes if plain(node.name) == name]
    return [node for node in loose if node.name.strip() == wanted.name] or loose


def _within(page: Page, nodes: list[Node], text: str) -> list[Node]:
    """The nodes with the text nearest around them: on their line, else in their card or dialog."""
    words = re.compile(rf"(?<![a-z0-9]){re.escape(clean(text).casefold())}(?![a-z0-9])")
    holders: set[Line] = set()
    for each in page.lines.walk():
        if each.parts and words.search(each.text().casefold()):
            holders.update((each, *each.ancestors()))
    lines = [page.line_of.get(node.key) for node in nodes]
    crowd: dict[Line, int] = {}
    for line in lines:
        for each in (line, *line.ancestors()) if line else ():
            crowd[each] = crowd.get(each, 0) + 1
    kept = []
    for node, line in zip(nodes, lines, strict=True):
        nearest = (
            next((e for e in (line, *line.ancestors()) if e in holders), None) if line else None
        )
        if nearest is None or nearest.parent is None:
            continue
        titled = nearest.parts and words.search(nearest.text().casefold())
        is_list = any(child.kind == "row" or child.item for child in nearest.children)
        if titled or (crowd[nearest] == 1 and not is_list and nearest.node.role != "main"):
            kept.append(node)
    return kept
