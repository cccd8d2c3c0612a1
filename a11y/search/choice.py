"""Spends an answer's tokens on the passages that are likeliest to be wanted, for their size."""

from collections import Counter
from collections.abc import Callable, Hashable
from itertools import groupby, islice

from a11y.lines.line import Line
from a11y.search.clipping import asked_columns
from a11y.search.excerpt import as_context, context_of, needed_for
from a11y.search.index import Index
from a11y.search.passages import Passage
from a11y.search.ranking import Hit, bare_values, best_for_each_term, is_around_content
from a11y.search.spread import is_label
from a11y.search.terms import Term
from a11y.tree import roles

_CANDIDATES = 100  # weighed at a time
_CUT_TOKENS = 10  # the marks and the fold of a line that is cut
_THRIFT = 0.2  # how much a passage's cost counts against it
_ALIKE = 0.95  # a hit's worth after one that matched in the same way
_REPEATED = 0.6  # and after one that reads the same
_WORTH_SHOWING = 0.2  # of the best score
_WORTH_MORE = 0.4  # and worth going past the allowance for
_UNSURE = 0.5  # how much a poor best hit adds to doubt
_DOUBTFUL = 0.78
_LINE_TOKENS = 8
_NOT_WORTH_A_CUT = 10  # tokens
_FORM_REACH = 6  # passages from a named field to the button that submits it
_NAMES_SECTION = 0.75  # sureness
_SHORTEST_LINE = 4  # tokens
_QUOTATION = 4  # words
_WHOLE_LABEL = 0.8  # coverage
_MAY_ANSWER = 0.42  # of the best sentence's score
_FLOOR = 0.3
_TITLE_REACH = 4  # passages from a plan's name to its price
_LONGEST_UNIT = 20  # characters


class Selection:
    """The passages taken so far, and about how many tokens they print as."""

    def __init__(self, index: Index, measure: Callable[[Line], int]) -> None:
        self.index = index
        self._measure = measure
        self._sizes: dict[Line | int, int] = {}
        self._contexts: dict[Line, list[Line]] = {}
        self._paid: set[Line | int] = set()
        self._pieces: Counter[Line] = Counter()
        self.taken: list[Passage] = []
        self.spent = 0

    def cost(self, passages: list[Passage]) -> int:
        """Of adding these passages of one line."""
        index, line = self.index, passages[0].line
        places = {at for passage in passages for at in needed_for(index, passage)} - self._paid
        total = sum(map(self._size, places))
        total += sum(self._size(each) for each in self._context(line) if each not in self._paid)
        own = index.own[line]
        if len(own) > 1 and line not in index.runs:
            before = self._pieces[line]
            total += _CUT_TOKENS * ((before + len(places) < len(own)) - (before > 0))
        return total

    def take(self, passages: list[Passage], limit: int) -> bool:
        if self.spent + (cost := self.cost(passages)) > limit:
            return False
        self.spent += cost
        line = passages[0].line
        places = {at for passage in passages for at in needed_for(self.index, passage)}
        new = sorted(at for at in places if at not in self._paid)
        self.taken += [self.index.passages[at] for at in new]
        self._pieces[line] += len(new)
        self._paid.update(places, self._context(line), [line])
        return True

    def take_all(self, passages: list[Passage], limit: int) -> bool:
        """Passages of any lines, unless together they are too many."""
        size = sum(self._size(p.at) for p in passages if not self.has(p))
        if self.spent + size > limit:
            return False
        for _, of_line in groupby(passages, key=lambda passage: passage.line):
            self.take(list(of_line), limit)
        return True

    def rest_of(self, line: Line) -> list[Passage]:
        """What would make a line whole. A run of links is never cut."""
        places = () if line in self.index.runs else self.index.own[line]
        return [self.index.passages[at] for at in places if at not in self._paid]

    def has(self, passage: Passage) -> bool:
        return passage.at in self._paid

    def _context(self, line: Line) -> list[Line]:
        if line not in self._contexts:
            self._contexts[line] = context_of(self.index, line)
        return self._contexts[line]

    def _size(self, item: Line | int) -> int:
        if item not in self._sizes:
            if isinstance(item, Line):
                self._sizes[item] = self._measure(as_context(item))
            else:
                passage = self.index.passages[item]
                self._sizes[item] = self._measure(passage.line.with_parts(passage.parts))
        return self._sizes[item]


