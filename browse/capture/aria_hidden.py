"""Text that a person sees although `aria-hidden` keeps it out of the tree, as a table's ticks."""

import re
from collections.abc import Container
from itertools import islice

from a11y.tree.payload import Layout
from browse.capture.dom import DISPLAY, OPACITY, TEXT, VISIBILITY, Dom
from cavebase.text import clean, letters

_MOST_NODES = 40  # a larger part has structure, which the tree alone could give, so it is counted
_SHORTEST_REGION = 100  # characters
_LEVELS_UP = 3
_MODALS = ("dialog", "alertdialog", "menu", "listbox")
_FOCUSABLE = frozenset(("a", "button", "input", "select", "textarea", "iframe", "fieldset"))
_DECORATION = re.compile(r"[\s|·•/\\:,.*()\[\]<>«»‹›…#¶§←→↑↓↗▾▼▴▲▸▶◂◀⋮☰—–_-]*")
_ICON_FONT = re.compile(r"icon|material-symbols", re.IGNORECASE)  # these draw a word as a picture


def add_to(layout: Layout, dom: Dom, present: Container[int], controls: Container[int]) -> None:
    """`present` holds the DOM ids that are in the tree, and `controls` indexes."""
    marked = dom.with_attributes.items()
    hidden = [i for i, attributes in marked if attributes.get("aria-hidden") == "true"]
    modals = [i for i, each in marked if each.get("role") in _MODALS] if hidden else []
    # A library hides the page from its dialog by marking the siblings of all that holds it.
    around_modals = {above for i in modals if i in dom.box_of for above in dom.ancestors(i)}
    for index in hidden:
        if index not in dom.box_of or dom.parents[index] in around_modals:
            continue
        if not any(map(dom.text, dom.below(index))) or not _stands_alone(dom, index, controls):
            continue
        if len(dom.below(index)) >= _MOST_NODES:
            layout.unspoken_regions += _is_in_plain_sight(dom, index)
            continue
        if not (text := _seen_text(dom, index)) or _is_said_nearby(dom, index, text):
            continue
        parent = next((i for i in dom.ancestors(index) if dom.ids[i] in present), 0)
        later = range(dom.below(index).stop, dom.below(parent).stop)
        following = next((dom.ids[i] for i in later if dom.ids[i] in present), None)
        where = layout.unspoken_before if following else layout.unspoken_last
        is_inline = dom.style(index, DISPLAY).startswith("inline")
        where.setdefault(following or dom.ids[parent], []).append((text, not is_inline))


def _is_in_plain_sight(dom: Dom, index: int) -> bool:
    texts = islice(filter(dom.text, dom.below(index)), _MOST_NODES)
    return sum(len(dom.text(each)) for each in texts if _is_seen(dom, each)) > _SHORTEST_REGION


def _seen_text(dom: Dom, index: int) -> str:
    family = (index, *dom.below(index))
    for each in family:
        attributes = dom.attributes(each)
        if (
            dom.tag(each) in _FOCUSABLE
            or "tabindex" in attributes
            or "data-aria-hidden" in attributes
        ):
            return ""
        if _ICON_FONT.search(attributes.get("class", "")) and _is_a_word(dom, each):
            return ""
    text = clean("".join(_piece(dom, each) for each in family))
    return "" if _DECORATION.fullmatch(text) else text


def _piece(dom: Dom, index: int) -> str:
    if dom.types[index] == TEXT:
        return dom.raw_text(index) if not dom.text(index) or _is_seen(dom, index) else ""
    return " " if dom.tag(index) == "br" or dom.style(index, DISPLAY) != "inline" else ""


def _is_a_word(dom: Dom, index: int) -> bool:
    return any(text.isascii() and text[:1].isalpha() for text in map(dom.text, dom.below(index)))


def _is_seen(dom: Dom, text: int) -> bool:
    x, y, width, height = dom.bounds(text)
    if min(width, height, x + width, y + height) <= 0:
        return False
    above = [each for each in dom.ancestors(text) if each in dom.box_of]
    if dom.style(above[0], VISIBILITY) != "visible":
        return False
    return all(
        dom.style(i, OPACITY) != "0" and dom.holds_point(i, x, y + height / 2) for i in above
    )


def _stands_alone(dom: Dom, index: int, controls: Container[int]) -> bool:
    """A control or a picture has a name already."""
    for above in dom.ancestors(index):
        attributes = dom.attributes(above)
        if above in controls or attributes.get("role") == "img" or "inert" in attributes:
            return False
        if attributes.get("aria-hidden") == "true":
            return False
    return True


def _is_said_nearby(dom: Dom, index: int, text: str) -> bool:
    """The page may say the same for screen readers, or give them other words out of sight."""
    parent, own = dom.parents[index], dom.below(index)
    if "aria-label" in dom.attributes(parent):
        return True
    for level, above in zip(range(_LEVELS_UP), dom.ancestors(index), strict=False):
        if level and (len(dom.below(above)) > _MOST_NODES or dom.tag(above) in ("tr", "ul", "ol")):
            break
        near = range(max(above + 1, index - _MOST_NODES), dom.below(above).stop)[: _MOST_NODES * 3]
        others = [each for each in near if each not in own and dom.text(each)]
        if not level and any(max(dom.bounds(dom.parents[each])[2:]) <= 1 for each in others):
            return True
        said = letters("".join(map(dom.text, others)))
        if (words := letters(text)) and (words == said or (len(words) > 2 and words in said)):
            return True
    return False
