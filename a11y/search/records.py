"""Which lines are records: one of several alike, each about a thing of its own."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import islice

from a11y.lines.line import BAR, Line

_FEWEST_ALIKE = 3
_LINES_COMPARED = 2  # of a card, whose later lines vary with what it offers
_LONGEST_TITLE = 60  # characters


def records_among(siblings: list[Line]) -> Iterator[Line]:
    """Rows and list items, and whatever is repeated like them without saying so."""
    forms = [_form(line) if len(siblings) >= _FEWEST_ALIKE else None for line in siblings]
    counts = Counter(forms)
    for at, (line, form) in enumerate(zip(siblings, forms, strict=True)):
        in_a_run = form is not None and forms[max(0, at - 1) : at + 2].count(form) > 1
        if is_marked_record(line) or (in_a_run and counts[form] >= _FEWEST_ALIKE):
            yield line


def is_marked_record(line: Line) -> bool:
    return line.item or (line.kind == "row" and BAR in line.parts)


def title_of(card: Line) -> Line | None:
    """The heading or short line that a card starts with."""
    firsts = list(islice((line for line in card.walk() if line.parts), _LINES_COMPARED))
    if card.kind != "group" or not firsts:
        return None
    title = next((line for line in firsts if line.kind == "heading"), firsts[0])
    has_words = any(isinstance(part, str) for part in title.parts) or title.controls()
    is_title = has_words and title.kind in ("text", "heading")
    return title if is_title and title.length() <= _LONGEST_TITLE else None


def _form(line: Line) -> Hashable:
    """None for plain text and headings, which may well go on in the next line."""
    if line.kind == "group":
        return tuple(map(_outline, line.children[:_LINES_COMPARED]))
    controls = line.controls()
    if line.kind not in ("text", "row") or any("expanded" in each.states for each in controls):
        return None
    if line.kind == "row" or BAR in line.parts or any(each.role != "link" for each in controls):
        return _outline(line), BAR in line.parts
    return None


def _outline(line: Line) -> Hashable:
    return line.kind, line.level, frozenset(control.role for control in line.controls())
