"""A labelled run of checkboxes or radio buttons, which an agent may well take for a dropdown."""

from collections.abc import Iterator
from itertools import takewhile

from a11y.identity.names import plain
from a11y.lines.line import Line
from a11y.page import Page
from a11y.tree import roles
from a11y.tree.node import Node
from cavebase.text import letters


def box_for(page: Page, label: str, option: str) -> Node | None:
    """The one box of that name in the one run under that label."""
    wanted = plain(label)
    if any(
        c.role in ("combobox", "listbox") and plain(c.name) == wanted
        for c in page.controls.values()
    ):
        return None
    boxes = list({box.key: box for box in _under(page, wanted)}.values())
    found = [box for box in boxes if plain(box.name) == plain(option)]
    found = found or [box for box in boxes if letters(box.name) == letters(option) != ""]
    return found[0] if len(found) == 1 else None


def _under(page: Page, label: str) -> Iterator[Node]:
    for line in page.lines.walk():
        if line.kind == "container" and line.node.role in ("group", "radiogroup"):
            if plain(line.node.name) == label:
                yield from (c for each in line.walk() for c in each.controls() if _is_a_box(c))
        elif line.parent and line.parts and isinstance(first := line.parts[0], str):
            if plain(first) == label and all(map(_is_a_box, line.controls())):
                later = line.parent.children[line.parent.children.index(line) + 1 :]
                for each in (line, *takewhile(_holds_only_boxes, later)):
                    yield from (c for inner in each.walk() for c in inner.controls())


def _is_a_box(control: Node) -> bool:
    return control.role in roles.TOGGLES


def _holds_only_boxes(block: Line) -> bool:
    """The next label ends the run."""
    lines = [line for line in block.walk() if line.parts and line.kind != "container"]
    starts = all(isinstance(line.parts[0], Node) for line in lines)
    is_named = (
        block.kind == "container" and block.node.role in ("group", "radiogroup") and block.node.name
    )
    return starts and not is_named and all(_is_a_box(c) for line in lines for c in line.controls())
