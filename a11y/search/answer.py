"""Prints the best matches with the context needed to read them, and counts the rest."""

from collections.abc import Collection
from dataclasses import replace

from a11y.identity.uids import Mode
from a11y.lines.line import Line
from a11y.page import Page
from a11y.render import cut, view
from a11y.render.budget import Canvas
from a11y.render.modes import outline_lines
from a11y.render.outline import Outline
from a11y.render.printer import Printer
from a11y.search import terms as query_terms
from a11y.search.choice import Selection, choose, sure_hits
from a11y.search.excerpt import GAP, Excerpt
from a11y.search.index import Index, index_of
from a11y.search.passages import Passage
from a11y.search.ranking import Hit, rank
from a11y.search.tally import Tally
from a11y.search.terms import Term
from cavebase.words import fold, split

ALLOWANCE = 240  # tokens that an answer takes when nothing speaks for more
_OUTLINE = 300
_SMALLEST_OUTLINE = 25
_ROOM_FOR_REMARKS = 150
_BEFORE_MATCH = 20  # characters
_LONGEST_QUERY = 1000


def answer(
    canvas: Canvas, query: str, mode: Mode = "all", within: Collection[Line] | None = None
) -> str:
    """`within` limits the search to these lines of the mode's view."""
    index = index_of(canvas.page, mode)
    inside = None if within is None else _searched(canvas, index, mode, within)
    query = query[:_LONGEST_QUERY]
    terms = query_terms.read(index, query)
    hits = rank(index, terms, inside)
    if not hits or lacks_identifiers(terms):
        return _no_match(canvas, index, mode, inside)
    sure = sure_hits(hits, terms, split(fold(query))) if _is_thrifty(canvas) else []
    return _show(view.styled(canvas, mode), index, mode, terms, sure or hits, hits)


def has_answer(page: Page, query: str) -> bool:
    index = index_of(page, "all")
    terms = query_terms.read(index, query[:_LONGEST_QUERY])
    return bool(rank(index, terms, None)) and not lacks_identifiers(terms)


def _show(
    canvas: Canvas, index: Index, mode: Mode, terms: list[Term], wanted: list[Hit], hits: list[Hit]
) -> str:
    passages = _passages(canvas, index, wanted, terms)
    roomy = canvas.budget is None or canvas.budget >= _ROOM_FOR_REMARKS
    tally = Tally(hits, terms if roomy else [])
    named = next((hit for hit in wanted if hit.terms), wanted[0]).passage.line
    section = named if named.children else None

    def attempt(amount: int, printer: Printer) -> tuple[list[str], str]:
        excerpt = Excerpt(index, mode, passages[:amount], section)
        return excerpt.print(printer), tally.of(passages[:amount], len(excerpt.cut))

    if wanted[0].passage in passages:
        least = passages.index(wanted[0].passage) + 1
        if canvas.within(canvas.draft(lambda _, printer: attempt(least, printer))):
            return canvas.fit(len(passages), attempt, least)
    return _squeezed(canvas, wanted[0], terms, Tally(hits, []))


def _is_thrifty(canvas: Canvas) -> bool:
    """A budget above the default asks for more matches."""
    return canvas.budget is not None and canvas.budget <= view.ANSWER_BUDGET


def _searched(canvas: Canvas, index: Index, mode: Mode, within: Collection[Line]) -> set[Line]:
    """An outline's lines are copies, with repeated links as text; a query shows every link."""
    if all(line in index.own for line in within):
        return set(within)
    keys = outline_lines(canvas.page, mode)[1]
    wanted = {keys[line] for line in within}
    return {line for line in index.own if index.keys[line] in wanted}


def lacks_identifiers(terms: list[Term]) -> bool:
    """Other orders are no answer to "status of ORD-9999"."""
    serials = [t for t in terms if t.kind == "identifier" and sum(map(str.isdigit, t.text)) > 2]
    return bool(serials) and not any(term.matches for term in serials) and len(terms) <= 3


def _passages(canvas: Canvas, index: Index, hits: list[Hit], terms: list[Term]) -> list[Passage]:
    """What to show, the most wanted first."""
    if canvas.budget is None:
        return _uncut(index, hits)
    printer = canvas.trial_printer()
    selection = Selection(index, lambda line: canvas.count(f" {printer.line(line)}\n"))
    allowance = room = canvas.room()
    if _is_thrifty(canvas):
        allowance = min(room, replace(canvas, budget=ALLOWANCE, lead=()).room())
    choose(selection, hits, terms, allowance, room)
    return selection.taken


def _uncut(index: Index, hits: list[Hit]) -> list[Passage]:
    lines = {hit.passage.line for hit in hits} - index.runs
    places = {hit.passage.at for hit in hits}.union(*(index.own[line] for line in lines))
    return [index.passages[at] for at in sorted(places)]


def _squeezed(canvas: Canvas, hit: Hit, terms: list[Term], tally: Tally) -> str:
    """As much of the best hit as a very small budget has room for, from the match on."""
    passage = hit.passage
    line = passage.line.with_parts(passage.parts)
    if line.kind in ("container", "options") and not passage.controls:
        line = Line("text", line.node, [line.text()])  # these have no form that can be cut
    found = [terms[number].matches[passage.at].found for number in hit.terms]
    skip = min((fold(line.text()).find(each) for each in found), default=0) - _BEFORE_MATCH
    if skip > 0 and not passage.controls:
        line = _marked(cut.after(line, skip), at=0)

    def attempt(length: int, printer: Printer) -> tuple[list[str], str]:
        if not length:
            return [], tally.of([], 0)
        piece = _marked(cut.start(line, length)[0], at=-1) if length < line.length() else line
        whole = piece.parts is passage.line.parts
        return [printer.line(piece)], tally.of([passage], not whole)

    return canvas.fit(line.length(), attempt)


def _marked(line: Line, *, at: int) -> Line:
    parts = list(line.parts)
    if parts and isinstance(text := parts[at], str):
        parts[at] = f"{text.rstrip()} {GAP}" if at else f"{GAP} {text}"
    else:
        parts.insert(len(parts) if at else 0, GAP)
    return line.with_parts(parts)


def _no_match(canvas: Canvas, index: Index, mode: Mode, within: set[Line] | None) -> str:
    short = _OUTLINE + canvas.count("\n".join(canvas.lead))
    canvas = replace(canvas, budget=min(short, canvas.budget or short))
    note = "no match in what is shown" if canvas.page.omissions else "no match"
    if canvas.room() < _SMALLEST_OUTLINE:
        return canvas.fit(0, lambda _, printer: ([], note))
    if within is None:
        return view.whole(canvas, mode, note)
    tops = [line for line in index.own if line in within and line.parent not in within]
    return Outline(view.styled(canvas, mode), tops, index.keys, mode, note).whole(set())
