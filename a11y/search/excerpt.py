"""Prints chosen passages in page order, with the context that is needed to read them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from a11y.identity.uids import Fold, Mode
from a11y.lines.line import BAR, Line, Part, words_of
from a11y.render.printer import Printer
from a11y.search.index import Index
from a11y.search.passages import GAP, Passage, has_cells
from a11y.search.records import title_of
from a11y.tree import roles
from a11y.tree.node import Node
from a11y.tree.payload import PDF_PAGE_IDS
from cavebase.text import counted, shorten
from cavebase.words import fold

_LONGEST_CONTEXT = 80  # characters
_LONGEST_HEADER = 40


class Excerpt:
    """`section` is a line whose unshown rest gets a fold.

    A `brief` one does not name the page's `main`, and its cut lines share one fold.
    """

    def __init__(
        self,
        index: Index,
        mode: Mode,
        passages: Iterable[Passage],
        section: Line | None = None,
        *,
        brief: bool = False,
    ) -> None:
        self._brief = brief
        self._index = index
        self._mode = mode
        self._section = section
        self.chosen: dict[Line, set[int]] = {}
        self._clips: dict[int, Passage] = {}
        for passage in passages:
            if passage.at not in self.chosen.setdefault(passage.line, set()):
                self.chosen[passage.line].update(needed_for(index, passage))
            if passage is not index.passages[passage.at]:
                self._clips[passage.at] = passage
        self.shown = set(self.chosen).union(*(context_of(index, line) for line in self.chosen))
        if brief:
            self.shown -= {
                e for e in self.shown if e.node.role == "main" and e.kind == "container"
            } - set(self.chosen)
        # The innermost first, since what it shows is no longer the rest of one around it.
        for line in sorted(filter(self._has_fold, self.shown), key=lambda e: -index.own[e].stop):
            self._show_a_lone_rest(line)
        self.cut = {line for line in self.chosen if self._is_cut(line)}

    def _has_fold(self, line: Line) -> bool:
        return line is self._section or bool(line.children and line.children[0].kind == "options")

    def _show_a_lone_rest(self, top: Line) -> None:
        """Opening a fold costs a turn, which one line is never worth."""
        index = self._index
        rest = (line for line in top.walk() if index.own[line] and line not in self.shown)
        if len(first := list(islice(rest, 2))) == 1:
            line = first[0]
            own = index.own[line]
            self.chosen[line] = (
                set(own) if line in index.runs else needed_for(index, index.passages[own.start])
            )
            self.shown.add(line)

    def print(self, printer: Printer) -> list[str]:
        index = self._index
        rows: list[tuple[tuple[int, int], int, Line, bool]] = []  # order, depth, line, is its fold
        for line in self.shown:
            depth = sum(above.indents for above in line.ancestors() if above in self.shown)
            rows.append(((index.own[line].start, depth), depth, line, False))
            if self._has_fold(line):
                rows.append(((index.end[line], -1 - depth), depth + line.indents, line, True))
        out = []
        for _, depth, line, is_fold in sorted(rows, key=lambda row: row[0]):
            printed = self._rest(line, printer) if is_fold else self._line(line, printer)
            out += [printer.indent(depth) + text for text in printed]
        if self._shares_fold():
            cut = sorted(self.cut, key=lambda line: index.own[line].start)
            out.append(fold_of(index, cut, self._mode, printer))
        return out

    def _shares_fold(self) -> bool:
        return self._brief and len(self.cut) > 1

    def _is_cut(self, line: Line) -> bool:
        if not self.chosen[line].isdisjoint(self._clips):
            return True
        return len(self.chosen[line]) < len(self._index.own[line]) and line not in self._index.runs

    def _line(self, line: Line, printer: Printer) -> Iterator[str]:
        index = self._index
        if line not in self.chosen:
            yield printer.line(as_context(line))
        elif line in self.cut:
            shown = {at: self._clips.get(at, index.passages[at]) for at in self.chosen[line]}
            yield printer.line(window(index, line, shown))
            if self._shares_fold():
                return
            size = sum(len(index.passages[at].text) for at in index.own[line])
            amount = counted(size - sum(len(each.text) for each in shown.values()), "character")
            yield printer.fold(Fold(index.keys[line], index.keys[line], self._mode), amount)
        elif line in self._index.runs:
            links = [part for at in sorted(self.chosen[line]) for part in index.passages[at].parts]
            yield printer.line(line.with_parts(links))
        else:
            yield printer.line(line)

    def _rest(self, line: Line, printer: Printer) -> Iterator[str]:
        """A fold for the part of a section, or of a select's options, that is not shown."""
        missing = {child: self._unshown(child) for child in line.children}
        if gap := [child for child, lines in missing.items() if lines]:
            keys = self._index.keys
            options = sum(len(p.options) for c in gap for p in c.parts if isinstance(p, Node))
            by_options = gap[0].kind == "options"
            amount = counted(
                *((options, "option") if by_options else (sum(missing.values()), "line"))
            )
            yield printer.fold(Fold(keys[gap[0]], keys[gap[-1]], self._mode), amount)

    def _unshown(self, top: Line) -> int:
        return sum(bool(self._index.own[line]) and line not in self.shown for line in top.walk())


