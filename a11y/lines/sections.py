"""A heading owns the lines that follow it, up to the next heading of its rank."""

from a11y.lines.line import Line
from a11y.tree import roles

_LONGEST_TITLE_BLOCK = 3  # lines
_ENDS_SECTIONS = roles.DIALOGS | {"main", "banner", "contentinfo"}


def nest(lines: list[Line]) -> list[Line]:
    levels = [leading_level(line) for line in lines]
    if not any(levels):
        return lines
    top: list[Line] = []
    open_headings: list[Line] = []
    for at, line in enumerate(lines):
        if line.kind == "container" and line.node.role in _ENDS_SECTIONS:
            open_headings.clear()
        while levels[at] and open_headings and open_headings[-1].level >= levels[at]:
            open_headings.pop()
        if is_title_block(line, levels, at):
            line = line.children[0]
        if line.kind == "heading":
            line = line.copy()
        (open_headings[-1].children if open_headings else top).append(line)
        if line.kind == "heading":
            open_headings.append(line)
    return top


def leading_level(line: Line) -> int:
    while line.kind == "group":
        line = line.children[0]
    return line.level


def is_title_block(line: Line, levels: list[int], at: int) -> bool:
    """A wrapper around a heading and its byline, unlike a card, has no look-alike beside it."""
    if line.kind != "group" or line.item or line.node.states or len(line.children) != 1:
        return False
    heading = line.children[0]
    if heading.kind != "heading" or len(heading.children) >= _LONGEST_TITLE_BLOCK:
        return False
    if any(child.children for child in heading.children):
        return False
    return levels[max(0, at - 1) : at + 2].count(heading.level) == 1
