"""A PDF as it has been read, and the limits on reading one."""

import re
from itertools import groupby
from typing import Literal

from msgspec import Struct

from cavebase.errors import CaveError
from cavebase.text import counted

MAX_BYTES = 64 * 2**20
MAX_PAGES = 2000
SECONDS = 15  # no page is begun after this

Gap = Literal["scan", "blank", "garbled", "damaged", "late"]

GAPS: dict[Gap, str] = {
    "scan": "scanned or drawn, text not read",
    "blank": "blank or damaged",  # PDFium passes over what it cannot parse
    "garbled": "in a font whose letters may be misread",
    "damaged": "damaged, not read",
    "late": f"not read within {SECONDS} s",
}
_MOST_RANGES = 12
# Readers accept some rubbish in front. Text that only mentions the header has no object after it.
_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*%PDF-\d|.{1,1024}?%PDF-\d\.\d\s+%[\x80-\xff]{4}\s+\d+ \d+ obj", re.DOTALL
)


class Block(Struct, array_like=True):
    kind: Literal["heading", "paragraph", "row"]
    cells: list[str]  # only a row has several


class Page(Struct, array_like=True):
    blocks: list[Block] = []
    gap: Gap | None = None  # why words of it may be missing
    pictures: int = 0


class Picture(Struct):
    png: bytes
    width: int
    height: int


class Pdf(Struct):
    title: str
    pages: list[Page]
    remarks: list[str] = []

    def notes(self, for_a_scan: str) -> list[str]:
        """What the text lacks, in our words alone. `for_a_scan` is the next step for one."""
        notes = []
        for gap, wording in GAPS.items():
            if numbers := [n for n, page in enumerate(self.pages, 1) if page.gap == gap]:
                notes.append(f"PDF page{'s' * (len(numbers) > 1)} {_ranges(numbers)} {wording}")
                notes[-1] += for_a_scan * (gap == "scan")
        if pictures := sum(page.pictures for page in self.pages if not page.gap):
            notes.append(f"{counted(pictures, 'picture')} in the PDF not read")
        return notes + self.remarks

    @property
    def is_scan(self) -> bool:
        return any(p.gap == "scan" for p in self.pages) and not any(p.blocks for p in self.pages)


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1030] and bool(_HEADER.match(data))


def unreadable(cause: str, advice: str) -> CaveError:
    return CaveError("cave_pdf_unreadable", cause, advice)


def over_the_limit(limit: str) -> CaveError:
    return unreadable(f"the PDF is over the limit of {limit}", "split it, as with `qpdf --pages`")


def too_large() -> CaveError:
    return over_the_limit(f"{MAX_BYTES // 2**20} MiB")


def _ranges(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    shown = ",".join(f"{r[0]}-{r[-1]}" if r[1:] else str(r[0]) for r in runs[:_MOST_RANGES])
    rest = sum(map(len, runs[_MOST_RANGES:]))
    return f"{shown} and {rest} more" if rest else shown
