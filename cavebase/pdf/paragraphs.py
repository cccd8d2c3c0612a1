"""Rows in reading order become headings, paragraphs and table rows, with broken words mended."""

import re
from collections import Counter
from collections.abc import Iterable

from cavebase.pdf.document import Block
from cavebase.pdf.layout import Piece, Row

HYPHEN = "\u2010"

_HEADING_SIZE = 1.15  # times that of the page's text
_LONGEST_HEADING = 150
_LINE_SPACING = 1.65  # font sizes
_SHORTEST_WRAPPED = 8  # font sizes
_ITEM = re.compile(r"[•◦▪■●○‣☐☑*–-] |\(?(?:\d{1,3}|[a-z])[.)] |\[\d+\] ")
_BROKEN = re.compile(rf"([^\W\d_]+)[-{HYPHEN}]$")
_LEADERS = re.compile(r"(?: ?\.){6,} ?")  # the dots of a table of contents
_LETTERS = re.compile(r"[^\W\d_]+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_KEEP_THEIR_HYPHEN = frozenset("well self non half ill cross third long short high low".split())


class Spelling:
    """The document's own words tell "inter-national" from "third-party" at the end of a line."""

    def __init__(self) -> None:
        self._words: set[str] = set()

    def learn(self, words: Iterable[str]) -> None:
        is_rest = False
        for word in words:
            if not is_rest:
                self._words.add(word.lower().strip(".,;:!?()\"'“”"))
            is_rest = word.endswith(("-", HYPHEN))

    def joined(self, lines: list[Piece]) -> str:
        parts: list[str] = []
        for line in lines:
            if parts:
                parts[-1] = self._before(parts[-1], line.text)
            parts.append(line.text)
        return "".join(parts)

    def _before(self, line: str, following: str) -> str:
        last_word = line.rpartition(" ")[2][-80:]
        if len(last_word) > 1 and last_word.endswith(("-", HYPHEN)):
            head, tail = _BROKEN.search(last_word), _LETTERS.match(following)
            return line[:-1] if head and tail and self._is_one_word(head[1], tail[0]) else line
        is_unspaced = _UNSPACED.match(line[-1]) and _UNSPACED.match(following)
        return line if is_unspaced else line + " "

    def _is_one_word(self, head: str, tail: str) -> bool:
        start, end = head.lower(), tail.lower()
        if start + end in self._words:
            return True
        if f"{start}-{end}" in self._words or start in _KEEP_THEIR_HYPHEN or len(start) < 2:
            return False
        are_words = all(len(each) > 3 and each in self._words for each in (start, end))
        return tail[0].islower() and not head.isupper() and not are_words


def blocks(rows: list[Row], spelling: Spelling) -> list[Block]:
    sizes: Counter[int] = Counter()
    for piece in (piece for row in rows for cell in row.cells for piece in cell):
        sizes[round(piece.size)] += len(piece.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    merged: list[Row] = []
    for row in rows:
        if merged and len(row.cells) == len(merged[-1].cells) == 1 and _wraps(merged[-1], row):
            merged[-1].cells[0] += row.cells[0]
            merged[-1].margin = row.margin
        else:
            merged.append(row)
    return [_block(row, usual, spelling) for row in merged]


def _block(row: Row, usual_size: int, spelling: Spelling) -> Block:
    texts = [_LEADERS.sub(" ... ", spelling.joined(cell)).strip() for cell in row.cells]
    if len(texts) > 1:
        return Block("row", texts)
    is_large = row.cells[0][0].size > usual_size * _HEADING_SIZE
    return Block("heading" if is_large and len(texts[0]) < _LONGEST_HEADING else "paragraph", texts)


def _wraps(paragraph: Row, row: Row) -> bool:
    """Whether the row goes on with the paragraph, because its first word did not fit above."""
    above, line = paragraph.cells[0][-1], row.cells[0][0]
    if abs(above.size - line.size) > 0.1 * line.size or _ITEM.match(line.text):
        return False
    is_long = above.right - above.left > _SHORTEST_WRAPPED * above.size
    runs_on = line.text[0].islower() and above.text[-1] not in ".!?:;"
    if line.base < above.base:  # the top of the next column
        return is_long and runs_on
    if line.base - above.base > (_LINE_SPACING + 0.7 * runs_on) * line.size:
        return False
    if line.left > above.right or line.right < above.left:
        return False
    if runs_on and above.text.endswith(("-", HYPHEN)):
        return True
    first_word = 1 if _UNSPACED.match(line.text) else len(line.text.partition(" ")[0])
    needed = (line.right - line.left) * (first_word + 1) / len(line.text) + line.size
    is_indented = line.left > above.left + line.size / 2 and above.text[-1] in ".!?:"
    return is_long and not is_indented and above.right + needed > paragraph.margin
