"""A page's passages, and where each word occurs."""

import math
from collections.abc import Set
from functools import cached_property
from itertools import chain

from a11y.identity.uids import Mode
from a11y.lines.line import BAR, Line, Part
from a11y.lines.loans import walk_but
from a11y.page import Page
from a11y.render.modes import lines_for
from a11y.search.passages import (
    LONGEST_PASSAGE,
    Passage,
    cells_of,
    divide,
    has_cells,
    is_long_cell,
    is_run,
)
from a11y.search.postings import Postings
from a11y.search.records import is_marked_record, records_among
from cavebase.words import STOPS, fold, split

_SMALLEST_PAGE = 30  # passages; on a shorter page, rarity would be mostly chance
_COLUMNS_OF_A_GRID = 3
_OPENING_REACH = 60  # passages
_SHORTEST_PARAGRAPH = 120  # characters


class Index:
    def __init__(self, page: Page, mode: Mode) -> None:
        self.passages: list[Passage] = []
        self.own: dict[Line, range] = {}  # the places of a line's passages
        self.end: dict[Line, int] = {}  # the place after the last passage below a line
        self.runs: set[Line] = set()
        self.postings = Postings()
        self._read(page, mode, frozenset(), set())

    def move_to(self, page: Page, shared: Set[Line]) -> None:
        """To a look that has these lines of this one's. Their passages are taken over."""
        gone: set[Passage] = set()
        for line in walk_but(self.root, shared):
            gone.update(self.passages[at] for at in self.own.pop(line))
            del self.end[line]
            self.runs.discard(line)
        for outdated in ("text", "sentences", "headers", "headline", "opening"):
            vars(self).pop(outdated, None)
        self._read(page, "all", shared, gone)

    def _read(self, page: Page, mode: Mode, shared: Set[Line], gone: set[Passage]) -> None:
        self.root, self.keys = lines_for(page, mode)
        self.title = fold(page.title)
        self._records: dict[Line, set[Line]] = {}
        earlier, self.passages = self.passages, []
        added: list[Passage] = []
        stack = [(self.root, False)]
        while stack:
            line, is_done = stack.pop()
            if is_done:
                self.end[line] = len(self.passages)
            elif line in shared:
                self._take_over(line, earlier)
            else:
                about = _source(page, line) if mode == "interactive" else line.parts
                added += self._add(line, about)
                stack += [(line, True), *((child, False) for child in reversed(line.children))]
        self.postings.replace(gone, added)
        self.languages = self.postings.languages
        self.stop_words = frozenset[str]().union(*(STOPS[each] for each in self.languages))

    def _take_over(self, top: Line, earlier: list[Passage]) -> None:
        own, end = self.own, self.end
        shift = len(self.passages) - (start := own[top].start)
        self.passages += (taken := earlier[start : end[top]])
        if shift:
            for passage in taken:
                passage.at += shift
            for line in top.walk():
                own[line] = range(own[line].start + shift, own[line].stop + shift)
                end[line] += shift

    def rarity(self, occurrences: int) -> float:
        """BM25's inverse document frequency."""
        total = max(len(self.passages), _SMALLEST_PAGE)
        return math.log(1 + (total - occurrences + 0.5) / (occurrences + 0.5)) + 0.1

    def below(self, line: Line) -> range:
        return range(self.own[line].stop, self.end[line])

    @cached_property
    def text(self) -> str:
        return "\n".join(passage.text for passage in self.passages)

    @cached_property
    def sentences(self) -> dict[int, str]:
        """The words of each passage of prose, with a space around each."""
        return {p.at: f" {' '.join(p.words)} " for p in self.passages if p.is_prose}

    def record_of(self, line: Line) -> Line | None:
        """The innermost row, item or card that the line is or stands in."""
        return next(filter(self.is_record, chain([line], line.ancestors())), None)

    def is_record(self, line: Line) -> bool:
        if (parent := line.parent) is None:
            return False
        if is_marked_record(line):
            return True
        if parent not in self._records:
            self._records[parent] = {*records_among(parent.children)}
        return line in self._records[parent]

    @cached_property
    def headers(self) -> dict[Line, Line]:
        """Each row's column headers. A grid that marks none has them in its first row."""
        found: dict[Line, Line] = {}
        current: dict[Line | None, Line | None] = {}
        for line in self.root.walk():
            if line.kind == "header":
                current[line.parent] = line
            elif line.kind == "row" and line.parent not in current:
                current[line.parent] = line if _reads_as_header(line) else None
            elif line.kind == "row" and (header := current[line.parent]):
                found[line] = header
        return found

    @cached_property
    def headline(self) -> int:
        """The place where the page's own content starts: the heading that its title repeats."""
        title = set(split(self.title))

        def likeness(passage: Passage) -> float:
            shared = len(title.intersection(passage.words)) / max(1, len(title))
            return shared + (passage.line.level == 1) / 2 + (passage.line.kind == "heading") / 9

        starts = (
            passage
            for passage in self.passages
            if passage.line.kind == "heading" or passage.line.node.role == "main"
        )
        best = max(starts, key=likeness, default=None)
        return best.at if best else 0

    @cached_property
    def opening(self) -> Line | None:
        """The first paragraph after the headline, which says what the page is about."""
        lines = (p.line for p in self.passages[self.headline :][:_OPENING_REACH])
        return next((line for line in lines if _is_paragraph(line)), None)

    def _add(self, line: Line, about: list[Part]) -> list[Passage]:
        first = len(self.passages)
        pieces = divide(line) if line.parts not in ([], [""]) else []
        passages = [
            Passage(at, line, parts, about if parts is line.parts else parts)
            for at, parts in enumerate(pieces, first)
        ]
        self.passages += passages
        self.own[line] = range(first, len(self.passages))
        if is_run(line):
            self.runs.add(line)
        if len(passages) > 1 and has_cells(line):
            _mark_long_cells(line, passages)
        return passages


