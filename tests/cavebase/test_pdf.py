"""A PDF's text comes out as a person would read it, and a bad file costs one clear error."""

import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cavebase.errors import CaveError
from cavebase.pdf import layout, reading, worker
from cavebase.pdf.document import MAX_BYTES, MAX_PAGES, is_pdf
from tests.support import pdfs
from tests.support.pdfs import text, written

PARAGRAPHS = [
    f"Paragraph {n} tells how the river rose in the spring and how the people of the valley "
    f"carried their stores up the hill{', one load after another,' * (n % 3)} before the bridge "
    "gave way under the weight of the water."
    for n in range(9)
]
PROSE = "".join(f"<p>{each}" for each in PARAGRAPHS)
LEDGER = [
    ["Date", "Item", "Debit", "Credit"],
    ["1 May", "Rent of the upper floor and the two garages behind the house", "900.00", ""],
    ["2 May", "Salary", "", "2,400.00"],
    ["3 May", "Repair of the heating in the cellar, with parts and travel", "120.50", ""],
]
TERMS = [
    ["Notice that either of the two parties gives", "It must be in writing and arrive one month before the end of the term"],
    ["Payment of the fees that are named above", "It is due within thirty days of the date that the invoice bears"],
    ["Liability for damage to goods in transit", "It rests with the seller until the carrier has signed for them"],
]  # fmt: skip


def table(rows, style=""):
    body = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    return f"<style>td{{padding:4px 12px;{style}}}</style><table style=width:460px>{body}</table>"


HTML = {
    "one column": f"<h1>The flood</h1>{PROSE}",
    "two columns": f"<h1>The flood</h1><div style=columns:2>{PROSE}</div>",
    "justified": f"<h1>The flood</h1><div style='columns:2;text-align:justify'>{PROSE}</div>",
    "three columns": f"<h1>The flood</h1><div style=columns:3>{PROSE}</div>",
    "ledger": table(LEDGER),
    "ledger from the top": table(LEDGER, "vertical-align:top"),
    "terms": table(TERMS, "vertical-align:top"),
    "spelling": "<p style='width:19ch;font-family:monospace'>The office inter&shy;nationally "
    "is well-known to all</p><p>The ﬁrst ﬂoor oﬃce, x² and 𝑥",
    "links": "<p>Read <a href=https://example.com/terms>our terms</a>, or see "
    "<a href=https://example.com/>example.com</a> <a href=javascript:go()>now</a>",
    "list": "<ul><li>Eggs<li>Milk</ul><p>Ann Lee<br>4 Mill Lane<br>Leeds",
    "scripts": "<p>Счёт оплачен<p dir=rtl>שלום עולם גדול",
}


@pytest.fixture(scope="module")
def printed():
    return pdfs.printed(HTML)


def cells(data):
    return [block.cells for page in worker.read(data).pages for block in page.blocks]


def lines(data):
    return [" | ".join(row) for row in cells(data)]


@pytest.mark.parametrize("name", ["one column", "two columns", "justified", "three columns"])
def test_prose_comes_in_reading_order(printed, name):
    assert " ".join(lines(printed[name])) == " ".join(["The flood", *PARAGRAPHS])
    assert len(set(lines(printed[name])) & set(PARAGRAPHS)) >= 8
    assert worker.read(printed[name]).pages[0].blocks[0].kind == "heading"


@pytest.mark.parametrize(
    ("name", "rows"), [("ledger", LEDGER), ("ledger from the top", LEDGER), ("terms", TERMS)]
)
def test_a_row_stays_whole_with_its_wrapped_and_empty_cells(printed, name, rows):
    assert cells(printed[name]) == rows


def test_hyphens_and_ligatures_are_mended(printed):
    assert lines(printed["spelling"]) == [
        "The office internationally is well-known to all",
        "The first floor office, x² and 𝑥",
    ]


def test_a_link_has_its_address_unless_its_words_say_it(printed):
    assert lines(printed["links"]) == [
        "Read our terms (https://example.com/terms), or see example.com now"
    ]


def test_short_lines_stay_apart_and_other_scripts_whole(printed):
    assert lines(printed["list"]) == ["Eggs", "Milk", "Ann Lee", "4 Mill Lane", "Leeds"]
    assert lines(printed["scripts"]) == ["Счёт оплачен", "שלום עולם גדול"]


def test_a_table_that_is_drawn_by_columns_is_read_by_rows():
    rows = [["Name", "Ann"], ["Town", "Leeds"], ["Due", "12"]]
    content = (
        text(row[c], 72 + 100 * c, 700 - 12 * r) for c in (0, 1) for r, row in enumerate(rows)
    )
    assert cells(written("".join(content))) == rows


def test_columns_that_are_drawn_line_by_line_are_read_apart():
    sides = [
        [f"and the {side} side goes on with line {n}" for n in range(5)]
        for side in ("left", "right")
    ]
    content = (text(sides[c][n], 72 + 220 * c, 700 - 12 * n) for n in range(5) for c in (0, 1))
    assert " ".join(lines(written("".join(content)))) == " ".join(sides[0] + sides[1])


