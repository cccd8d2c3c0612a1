"""Prints chosen passages in page order, with the context that is needed to read them."""

from collections.abc import Iterable, Iterator

from a11y.identity.uids import Fold, Mode
from a11y.lines.line import BAR, Line, Part, words_of
from a11y.render.printer import Printer
from a11y.search.index import Index
from a11y.search.passages import Passage
from a11y.tree import roles
from a11y.tree.node import Node
from a11y.tree.payload import PDF_PAGE_IDS
from cavebase.text import counted, shorten
from cavebase.words import fold

GAP = "…"
_LONGEST_CONTEXT = 80  # characters
_LONGEST_HEADER = 40


class Excerpt:
    """`section` is a line whose unshown rest gets a fold."""

    def __init__(
        self, index: Index, mode: Mode, passages: Iterable[Passage], section: Line | None = None
    ) -> None:
        self._index = index
        self._mode = mode
        self._section = section
        self.chosen: dict[Line, set[int]] = {}
        for passage in passages:
            self.chosen.setdefault(passage.line, set()).update(needed_for(index, passage))
        self.cut = {line for line in self.chosen if self._is_cut(line)}
        self._shown = set(self.chosen).union(*(context_of(index, line) for line in self.chosen))

    def print(self, printer: Printer) -> list[str]:
        index = self._index
        rows: list[tuple[tuple[int, int], int, Line, bool]] = []  # order, depth, line, is its fold
        for line in self._shown:
            depth = sum(above.indents for above in line.ancestors() if above in self._shown)
            rows.append(((index.own[line].start, depth), depth, line, False))
            if line is self._section or (line.children and line.children[0].kind == "options"):
                rows.append(((index.end[line], -1 - depth), depth + line.indents, line, True))
        out = []
        for _, depth, line, is_fold in sorted(rows, key=lambda row: row[0]):
            printed = self._rest(line, printer) if is_fold else self._line(line, printer)
            out += [printer.indent(depth) + text for text in printed]
        return out

    def _is_cut(self, line: Line) -> bool:
        return len(self.chosen[line]) < len(self._index.own[line]) and line not in self._index.runs

    def _line(self, line: Line, printer: Printer) -> Iterator[str]:
        index = self._index
        if line not in self.chosen:
            yield printer.line(as_context(line))
        elif line in self.cut:
            yield printer.line(window(index, line, self.chosen[line]))
            left = (index.passages[at] for at in index.own[line] if at not in self.chosen[line])
            amount = counted(sum(len(passage.text) for passage in left), "character")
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
        return sum(bool(self._index.own[line]) and line not in self._shown for line in top.walk())


def needed_for(index: Index, passage: Passage) -> set[int]:
    """A piece of a row, a definition or a field's value is not shown without its start."""
    if passage.is_whole:
        return {passage.at}
    line = passage.line
    first = index.passages[index.own[line].start]
    is_field = any(node.role in roles.FIELDS and node.value for node in first.controls)
    labelled = BAR in first.parts or line.kind == "row" or is_field
    return {passage.at, first.at} if labelled else {passage.at}


def context_of(index: Index, line: Line) -> list[Line]:
    """Its column headers, its nearest heading, and the containers and items that hold it."""
    found = [index.headers[line]] if line in index.headers else []
    headed = line.kind == "heading"
    for above in line.ancestors():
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


def window(index: Index, line: Line, chosen: set[int]) -> Line:
    """The chosen passages of a line, with a mark for each gap. A row keeps all its columns."""
    parts: list[Part] = []
    for at in index.own[line]:
        for part in index.passages[at].parts:
            if at in chosen or (part is BAR and line.kind in ("row", "header")):
                parts.append(part)
            elif not parts or parts[-1] != f" {GAP} ":
                parts.append(f" {GAP} ")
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
