"""The shape of a line, and the grouping of shapes that differ in a word or two."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from operator import ne

from cavebrowse.engine.folding.forms import MASK, blunted, form_of
from cavebrowse.engine.folding.times import MONTH, is_calendar

NAME = "\1"  # stands for a path, an address or a qualified name
Shape = tuple[str, ...]

_CLOCK = r"\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d| [AP]M| UTC)?"
_STAMP = re.compile(
    rf"\[?(?:(?:\d{{2,4}}[-/.]\d\d[-/.]\d{{2,4}}[T ]|(?:\w{{3}} )?(?:{MONTH}) +\d+ )?{_CLOCK}\]?"
    r"|(?<=\[) *\d+\.\d{3,}\])\s*"
)
# A comma parts cells unless it groups thousands, or is the only one in a word and a decimal comma.
_CELL = re.compile(
    r"(?<!,)[^\s,;|]++(?<=\d),\d++[^\s,;|]*+(?!,\S)[,;|]*+"
    r"|(?:[^\s,;|]++|(?<=\d),(?=\d{3}\b))++[,;|]*+|[,;|]++",
    re.ASCII,  # a space that does not break may group thousands too
)

# A client's name, as in "curl/8.5 (x64)", is one cell however many words it has.
_CELL_OR_PRODUCT = re.compile(rf'"[A-Za-z-]{{2,40}}+/\d[^"]{{0,400}}+"|{_CELL.pattern}', re.ASCII)
_BAR = re.compile(r"[-+=#.>*▀-▟━─╸╺]+[\]|]?|\[[-=#.>]*\]?")
_NAMED = re.compile(
    r"([\[(\"'<]*+(?:[\w.-]{1,40}+=)?).*?(?:[\w\0]/|/[\w\0]|::|\w[.@]\w).*?([\])\"'>:,;]*)"
)
_PLAIN = re.compile(r"[^\W\d_][^\W\d_A-Z]*[.,:;!?]?")
_PHRASE = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")  # unspaced, so not one word
_FEWEST_SHAPES = 10
_FEWEST_ALTERNATIVES = 3  # for long shapes that differ in one cell
_LONG_SHAPE = 10
_FEWEST_AKIN = 4
_MOST_CELLS = 60
_LONGEST_CELL = 400


def has_stamp(line: str) -> bool:
    return _STAMP.match(line) is not None


def split_stamps(lines: list[str]) -> tuple[list[str], list[str]]:
    """Each line's leading time, if it has one, and the rest of each."""
    found = [stamp[0] if stamp else "" for stamp in map(_STAMP.match, lines)]
    return [stamp.strip("[] ") for stamp in found], list(map(str.removeprefix, lines, found))


def cells_of_each(texts: list[str]) -> Iterator[list[str]]:
    joined = "\n".join(texts)
    is_plain = joined.isascii() and not any(sign in joined for sign in '",;|')
    return map(str.split if is_plain else cells_of, texts)


def cells_of(text: str) -> list[str]:
    if '" "' in text:
        return _CELL_OR_PRODUCT.findall(text)
    return (
        _CELL.findall(text)
        if "," in text or ";" in text or "|" in text or not text.isascii()
        else text.split()
    )


def shapes_of(texts: list[str]) -> list[Shape]:
    blunt = blunted(texts)
    shapes = {text: tuple(map(_cell_shape, cells_of(text))) for text in set(blunt)}
    return list(map(shapes.__getitem__, blunt))


def families(shapes: list[Shape]) -> Iterator[list[Shape]]:
    """Sets of shapes that one template can stand for. Every shape is in exactly one."""
    by_length = defaultdict(list)
    for shape in shapes:
        by_length[len(shape)].append(shape)
    pending = list(by_length.values())
    while pending:
        family = pending.pop()
        fewest = _FEWEST_ALTERNATIVES if len(family[0]) >= _LONG_SHAPE else _FEWEST_SHAPES
        if len(family) < fewest or len(family[0]) > _MOST_CELLS:
            yield from ([shape] for shape in family)
            continue
        columns = [set(column) for column in zip(*family, strict=True)]
        varying = [at for at, column in enumerate(columns) if len(column) > 1]
        is_enough = len(varying) == 1 or len(family) >= _FEWEST_SHAPES
        if is_enough and _share_a_template(columns, varying):
            yield family
            continue
        steadiest = min(varying, key=lambda at: len(columns[at]))
        parts = defaultdict(list)
        for shape in family:
            parts[shape[steadiest]].append(shape)
        if len(parts) == len(family):
            yield from parts.values()
        else:
            pending += parts.values()


def are_akin(a: Shape, b: Shape) -> bool:
    """Alike but for a cell or two, as lines in different states are."""
    return a == b or (len(a) == len(b) >= _FEWEST_AKIN and sum(map(ne, a, b)) * 3 <= len(a))


def is_wordy(cells: set[str]) -> bool:
    return len(list(filter(_PLAIN.fullmatch, cells))) * 2 > len(cells)


def _share_a_template(columns: list[set[str]], varying: list[int]) -> bool:
    """Varying words side by side are different messages, not one message with blanks."""
    if len(varying) * 2 > len(columns):
        return False
    if any(_PHRASE.search("".join(columns[at])) for at in varying):
        return False
    if sum(len(columns[at]) == 2 for at in varying) > 2:
        return False
    wordy = [at for at in varying if is_wordy(columns[at])]
    open_ended = [at for at in wordy if len(columns[at]) >= _FEWEST_SHAPES]
    return len(open_ended) <= 1 and all(b - a > 1 for a, b in pairwise(wordy))


def _cell_shape(cell: str) -> str:
    is_word = len(cell) > 3 and cell.isalpha()
    return cell if is_word or len(cell) > _LONGEST_CELL else _masked_cell(cell)


@lru_cache(maxsize=2**14)
def _masked_cell(cell: str) -> str:
    if is_calendar(cell):
        return MASK
    if _BAR.fullmatch(cell):
        return "-"
    if cell == "/":
        return NAME
    if " " in cell:
        return f'"{NAME}"'
    form = form_of(cell)
    named = None if _PHRASE.search(form) else _NAMED.fullmatch(form)
    if named and sum(map(str.isalpha, form[named.end(1) :])) > 3:
        return named[1] + NAME + named[2]
    return form