def index_of(page: Page, mode: Mode) -> Index:
    """The looks of a lineage hand one index on."""
    key = f"search {mode}"
    if page.lineage is None or mode != "all":
        index: Index = page.derived.get(key) or Index(page, mode)
        page.derived[key] = index
        return index
    # It is taken out, so that a move that fails leaves none.
    last, index = page.lineage.derived.pop(key, None) or (page, Index(page, mode))
    if last is not page:
        index.move_to(page, last.lines_shared_with(page))
    page.lineage.derived[key] = page, index
    return index


def _source(page: Page, line: Line) -> list[Part]:
    """A view of controls drops the text of their rows, which should still find them."""
    controls = line.controls()
    full = page.line_of.get(controls[0].key) if controls else None
    return full.parts if full and full.length() <= 2 * LONGEST_PASSAGE else line.parts


def _mark_long_cells(row: Line, passages: list[Passage]) -> None:
    long = [is_long_cell(cell) for cell in cells_of(row.parts)]
    is_wide = sum(long) == 0  # a menu, whose links are passages of their own
    column = 0
    for passage in passages:
        has_text = any(isinstance(part, str) for part in passage.parts) or passage.is_long
        if is_wide or (long[column] and has_text):
            passage.column = column
        column += passage.parts.count(BAR)


def _is_paragraph(line: Line) -> bool:
    prose = sum(len(part) for part in line.parts if isinstance(part, str))
    return line.kind == "text" and prose >= _SHORTEST_PARAGRAPH


def _reads_as_header(row: Line) -> bool:
    cells = [part for part in row.parts if isinstance(part, str)]
    if len(cells) < _COLUMNS_OF_A_GRID or row.controls():
        return False
    if any(char.isdigit() for cell in cells for char in cell):
        return False
    below = row.parent.children if row.parent else []
    later = (part for line in below if line is not row for part in line.parts)
    return set(cells).isdisjoint(part for part in later if isinstance(part, str))
