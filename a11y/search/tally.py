"""The last line's account of what matched and is not shown."""

from a11y.search.passages import Passage
from a11y.search.ranking import Hit
from a11y.search.terms import Term
from cavebase.text import counted, quote, shorten

_MOST_NAMED = 3
_LONGEST_WORD = 24  # characters


class Tally:
    """Those of `terms` that occur nowhere, or were taken for typos, are named."""

    def __init__(self, hits: list[Hit], terms: list[Term]) -> None:
        self._places = {hit.passage.at for hit in hits if hit.terms}
        absent = [term.text for term in terms if not (term.matches or term.light)]
        typos = [f"read {_word(t.text)} as {_word(t.meant)}" for t in terms if t.meant]
        self._remarks = typos[:_MOST_NAMED]
        if absent:
            self._remarks.append("no " + ", ".join(map(_word, absent[:_MOST_NAMED])))

    def of(self, shown: list[Passage], cut_lines: int) -> str:
        places = {passage.at for passage in shown}
        more = sum(at not in places for at in self._places)
        total = len(self._places)
        if rows := self._rows(shown):
            count = f"{rows}, {more} more matched" if more else rows
        else:
            count = counted(total, "match")
            count = f"{total - more} of {count}" if more else count
        cuts = f"{counted(cut_lines, 'line')} cut" if cut_lines else ""
        return ", ".join(filter(None, (count, cuts, *self._remarks)))

    def _rows(self, shown: list[Passage]) -> str:
        """Rows of one table are counted against that table."""
        lines = {p.line for p in shown if p.line.kind not in ("header", "container")}
        tables = {line.parent if line.kind == "row" else None for line in lines}
        if len(tables) != 1 or (table := tables.pop()) is None:
            return ""
        return f"{len(lines)} of {counted(sum(c.kind == 'row' for c in table.children), 'row')}"


def _word(text: str) -> str:
    return quote(shorten(text, _LONGEST_WORD))