def fold_of(index: Index, lines: list[Line], mode: Mode, printer: Printer) -> str:
    """One fold for lines from anywhere on the page."""
    keys = tuple(index.keys[line] for line in lines)
    amount = counted(len(lines), "row" if all(line.kind == "row" for line in lines) else "line")
    return printer.fold(Fold(keys[0], keys[-1], mode, matches=keys), amount)


def needed_for(index: Index, passage: Passage) -> set[int]:
    """A piece of a row, a definition or a field's value is not shown without its start.

    A row also keeps its short cells and its buttons: only long cells are cut.
    """
    if passage.is_whole:
        return {passage.at}
    line = passage.line
    first = index.passages[index.own[line].start]
    is_field = any(node.role in roles.FIELDS and node.value for node in first.controls)
    labelled = BAR in first.parts or line.kind == "row" or is_field
    needed = {passage.at, first.at} if labelled else {passage.at}
    if has_cells(line):
        needed.update(at for at in index.own[line] if index.passages[at].column is None)
    return needed


def context_of(index: Index, line: Line) -> list[Line]:
    """Its column headers, its nearest heading or card's title, and the containers that hold it."""
    found = [index.headers[line]] if line in index.headers else []
    headed = line.kind == "heading"
    needs_title = line.length() <= _LONGEST_CONTEXT  # as a price or a button does
    for above in line.ancestors():
        if needs_title and not headed and index.is_record(above):
            if (title := title_of(above)) and title is not line:
                found.append(title)
                headed = title.kind == "heading"
        if above.kind == "heading":
            if not headed and not (above.level == 1 and fold(above.text()) in index.title):
                found.append(above)
            elif above.level == 1 and above.node.key[1] >= PDF_PAGE_IDS:
                found.append(above)  # a PDF is cited by page
            headed = True
        elif above.parts:
            found.append(above)
            headed = headed or above.node.role in roles.SURROUNDINGS | roles.DIALOGS
    return found


def as_context(line: Line) -> Line:
    """A line that is there only to be read: its links are plain words, and it is kept short."""
    if line.kind == "container":
        return line
    if line.kind in ("header", "row"):
        cells = _joined(_plain(part) for part in line.parts)
        return line.with_parts(
            [shorten(c, _LONGEST_HEADER) if isinstance(c, str) else c for c in cells]
        )
    words = [words_of(part) for part in line.parts if not _is_permalink(part)]
    text = " ".join(" ".join(words).split()) or line.text()
    return line.with_parts([shorten(text, _LONGEST_CONTEXT)]) if text else line


def window(index: Index, line: Line, chosen: Mapping[int, Passage]) -> Line:
    """The chosen passages of a line, with a mark for each gap. A row keeps all its columns."""
    parts: list[Part] = []
    mark = f" {GAP} "
    for at in index.own[line]:
        for part in chosen.get(at, index.passages[at]).parts:
            is_kept = at in chosen or (part is BAR and line.kind in ("row", "header"))
            if is_kept and part != mark:
                parts.append(part)
            elif not parts or parts[-1] != mark:
                parts.append(mark)
    return line.with_parts(_joined(parts))


def _joined(parts: Iterable[Part]) -> list[Part]:
    joined: list[Part] = []
    for part in parts:
        if isinstance(part, str) and joined and isinstance(joined[-1], str):
            joined[-1] += part
        else:
            joined.append(part)
    return [" ".join(part.split()) if isinstance(part, str) else part for part in joined]


def _plain(part: Part) -> Part:
    if isinstance(part, Node) and part.role == "link" and part.name:
        return part.name + " "
    return part + " " if isinstance(part, str) else part


def _is_permalink(part: Part) -> bool:
    return isinstance(part, Node) and (part.name.startswith("near ") or len(part.name) < 2)
