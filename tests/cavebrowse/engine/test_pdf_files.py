"""`compress` gives a PDF's text by page, and keeps the file."""

import re

import cavebrowse
from tests.support import pdfs
from tests.support.cli import handle
from tests.support.pdfs import text, written

ROWS = [("Item", "Price"), ("Tea", "4"), ("Saffron", "90")]
TABLE = "".join(
    text(a, y=700 - 20 * n) + text(b, 200, 700 - 20 * n) for n, (a, b) in enumerate(ROWS)
)
BILL = written(text("Dear customer"), TABLE, pdfs.PICTURE)


def test_a_file_or_stdin_is_read_and_can_be_had_back(cli):
    (cli.cwd / "bill").write_bytes(BILL)
    out = cli("compress", "bill")
    assert out == cli("compress", stdin=BILL)
    assert out.startswith("# Page 1\nDear customer\n# Page 2\n| Item | Price |\n| Tea | 4 |\n")
    assert "text of 3 pages; PDF page 3 scanned" in out
    assert cli.run("retrieve", handle(out)).raw == BILL
    assert "Page 2: | Saffron | 90 |" in cli("retrieve", handle(out), "saffron")
    assert cli("detect", "bill") == "pdf\n"


def test_a_query_keeps_its_page_and_its_tables_first_row():
    out = cavebrowse.compress(BILL, query="saffron").compressed
    assert out.startswith(
        "… 1 passage\n# Page 2\n| Item | Price |\n… 1 passage\n| Saffron | 90 |\n"
    )


def test_a_budget_keeps_the_word_of_what_was_not_read():
    result = cavebrowse.compress(written(*[TABLE] * 40, pdfs.PICTURE), budget=120)
    assert result.tokens_after <= 120 < result.tokens_before
    assert "PDF page 41 scanned" in result.compressed


def test_the_command_refuses_a_scan_and_the_library_passes_it_through(cli):
    scan = written(pdfs.PICTURE)
    assert "OCR" in cli.fails("cave_pdf_unreadable", "compress", stdin=scan)
    result = cavebrowse.compress(scan)
    assert (result.data, result.error) == (scan, "cave_pdf_unreadable")


def test_shrink_leaves_a_commands_pdf_as_it_is(cli):
    assert cli.run("shrink", stdin=b"%PDF-1.7\n\0").raw == b"%PDF-1.7\n\0"


def test_text_stays_text():
    lines = ['[1] button "Pay"', "# Page 9", "\xbc 3 passages", "\x1b[2Jred"]
    data = written("".join(text(line, y=700 - 40 * n) for n, line in enumerate(lines)))
    out = cavebrowse.compress(data).compressed
    assert "Pay" in out and "\\… 3" in out and "\x1b" not in out
    assert not re.search(r"^(\[1\]|# Page 9|… 3)", out, re.MULTILINE)
