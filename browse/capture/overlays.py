"""Finds the dialogs that have no role, and tells which dialogs cover the page."""

from a11y.tree import roles
from a11y.tree.payload import Layout
from browse.capture.dom import ELEMENT, FILL, FLOATING, OPACITY, POSITION, VISIBILITY, Dom

_MOST_OF_THE_VIEW = 0.9
_SMALLEST_WINDOW = 240, 160  # pixels
_PLAIN = frozenset(("div", "section", "span", "presentation", "none"))
_FIELDS = frozenset(("input", "textarea", "select", "textbox"))
_NEAR = 3  # siblings


def add_to(layout: Layout, dom: Dom, left_out: set[int]) -> None:
    fixed = sorted(
        index
        for index in set(dom.styled(POSITION, "fixed")) - left_out
        if dom.style(index, VISIBILITY) == "visible"
    )
    taken: set[int] = set()
    for backdrop in (index for index in fixed if _dims_the_page(dom, index)):
        if (panel := _panel_of(dom, backdrop, left_out)) is not None:
            family = (*dom.ancestors(panel), *dom.family(panel))
            declared = [i for i in family if dom.role(i) in roles.DIALOGS and i in dom.box_of]
            if declared or _is_plain(dom, panel):
                layout.modals.add(dom.ids[declared[0] if declared else panel])
            taken.update(dom.family(panel))
    for index in fixed:
        if index not in taken and _is_a_window(dom, index):
            layout.windows.add(dom.ids[index])
            taken.update(dom.family(index))


def _shares(dom: Dom, index: int) -> tuple[float, float]:
    """Of the view's width and height."""
    left, top, right, bottom = dom.viewport
    _, _, width, height = dom.bounds(index)
    return width / max(1, right - left), height / max(1, bottom - top)


def _dims_the_page(dom: Dom, index: int) -> bool:
    """An application's own frame may fill the view too, but nothing shows through it."""
    if min(_shares(dom, index)) < _MOST_OF_THE_VIEW:
        return False
    fill = dom.style(index, FILL)
    is_clear = fill.endswith((", 0)", "/ 0)"))
    is_see_through = fill.startswith("rgba") or "/" in fill or dom.style(index, OPACITY) != "1"
    return is_see_through and not is_clear


def _panel_of(dom: Dom, backdrop: int, left_out: set[int]) -> int | None:
    """What a backdrop holds, or else what floats beside it."""

    def has_words(index: int) -> bool:
        return any(dom.text(each) and each not in left_out for each in dom.below(index))

    if has_words(backdrop):
        return backdrop
    siblings = [i for i in dom.children(dom.parents[backdrop]) if dom.types[i] == ELEMENT]
    at = siblings.index(backdrop)
    for index in (*siblings[at + 1 : at + 1 + _NEAR], *siblings[max(0, at - 1) : at]):
        in_a_frame = dom.style(dom.parents[index], POSITION) == "fixed"
        if (in_a_frame or dom.style(index, POSITION) in FLOATING) and has_words(index):
            return index
    return None


def _is_plain(dom: Dom, index: int) -> bool:
    """A menu or a list over a backdrop has a role already."""
    popups = (*roles.DIALOGS, "menu", "listbox", "nav", "navigation", "main")
    first = next((each for each in dom.below(index) if dom.text(each)), index)
    around = (each for each in dom.ancestors(first) if each > index)
    return dom.role(index) in _PLAIN and not any(dom.role(each) in popups for each in around)


def _is_a_window(dom: Dom, index: int) -> bool:
    """A form that floats over the page, as a new mail does. Bars and side panes span the view."""
    _, _, width, height = dom.bounds(index)
    if width < _SMALLEST_WINDOW[0] or height < _SMALLEST_WINDOW[1]:
        return False
    if max(_shares(dom, index)) >= _MOST_OF_THE_VIEW - 0.1 or not _is_plain(dom, index):
        return False
    if any(dom.role(each) in roles.DIALOGS for each in dom.ancestors(index)):
        return False
    inside = [dom.role(each) for each in dom.below(index) if each in dom.box_of]
    return "button" in inside and not _FIELDS.isdisjoint(inside) and "listbox" not in inside