class Candidates:
    """Hits by their worth for their size. Each one taken makes those like it worth less."""

    def __init__(self, selection: Selection, hits: list[Hit]) -> None:
        self._selection = selection
        self._best = hits[0].score
        self._waiting = hits[:_CANDIDATES]
        self._later = iter(hits[_CANDIDATES:])
        self._traits: dict[int, tuple[Hashable, Hashable]] = {}
        self._manners: Counter[Hashable] = Counter()
        self._wordings: Counter[Hashable] = Counter()

    def worth(self, hit: Hit) -> float:
        """Against the best hit's."""
        if hit.passage.at not in self._traits:
            self._traits[hit.passage.at] = manner(hit), wording(hit.passage)
        how, what = self._traits[hit.passage.at]
        alike = 1 if says_something_new(hit.passage) else _ALIKE
        fresh = alike ** self._manners[how] * _REPEATED ** self._wordings[what]
        return hit.score / self._best * fresh

    def best_left(self) -> float:
        return max(map(self.worth, self._waiting), default=0)

    def take(self, hit: Hit, limit: int) -> None:
        if not self._selection.has(hit.passage) and self._selection.take([hit.passage], limit):
            self._manners[manner(hit)] += 1
            self._wordings[wording(hit.passage)] += 1
        if self._selection.has(hit.passage):
            self._waiting = [each for each in self._waiting if each is not hit]
            self._waiting += islice(self._later, 1)

    def fill(self, limit: int, least: float) -> None:
        while hit := self._best_buy(limit - self._selection.spent, least):
            self.take(hit, limit)

    def _best_buy(self, left: int, least: float) -> Hit | None:
        best, most = None, 0.0
        for hit in self._waiting:
            if hit.score / self._best <= most * _LINE_TOKENS**_THRIFT:
                break  # they wait by score, so none of the rest can win even at no cost
            if (worth := self.worth(hit)) < least:
                continue
            cost = self._selection.cost([hit.passage])
            value = worth / (max(0, cost) + _LINE_TOKENS) ** _THRIFT
            if cost <= left and value > most:
                best, most = hit, value
        return best


def choose(
    selection: Selection, hits: list[Hit], terms: list[Term], allowance: int, room: int
) -> None:
    """Fill the allowance, and go on towards the budget only if the answer may well be missing."""
    candidates = Candidates(selection, hits)
    for hit in (*best_for_each_term(hits, terms), *first_of_each_name(hits, terms)):
        candidates.take(hit, room)
    take_asked_cells(selection, hits[0].passage.line, terms, room)
    take_values(selection, hits, terms, allowance)
    for hit in (*sequel(selection.index, hits), *best_in_content(hits)):
        candidates.take(hit, allowance)
    candidates.fill(allowance, _WORTH_SHOWING if allowance < room else 0)
    in_doubt = doubt(candidates.best_left(), hits[0]) >= _DOUBTFUL
    take_section(selection, hits[0], room)
    complete(selection, hits[0].passage.line, room)
    if in_doubt:
        candidates.fill(room, _WORTH_MORE)
        complete(selection, hits[0].passage.line, room)


def choose_sentences(
    selection: Selection, hits: list[Hit], terms: list[Term], allowance: int, room: int
) -> None:
    """A question has one answer: its likely places are shown, and not a sentence for each word."""
    candidates = Candidates(selection, hits)
    candidates.take(hits[0], room)
    if not selection.taken:
        return
    for hit in (*best_for_each_term(hits, terms), *first_of_each_name(hits, terms)):
        if hit.naming or not (hit.passage.is_prose or hit.score < _FLOOR * hits[0].score):
            candidates.take(hit, room)
    if allowance < room:
        candidates.fill(room, _MAY_ANSWER)
        complete(selection, hits[0].passage.line, room)
        candidates.fill(allowance, _FLOOR)
    else:  # there is no room for a poor sentence just because it is short
        for hit in hits[:_CANDIDATES]:
            candidates.take(hit, room)
            if not selection.has(hit.passage):
                break


def take_asked_cells(selection: Selection, row: Line, terms: list[Term], room: int) -> None:
    """A long cell under a header that the query names is the answer, so the others are cut."""
    asked = asked_columns(selection.index, row, terms)
    for passage in selection.rest_of(row):
        if passage.column in asked and not selection.take([passage], room):
            return


def take_values(selection: Selection, hits: list[Hit], terms: list[Term], limit: int) -> None:
    """Each different value that stands alone, with its title and a unit such as "per month"."""
    passages, bare = selection.index.passages, bare_values(hits, terms)
    seen: set[Hashable] = set()
    for hit in hits[:_CANDIDATES]:
        value = hit.passage
        key = value.text, selection.index.record_of(value.line)
        if value.at not in bare or key in seen or hit.score < _WORTH_MORE * hits[0].score:
            continue
        seen.add(key)
        before = passages[max(0, value.at - _TITLE_REACH) : value.at]
        title = next((p for p in reversed(before) if p.line.kind == "heading"), None)
        if title and title.line not in context_of(selection.index, value.line):
            selection.take([title], limit)
        if selection.take([value], limit) and value.at + 1 < len(passages):
            unit = passages[value.at + 1]
            is_plain = unit.line.kind == "text" and not (unit.nodes or unit.line.item)
            if (
                is_plain
                and unit.line.parent is value.line.parent
                and len(unit.text) <= _LONGEST_UNIT
            ):
                selection.take([unit], limit)


