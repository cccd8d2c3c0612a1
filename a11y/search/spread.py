"""How a match lends itself to the passages around it: the answer often stands beside the word."""

from collections.abc import Iterator

from a11y.lines.line import BAR, Line
from a11y.search.index import Index
from a11y.search.passages import Passage
from a11y.tree import roles
from a11y.tree.node import Node

Shares = Iterator[tuple[int, float]]  # a passage's place, and how much of the match it gets

_UNDER = 0.9
_UNDER_AT_LEAST = 0.5  # of that, however far down the section
_UNDER_FADE = 0.93
_AFTER_LABEL = 0.8
_AFTER_FADE = 0.88
_AFTER_REACH = 12
_IN_COLUMN = 0.7
_IN_CARD = 0.55
_TO_NEXT = (0.34, 0.24, 0.17)  # what the next passages get
_TO_PREVIOUS = (0.27, 0.17)
_APART = 0.7  # of that, across the edge of a block
_LONGEST_LABEL = 40  # characters
_LONGEST_QUESTION = 140
_LARGEST_CARD = 8  # passages
_LARGEST_SECTION = 150


def under_heading(index: Index, source: Passage) -> Shares:
    """A heading, a container's name or a parent item speaks for all that is below it."""
    below = index.below(source.line)
    vast = len(below) > max(_LARGEST_SECTION, len(index.passages) // 3)
    least = 0 if vast else _UNDER_AT_LEAST
    for at, step in _steps(index, below[: _AFTER_REACH * 2] if vast else below):
        yield at, _UNDER * (least + (1 - least) * _UNDER_FADE**step)


def after_label(index: Index, source: Passage) -> Shares:
    """Many headings and labels are marked up as plain text, with what they name after them."""
    if not is_label(index, source):
        return
    start = index.end[source.line] if source.line.children else source.at + 1
    holder = next((a for a in source.line.ancestors() if index.end[a] > start), index.root)
    following = range(start, index.end[holder])[:_AFTER_REACH]
    for at, step in _steps(index, following):
        yield at, _AFTER_LABEL * _AFTER_FADE**step


def in_column(index: Index, source: Passage) -> Shares:
    line = source.line
    if line.kind not in ("header", "row") or line.parent is None:
        return
    for step, at in enumerate(range(index.own[line].stop, index.end[line.parent])):
        if index.headers.get(index.passages[at].line) is not line:
            return
        yield at, _IN_COLUMN * (0.8 + 0.2 * _UNDER_FADE**step)


def in_card(index: Index, source: Passage) -> Shares:
    """The lines of a small block are about one thing, unless it is a menu.

    A row or list item is a card by itself.
    """
    line = source.line
    while not _is_record(index, line) and (parent := line.parent) and parent.parent:
        if index.end[parent] - index.own[parent].start > _LARGEST_CARD:
            break
        line = parent
        if line.kind in ("heading", "container"):
            break
    if line is not source.line and not (source.line in index.runs and _has_only_controls(line)):
        yield from ((at, _IN_CARD) for at in range(index.own[line].start, index.end[line]))


def beside(index: Index, source: Passage) -> Shares:
    """Neighbours may go on with a thought, up to a heading. Rows and fields each stand alone."""
    if source.line.kind in ("row", "options"):
        return
    heads = source.line.kind == "heading"
    for at, share in zip(range(source.at + 1, len(index.passages)), _TO_NEXT, strict=False):
        if index.passages[at].line.kind == "heading" and not heads:
            break
        yield at, share * _closeness(index, source, index.passages[at])
    for at, share in zip(range(source.at - 1, -1, -1), _TO_PREVIOUS, strict=False):
        if index.passages[at + 1].line.kind == "heading":
            break
        yield at, share * _closeness(index, source, index.passages[at])


def reach(index: Index, source: Passage) -> range:
    """The places that a match may lend to. One record says nothing about the next."""
    record = index.record_of(source.line) or index.root
    return range(index.own[record].start, index.end[record])


def _closeness(index: Index, source: Passage, other: Passage) -> float:
    if _is_field(source) and _is_field(other):
        return 0
    apart = other.line.parent is not source.line.parent or source.line in index.runs
    return _APART if apart else 1


def is_label(index: Index, passage: Passage) -> bool:
    line, text = passage.line, passage.text
    if line.kind == "heading":
        return is_title_block(index, line)
    if line.children or line.kind in ("code", "options", "header") or line in index.headers:
        return False
    if text.rstrip().endswith(":"):
        return True
    if not passage.is_whole or BAR in line.parts:
        return False
    controls = passage.controls
    if any("collapsed" in c.states or "expanded" in c.states for c in controls):
        return True
    if text.endswith("?") and len(text) <= _LONGEST_QUESTION:
        return not any(control.role == "link" for control in controls)
    if any(control.role in roles.INPUTS for control in controls):
        return False
    if line.kind == "row":
        return len(text) <= 2 * _LONGEST_LABEL
    return len(text) <= _LONGEST_LABEL and not (controls or line.item)


def is_title_block(index: Index, heading: Line) -> bool:
    """A heading that is wrapped up with at most a subtitle, apart from the content it names."""
    wrapped = heading.parent is not None and heading.parent.children == [heading]
    return len(index.below(heading)) <= (2 if wrapped else 0)


def _steps(index: Index, places: range) -> Iterator[tuple[int, int]]:
    """How many lines on each passage is, so that a long paragraph does not push the next away."""
    step = -1
    for at in places:
        step += at in (places.start, index.own[index.passages[at].line].start)
        yield at, step


def _is_field(passage: Passage) -> bool:
    return any(control.role in roles.FIELDS for control in passage.controls)


def _has_only_controls(block: Line) -> bool:
    lines = (line for line in block.walk() if line.kind == "text")
    return all(isinstance(part, Node) for line in lines for part in line.parts)


def _is_record(index: Index, line: Line) -> bool:
    return index.is_record(line) or line.kind in ("row", "options")


# A heading or label lends by how much of it the query covers; neighbours lend regardless.
FROM_LABELS = (under_heading, after_label, in_column)
FROM_NEIGHBOURS = (in_card, beside)
