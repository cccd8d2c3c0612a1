"""The views of a page: whole, narrowed, opened at a fold, or answering a query."""

from dataclasses import replace

from a11y.identity.uids import Fold, Mode
from a11y.lines.line import Line
from a11y.page import Page
from a11y.render.budget import Canvas
from a11y.render.markdown import MarkdownPrinter
from a11y.render.modes import outline_lines
from a11y.render.outline import Outline
from a11y.render.priority import familiar_lines
from a11y.tree.node import Node
from cavebase.text import counted

PAGE_BUDGET = 2000
ANSWER_BUDGET = 600
ARRIVAL_BUDGET = 1200  # for a page that an action has led to
PANEL_BUDGET = 3000  # the most that an action's result grows to, for a dialog or form
_ROOM_FOR_NOTES = 100


def styled(canvas: Canvas, mode: Mode) -> Canvas:
    return replace(canvas, printer=MarkdownPrinter) if mode == "text" else canvas


def whole(canvas: Canvas, mode: Mode = "all", note: str = "", earlier: Page | None = None) -> str:
    """With the `earlier` page that an action led from, what both have around them is folded."""
    root, keys, repeats = outline_lines(canvas.page, mode)
    if repeats and canvas.budget is None:
        note = "; ".join(filter(None, (note, f"{counted(repeats, 'repeated link')} as text")))
    if mode != "all" and (dropped := canvas.page.lines.size - root.size) > 0:
        what = "of text" if mode == "interactive" else "of navigation and structure"
        note = "; ".join(filter(None, (note, f"without {counted(dropped, 'line')} {what}")))
    if canvas.budget is None or canvas.budget >= _ROOM_FOR_NOTES:
        note = "; ".join(filter(None, (note, *canvas.page.omissions, *canvas.page.gestures)))
    familiar = familiar_lines(root, earlier.lines) if earlier else set()
    return Outline(styled(canvas, mode), root.children, keys, mode, note).whole(familiar)


def under(canvas: Canvas, lines: list[Line], mode: Mode, skip: int = 0) -> str:
    keys = outline_lines(canvas.page, mode)[1]
    return Outline(styled(canvas, mode), lines, keys, mode, "").opened(skip)


def folded_lines(canvas: Canvas, fold: Fold) -> list[Line]:
    """The lines behind a fold, or none if the page no longer has them."""
    root, keys, _ = outline_lines(canvas.page, fold.mode)
    if listed := set(fold.matches):
        return [line for line in root.walk() if keys[line] in listed]
    first = next((line for line in root.walk() if keys[line] == fold.first), None)
    if first is None or first.parent is None:
        return []
    rest = first.parent.children[first.parent.children.index(first) :]
    end = next((at for at, line in enumerate(rest) if keys[line] == fold.last), len(rest))
    return rest[: end + 1]


def in_mode(canvas: Canvas, lines: list[Line], mode: Mode) -> list[Line]:
    """The lines of a narrower view that stand for these."""
    blocks = {each.node.key for line in lines for each in line.walk() if each.parts}
    inside = [
        line for line in outline_lines(canvas.page, mode)[0].walk() if line.node.key in blocks
    ]
    found = set(inside)
    return [line for line in inside if line.parent and found.isdisjoint(line.ancestors())]


def element_lines(canvas: Canvas, element: Node, mode: Mode) -> list[Line]:
    """The line of a control with all that is below it, or the lines of a block."""
    root = outline_lines(canvas.page, mode)[0]
    for line in root.walk():
        if line.node.key == element.key or any(c.key == element.key for c in line.controls()):
            return [line]
    # A text that is no heading still leads the block that it stands in.
    around = {ancestor.key: at for at, ancestor in enumerate(element.ancestors())}
    holders = [
        line for line in root.walk() if line.node.key in around and line.parent and line.size > 1
    ]
    return sorted(holders, key=lambda line: around[line.node.key])[:1]