def take_section(selection: Selection, best: Hit, room: int) -> None:
    """A heading that is the query gets its whole section if that fits, or else its subheadings."""
    index = selection.index
    if best.passage.line.kind != "heading" or best.sureness < _NAMES_SECTION:
        return
    below = [index.passages[at] for at in index.below(best.passage.line)]
    level = min((p.line.level for p in below if p.line.kind == "heading"), default=0)
    subheadings = [p for p in below if p.line.kind == "heading" and p.line.level == level]
    for passages in (below, subheadings):
        if len(passages) <= room // _SHORTEST_LINE and selection.take_all(passages, room):
            return


def sequel(index: Index, hits: list[Hit]) -> list[Hit]:
    """A heading or label is of little use without the start of what it names."""
    best = hits[0].passage
    if not (best.line.children or is_label(index, best)):
        return []
    return [hit for hit in hits if hit.passage.at == best.at + 1]


def best_in_content(hits: list[Hit]) -> list[Hit]:
    """A large menu has a link for every word, and must not fill the whole answer."""
    inside = (hit for hit in hits if hit.terms and not is_around_content(hit.passage.line))
    return [hit for hit in islice(inside, 1) if hit.score >= _WORTH_MORE * hits[0].score]


def doubt(best_left: float, best: Hit) -> float:
    """High when what was left out is nearly as good as the best hit, or that hit is a poor one."""
    return best_left + _UNSURE * (1 - best.sureness)


def complete(selection: Selection, best: Line, room: int) -> None:
    """The best paragraph is shown whole if it fits, and so is any whose cut would save nothing."""
    for line in dict.fromkeys(passage.line for passage in selection.taken):
        if 0 < len(rest := selection.rest_of(line)) < room // _LINE_TOKENS:
            selection.take(
                rest, room if line is best else min(room, selection.spent + _NOT_WORTH_A_CUT)
            )


def says_something_new(passage: Passage) -> bool:
    """Sentences that hold the same words still differ. Rows, items and labels are much alike."""
    line = passage.line
    in_list = line.item or (line.parent is not None and line.parent.item)
    return passage.is_long and line.kind == "text" and not in_list


def manner(hit: Hit) -> Hashable:
    return hit.terms, bool(hit.passage.controls)


def wording(passage: Passage) -> Hashable:
    return passage.text, tuple(node.role for node in passage.nodes)


def sure_hits(hits: list[Hit], terms: list[Term], words: list[str]) -> list[Hit]:
    """All that is wanted, when the query quotes the page or lists controls by name."""
    quoted = [hit for hit in hits if hit.terms and is_quoted(hit.passage, words)]
    return quoted if quoted and all(map(is_prose, quoted)) else named_controls(hits, terms)


def is_quoted(passage: Passage, words: list[str]) -> bool:
    return len(words) >= _QUOTATION and f" {' '.join(words)} " in f" {' '.join(passage.words)} "


def is_prose(hit: Hit) -> bool:
    """Unlike a heading or a question, a sentence does not promise an answer after it."""
    passage = hit.passage
    return (
        passage.line.kind != "heading"
        and not passage.text.endswith("?")
        and hit.coverage < _WHOLE_LABEL
    )


def named_controls(hits: list[Hit], terms: list[Term]) -> list[Hit]:
    """Each of several words names a control of its own, and one of them is a field."""
    role_words = {term.text for term in terms if term.kind == "role"}
    wanted = {n for n, t in enumerate(terms) if t.kind == "word" and t.text not in role_words}
    if len(wanted) < 2 or any(term.kind == "identifier" for term in terms):
        return []
    found = [hit for hit in hits if hit.naming]
    fields = any(c.role in roles.INPUTS for hit in found for c in hit.passage.controls)
    if not (fields and wanted <= {number for hit in found for number in hit.naming}):
        return []
    firsts = best_for_each_term(hits, terms)
    ends = {hit.passage.at + step for hit in found for step in range(_FORM_REACH)}
    asked = {n for n, term in enumerate(terms) if term.kind == "role"}
    buttons = [h for h in hits if h.passage.at in ends and h.terms & asked and _has_button(h)]
    others = {hit.passage.at for hit in (*firsts, *buttons)}
    return [hit for hit in hits if hit.naming or hit.passage.at in others]


def _has_button(hit: Hit) -> bool:
    return any(control.role == "button" for control in hit.passage.controls)


def first_of_each_name(hits: list[Hit], terms: list[Term]) -> list[Hit]:
    """Prose that happens to have every word must not push out the controls that they name."""
    firsts: dict[int, Hit] = {}
    for hit in named_controls(hits, terms):
        for number in hit.naming:
            firsts.setdefault(number, hit)
    return list(firsts.values())
