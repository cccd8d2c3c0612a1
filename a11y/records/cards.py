"""Cards become rows. Their fields are aligned by structure, so that a badge shifts no column."""

import re
from collections import Counter
from typing import NamedTuple

from msgspec import structs

from a11y.records.columns import table_of
from a11y.records.reading import Cell, Row
from cavebase.table import Table

_MOST_COLUMNS = 60
_EMPTY = Cell("")
_FORMS = {
    "price": re.compile(r"~*[^\w\s]?(?:[A-Z]{0,3} ?[$€£¥₹₽₩] ?[\d.,^ ]+|[\d., ]+ ?[$€£¥₹₽₩])~*"),
    "date": re.compile(r"\d+[./-]\d+[./-]\d+.{0,12}|\w+\.? \d\d?, \d{4}|\d\d?\.? \w+\.? \d{4}"),
    "number": re.compile(r"[-+−]?[\d.,]+ ?%?"),
}
_LABEL = re.compile(r"([^\W\d][\w ./-]{0,29})(?:：|:(?=\s|$))\s*(.*)", re.DOTALL)


class _Kind(NamedTuple):
    """What a field is like, whatever it says."""

    label: str
    path: str
    classes: str
    look: str
    form: str
    column: int = 0  # where cards are laid out as a table

    def likeness(self, other: "_Kind") -> float:
        if self.label or other.label:
            return 9 if self.label == other.label else 0
        if self.column and other.column and self.column != other.column:
            return 0
        mine, theirs = set(self.classes.split()), set(other.classes.split())
        classes = len(mine & theirs) / len(mine | theirs) if mine or theirs else 0.5
        # A title may be a link in one card and plain in the next.
        path = 2 if self.path == other.path else 0.5 * (_bare(self.path) == _bare(other.path))
        score = (
            path + 3 * classes + 1.5 * (self.look == other.look) + 1.5 * (self.form == other.form)
        )
        return (
            score
            if path and score >= 3.4 and (classes or not (mine and theirs) or score >= 5)
            else 0
        )


def from_cards(cards: list[Row], *, urls: bool) -> Table:
    said = Counter(
        found[1] for card in cards for c in card.cells if (found := _LABEL.fullmatch(c.text))
    )
    labels = {label for label, count in said.items() if 2 * count > len(cards) > 1}
    fields = [_labelled(card.cells, labels) for card in cards]
    shapes = [tuple(kind for kind, _ in card) for card in fields]
    columns: list[list[_Kind]] = []  # each with the kinds of field that it has taken
    placed = {shape: _align(shape, columns) for shape, _ in Counter(shapes).most_common()}
    if all(column[0].column for column in columns):
        columns.sort(key=lambda column: column[0].column)
    places = {id(column): at for at, column in enumerate(columns)}
    rows = [[_EMPTY] * len(columns) for _ in cards]
    for row, card, shape in zip(rows, fields, shapes, strict=True):
        for (_, cell), column in zip(card, placed[shape], strict=True):
            if (held := row[places[id(column)]]).text:
                cell = structs.replace(held, text=f"{held.text}\n{cell.text}")
            row[places[id(column)]] = cell
    return table_of(_names([column[0] for column in columns]), rows, urls=urls)


def _labelled(cells: list[Cell], labels: set[str]) -> list[tuple[_Kind, Cell]]:
    """A label, as in "Price: 5", names the value after it. A picture may repeat the title."""
    said = {cell.text for cell in cells}
    fields, label = [], ""
    for cell in (cell for cell in cells if cell.text or cell.picture not in said):
        found = _LABEL.fullmatch(cell.text) if not label else None
        if cell.path.endswith("/dt") or (found and not found[2]):
            label = found[1] if found else cell.text
            continue
        if found and found[1] in labels:
            label, cell = found[1], structs.replace(cell, text=found[2])
        form = next((name for name, form in _FORMS.items() if form.fullmatch(cell.text)), "text")
        form = form if cell.text else "picture"
        fields.append((_Kind(label, cell.path, cell.classes, cell.look, form, cell.column), cell))
        label = ""
    return [*fields, (_Kind("", "", "", "", "text"), Cell(label))] if label else fields


def _align(shape: tuple[_Kind, ...], columns: list[list[_Kind]]) -> list[list[_Kind]]:
    """The column of each field: the likest in order, or a new one in its place."""
    likeness = [[max(map(kind.likeness, column[:8])) for column in columns] for kind in shape]
    best = [[0.0] * (len(columns) + 1) for _ in range(len(shape) + 1)]
    for field in reversed(range(len(shape))):
        for at in reversed(range(len(columns))):
            paired = likeness[field][at] + best[field + 1][at + 1]
            best[field][at] = max(paired, best[field + 1][at], best[field][at + 1])
    taken, merged, at = [], [], 0
    for field, kind in enumerate(shape):
        ahead = (n for n in range(at, len(columns)) if likeness[field][n])
        match = next(
            (n for n in ahead if likeness[field][n] + best[field + 1][n + 1] == best[field][at]),
            None,
        )
        if match is not None:
            merged += columns[at : match + 1]
            at = match + 1
        elif len(merged) + len(columns) - at < _MOST_COLUMNS or not merged:
            merged.append([])
        if kind not in merged[-1]:
            merged[-1].append(kind)
        taken.append(merged[-1])
    columns[:] = merged + columns[at:]
    return taken


def _names(kinds: list[_Kind]) -> list[str]:
    def is_a_title(kind: _Kind) -> bool:
        return bool(re.search(r"/h\d", kind.path)) and kind.form == "text"

    texts = [kind for kind in kinds if kind.form == "text" and not kind.label]
    title = next(filter(is_a_title, texts), None) or next(
        (k for k in texts if "/a" in k.path), None
    )
    counts: Counter[str] = Counter()
    names = []
    for kind in kinds:
        name = kind.label or (
            "title" if kind is title else "date" if "/time" in kind.path else kind.form
        )
        counts[name] += 1
        names.append(name if counts[name] == 1 else f"{name}_{counts[name]}")
    return names


def _bare(path: str) -> str:
    return re.sub(r"/(?:a|b|strong|span|em|i)\b", "", path)
