"""What becomes of each part that a person cannot see: it is left out, marked, or kept."""

from a11y.tree import roles
from a11y.tree.payload import Layout
from browse.capture import clipping
from browse.capture import dom as styles
from browse.capture.dom import Dom
from browse.capture.hovering import Reveals
from browse.capture.sight import Why
from browse.capture.spoken import Spoken

_SMALL = 40  # nodes
_FIRST_SCREEN = 0.7  # of the viewport's height; what is lower may wait for the page to be scrolled
_MOSTLY = 0.8
_TALLEST_FIELD = 100  # pixels
_FAR = 900
_FIELDS = frozenset(("input", "select", "textarea"))
_DRAWN_BY_PAGES = frozenset(("checkbox", "radio", "file", "range", "color"))
_TITLES = frozenset(
    "h1 h2 h3 h4 h5 h6 heading caption legend label dt thead tr th columnheader".split()
)
_ICONS = frozenset(("svg", "i", "::before", "::after"))


def add_to(
    layout: Layout, dom: Dom, unseen: dict[int, Why], spoken: Spoken, reveals: Reveals
) -> set[int]:
    """Returns the indexes of all that is left out."""
    left_out: set[int] = set()
    for root, why in unseen.items():
        family = dom.family(root)
        if spoken.is_in_a_control(root) and not spoken.controls_in(root):
            if _is_for_readers(dom, root) or not _has_seen_text(dom, dom.parents[root], unseen):
                continue
        if _is_a_styled_field(dom, root, why, spoken) or _stands_for_a_picture(dom, root, spoken):
            continue
        ids = [dom.ids[each] for each in family if each in spoken.nodes]
        if reveals.wakes_in_place(root, why):
            layout.dormant.update(dom.ids[each] for each in family)
        elif why is Why.TRANSPARENT and _may_fade_in(dom, root, spoken):
            layout.transparent.update(dom.ids[each] for each in family)
        else:
            left_out.update(family)
            layout.unseen.update(ids)
            layout.unseen_parts += any(map(spoken.says_something, family))
    return left_out


def first_screen(dom: Dom) -> float:
    return _FIRST_SCREEN * (dom.viewport[3] - dom.viewport[1])


def _has_seen_text(dom: Dom, holder: int, unseen: dict[int, Why]) -> bool:
    shown = (child for child in dom.children(holder) if child not in unseen)
    return len(dom.below(holder)) > _SMALL or any(map(dom.has_text, shown))


def _is_for_readers(dom: Dom, root: int) -> bool:
    """Such words are out of the flow, and are a speck, clipped, or far off the page."""
    while dom.style(root, styles.POSITION) != "absolute":  # a wrapper that they leave empty
        inside = [each for each in dom.children(root) if dom.has_text(each)]
        if len(inside) != 1 or min(dom.bounds(root)[2:]) >= 1:
            return False
        root = inside[0]
    x, y, width, height = dom.bounds(root)
    is_a_speck = 0 < max(width, height) <= 1
    return is_a_speck or dom.style(root, styles.CLIP) != "auto" or min(x, y) < -_FAR


def _stands_for_a_picture(dom: Dom, root: int, spoken: Spoken) -> bool:
    """Words for screen readers are kept where they say what a person gets from looks or place."""
    family, parent = dom.family(root), dom.parents[root]
    if dom.role(root) in ("thead", "tr") and _is_for_readers(dom, root):
        return True
    if len(family) > _SMALL or spoken.controls_in(root) or dom.role(root) in roles.NOTICES:
        return False
    is_small = len(dom.below(parent)) <= _SMALL and dom.tag(parent) != "body"
    around = dom.below(parent) if is_small else ()
    others = [i for i in around if i not in family and i in dom.box_of]
    beside = [i for i in others if not spoken.is_in_a_control(i)]
    muted = [i for i in beside if dom.attributes(i).get("aria-hidden") == "true"]
    if not _is_for_readers(dom, root):
        return dom.style(root, styles.POSITION) == "absolute" and any(map(dom.has_text, muted))
    if dom.role(root) in _TITLES or dom.role(parent) in _TITLES or muted:
        return True
    if not is_small:
        return False
    if not any(map(dom.text, others)):
        return min(dom.bounds(parent)[2:]) >= clipping.THINNEST
    is_in_a_line = any(map(dom.text, dom.children(parent)))
    has_an_icon = any(dom.tag(each) in _ICONS for each in beside)
    return dom.tag(root) not in ("div", "p") and (is_in_a_line or has_an_icon)


def _is_a_styled_field(dom: Dom, root: int, why: Why, spoken: Spoken) -> bool:
    """The native control does the work, and the page draws something else in its place."""
    family, parent = dom.family(root), dom.parents[root]
    inside = spoken.controls_in(root) if len(family) <= _SMALL or dom.tag(root) == "select" else []
    fields = [each for each in inside if dom.tag(each) != "option"]
    if len(fields) != 1 or any(map(dom.text, family)):
        return False
    field = fields[0]
    attributes = dom.attributes(field)
    if attributes.get("type", "").lower() in _DRAWN_BY_PAGES or dom.role(field) == "combobox":
        return True
    floats = any(dom.style(each, styles.POSITION) in styles.FLOATING for each in (root, field))
    own, frame = dom.rect(field), dom.rect(parent)
    if dom.tag(field) not in _FIELDS:
        covered = clipping.area(clipping.overlap(own, frame))
        return floats and why is Why.TRANSPARENT and covered >= _MOSTLY * clipping.area(frame) > 0
    if dom.tag(field) == "textarea" and floats and why is not Why.OUTSIDE:
        return True  # an editor's or a terminal's
    is_snug = frame[3] - frame[1] <= _TALLEST_FIELD and dom.tag(parent) not in ("body", "form")
    return is_snug and floats and (why is not Why.OUTSIDE or dom.tag(field) == "select")


def _may_fade_in(dom: Dom, root: int, spoken: Spoken) -> bool:
    """A script that we cannot read may show it when it is scrolled to or pointed at."""
    family = dom.family(root)
    if len(family) <= _SMALL and (controls := spoken.controls_in(root)):
        own_text = (i for i in family if dom.text(i) and not spoken.is_in_a_control(i))
        is_near = clipping.overlap(dom.rect(root), dom.rect(dom.parents[root]))
        if next(own_text, None) is None and is_near is not clipping.NOWHERE:
            if not any(dom.role(each) in ("menuitem", "option") for each in controls):
                return True
    if dom.style(root, styles.POSITION) in styles.FLOATING:
        return False
    _, top, _, bottom = dom.rect(root)
    is_far = top > first_screen(dom) or bottom < 0
    return (is_far and bottom > top) or dom.tag(root) in ("html", "body")
