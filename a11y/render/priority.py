"""The order in which lines earn a place in an outline: the lower the score, the sooner."""

from collections.abc import Set
from itertools import islice

from a11y.lines.line import Line
from a11y.tree import roles
from a11y.tree.node import Node

_REGION_WEIGHTS = {
    "main": 0.6,
    "banner": 2.5,
    "navigation": 6.0,
    "complementary": 4.0,
    "contentinfo": 10.0,
}
_REGION_DELAY = 15  # a region's first line waits this many tokens, times its weight
_HEADING_STEP = 9
_FORM_DISCOUNT = 0.3
_LINKS_PENALTY = 2.5
_LONGEST_STEP = 80
_LONG_RUN = 12
_LARGEST_CARD = 20  # lines
_FORM_GAP = 4  # lines
_LAST_BUTTON = 12  # lines after a field
_LINES_FOR_A_NEW_ONE = 8  # each new one parts a fold in two
URGENT = -1e6


def ranked(lines: list[Line], *, examples: int | None, familiar: Set[Line]) -> list[Line]:
    """Lines by priority. With `examples`, a long run offers only that many of its members."""
    scores: dict[Line, float] = {}
    _score(lines, 0.0, 1.0, examples, scores)
    for line in familiar:
        scores.pop(line, None)
    for line in form_lines([line for line in scores if line.parts]):
        scores[line] *= _FORM_DISCOUNT
    for top in lines:
        _put_urgent_first(top, scores, examples)
    return sorted((line for line in scores if line.parts), key=scores.__getitem__)


def familiar_lines(root: Line, earlier: Line) -> set[Line]:
    """Those of the banners, menus and footers that say little that the page before did not."""
    known = {line.text() for line in earlier.walk()}
    found: set[Line] = set()
    for region in root.walk():
        if region.kind == "container" and region.node.role in roles.SURROUNDINGS:
            news = {line for line in region.walk() if line.text() not in known}
            if len(news) * _LINES_FOR_A_NEW_ONE <= region.size and region not in news:
                found.update(line for line in islice(region.walk(), 1, None) if line not in news)
    return found


def is_record(line: Line) -> bool:
    """A row, an item of a list, or a card that is clicked as a whole."""
    first = line.parts[0] if line.parts else None
    is_a_card = isinstance(first, Node) and first.role in ("clickable", "draggable")
    return line.kind == "row" or line.item or (is_a_card and line.size + len(line.parts) > 3)


def is_a_card(block: Line) -> bool:
    """A small block with others like it."""
    siblings = block.parent.children[:_LARGEST_CARD] if block.parent else []
    alike = sum(each.kind == "group" and each.size > 1 for each in siblings)
    return block.size <= _LARGEST_CARD and (
        is_record(block) or (block.kind == "group" and alike > 2)
    )


def form_lines(lines: list[Line]) -> set[Line]:
    """Fields, what stands between them, and the buttons that follow. `lines` are in order."""
    found: set[Line] = set()
    since: list[Line] | None = None  # the last field
    for line in lines:
        if any(map(is_record, (line, *line.ancestors()))):
            continue
        kinds = {control.role for control in line.controls()}
        if since is not None:
            since.append(line)
        if not kinds.isdisjoint(roles.INPUTS):
            found.update([line], since if since and len(since) <= _FORM_GAP else ())
            since = []
        elif since is not None and "button" in kinds and len(since) <= _LAST_BUTTON:
            found.add(line)
    return found


def is_urgent(line: Line) -> bool:
    """Dialogs, alerts and field errors are what an agent must not miss."""
    if line.kind == "container":
        return line.node.role in roles.DIALOGS or line.node.role == "alert"
    return any(control.error or "invalid" in control.states for control in line.controls())


def is_notice(line: Line) -> bool:
    """A status message, by its role or by the class that its author gave it."""
    if line.node.states == ("notice",):  # a card's badge has such a class too
        return len(line.text().split()) > 2 or not any(map(is_a_card, islice(line.ancestors(), 3)))
    return line.node.role == "status"


def _score(
    lines: list[Line], base: float, weight: float, examples: int | None, scores: dict[Line, float]
) -> None:
    """A line's score is about the number of tokens that a reader passes on the way to it."""
    read = headings = 0.0
    for line in _examples(lines, examples):
        first = first_printed(line)
        inner = weight
        if first.kind == "container" and first.node.role in _REGION_WEIGHTS:
            score, inner = base, _region_weight(first.node.role, weight)
            if first.node.role != "main":
                score += _REGION_DELAY * inner + headings
            headings += 1
        elif first.kind == "heading" and not line.item:
            score = base + (headings + first.level * _HEADING_STEP) * weight
            inner = weight * 1.3
            headings += _HEADING_STEP
            score = min(score, 0.0) if first.level == 1 and weight < 2 else score
        else:
            score = base + read * weight
            read += _step(line)
        if is_notice(line) and line.size <= 3:
            score = -1.0
        scores[line] = score
        if line.children:
            start = score + (_step(line, own=True) * inner if line.parts else 0)
            _score(line.children, start, inner, examples, scores)


def _region_weight(role: str, outer: float) -> float:
    """Navigation within the main content, such as filters and pages, matters more than a site's."""
    return max(outer, _REGION_WEIGHTS[role] * min(outer, 1.0)) if role != "main" else 0.6


def _examples(lines: list[Line], examples: int | None) -> list[Line]:
    if examples is None:
        return lines
    if lines and lines[0].kind == "options":
        return lines[:1]
    if len(lines) <= max(_LONG_RUN, examples + 2):
        return lines
    kept, run = [], 0
    for line in lines:
        run = run + 1 if is_record(line) else 0
        if run <= examples:
            kept.append(line)
    return kept


def _step(line: Line, *, own: bool = False) -> float:
    if line.children and not own:
        return min(_LONGEST_STEP, 12 * line.size) * (0.3 if line.size > 20 else 1)
    controls = line.controls()
    tokens = line.length() / 4 + 5 * len(controls) + 1
    if any(control.role in roles.INPUTS for control in controls):
        return tokens * _FORM_DISCOUNT
    links = len(controls) > 2 and len(controls) == len(line.parts)
    return tokens * (_LINKS_PENALTY if links else 1)


def first_printed(line: Line) -> Line:
    while not line.parts and line.children:
        line = line.children[0]
    return line


def _put_urgent_first(top: Line, scores: dict[Line, float], examples: int | None) -> None:
    stack = [top]
    while stack:
        line = stack.pop()
        if is_urgent(line):
            inner: dict[Line, float] = {}
            _score([line], URGENT, 1.0, examples and max(examples, _LONG_RUN), inner)
            for each, score in inner.items():  # a long dialog must still show its buttons
                scores[each] = URGENT + (score - URGENT) * (0.1 if each.controls() else 1)
        else:
            stack += line.children
