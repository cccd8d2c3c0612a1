"""Narrower views of a page's lines: only its controls, or only its reading matter."""

from a11y.identity.identity import identities
from a11y.identity.uids import Mode
from a11y.lines.line import BAR, LazyKeys, Line, LineKey, Part, keys_of, link
from a11y.lines.repeats import without_repeats
from a11y.page import Page
from a11y.render.priority import is_notice, is_urgent
from a11y.tree import roles
from a11y.tree.node import Node
from cavebase.text import shorten

_LONGEST_CONTEXT = 40


def lines_for(page: Page, mode: Mode) -> tuple[Line, dict[Line, LineKey]]:
    if mode == "all":
        return page.lines, page.line_keys
    if mode not in page.derived:
        kept = _controls(page, page.lines) if mode == "interactive" else _reading(page.lines)
        root = link(Line("group", page.root, [], kept))
        page.derived[mode] = root, keys_of(root)
    found: tuple[Line, dict[Line, LineKey]] = page.derived[mode]
    return found


def outline_lines(page: Page, mode: Mode) -> tuple[Line, dict[Line, LineKey], int]:
    """As `lines_for`, less what a view of the whole page would repeat, with the count of that."""
    if mode != "all":
        return *lines_for(page, mode), 0
    if "outline" not in page.derived:
        root, repeats = without_repeats(page.lines, page.url)
        page.derived["outline"] = root, LazyKeys(root), repeats
    found: tuple[Line, dict[Line, LineKey], int] = page.derived["outline"]
    return found


def _copy(line: Line) -> Line:
    return line.with_parts(line.parts, [_copy(child) for child in line.children])


def _controls(page: Page, line: Line) -> list[Line]:
    if is_urgent(line) or is_notice(line) or line.kind == "options":
        return [_copy(line)]
    below = [kept for child in line.children for kept in _controls(page, child)]
    if line.kind == "container" and (below or line.controls()):
        return [line.with_parts(line.parts, below)]
    controls = line.controls()
    if not controls:
        return below
    own = line.with_parts([*_context(page, controls), *controls], below)
    own.kind, own.level = "text", 0
    return [own] if line.indents else [own.with_parts(own.parts), *below]


def _context(page: Page, controls: list[Node]) -> list[Part]:
    """Sixty buttons called Edit are of no use without the first words of their rows."""
    known = identities(page)
    for control in controls:
        record = known.of(control).record
        if record and known.has_twins(control):
            if all(record.label != each.name for each in controls):
                return [shorten(record.label, _LONGEST_CONTEXT), BAR]
    return []


def _reading(line: Line) -> list[Line]:
    if line.kind == "options" or (
        line.kind == "container" and line.node.role in roles.SURROUNDINGS
    ):
        return []
    below = [kept for child in line.children for kept in _reading(child)]
    if line.kind == "container" or not line.parts:
        return [Line("group", line.node, [], below)] if below else []
    return [line.with_parts(line.parts, below)]
