"""A page's passages, and where each word occurs. Built once per look."""

import math
from collections import defaultdict
from functools import cached_property

from a11y.identity.uids import Mode
from a11y.lines.line import BAR, Line, Part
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
from a11y.search.records import records_among
from cavebase.words import STOPS, fold, is_unspaced, languages_of, split, stems

_SMALLEST_PAGE = 30  # passages; on a shorter page, rarity would be mostly chance
_COLUMNS_OF_A_GRID = 3
_OPENING_REACH = 60  # passages
_SHORTEST_PARAGRAPH = 120  # characters


class Index:
    def __init__(self, page: Page, mode: Mode) -> None:
        self.root, self.keys = lines_for(page, mode)
        self.title = fold(page.title)
        self.passages: list[Passage] = []
        self.own: dict[Line, range] = {}  # the places of a line's passages
        self.end: dict[Line, int] = {}  # the place after the last passage below a line
        self.postings: dict[str, list[int]] = defaultdict(list)
        lines = list(self.root.walk())
        self.runs = {line for line in lines if is_run(line)}
        for line in lines:
            self._add(line, _source(page, line) if mode == "interactive" else line.parts)
        for line in reversed(lines):
            self.end[line] = self.end[line.children[-1]] if line.children else self.own[line].stop
        self.languages = languages_of({word: len(at) for word, at in self.postings.items()})
        self.stop_words = frozenset[str]().union(*(STOPS[each] for each in self.languages))
        self.vocabulary = [w for w in self.postings if not (w.isdigit() or is_unspaced(w))]
        self._by_stem: dict[tuple[str, str], list[str]] = defaultdict(list)
        for language in self.languages:
            for word, stem in zip(self.vocabulary, stems(self.vocabulary, language), strict=True):
                self._by_stem[language, stem].append(word)

    def inflections(self, word: str) -> set[str]:
        """The page's words that have this word's stem."""
        found = {word} if word in self.postings else set()
        for language in self.languages:
            found.update(self._by_stem.get((language, stems([word], language)[0]), ()))
        return found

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

    @cached_property
    def record_of(self) -> dict[Line, Line]:
        """The innermost row, item or card that each line is or stands in."""
        found: dict[Line, Line] = {}
        for line in self.own:
            if line.children:
                if line in found:
                    found.update(dict.fromkeys(line.children, found[line]))
                found.update({record: record for record in records_among(line.children)})
        return found

    @cached_property
    def headers(self) -> dict[Line, Line]:
        """Each row's column headers. A grid that marks none has them in its first row."""
        found: dict[Line, Line] = {}
        current: dict[Line | None, Line | None] = {}
        for line in self.own:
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

    def _add(self, line: Line, about: list[Part]) -> None:
        first = len(self.passages)
        for parts in divide(line) if line.parts not in ([], [""]) else ():
            at = len(self.passages)
            passage = Passage(at, line, parts, about if parts is line.parts else parts)
            self.passages.append(passage)
            for word in set(passage.words):
                self.postings[word].append(at)
        self.own[line] = range(first, len(self.passages))
        if len(self.own[line]) > 1 and has_cells(line):
            _mark_long_cells(line, self.passages[first:])


def index_of(page: Page, mode: Mode) -> Index:
    key = f"search {mode}"
    if key not in page.derived:
        page.derived[key] = Index(page, mode)
    index: Index = page.derived[key]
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