def test_turned_text_is_read_along_its_lines():
    content = "0 1 -1 0 612 0 cm " + text("Tea", y=500) + text("4", 200, 500) + text("End", y=470)
    assert lines(written(content, page_extras="/Rotate 90")) == ["Tea | 4", "End"]


def test_filled_fields_and_comments_stand_in_their_places():
    def field(y, rest):
        return f"/Subtype/Widget/Rect[150 {y - 4} 300 {y + 12}]{rest}"

    annotations = [
        field(700, "/FT/Tx/T(f1)/V(Ann Lee)"),
        field(670, "/FT/Btn/T(f2)/V/Yes/AS/Yes/AP<</N<</Yes 3 0 R>>>>"),
        field(640, "/FT/Btn/T(f3)/V/Off/AS/Off/AP<</N<</Yes 3 0 R>>>>"),
        field(610, "/FT/Ch/Ff 131072/T(f4)/Opt[[(de)(Germany)][(fr)(France)]]/V(fr)"),
        field(580, "/FT/Tx/Ff 8192/T(f5)/V(hunter2)"),
        field(550, "/FT/Tx/T(f6)/TU(Town)/V(Leeds)"),
        field(520, "/FT/Tx/F 2/T(f7)/V(unseen)"),
        "/Subtype/Text/Rect[72 480 92 500]/Contents(Check this)",
    ]
    labels = ["Name", "Member", "Student", "Country", "PIN"]
    content = "".join(text(label, y=700 - 30 * n) for n, label in enumerate(labels))
    assert lines(written(content, annotations=annotations)) == [
        *("Name | Ann Lee", "Member | ☑", "Student | ☐", "Country | France", "PIN | •••"),
        *("Town: Leeds", "Comment: Check this"),
    ]


def test_blank_pages_are_named_and_scanned_ones_even_with_a_stamp():
    pages = (text("Words"), pdfs.PICTURE, pdfs.PICTURE + "\n" + text("Copy 3"), "", pdfs.PICTURE)
    assert worker.read(written(*pages)).notes("") == [
        "PDF pages 2-3,5 scanned or drawn, text not read",
        "PDF page 4 blank or damaged",
    ]


def test_pages_that_there_is_no_time_for_are_named(monkeypatch):
    monkeypatch.setattr(worker, "monotonic", iter([0, 1, 99, 99]).__next__)
    assert worker.read(written(*[text("A")] * 3)).notes("") == [
        "PDF pages 2-3 not read within 15 s"
    ]


def test_a_file_without_its_end_says_so():
    assert "cut short" in worker.read(written(text("A"))[:-7]).notes("")[0]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: written(text("A"), trailer=pdfs.ENCRYPTED), "encrypted; decrypt"),
        (lambda: b"%PDF-1.7\nrubbish", "damaged or cut short; get"),
        (lambda: written(*[""] * (MAX_PAGES + 1)), "limit of 2000 pages; split"),
        (lambda: b"%PDF-1.7" + bytes(MAX_BYTES), "limit of 64 MiB; split"),
    ],
)
def test_a_refusal_names_the_cause_and_the_next_step(make, words):
    with pytest.raises(CaveError, match=words):
        reading.read_pdf(make())


@pytest.mark.parametrize(
    ("program", "seconds", "words"),
    [
        ("import os; os.kill(os.getpid(), 9)", 20, "crashed"),
        ("import time; time.sleep(60)", 0.2, "within"),
    ],
)
def test_a_reader_that_dies_or_hangs_costs_one_error(monkeypatch, program, seconds, words):
    monkeypatch.setattr(reading, "_WORKER", (sys.executable, "-c", program))
    monkeypatch.setattr(reading, "DEADLINE_SECONDS", seconds)
    with pytest.raises(CaveError, match=words):
        reading.read_pdf(written(""))


def test_text_about_pdfs_is_no_pdf(printed):
    assert is_pdf(b"\xef\xbb\xbf\r\n" + written("")) and is_pdf(b"Warning: x\n" + printed["list"])
    assert not is_pdf(b"The file begins with %PDF-1.7\n")


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 20), st.integers(1, 150)), min_size=1))
def test_every_word_is_placed_once(boxes):
    words = [
        layout.Piece(f"w{n}", x * 40, x * 40 + width, y * 6, 10, n)
        for n, (x, y, width) in enumerate(boxes)
    ]
    wanted = Counter(word.text for word in words)
    pieces = (
        piece for row in layout.in_reading_order(words) for cell in row.cells for piece in cell
    )
    assert Counter(word for piece in pieces for word in piece.text.split()) == wanted


@given(st.lists(st.tuples(st.integers(9, 600), st.integers(0, 255)), max_size=8))
def test_a_damaged_file_is_read_or_refused(changes):
    data = bytearray(written(text("Total due"), annotations=["/Subtype/Link/Rect[0 0 9 9]"]))
    for at, byte in changes:
        data[at] = byte
    try:
        assert worker.read(bytes(data)).pages
    except CaveError as error:
        assert error.code == "cave_pdf_unreadable"
