"""Shortens a passage that does not fit to the part that the query is about."""

from collections.abc import Iterator

from a11y.lines.line import BAR, Line, Part, words_of
from a11y.render import cut
from a11y.search.index import Index
from a11y.search.passages import GAP, Passage, cells_of
from a11y.search.terms import Term
from a11y.tree.node import Node
from cavebase.words import fold

_LONGEST_WORD = 12  # characters by which a window moves to start with a word


def clipped(passage: Passage, terms: list[Term], length: int, shown: list[Passage]) -> Passage:
    """About `length` characters around its weightiest matches, with a mark for each gap.

    The rest of a sentence that is partly `shown` goes on from that part.
    """
    line = passage.line.with_parts(passage.parts)
    text = line.text()
    beside = {each.at - passage.at: each for each in shown if each.line is passage.line}
    if -1 in beside and not beside[-1].ends_sentence:
        skip = 0
    elif 1 in beside and not passage.ends_sentence:
        skip = max(0, len(text) - length)
    else:
        skip = _window_start(passage, terms, text, length)
    if skip and (space := text.find(" ", skip - 1, skip + _LONGEST_WORD)) >= 0:
        skip = space + 1
    if skip:
        line = cut.after(line, skip)
    start, end = [f" {GAP} "] * bool(skip), [f" {GAP} "] * (length < len(line.text()))
    parts = cut.start(line, length)[0].parts if end else line.parts
    return Passage(passage.at, passage.line, [*start, *parts, *end], parts)


def _window_start(passage: Passage, terms: list[Term], text: str, length: int) -> int:
    folded = fold(text)
    found = ((term.matches.get(passage.at), term.weight) for term in terms)
    spots = [
        (at * len(text) // len(folded), weight * match.strength)
        for match, weight in found
        if match and match.found and (at := folded.find(match.found)) >= 0
    ]

    def worth(start: int) -> float:
        """A match counts most in the middle, since what it asks for may be on either side."""
        offsets = (((at - start) / length * 2 - 1, weight) for at, weight in spots)
        return sum(weight * max(0, 1 - offset**2) for offset, weight in offsets)

    last = max(0, len(text) - length)
    return max((0, last, *range(0, last, _LONGEST_WORD)), key=worth)


def asked_columns(index: Index, row: Line, terms: list[Term]) -> list[int]:
    """Those whose header has one of the query's words."""
    header = index.headers.get(row)
    return _matching_cells(index, header, terms) if header else []


def columns_by_need(index: Index, row: Line, terms: list[Term]) -> list[int]:
    """What was asked for, what matched, the row's name, its controls, then the shortest cells."""
    cells = cells_of(row.parts)
    asked, matched = asked_columns(index, row, terms), _matching_cells(index, row, terms)
    by_length = sorted(range(len(cells)), key=lambda n: len(_text(cells[n])))
    acting = [n for n in by_length if any(isinstance(p, Node) and p.control for p in cells[n])]
    wanted = dict.fromkeys((*asked, *matched, 0, *acting, *by_length))
    return [n for n in wanted if n < len(cells)]


def with_columns(row: Line, columns: list[int]) -> Line:
    """One mark stands for each run of the other columns."""
    parts: list[Part] = []
    for n, cell in enumerate(cells_of(row.parts)):
        if n in columns or n == 0 or n - 1 in columns:
            parts += [BAR, *(cell if n in columns else [GAP])]
    return row.with_parts(parts[1:])


def _matching_cells(index: Index, line: Line, terms: list[Term]) -> list[int]:
    texts = [fold(_text(cell)) for cell in cells_of(line.parts)]

    def holders() -> Iterator[int]:
        for term in terms:
            words = {term.matches[at].found for at in index.own[line] if at in term.matches}
            having = [n for n, text in enumerate(texts) if any(w and w in text for w in words)]
            if len(having) < len(texts) / 2 or len(having) == 1:  # else it singles out nothing
                yield from having

    return list(dict.fromkeys(holders()))


def _text(cell: list[Part]) -> str:
    return " ".join(map(words_of, cell))
