"""Reads a PDF in a process of its own, so that a crash or a hang in PDFium costs one error."""

import subprocess
import sys

import msgspec

from cavebase.pdf.document import MAX_BYTES, SECONDS, Pdf, too_large, unreadable

DEADLINE_SECONDS = SECONDS + 5
_WORKER = (sys.executable, "-P", "-m", "cavebase.pdf.worker")
_REPAIR = "get another copy, or repair it, as with `qpdf IN OUT`"


def read_pdf(data: bytes) -> Pdf:
    if len(data) > MAX_BYTES:
        raise too_large()
    try:
        done = subprocess.run(_WORKER, input=data, capture_output=True, timeout=DEADLINE_SECONDS)
    except subprocess.TimeoutExpired:
        raise unreadable(f"the PDF was not read within {DEADLINE_SECONDS} s", _REPAIR) from None
    except OSError as error:
        raise unreadable(f"the PDF reader did not start ({error.strerror})", "try again") from None
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:100]
        why = last_words or f"status {done.returncode}"
        raise unreadable(f"the PDF crashed its reader ({why})", _REPAIR)
    answer: Pdf | tuple[str, str] = msgspec.msgpack.decode(done.stdout, type=Pdf | tuple[str, str])
    if isinstance(answer, tuple):
        raise unreadable(*answer)
    return answer
