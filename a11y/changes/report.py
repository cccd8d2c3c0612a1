"""Prints a list of changes within the budget: first what the next step needs, and lists last."""

from dataclasses import replace
from itertools import groupby, takewhile

from a11y.changes.cards import card_of, title_of
from a11y.changes.diff import Change
from a11y.identity.uids import Fold
from a11y.lines.line import Line
from a11y.render import cut
from a11y.render.budget import Canvas
from a11y.render.printer import Printer
from a11y.render.priority import (
    first_printed,
    form_lines,
    is_notice,
    is_record,
    is_urgent,
)
from a11y.tree import roles
from cavebase.text import counted

_REMOVALS_SHOWN = 3
_RUN_EXAMPLES = 12
_SMALLEST_LINE = 12
_PANELS = ("menu", "listbox")
_URGENT, _PANEL, _PLAIN, _IN_A_LONG_LIST, _AROUND, _REMOVED_BLOCK, _REMOVED = range(7)


def report(canvas: Canvas, changes: list[Change], note: str = "") -> str:
    changes = [c for c in changes if c.sign != "-" or not _was_a_toast(c.line)]
    panels = _panels(changes)
    tiers = _tiers(changes, panels)
    order = sorted(range(len(changes)), key=tiers.__getitem__)
    canvas = canvas.with_room_for(changes[at].line for at in order if tiers[at] <= _PANEL)
    if canvas.budget is not None:
        gone = {change.line for change in changes if change.sign == "-"}
        # Of a block that has gone, its first line is enough.
        tops = [at for at in order if changes[at].sign == "-" and _top(changes[at].line, gone)]
        order = [at for at in order if tiers[at] < _REMOVED_BLOCK] + tops[:_REMOVALS_SHOWN]
        order = order[: canvas.budget // 3]

    def comes_later(at: int) -> bool:
        family = (changes[at].line, *changes[at].line.ancestors())
        return (
            tiers[at] != _URGENT
            and panels.isdisjoint(family)
            and not any(map(is_urgent, family[1:]))
        )

    in_print = sorted(range(len(changes)), key=comes_later)
    pieces: dict[Line, tuple[Line, int]] = {}

    def attempt(amount: int, printer: Printer) -> tuple[list[str], str]:
        chosen = set(order[:amount])
        sheet = _Sheet(canvas, printer, pieces)
        present = [at for at in in_print if changes[at].sign != "-"]
        for is_chosen, run in groupby(present, key=chosen.__contains__):
            sheet.add([changes[at] for at in run], folded=not is_chosen)
        removed = [at for at in in_print if changes[at].sign == "-"]
        sheet.add([changes[at] for at in removed if at in chosen], folded=False)
        rest = sum(at not in chosen for at in removed)
        counts = (
            sheet.folded and counted(sheet.folded, "more change"),
            rest and f"{rest} more removed",
        )
        return sheet.out, "; ".join(filter(None, (", ".join(map(str, filter(None, counts))), note)))

    return canvas.fit(len(order), attempt)


def urgent_lines(canvas: Canvas, changes: list[Change]) -> list[str]:
    """The changed dialogs, alerts and field errors, within a third of the budget."""
    urgent = [c for c, tier in zip(changes, _tiers(changes, set()), strict=True) if tier == _URGENT]
    if not urgent:
        return []
    budget = canvas.budget and canvas.budget // 3
    small = replace(canvas, budget=budget, headed=False, lead=(), trailer="")
    return report(small, urgent).split("\n")


class _Sheet:
    """One attempt at a report."""

    def __init__(
        self, canvas: Canvas, printer: Printer, pieces: dict[Line, tuple[Line, int]]
    ) -> None:
        self.out: list[str] = []
        self.folded = 0
        self._canvas, self._printer, self._pieces = canvas, printer, pieces
        self._printed: set[Line] = set()

    def add(self, changes: list[Change], *, folded: bool) -> None:
        is_worth_a_fold = len(changes) > 1 or (self._canvas.budget or 0) < _SMALLEST_LINE * 10
        if not (folded and is_worth_a_fold):
            for sign, line in changes:
                self._line(sign, line)
            return
        first, last = _siblings_around(changes[0].line, changes[-1].line)
        keys = self._canvas.page.line_keys
        fold = self._printer.fold(
            Fold(keys[first], keys[last], "all"), counted(len(changes), "line")
        )
        self.out.append(f"{changes[0].sign} {self._indent(changes[0].line)}{fold}")
        self.folded += len(changes)

    def _line(self, sign: str, line: Line) -> None:
        if sign != "-":
            for title in _titles(line):
                if title not in self._printed and title is not line:
                    self._line("~", title)
        self._printed.add(line)
        if line not in self._pieces:
            self._pieces[line] = _piece(self._canvas, line)
        piece, taken = self._pieces[line]
        start = f"{sign} {self._indent(line)}"
        self.out.append(start + (Printer(None) if sign == "-" else self._printer).line(piece))
        if taken and sign != "-":
            key = self._canvas.page.line_keys[line]
            rest = counted(line.length() - taken, "character")
            self.out.append(start + self._printer.fold(Fold(key, key, "all", taken), rest))

    def _indent(self, line: Line) -> str:
        return " " * sum(above.indents and above in self._printed for above in line.ancestors())


def _titles(line: Line) -> list[Line]:
    """The dialog or live region that a line stands in."""
    for above in line.ancestors():
        if above.kind == "container" and above.node.role in roles.DIALOGS | roles.NOTICES:
            return [above]
    return []


def _siblings_around(first: Line, last: Line) -> tuple[Line, Line]:
    paths = [[line, *line.ancestors()][::-1] for line in (first, last)]
    for one, other in zip(*paths, strict=False):
        if one is not other:
            assert one.parent is not None
            in_order = sorted((one, other), key=one.parent.children.index)
            return in_order[0], in_order[1]
    outer = min(paths, key=len)[-1]
    return outer, outer


def _top(line: Line, gone: set[Line]) -> bool:
    card = card_of(line)
    if card and all(each in gone for each in card.walk() if each.parts):
        return line is title_of(card) and gone.isdisjoint(card.ancestors())
    return gone.isdisjoint(line.ancestors())


def _was_a_toast(line: Line) -> bool:
    """It was printed when it came."""
    family = (line, *line.ancestors())
    return any(is_notice(each) and each.size <= 5 and each.node.role != "alert" for each in family)


def _is_pressing(line: Line) -> bool:
    return is_urgent(line) or (is_notice(line) and line.size <= 5)


def _panels(changes: list[Change]) -> set[Line]:
    """New menus, and the new blocks that hold a form."""
    changed = {line for sign, line in changes if sign != "-"}
    new = [line for sign, line in changes if sign == "+"]
    panels = {line for line in new if line.kind == "container" and line.node.role in _PANELS}
    for line in form_lines(new):
        around = takewhile(lambda a: a.parent and first_printed(a) in changed, line.ancestors())
        panels.add([line, *around][-1])
    return panels


def _tiers(changes: list[Change], panels: set[Line]) -> list[int]:
    tiers = []
    places: dict[Line | None, dict[Line, int]] = {}
    for sign, line in changes:
        family = [line, *line.ancestors()]
        blocks = {each.node.role for each in family if each.kind == "container"}
        nth, record = 0, None
        if sign != "-" and (record := next(filter(is_record, family), None)):
            siblings = places.setdefault(record.parent, {})
            nth = siblings.setdefault(record, len(siblings))
        if sign == "-":
            tiers.append(_REMOVED_BLOCK if line.kind == "container" else _REMOVED)
        elif nth >= _RUN_EXAMPLES and blocks.isdisjoint(_PANELS):
            tiers.append(_IN_A_LONG_LIST)
        elif any(map(_is_pressing, family)):
            tiers.append(_URGENT)
        elif not (panels.isdisjoint(family) or (record and blocks.isdisjoint(_PANELS) and nth > 2)):
            tiers.append(_PANEL)
        else:
            tiers.append(_PLAIN if blocks.isdisjoint(roles.SURROUNDINGS) else _AROUND)
    return tiers


def _piece(canvas: Canvas, line: Line) -> tuple[Line, int]:
    """The line, or if it would crowd out the rest, its start and that start's length."""
    if canvas.budget is None or line.length() * 4 < canvas.budget // 2:
        return line, 0
    limit = max(_SMALLEST_LINE, canvas.room() // 2)

    def fits(piece: Line) -> bool:
        return canvas.count(canvas.trial_printer().line(piece)) <= limit

    return (line, 0) if fits(line) else cut.fitting(line, fits)
