"""Prints chosen passages within the budget, and accounts for the matches that are left."""

from a11y.identity.uids import Fold, Mode
from a11y.lines.line import Line
from a11y.render import cut
from a11y.render.budget import Canvas
from a11y.render.printer import Printer
from a11y.search.clipping import clipped, columns_by_need, with_columns
from a11y.search.excerpt import Excerpt, as_context, fold_of
from a11y.search.index import Index
from a11y.search.passages import GAP, Passage, has_cells
from a11y.search.ranking import Hit
from a11y.search.tally import Tally
from a11y.search.terms import Term
from cavebase.text import counted
from cavebase.words import fold

_ROOM_FOR_REMARKS = 150  # tokens
_ROOM_TO_SPARE = 250
_BEFORE_MATCH = 20  # characters
_SHORTEST_CLIP = 24
_WORTH_A_CLIP = 0.5  # of the best score
_WORTH_SPARE_ROOM = 0.3  # in a short answer, which has little to lose by it

Printed = tuple[list[str], str]


class Sheet:
    """With `offers_more`, a fold at the end holds the lines that matched and are not shown."""

    def __init__(
        self,
        canvas: Canvas,
        index: Index,
        mode: Mode,
        terms: list[Term],
        hits: list[Hit],
        *,
        offers_more: bool,
    ) -> None:
        self._canvas = canvas
        self._index = index
        self._mode = mode
        self._terms = terms
        self._hits = hits
        self._offers_more = offers_more
        self._brief = False
        self._section: Line | None = None
        self._tally = Tally(hits, terms if self._has_room(_ROOM_FOR_REMARKS) else [])

    def of(self, passages: list[Passage], wanted: list[Hit]) -> str:
        """As many as fit. Before the best is cut, the folds around it give way."""
        if wanted[0].passage not in passages:
            return self._squeezed(wanted[0])
        least = passages.index(wanted[0].passage) + 1
        named = next((hit for hit in wanted if hit.terms), wanted[0]).passage.line
        self._section = named if named.children and self._terms else None
        if not self._fits(passages[:least]):
            self._section, self._offers_more = None, False
            if not self._fits(passages[:least]):
                return self._squeezed(wanted[0])
        return self._canvas.fit(len(passages), lambda n, p: self._print(passages[:n], p), least)

    def of_sentences(self, passages: list[Passage]) -> str:
        """Room that no whole sentence fits into goes to the middle of the next likeliest."""
        if not self._has_room(_ROOM_TO_SPARE):
            self._brief, self._tally = True, Tally(self._hits, self._terms, brief=True)
        while passages and not self._fits(passages):
            passages = passages[:-1]
        least = (_WORTH_SPARE_ROOM if self._brief else _WORTH_A_CLIP) * self._hits[0].score
        left = (hit.passage for hit in self._hits if hit.score >= least)
        left = (each for each in left if each not in passages)
        while (following := next(left, None)) and self._fits([*passages, following]):
            passages = [*passages, following]
        if following and following.is_prose:

            def with_clip(length: int) -> list[Passage]:
                whole = length >= len(following.text)
                return [
                    *passages,
                    following if whole else clipped(following, self._terms, length, passages),
                ]

            if self._fits(with_clip(_SHORTEST_CLIP)):
                most = max(_SHORTEST_CLIP, len(following.text))
                return self._canvas.fit(
                    most, lambda n, printer: self._print(with_clip(n), printer), _SHORTEST_CLIP
                )
        return self.of(passages, self._hits)

    def _has_room(self, tokens: int) -> bool:
        return self._canvas.budget is None or self._canvas.budget >= tokens

    def _fits(self, passages: list[Passage]) -> bool:
        return self._canvas.within(self._canvas.draft(lambda _, p: self._print(passages, p)))

    def _print(self, passages: list[Passage], printer: Printer) -> Printed:
        index = self._index
        excerpt = Excerpt(index, self._mode, passages, self._section, brief=self._brief)
        rest = self._further_lines(excerpt, passages)
        if len(rest) == 1:  # a fold never holds one line: a short one is shown instead
            own = index.own[rest.pop()]
            if len(own) == 1 and self._has_room(_ROOM_TO_SPARE) and self._tally.rows(passages):
                passages = [*passages, index.passages[own.start]]
                excerpt = Excerpt(index, self._mode, passages, self._section, brief=self._brief)
        out = excerpt.print(printer)
        if rest:
            out.append(fold_of(index, rest, self._mode, printer))
        places = {at for chosen in excerpt.chosen.values() for at in chosen}
        shown = [index.passages[at] for at in places]
        return out, self._tally.of(shown, len(excerpt.cut), folded=bool(rest))

    def _further_lines(self, excerpt: Excerpt, passages: list[Passage]) -> list[Line]:
        """Those that matched, and that neither the excerpt nor its section's fold has."""
        if not self._offers_more:
            return []
        if self._terms and not (self._has_room(_ROOM_TO_SPARE) or self._tally.rows(passages)):
            return []
        own = self._index.own
        folded = self._index.below(self._section) if self._section else range(0)
        lines = {
            e for e in self._tally.lines if e not in excerpt.shown and own[e].start not in folded
        }
        return sorted(lines, key=lambda line: own[line].start)

    def _squeezed(self, hit: Hit) -> str:
        """As much of the best hit as a very small budget has room for, from the match on."""
        passage, tally = hit.passage, Tally(self._hits, [])
        if has_cells(passage.line) and (text := self._some_cells(passage, tally)):
            return text
        line = passage.line.with_parts(passage.parts)
        if line.kind in ("container", "options") and not passage.controls:
            line = Line("text", line.node, [line.text()])  # these have no form that can be cut
        found = [t.matches[passage.at].found for t in self._terms if passage.at in t.matches]
        skip = min((fold(line.text()).find(each) for each in found), default=0) - _BEFORE_MATCH
        if skip > 0 and not passage.controls:
            line = _marked(cut.after(line, skip), at=0)

        def attempt(length: int, printer: Printer) -> Printed:
            if not length:
                return [], tally.of([], 0)
            piece = _marked(cut.start(line, length)[0], at=-1) if length < line.length() else line
            whole = piece.parts is passage.line.parts
            return [printer.line(piece)], tally.of([passage], not whole)

        return self._canvas.fit(line.length(), attempt)

    def _some_cells(self, passage: Passage, tally: Tally) -> str:
        """The most needed cells of a row, whole and under their headers. Empty if none fits."""
        canvas, row = self._canvas, passage.line
        header, key = self._index.headers.get(row), self._index.keys[row]
        columns = columns_by_need(self._index, row, self._terms)

        def attempt(kept: list[int], printer: Printer) -> Printed:
            lines = [as_context(with_columns(header, kept))] if header else []
            out = [printer.line(line) for line in (*lines, with_columns(row, kept))]
            if left := len(columns) - len(kept):
                out.append(printer.fold(Fold(key, key, self._mode), counted(left, "cell")))
            return out, tally.of([passage], bool(left))

        def fits(kept: list[int]) -> bool:
            return canvas.within(canvas.draft(lambda _, printer: attempt(kept, printer)))

        kept = columns[:1]
        if not fits(kept):
            return ""
        for column in columns[1 : canvas.budget]:
            if fits([*kept, column]):
                kept.append(column)
        return canvas.fit(0, lambda _, printer: attempt(kept, printer))


def _marked(line: Line, *, at: int) -> Line:
    parts = list(line.parts)
    if parts and isinstance(text := parts[at], str):
        parts[at] = f"{text.rstrip()} {GAP}" if at else f"{GAP} {text}"
    else:
        parts.insert(len(parts) if at else 0, GAP)
    return line.with_parts(parts)
