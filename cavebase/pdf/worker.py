"""The process that reads one PDF: its bytes on stdin, and the document or a refusal on stdout.

Given a page's number, it draws that page instead.
"""

import sys
from contextlib import closing, suppress
from time import monotonic

import msgspec
import pypdfium2 as pdfium
from pypdfium2 import raw

from cavebase.errors import CaveError
from cavebase.pdf.document import MAX_PAGES, SECONDS, Page, Pdf, Picture, over_the_limit, unreadable
from cavebase.pdf.pages import plain, read_page
from cavebase.pdf.paragraphs import Spelling
from cavebase.pdf.pictures import picture
from cavebase.system import processes
from cavebase.text import counted

_MEMORY_BYTES = 2 * 2**30
_MOST_BLOCKS = 150_000
_LONGEST_TITLE = 200
_TAIL_BYTES = 4096


def read(data: bytes) -> Pdf:
    deadline = monotonic() + SECONDS
    document = _opened(data)
    if len(document) > MAX_PAGES:
        raise over_the_limit(f"{MAX_PAGES} pages")
    document.init_forms()
    pages, spelling, blocks = [], Spelling(), 0
    for number in range(len(document)):
        pages.append(
            _page(document, number, spelling) if monotonic() < deadline else Page([], "late")
        )
        if (blocks := blocks + len(pages[-1].blocks)) > _MOST_BLOCKS:
            raise over_the_limit(f"{_MOST_BLOCKS} paragraphs and rows")
    if all(page.gap == "damaged" for page in pages):
        raise _damaged()
    title = ""
    with suppress(UnicodeError):
        title = plain(document.get_metadata_value("Title"))[:_LONGEST_TITLE]
    return Pdf(title, pages, _remarks(document, data))


def _drawn(data: bytes, number: int) -> Picture:
    document = _opened(data)
    document.init_forms()
    try:
        return picture(document[number - 1])
    except pdfium.PdfiumError:
        raise _damaged() from None


def _opened(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise unreadable(
                "the PDF is encrypted",
                "decrypt a copy with its password, as with `qpdf --decrypt`, and compress that",
            ) from None
        raise _damaged() from None


def _damaged() -> CaveError:
    return unreadable("the PDF is damaged or cut short", "get another copy")


def _page(document: pdfium.PdfDocument, number: int, spelling: Spelling) -> Page:
    try:
        with closing(document[number]) as page:
            return read_page(page, spelling)
    except pdfium.PdfiumError:
        return Page([], "damaged")


def _remarks(document: pdfium.PdfDocument, data: bytes) -> list[str]:
    remarks = []
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-_TAIL_BYTES:]:
        remarks.append("the PDF is cut short, so text may be missing")
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        remarks.append("the PDF's XFA form not read")
    if attached := document.count_attachments():
        remarks.append(f"{counted(attached, 'file')} attached to the PDF not read")
    return remarks


def main() -> None:
    processes.limit_self(SECONDS * 2, _MEMORY_BYTES)  # whoever waits for us may have gone
    answer: object
    try:
        data = sys.stdin.buffer.read()
        answer = _drawn(data, int(sys.argv[1])) if sys.argv[1:] else read(data)
    except CaveError as error:
        answer = error.cause, *error.advice
    sys.stdout.buffer.write(msgspec.msgpack.encode(answer))


if __name__ == "__main__":
    main()
