"""Finds the elements that act as controls without a role that says so."""

from collections.abc import Iterable
from itertools import islice

from a11y.tree import roles
from browse.capture.dom import CURSOR, ELEMENT, VISIBILITY, Dom

Listeners = dict[int, set[str]]  # by DOM node id

PRESSES = frozenset(
    ("click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup")
)
HOVERS = frozenset(("mouseenter", "mouseover", "pointerenter"))
DROPS = frozenset(("drop",))
WHEELS = frozenset(("wheel", "mousewheel"))
WATCHED = PRESSES | HOVERS | DROPS | WHEELS

_NEVER = frozenset(("html", "body", "#document", "iframe", "form", "select", "details"))
_REGIONS = (roles.CONTAINERS | roles.CONTAINERS_IF_NAMED) - {"list", "group", "alert", "status"}
_ROWS = frozenset(("li", "tr"))
_MEMBERS = _ROWS | {"div", "span", "td", "img", "circle", "rect", "article"}
_ACTION_ATTRIBUTES = frozenset(
    "data-action data-click data-command data-toggle data-dismiss data-bs-toggle data-bs-dismiss"
    " ng-click phx-click jsaction aria-expanded aria-haspopup aria-selected".split()
)
_POPUPS = roles.DIALOGS | roles.NOTICES | {"tooltip"}
_DRAG_CURSORS = ("grab", "move", "all-scroll")
_COLUMN_HANDLES = ("col-resize", "ew-resize")
_LONGEST_MEMBER = 200  # characters
_LONGEST_CARD = 600
_MOST_NODES = 200
_FRAMEWORK_ROOT = 7  # kinds of event; React listens for every kind on its root


def find(dom: Dom, listeners: Listeners, controls: set[int]) -> dict[int, str]:
    """Roles by node index. `controls` holds the indexes of the real controls."""
    listening = {dom.index_of[i]: kinds for i, kinds in listeners.items() if i in dom.index_of}
    pointers = [i for i in dom.styled(CURSOR, "pointer") if _starts_cursor(dom, i)]
    movers = [i for i in dom.styled(CURSOR, *_DRAG_CURSORS) if _starts_cursor(dom, i)]
    marked = [i for i, attributes in dom.with_attributes.items() if _is_marked(attributes)]
    if controls.issuperset((*listening, *pointers, *movers, *marked)):
        return {}
    finder = _Finder(dom, listening, controls, set(pointers))
    return finder.run(movers, marked)


def listening_to(dom: Dom, listeners: Listeners, events: Iterable[str]) -> set[int]:
    """Without a framework's root, which listens to everything."""
    return {
        dom.index_of[dom_id]
        for dom_id, kinds in listeners.items()
        if len(kinds) < _FRAMEWORK_ROOT and not kinds.isdisjoint(events) and dom_id in dom.index_of
    }


def gist(kinds: set[str] | None) -> tuple[bool, ...]:
    """All that an element's listeners are asked for."""
    groups = PRESSES, HOVERS, DROPS, WHEELS, {"contextmenu"}
    return len(kinds or ()) >= _FRAMEWORK_ROOT, *(
        not each.isdisjoint(kinds or ()) for each in groups
    )


def _starts_cursor(dom: Dom, index: int) -> bool:
    """The cursor is inherited, so only the element that sets it is evidence."""
    parent = next((i for i in dom.ancestors(index) if i in dom.box_of), 0)
    return dom.style(parent, CURSOR) != dom.style(index, CURSOR)


def _is_marked(attributes: dict[str, str]) -> bool:
    if attributes.get("draggable") == "true" or attributes.get("tabindex") == "0":
        return True
    return not _ACTION_ATTRIBUTES.isdisjoint(attributes)


