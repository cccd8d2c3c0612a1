"""Reads a PDF in a process of its own, so that a crash or a hang in PDFium costs one error."""

import subprocess
import sys
from typing import TypeVar

import msgspec

from cavebase.pdf.document import MAX_BYTES, SECONDS, Pdf, Picture, too_large, unreadable

T = TypeVar("T")

DEADLINE_SECONDS = SECONDS + 5
_WORKER = (sys.executable, "-P", "-m", "cavebase.pdf.worker")
_REPAIR = "get another copy, or repair it, as with `qpdf IN OUT`"


def read_pdf(data: bytes) -> Pdf:
    return _ask(data, Pdf)


def picture_of(data: bytes, number: int) -> Picture:
    """Of one page, counted from 1."""
    return _ask(data, Picture, str(number))


def _ask(data: bytes, shape: type[T], *args: str) -> T:
    if len(data) > MAX_BYTES:
        raise too_large()
    try:
        done = subprocess.run(
            [*_WORKER, *args], input=data, capture_output=True, timeout=DEADLINE_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise unreadable(f"the PDF was not read within {DEADLINE_SECONDS} s", _REPAIR) from None
    except OSError as error:
        raise unreadable(f"the PDF reader did not start ({error.strerror})", "try again") from None
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:100]
        why = last_words or f"status {done.returncode}"
        raise unreadable(f"the PDF crashed its reader ({why})", _REPAIR)
    answer: T | tuple[str, str] = msgspec.msgpack.decode(done.stdout, type=shape | tuple[str, str])
    if isinstance(answer, tuple):
        raise unreadable(*answer)
    return answer
