"""Names for controls that have none, from what stands beside them."""

from a11y.tree import roles
from a11y.tree.node import Node
from a11y.tree.prune import HINT
from cavebase.text import clean, letters, shorten

_LONGEST_LABEL = 60
_LONGEST_NEAR = 30
_LEVELS_UP = 4
_SIBLINGS = 6


def name_the_unnamed(controls: list[Node]) -> None:
    unnamed = [control for control in controls if not control.name]
    places: dict[int, dict[int, int]] = {}
    for control in unnamed:
        markup = ""
        if control.children and control.children[0].role == HINT:
            markup = control.children.pop(0).name
        if control.role == "scrollable" or control.role in roles.CONTAINERS:
            continue
        label = _label(control, places) if control.role in roles.INPUTS else ""
        control.name = label or markup or _destination(control) or _near(control, places)


def _label(field: Node, places: dict[int, dict[int, int]]) -> str:
    """A field's label stands before it, and a checkbox's after it."""
    step = 1 if field.role in roles.TOGGLES or _labels_trail(field, places) else -1
    text = _beside(field, step, places, past_controls=False)
    return text if len(text) <= _LONGEST_LABEL else ""


def _labels_trail(field: Node, places: dict[int, dict[int, int]]) -> bool:
    """Whether it is one of a run of blocks that each hold a field and then its words."""

    def is_such(block: Node) -> bool:
        first, *rest = block.children[:_SIBLINGS] or [block]
        return first.role in roles.FIELDS and any(_edge_text(each, 1) for each in rest)

    block = field.parent
    if block is None or block.parent is None or block.children[0] is not field:
        return False
    at = _place(block, block.parent, places)
    around = block.parent.children[max(0, at - 1) : at + 2]
    return is_such(block) and sum(map(is_such, around)) > 1


def _place(node: Node, parent: Node, places: dict[int, dict[int, int]]) -> int:
    if id(parent) not in places:
        places[id(parent)] = {id(child): at for at, child in enumerate(parent.children)}
    return places[id(parent)].get(id(node), 0)


def _destination(link: Node) -> str:
    address = link.url.partition("://")[2].partition("?")[0].rstrip("/")
    if "#" in address or not address:
        anchor = address.partition("#")[2]
        return shorten("#" + anchor, _LONGEST_NEAR) if len(anchor) > 1 else ""
    ending = address.rpartition("/")[2] if "/" in address else "home"
    return shorten(ending, _LONGEST_NEAR)


def _near(control: Node, places: dict[int, dict[int, int]]) -> str:
    for step in (1, -1) if control.role in roles.TOGGLES else (-1, 1):
        if text := _beside(control, step, places, past_controls=True):
            return "near " + shorten(text, _LONGEST_NEAR)
    return ""


def _beside(
    node: Node, step: int, places: dict[int, dict[int, int]], *, past_controls: bool
) -> str:
    for _ in range(_LEVELS_UP):
        parent = node.parent
        if parent is None:
            break
        at = _place(node, parent, places)
        for distance in range(1, _SIBLINGS + 1):
            if not 0 <= at + step * distance < len(parent.children):
                break
            text = _edge_text(parent.children[at + step * distance], step, past_controls)
            if text is None and not past_controls:
                return ""
            if text:
                return text
        if parent.role in ("row", "layoutrow", "listitem") or parent.role in roles.CONTAINERS:
            break
        node = parent
    return ""


def _edge_text(node: Node, step: int, past_controls: bool = False) -> str | None:
    """The text at the nearer end of a neighbour, or None if a control stands there."""
    if node.control:
        is_a_rows_title = node.role == "clickable" and node.has_text and past_controls
        return node.name if is_a_rows_title else None
    if node.role == "text":
        return clean(node.name) if letters(node.name) else ""
    for child in node.children[::step][:_SIBLINGS]:
        if (text := _edge_text(child, step, past_controls)) != "":
            return text
    return ""
