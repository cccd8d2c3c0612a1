"""Answers a query: reads it, ranks the page's passages, and chooses those to print."""

from collections.abc import Collection
from dataclasses import replace

from a11y.identity.uids import Mode
from a11y.lines.line import Line
from a11y.page import Page
from a11y.render import view
from a11y.render.budget import Canvas
from a11y.render.modes import outline_lines
from a11y.render.outline import Outline
from a11y.search import terms as query_terms
from a11y.search.choice import Selection, choose, choose_sentences, sure_hits
from a11y.search.index import Index, index_of
from a11y.search.passages import Passage
from a11y.search.ranking import Hit, rank
from a11y.search.sheet import Sheet
from a11y.search.terms import Term
from cavebase.words import fold, split

ALLOWANCE = 240  # tokens that an answer takes when nothing speaks for more
_OUTLINE = 300
_SMALLEST_OUTLINE = 25
_LONGEST_QUERY = 1000


def answer(
    canvas: Canvas, query: str, mode: Mode = "all", within: Collection[Line] | None = None
) -> str:
    """`within` limits the search to these lines of the mode's view."""
    index = index_of(canvas.page, mode)
    inside = None if within is None else _searched(canvas, index, mode, within)
    query = query[:_LONGEST_QUERY]
    terms, question = query_terms.read(index, query), query_terms.question_in(index, query)
    if not question:
        terms = query_terms.exact_first(index, terms, inside)
    hits = rank(index, terms, inside, question)
    if not hits or lacks_identifiers(terms):
        return _no_match(canvas, index, mode, inside)
    sure = sure_hits(hits, terms, split(fold(query))) if _is_thrifty(canvas) else []
    canvas, wanted = view.styled(canvas, mode), sure or hits
    in_prose = bool(question) and not sure and hits[0].passage.is_prose and _is_thrifty(canvas)
    in_prose = in_prose and sum(term.kind == "identifier" for term in terms) < 2
    passages = _passages(canvas, index, wanted, terms, in_prose=in_prose)
    sheet = Sheet(canvas, index, mode, terms, hits, offers_more=not (sure or in_prose))
    return sheet.of_sentences(passages) if in_prose else sheet.of(passages, wanted)


def further_matches(canvas: Canvas, lines: list[Line], mode: Mode) -> str:
    """What an answer's last fold held: these lines of an outline, in page order."""
    index = index_of(canvas.page, mode)
    inside = _searched(canvas, index, mode, lines)
    passages = [passage for passage in index.passages if passage.line in inside]
    hits = [Hit(passage, 1, frozenset([0]), 0, frozenset(), 1) for passage in passages]
    if not hits:
        return view.under(canvas, lines, mode)
    sheet = Sheet(view.styled(canvas, mode), index, mode, [], hits, offers_more=True)
    return sheet.of(passages[: canvas.budget], hits)


def has_answer(page: Page, query: str) -> bool:
    index = index_of(page, "all")
    terms = query_terms.read(index, query[:_LONGEST_QUERY])
    return bool(rank(index, terms, None)) and not lacks_identifiers(terms)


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


def _passages(
    canvas: Canvas, index: Index, hits: list[Hit], terms: list[Term], *, in_prose: bool
) -> list[Passage]:
    """What to show, the most wanted first."""
    if canvas.budget is None:
        return _uncut(index, hits)
    printer = canvas.trial_printer()
    selection = Selection(index, lambda line: canvas.count(f" {printer.line(line)}\n"))
    allowance = room = canvas.room()
    if _is_thrifty(canvas):
        allowance = min(room, replace(canvas, budget=ALLOWANCE, lead=()).room())
    if in_prose:
        choose_sentences(selection, hits, terms, allowance, room)
    else:
        choose(selection, hits, terms, allowance, room)
    return selection.taken


def _uncut(index: Index, hits: list[Hit]) -> list[Passage]:
    lines = {hit.passage.line for hit in hits} - index.runs
    places = {hit.passage.at for hit in hits}.union(*(index.own[line] for line in lines))
    return [index.passages[at] for at in sorted(places)]


def _no_match(canvas: Canvas, index: Index, mode: Mode, within: set[Line] | None) -> str:
    short = _OUTLINE + canvas.count("\n".join(canvas.lead))
    canvas = replace(canvas, budget=min(short, canvas.budget or short))
    note = "no match in what is shown" if canvas.page.omissions else "no match"
    if canvas.room() < _SMALLEST_OUTLINE:
        return canvas.fit(0, lambda _, printer: ([], note))
    if within is None:
        return view.whole(canvas, mode, note)
    tops = [line for line in index.root.walk() if line in within and line.parent not in within]
    return Outline(view.styled(canvas, mode), tops, index.keys, mode, note).whole(set())
