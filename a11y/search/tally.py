"""The last line's account of what matched and is not shown."""

from a11y.search.passages import Passage
from a11y.search.ranking import Hit
from a11y.search.terms import Term
from cavebase.text import counted, quote, shorten

_MOST_NAMED = 3
_LONGEST_WORD = 24  # characters


class Tally:
    """Those of `terms` that were taken for typos are named.

    Unless it is `brief`, so are those that occur nowhere, and cut lines are counted.
    """

    def __init__(self, hits: list[Hit], terms: list[Term], *, brief: bool = False) -> None:
        self._brief = brief
        self._typos = [term for term in terms if term.meant]
        self.lines = [hit.passage.line for hit in hits if hit.terms]
        self._places = {hit.passage.at for hit in hits if hit.terms}
        absent = [term.text for term in terms if not (term.matches or term.light)]
        named = ", ".join(map(_word, absent[:_MOST_NAMED]))
        self._absent = f"no {named}" if absent and not brief else ""

    def of(self, shown: list[Passage], cut_lines: int, *, folded: bool = False) -> str:
        """It speaks of "more" only if they are `folded`, so that a uid opens them."""
        places = {passage.at for passage in shown}
        more = sum(at not in places for at in self._places)
        total = len(self._places)
        if (rows := self.rows(shown)) and (folded or not more):
            count = f"{rows}, {more} more matched" if more else rows
        else:
            count = counted(total, "match")
            count = f"{total - more} of {count}" if more else count
        cuts = f"{counted(cut_lines, 'line')} cut" if cut_lines and not self._brief else ""
        used = [t for t in self._typos if not (self._brief and places.isdisjoint(t.matches))]
        typos = [f"read {_word(t.text)} as {_word(t.meant)}" for t in used[:_MOST_NAMED]]
        return ", ".join(filter(None, (count, cuts, *typos, self._absent)))

    def rows(self, shown: list[Passage]) -> str:
        """Rows of one table are counted against that table."""
        lines = {p.line for p in shown if p.line.kind not in ("header", "container")}
        tables = {line.parent if line.kind == "row" else None for line in lines}
        if len(tables) != 1 or (table := tables.pop()) is None:
            return ""
        return f"{len(lines)} of {counted(sum(c.kind == 'row' for c in table.children), 'row')}"


def _word(text: str) -> str:
    return quote(shorten(text, _LONGEST_WORD))
