"""Prints a list of changes within the budget, the most telling first."""

from dataclasses import replace

from a11y.changes.diff import Change
from a11y.lines.line import Line
from a11y.render import cut
from a11y.render.budget import Canvas
from a11y.render.printer import Printer
from a11y.render.priority import is_notice, is_urgent
from a11y.tree import roles
from cavebase.text import counted

_REMOVALS_SHOWN = 3
_RUN_EXAMPLES = 12
_SMALLEST_LINE = 12


def report(canvas: Canvas, changes: list[Change], note: str = "") -> str:
    ranks = _ranks(changes)
    order = sorted(range(len(changes)), key=ranks.__getitem__)
    if canvas.budget is not None:
        removals = [at for at in order if changes[at].sign == "-"][_REMOVALS_SHOWN:]
        order = sorted(set(order) - set(removals), key=ranks.__getitem__)[: canvas.budget // 3]
    pieces: dict[int, tuple[Line, bool]] = {}

    def attempt(amount: int, printer: Printer) -> tuple[list[str], str]:
        chosen = sorted(order[:amount], key=lambda at: (ranks[at][0] > 0, at))
        out: list[str] = []
        introduced = {changes[at].line for at in chosen}
        for at in chosen:
            sign, line = changes[at]
            if at not in pieces:
                pieces[at] = _piece(canvas, line)
            speaker = Printer(None) if sign == "-" else printer
            holder = _announcer(line)
            if holder and holder not in introduced and sign != "-":
                introduced.add(holder)
                out.append("~ " + speaker.line(holder))
            indent = " " if holder in introduced else ""
            out.append(f"{sign} {indent}{speaker.line(pieces[at][0])}")
        shortened = sum(pieces[at][1] for at in chosen)
        left_out = _left_out(changes, set(chosen), shortened)
        return out, "; ".join(filter(None, (left_out, note)))

    return canvas.fit(len(order), attempt)


def urgent_lines(canvas: Canvas, changes: list[Change]) -> list[str]:
    """The changed dialogs, alerts and field errors, within a third of the budget."""
    ranked = zip(changes, _ranks(changes), strict=True)
    urgent = [change for change, (tier, _) in ranked if tier == 0]
    if not urgent:
        return []
    budget = canvas.budget and canvas.budget // 3
    return report(replace(canvas, budget=budget, headed=False, lead=(), trailer=""), urgent).split(
        "\n"
    )


def _announcer(line: Line) -> Line | None:
    """The dialog or live region in which a line stands."""
    for above in line.ancestors():
        if above.kind == "container" and above.node.role in roles.DIALOGS | roles.NOTICES:
            return above
    return None


def _ranks(changes: list[Change]) -> list[tuple[int, int]]:
    ranks = []
    siblings: dict[Line | None, int] = {}
    for at, (sign, line) in enumerate(changes):
        family = [line, *line.ancestors()]
        siblings[line.parent] = nth = siblings.get(line.parent, 0) + 1
        if sign == "-":
            tier = 4 if line.kind == "container" else 5
        elif any(is_urgent(each) or (is_notice(each) and each.size <= 5) for each in family):
            tier = 0
        elif any(e.kind == "container" and e.node.role in roles.SURROUNDINGS for e in family):
            tier = 3
        else:
            tier = 2 if nth > _RUN_EXAMPLES and (line.item or line.kind == "row") else 1
        ranks.append((tier, at))
    return ranks


def _piece(canvas: Canvas, line: Line) -> tuple[Line, bool]:
    if canvas.budget is None or line.length() * 4 < canvas.budget // 2:
        return line, False
    limit = max(_SMALLEST_LINE, canvas.room() // 2)

    def fits(piece: Line) -> bool:
        return canvas.count(canvas.trial_printer().line(piece)) <= limit

    return (line, False) if fits(line) else (cut.fitting(line, fits)[0], True)


def _left_out(changes: list[Change], chosen: set[int], shortened: int) -> str:
    rest = [change.sign for at, change in enumerate(changes) if at not in chosen]
    removed = rest.count("-")
    phrases = [
        f"{counted(len(rest) - removed, 'more change')}" if len(rest) > removed else "",
        f"{removed} more removed" if removed else "",
        f"{counted(shortened, 'line')} cut" if shortened else "",
    ]
    return ", ".join(filter(None, phrases))
