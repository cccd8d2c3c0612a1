"""What is ranked: a whole line, one link of a run, or one sentence of a long paragraph."""

import re
from collections.abc import Iterator
from sys import intern

from a11y.lines.line import BAR, Line, Part, words_of
from a11y.tree.node import Node
from cavebase.words import fold, split

GAP = "…"
LONGEST_PASSAGE = 240  # characters
_LONGEST_ROW = 500
_LONGEST_WHOLE_CELL = 80
_SHORTEST_SENTENCE = 50
_LONGEST_NAME = 80
_MANY_CONTROLS = 6
_RUN_ROLES = frozenset(("link", "button", "menuitem", "tab", "option"))
_SENTENCE_END = re.compile(
    r"(?:(?<=\w\w\w)|(?<=[\W\d]))[.!?][\"”’)]* +(?![a-z])|[。！？।]+[」”]* *"
)
_FOOTNOTE = re.compile(r"\[.{1,8}\]")
_STOPS = ". ", "! ", "? ", ".", "!", "?", "。", "！", "？"


class Passage:
    __slots__ = ("at", "column", "controls", "line", "nodes", "parts", "text", "words")

    def __init__(self, at: int, line: Line, parts: list[Part], about: list[Part]) -> None:
        """`about` are the parts whose words find it."""
        self.at = at  # its place among the page's passages
        self.line = line
        self.column: int | None = None  # set if it is a piece of a row's long cell
        self.parts = parts
        self.text = fold("\n".join([words_of(part) for part in about if part is not BAR]))
        self.words = [*map(intern, split(self.text))]  # rows repeat most of theirs
        self.nodes = [part for part in parts if isinstance(part, Node)]
        self.controls = [node for node in self.nodes if node.control]

    def __repr__(self) -> str:
        return f"<passage {self.text!r}>"

    @property
    def is_whole(self) -> bool:
        return self.parts is self.line.parts

    @property
    def is_long(self) -> bool:
        """Too long to be a label, a value or a link's name."""
        return len(self.text) >= _LONGEST_NAME

    @property
    def ends_sentence(self) -> bool:
        last = self.parts[-1]
        return not isinstance(last, str) or last.rstrip(' "”’)」').endswith((*_STOPS, "।", "؟"))

    @property
    def is_prose(self) -> bool:
        line = self.line
        if line.kind != "text" or BAR in line.parts:
            return False
        words = sum(len(part) for part in self.parts if isinstance(part, str))
        return words > 0 and (self.is_long or not self.is_whole)


def divide(line: Line) -> list[list[Part]]:
    """The parts of each of the line's passages."""
    if is_run(line):
        return _links(line.parts)
    longest = _LONGEST_ROW if line.kind in ("row", "header") else LONGEST_PASSAGE
    crowded = line.kind == "text" and len(line.parts) >= _MANY_CONTROLS and _is_menu(line)
    if not crowded and (line.length() <= longest or line.kind == "options"):
        return [line.parts]
    if has_cells(line) and not crowded:
        pieces = _by_cell(line.parts)
    else:
        pieces = list(_sentences(line.parts, links_apart=crowded))
    return pieces if len(pieces) > 1 else [line.parts]


def has_cells(line: Line) -> bool:
    return line.kind in ("row", "header", "text") and BAR in line.parts


def cells_of(parts: list[Part]) -> list[list[Part]]:
    cells: list[list[Part]] = [[]]
    for part in parts:
        if part is BAR:
            cells.append([])
        else:
            cells[-1].append(part)
    return cells


def is_long_cell(cell: list[Part]) -> bool:
    return sum(len(words_of(part)) for part in cell) > _LONGEST_WHOLE_CELL


def _by_cell(parts: list[Part]) -> list[list[Part]]:
    """Short cells stay together. A long one has passages of its own, so that only it is cut."""
    pieces: list[list[Part]] = []
    after_long = True
    for cell in cells_of(parts):
        if pieces:
            pieces[-1].append(BAR)
        if is_long := is_long_cell(cell):
            pieces += _cell_pieces(cell)
        elif after_long:
            pieces.append(cell)
        else:
            pieces[-1] += cell
        after_long = is_long
    return [piece for piece in pieces if piece]


def _cell_pieces(cell: list[Part]) -> list[list[Part]]:
    """The buttons that end a cell act on its row, and are no part of its last sentence."""
    end = len(cell)
    while end > 1 and isinstance(last := cell[end - 1], Node) and last.role == "button":
        end -= 1
    return [*_sentences(cell[:end], links_apart=False), *filter(None, [cell[end:]])]


def is_run(line: Line) -> bool:
    """Links that share a line only to save space. Showing some of them cuts nothing."""
    if len(line.parts) < 3 or line.kind != "text" or line.item or line.children:
        return False
    return all(isinstance(part, Node) and part.role in _RUN_ROLES for part in line.parts)


def _is_menu(line: Line) -> bool:
    text = sum(len(part) for part in line.parts if isinstance(part, str))
    return len(line.controls()) >= _MANY_CONTROLS and text * 5 < line.length()


def _links(parts: list[Part]) -> list[list[Part]]:
    """A button after a link stays with it, as "Add to cart" does with its product."""
    pieces: list[list[Part]] = []
    previous = ""
    for part in parts:
        role = part.role if isinstance(part, Node) else ""
        if (previous, role) == ("link", "button"):
            pieces[-1].append(part)
        else:
            pieces.append([part])
        previous = role
    return pieces


def _sentences(parts: list[Part], *, links_apart: bool) -> Iterator[list[Part]]:
    piece: list[Part] = []
    length, ended = 0, False
    for atom, ends in _atoms(parts):
        size = len(words_of(atom))
        footnote = isinstance(atom, Node) and _FOOTNOTE.fullmatch(atom.name) is not None
        full = (ended and length >= _SHORTEST_SENTENCE) or length + size > LONGEST_PASSAGE * 1.25
        if piece and not footnote and (full or (links_apart and isinstance(atom, Node))):
            yield piece
            piece, length = [], 0
        piece.append(atom)
        length += size + 1
        ended = ends or (ended and footnote and length < LONGEST_PASSAGE * 2)
    yield piece


def _atoms(parts: list[Part]) -> Iterator[tuple[Part, bool]]:
    """Parts that are not split further, and whether a passage may end after each."""
    for part in parts:
        if isinstance(part, str):
            yield from _clauses(part)
        elif isinstance(part, Node) and len(part.value) > LONGEST_PASSAGE:
            (start, _), *rest = _clauses(part.value)
            field = part.bare_copy()
            field.value = start.rstrip() + "…"
            yield field, True
            yield from ((re.sub(r"\s+", " ", text), ends) for text, ends in rest)
        else:
            yield part, part is BAR


def _clauses(text: str) -> Iterator[tuple[str, bool]]:
    """Each keeps the space after it, so that neighbours join up as they were."""
    start = 0
    for end in (*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)):
        while end - start > LONGEST_PASSAGE:
            middle = _pause(text, start + LONGEST_PASSAGE // 2, start + LONGEST_PASSAGE)
            yield text[start:middle], True
            start = middle
        if end > start:
            yield text[start:end], end < len(text) or text.endswith(_STOPS)
        start = end


def _pause(text: str, low: int, high: int) -> int:
    for mark in ("; ", ", ", "，", "、", " "):
        if (at := text.rfind(mark, low, high)) >= 0:
            return at + len(mark)
    return high
