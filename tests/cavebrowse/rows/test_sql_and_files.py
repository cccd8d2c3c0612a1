import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cavebase.errors import CaveError
from cavebase.table import Table
from cavebrowse.rows import export, sql
from cavebrowse.rows.amounts import read_column


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1,204.50", "($3.00)", "-$7", "—"], [1204.5, -3, -7, None]),
        (["1.204,50 €", "3 €", "−0,5 €"], [1204.5, 3, -0.5]),
        (["1\u202f204,5", "12,25"], [1204.5, 12.25]),
        (["CHF 1'204.50", "₹1,20,450"], [1204.5, 120450]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["007", "12"], ["007", "12"]),
        (["12345678901234567", "1"], ["12345678901234567", "1"]),
        (["#12", "#13"], ["#12", "#13"]),
        (["2024-01-02", "10.0.0.1"], ["2024-01-02", "10.0.0.1"]),
    ],
)
def test_a_column_of_amounts(cells, values):
    assert read_column(cells).values == values


def test_an_unclear_separator_follows_the_pages_language_and_is_said():
    assert read_column(["1.204", "3"], "de") == ([1204, 3], True, "reads 1.204 as 1204")
    assert read_column(["1.204", "3"], "en").values == [1.204, 3]


@given(st.lists(st.integers(-(10**11), 10**11), min_size=1), st.sampled_from([",.", ".,", " ,"]))
def test_cents_read_back_however_they_are_written(cents, signs):
    written = [f"{each / 100:,.2f} €".translate({44: signs[0], 46: signs[1]}) for each in cents]
    assert read_column(written).values == [each / 100 for each in cents]


TABLE = Table(["Due", "", "due"], [["$0.10", "a", "007"], ["$0.20", "b", "12"], ["soon", "c", "1"]])


def test_a_sum_is_exact_and_says_what_it_left_out():
    answer = sql.select(TABLE, 'select sum("Due"), min(due_2), max(column_2) from rows;')
    assert answer.rows == [[0.3, "007", "c"]] and answer.doubts == [
        '"Due" has 1 of text, not numbers'
    ]


@pytest.mark.parametrize(
    "query",
    [
        "delete from rows",
        "select 1; select 2",
        "attach ':memory:' as other",
        "pragma database_list",
        "select * from sqlite_master",
        "select * from pragma_database_list",
        "select load_extension('x')",
        "vacuum into 'copy.db'",
        "",
    ],
)
def test_a_query_reaches_nothing_but_the_rows(query, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CaveError, match="cave_sql_failed"):
        sql.select(TABLE, query)
    assert not list(tmp_path.iterdir())


def test_a_query_has_a_deadline(monkeypatch):
    monkeypatch.setattr(sql, "SECONDS", 0.05)
    with pytest.raises(CaveError, match="took over"):
        sql.select(
            TABLE,
            "with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n",
        )


CELLS = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"))


@given(
    st.lists(
        st.lists(CELLS | st.sampled_from(["=1+1", "@a", "-2+3", "-5.5"]), min_size=2, max_size=2)
    )
)
def test_files_read_back_and_no_cell_is_a_formula(rows):
    assert [list(r.values()) for r in json.loads(export.encoded(".json", ["a", "A"], rows))] == rows
    text = export.encoded(".csv", ["a", "b"], rows).decode("utf-8-sig")
    for read, row in zip(list(csv.reader(io.StringIO(text, newline="")))[1:], rows, strict=True):
        for saved, cell in zip(read, row, strict=True):
            assert saved in (cell, "'" + cell) and not saved.startswith(("=", "@", "+", "-2+"))
            assert saved == cell or cell != "-5.5"