class _Finder:
    def __init__(
        self, dom: Dom, listening: dict[int, set[str]], controls: set[int], pointers: set[int]
    ) -> None:
        self._dom = dom
        self._listening = listening
        self._controls = controls
        self._pointers = pointers
        self._above_controls = self._ancestors_of(controls)
        self._inside: dict[int, bool] = {}

    def run(self, movers: list[int], marked: list[int]) -> dict[int, str]:
        dom = self._dom
        pressed = {i for i, kinds in self._listening.items() if kinds & PRESSES}
        hovered = {i for i, kinds in self._listening.items() if kinds & HOVERS}
        delegated = {i for i in marked if not pressed.isdisjoint(dom.ancestors(i))}
        candidates = set(filter(self._may_offer, pressed | hovered | delegated | self._pointers))
        above_candidates = self._ancestors_of(candidates)
        found: dict[int, str] = {}
        for index in sorted(candidates):
            members = [] if index in above_candidates else self._delegates(index, pressed)
            if members:
                found |= dict.fromkeys(members, "clickable")
            elif self._is_one_target(index, pressed, index in above_candidates):
                found[index] = "clickable"
        for index, kinds in self._listening.items():
            if kinds & DROPS and len(kinds) < _FRAMEWORK_ROOT and self._may_offer(index):
                found.setdefault(index, "dropzone")
        for index in (
            *movers,
            *(i for i in marked if dom.attributes(i).get("draggable") == "true"),
        ):
            if self._may_offer(index):
                found[index] = "draggable"
        return found

    def _ancestors_of(self, indexes: Iterable[int]) -> set[int]:
        found: set[int] = set()
        for index in indexes:
            for ancestor in self._dom.ancestors(index):
                if ancestor in found:
                    break
                found.add(ancestor)
        return found

    def _may_offer(self, index: int) -> bool:
        dom = self._dom
        if index in self._controls or dom.types[index] != ELEMENT:
            return False
        if dom.tag(index) in _NEVER or dom.tag(index).startswith("::"):
            return False
        if dom.tag(index) == "label" and self._labels_a_field(index):
            return False
        if dom.attributes(index).get("role") in _REGIONS:
            return False
        if self._resizes_a_column(index):
            return False
        if dom.style(index, VISIBILITY) != "visible" or self._is_inside_control(index):
            return False
        return all(dom.bounds(index)[2:]) or bool(self._text_length(index))

    def _resizes_a_column(self, index: int) -> bool:
        dom = self._dom
        above = (dom.attributes(i).get("role", dom.tag(i)) for i in dom.ancestors(index))
        if dom.style(index, CURSOR) in _COLUMN_HANDLES:
            return any(role in ("row", "tr") for role in above)
        is_bare = not dom.below(index) and "role" not in dom.attributes(index)
        return is_bare and dom.tag(index) in ("div", "span") and next(above, "") == "row"

    def _labels_a_field(self, label: int) -> bool:
        """A label with a listener and no field is a button in all but name."""
        dom = self._dom
        if "for" in dom.attributes(label) or not PRESSES & self._listening.get(label, set()):
            return True
        return label in self._above_controls or any(dom.tag(i) == "input" for i in dom.below(label))

    def _is_inside_control(self, index: int) -> bool:
        path = []
        inside = False
        for ancestor in self._dom.ancestors(index):
            if ancestor in self._inside:
                inside = self._inside[ancestor]
                break
            path.append(ancestor)
            if ancestor in self._controls or self._dom.tag(ancestor) == "label":
                holds_items = self._dom.attributes(ancestor).get("role") in ("listbox", "combobox")
                inside = not holds_items
                break
        self._inside |= dict.fromkeys(path, inside)
        return inside

    def _text_length(self, index: int) -> int:
        below = self._dom.below(index)
        length = sum(len(self._dom.text(each)) for each in below[:_MOST_NODES])
        return length if len(below) <= _MOST_NODES else _LONGEST_CARD + 1

    def _is_one_target(self, index: int, pressed: set[int], holds_candidates: bool) -> bool:
        if self._text_length(index) > _LONGEST_CARD:
            return False
        if index not in self._pointers and self._frames_a_popup(index):
            return False
        if index not in self._above_controls and not holds_candidates:
            return True
        # With controls inside, it is a row or card only if it has text and company of its own.
        alike = islice(self._dom.children(self._dom.parents[index]), _MOST_NODES)
        repeated = index in pressed and sum(each in pressed for each in alike) > 1
        return (repeated or index in self._pointers) and self._has_own_text(index, pressed)

    def _frames_a_popup(self, index: int) -> bool:
        """It listens to tell a click inside the popup from a click outside."""
        dom = self._dom
        text = next((each for each in dom.below(index) if dom.text(each)), index)
        inside = (each for each in dom.ancestors(text) if each > index)
        return any(dom.attributes(each).get("role") in _POPUPS for each in inside)

    def _has_own_text(self, index: int, pressed: set[int]) -> bool:
        stack = list(self._dom.children(index))
        while stack:
            child = stack.pop()
            if self._dom.text(child):
                return True
            if child not in self._controls and child not in pressed:
                stack += self._dom.children(child)
        return False

    def _delegates(self, index: int, pressed: set[int]) -> list[int]:
        """The look-alike children for which a container listens."""
        dom = self._dom
        if index not in pressed and not (
            index in self._pointers and dom.tag(index) in ("ul", "ol")
        ):
            return []
        if len(self._listening.get(index, ())) >= _FRAMEWORK_ROOT or dom.tag(index) in _ROWS:
            return []
        holders = (i for i in (index, *dom.below(index)) if dom.tag(i) in ("ul", "ol", "tbody"))
        rows = [row for holder in holders for row in self._elements(holder)]
        if not rows and index not in self._pointers:
            rows = self._look_alikes(index)
        return [
            row
            for row in rows
            if self._text_length(row) <= _LONGEST_MEMBER
            and (row not in self._above_controls or self._has_own_text(row, pressed))
            and not (dom.tag(row) == "tr" and all(dom.tag(c) == "th" for c in self._elements(row)))
            and self._may_offer(row)
        ]

    def _look_alikes(self, index: int) -> list[int]:
        children = self._elements(index)
        while len(children) == 1:
            children = self._elements(children[0])
        kinds: dict[tuple[str, str], list[int]] = {}
        for child in children:
            first_class = self._dom.attributes(child).get("class", "").strip().partition(" ")[0]
            kinds.setdefault((self._dom.tag(child), first_class), []).append(child)
        alike = max(kinds.values(), key=len, default=[])
        plain = self._above_controls.isdisjoint(alike) or len(alike) > 2
        return alike if len(alike) > 1 and plain and self._dom.tag(alike[0]) in _MEMBERS else []

    def _elements(self, index: int) -> list[int]:
        dom = self._dom
        children = (i for i in dom.children(index) if dom.types[i] == ELEMENT and i in dom.box_of)
        return [i for i in children if not dom.tag(i).startswith("::")]
