"""Shows lines within the budget, folding the rest behind uids that open them."""

from collections.abc import Set

from a11y.identity.uids import Fold, Mode
from a11y.lines.line import Line, LineKey
from a11y.render import cut
from a11y.render.budget import Canvas
from a11y.render.printer import Printer
from a11y.render.priority import first_printed, form_lines, is_urgent, ranked
from a11y.tree.node import Node
from cavebase.text import counted

_TOKENS_AN_EXAMPLE = 200
_FOLD_TOKENS = 11
_SMALLEST_LINE = 4


class Outline:
    """`keys` has the address of every line."""

    def __init__(
        self, canvas: Canvas, lines: list[Line], keys: dict[Line, LineKey], mode: Mode, note: str
    ) -> None:
        self._canvas = canvas
        self._lines = lines
        self._keys = keys
        self._mode = mode
        self._note = note
        self._skipped = 0  # characters
        self._familiar: Set[Line] = frozenset()
        self._room = 0
        self._is_cramped = False
        self._cuts: dict[Line, tuple[Line, int]] = {}

    def whole(self, familiar: Set[Line] = frozenset()) -> str:
        """A page from its start: long runs as a few examples, `familiar` lines folded."""
        self._familiar = familiar
        examples = max(5, (self._canvas.budget or 0) // _TOKENS_AN_EXAMPLE)
        if self._canvas.ceiling:
            printed = [line for top in self._lines for line in top.walk() if line.parts]
            asking = [line for line in printed if any(map(is_urgent, line.ancestors()))]
            self._canvas = self._canvas.with_room_for({*asking, *form_lines(printed)})
        return self._show(examples)

    def opened(self, skip: int) -> str:
        """What a fold held: its first line is always shown, so that opening makes progress."""
        if skip:  # the rest of one line that was cut
            whole = self._lines[0]
            rest = cut.after(whole, skip)
            rest.children, rest.size = [], 1
            self._lines, self._keys = [rest], {rest: self._keys[whole]}
            self._skipped = whole.length() - rest.length()
            if not rest.parts:
                return self._canvas.fit(0, lambda _, printer: ([], "nothing more"))
        return self._show(examples=None)

    def _show(self, examples: int | None) -> str:
        canvas = self._canvas
        if self._fits_whole(examples):
            return canvas.fit(0, lambda _, printer: (printer.lines(self._lines), self._note))
        assert canvas.budget is not None
        self._room = canvas.room()
        order = ranked(self._lines, examples=examples, familiar=self._familiar)[
            : canvas.budget // 2
        ]
        if examples is None:
            order.insert(0, next(line for line in self._lines[0].walk() if line.parts))

        def attempt(amount: int, printer: Printer) -> tuple[list[str], str]:
            return self._some(order[:amount], printer)

        least = int(examples is None)
        self._is_cramped = not canvas.within(
            canvas.draft(lambda _, printer: attempt(least, printer))
        )
        return canvas.fit(len(order), attempt, least)

    def _fits_whole(self, examples: int | None) -> bool:
        canvas = self._canvas
        if canvas.budget is None:
            return True
        if self._familiar or sum(line.size for line in self._lines) > canvas.budget:
            return False
        if examples and any(line.kind == "options" for top in self._lines for line in top.walk()):
            return False
        text = canvas.draft(lambda _, printer: (printer.lines(self._lines), self._note))
        return canvas.within(text)

    def _some(self, chosen: list[Line], printer: Printer) -> tuple[list[str], str]:
        shown: set[Line] = set()
        for line in chosen:
            for each in (line, *line.ancestors()):
                if each in shown:
                    break
                shown.add(each)
        out: list[str] = []
        folded = self._print(self._lines, 0, shown, printer, out)
        left_out = f"{counted(folded, 'line')} folded" if folded else ""
        return out, "; ".join(filter(None, (left_out, self._note)))

    def _print(
        self, lines: list[Line], depth: int, shown: set[Line], printer: Printer, out: list[str]
    ) -> int:
        """Print siblings with a fold for each gap, and return how many lines the folds hold."""
        folded = 0
        gap: list[Line] = []
        for line in (*lines, None):
            if line is not None and line not in shown:
                gap.append(line)
                continue
            if self._is_one_line(gap):
                only = first_printed(gap.pop())
                folded += self._print_one(only, depth, shown, printer, out)
            if gap:
                folded += sum(each.size for each in gap)
                out.append(printer.indent(depth) + self._fold(gap, printer))
                gap = []
            if line is not None:
                folded += self._print_one(line, depth, shown, printer, out)
        return folded

    def _print_one(
        self, line: Line, depth: int, shown: set[Line], printer: Printer, out: list[str]
    ) -> int:
        indent = printer.indent(depth)
        closed = bool(line.children) and shown.isdisjoint(line.children)
        closed = closed and not self._is_one_line(line.children)
        if closed and (container := _plain_container(line)) and not self._piece(line)[1]:
            out.append(indent + self._fold(line.children, printer, container))
            return line.size - 1
        folded = 0
        if line.parts:
            piece, taken = self._piece(line)
            out.append(indent + printer.line(piece))
            if taken:
                fold = Fold(self._keys[line], self._keys[line], self._mode, self._skipped + taken)
                amount = counted(line.length() - taken, "character")
                out.append(indent + printer.fold(fold, amount))
                folded = 1
        if closed and line.kind == "heading":
            out[-1] += " " + self._fold(line.children, printer)
            return folded + line.size - 1
        return folded + self._print(line.children, depth + line.indents, shown, printer, out)

    def _fold(self, gap: list[Line], printer: Printer, container: Node | None = None) -> str:
        fold = Fold(self._keys[gap[0]], self._keys[gap[-1]], self._mode)
        if container is None and len(gap) == 1 and (region := _plain_container(gap[0])):
            container = Node(region.role, "", region.key)
        return printer.fold(fold, _amount(gap), container)

    def _is_one_line(self, gap: list[Line]) -> bool:
        """Opening a fold costs a turn, which one line is never worth while there is room."""
        return sum(line.size for line in gap) == 1 == len(gap) and not self._is_cramped

    def _piece(self, line: Line) -> tuple[Line, int]:
        """The line, or if it would crowd out the rest, its start and that start's length."""
        if line not in self._cuts:
            limit = max(_SMALLEST_LINE, min(self._room * 2 // 3, self._room - 3 * _FOLD_TOKENS))

            def fits(piece: Line) -> bool:
                text = self._canvas.trial_printer().line(piece)
                return len(text) <= limit // 4 or self._canvas.count(text) <= limit

            piece, taken = (line, 0) if fits(line) else cut.fitting(line, fits)
            self._cuts[line] = piece, taken if taken < line.length() - 1 else 0
        return self._cuts[line]


def _plain_container(line: Line) -> Node | None:
    head = line.parts[0] if line.kind == "container" else None
    return head if isinstance(head, Node) and not head.control else None


def _amount(gap: list[Line]) -> str:
    if all(line.kind == "options" for line in gap):
        options = (part for line in gap for part in line.parts if isinstance(part, Node))
        return counted(sum(len(part.options) for part in options), "option")
    if all(line.kind == "row" for line in gap):
        return counted(len(gap), "row")
    if len(gap) > 1 and all(line.item for line in gap):
        return counted(len(gap), "item")
    return counted(sum(line.size for line in gap), "line")
