"""A PDF, as its text by page."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from cavebase.pdf.document import Block, Pdf, unreadable
from cavebase.pdf.reading import read_pdf
from cavebrowse.engine import ranking
from cavebrowse.engine.formats.text import Text
from cavebrowse.engine.output import Draft, counted, marker
from cavebrowse.engine.source import Source

_LIKE_A_CONTROL = re.compile(r"(?=\[\w+\] [a-z]+ [\"{])")


@dataclass
class PdfFile:
    data: bytes

    @cached_property
    def _pdf(self) -> Pdf:
        pdf = read_pdf(self.data)
        if pdf.is_scan:
            raise unreadable(
                "the PDF is a scan or a drawing, with no text in it",
                "add text by OCR, as with `ocrmypdf`, or look at its pages as images",
            )
        return pdf

    @cached_property
    def _passages(self) -> list[tuple[int, str, int]]:
        """Each with its page's number, and the place of its table's first row or else its own."""
        found: list[tuple[int, str, int]] = []
        for number, page in enumerate(self._pdf.pages, 1):
            for is_table, blocks in groupby(page.blocks, key=lambda block: block.kind == "row"):
                start = len(found)
                for text in (text for block in blocks for text in _texts(block)):
                    found.append((number, text, start if is_table else len(found)))
        return found

    @property
    def preface(self) -> str:
        """In the last line, which no budget cuts."""
        notes = self._pdf.notes(": OCR can add it")
        return "; ".join([f"text of {counted(len(self._pdf.pages), 'page')}", *notes])

    def shorten(self, query: str) -> Draft:
        passages = self._passages
        matching = ranking.matches(query, [text for _, text, _ in passages])
        kept = {*matching, *(passages[at][2] for at in matching)} or range(len(passages))
        lines: list[str] = [marker("nothing matches the query")] if query and not matching else []
        page, previous = 0, -1
        for at in [*sorted(kept), len(passages)]:
            if gap := at - previous - 1:
                lines.append(marker(counted(gap, "passage")))
            if at < len(passages):
                number, text, _ = passages[at]
                lines += [f"# Page {number}"] * (number != page) + [text]
                page, previous = number, at
        return Draft(lines, "passages" if matching else "text")

    def records(self) -> list[str]:
        return [f"Page {number}: {text}" for number, text, _ in self._passages]


def read(source: Source) -> PdfFile:
    return PdfFile(source.data)


def _texts(block: Block) -> list[str]:
    cells = [_LIKE_A_CONTROL.sub(r"\\", cell) for cell in block.cells]
    if block.kind == "row":
        return ["| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"]
    if block.kind == "heading":
        return [f"## {cells[0]}"]
    return ["\\" * text.startswith(("#", "|")) + text for text in Text(cells[0]).records()]
