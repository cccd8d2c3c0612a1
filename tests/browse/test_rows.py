import csv
import io
import json
import os
import signal
import subprocess

import pydantic
import pytest

from cavebrowse import Browser, CaveError
from tests.support import lists, oracle
from tests.support.cli import PROGRAM, handle
from tests.support.site import eventually

ROWS = lists.records(25)


@pytest.fixture
def rows(browser, tmp_path):
    """Runs the command, and returns its result with the rows of the file that it wrote."""

    def run(*args):
        file = tmp_path / "rows.csv"
        file.unlink(missing_ok=True)
        result = browser.run("rows", *args, "--output", file)
        assert oracle.tokens(result.out) < 300, result
        return result, list(
            csv.reader(io.StringIO(file.read_text("utf-8-sig")))
        ) if file.exists() else None

    return run


def test_spans_stacked_headers_and_whole_cells(rows, site):
    long = "word " * 200 + "end"
    result, saved = rows(
        site.page(f"""<table><tr><th colspan=4>Stock<tr><th rowspan=2><button>Name</button><th colspan=2>Size
        <th rowspan=2>Sold<tr><th>W<th>H<tbody><tr><td rowspan=2>Oak<span hidden>9</span><td>1<td>{long}
        <td><img alt=Yes><tr><td colspan=2>-3.5<td>=1+1 <button>Edit</button>
        <tfoot><tr><td>Total<td>7</table>""")
    )
    assert saved == [
        ["Name", "Size W", "Size H", "Sold"],
        ["Oak", "1", long, "Yes"],
        ["Oak", "-3.5", "-3.5", "'=1+1"],
    ]
    assert 'note "title: Stock"' in result.out and 'note "footer: Total | 7"' in result.out


def test_icons_are_values_and_photographs_are_not(rows, site):
    photo, thumbnail = "<img alt='An oak' height=200 width=90>", "<img alt=Oak.JPG height=40>"
    result, saved = rows(
        site.page(f"""<table><tr><th>Rank<th>Photo<th>Area<th>Price
        <tr><td><img alt=1 height=16><td>{photo}<td>4 m<sup>2</sup><td><s>$20</s> $15
        <tr><td>2<td>{thumbnail}<td>10<sup>3</sup><td><s>$9</s></table>""")
    )
    assert saved[1:] == [["1", "", "4 m^2", "~~$20~~ $15"], ["2", "", "10^3", "$9"]]
    assert "struck through in 1 of the rows: 2" in result.out


def test_a_badge_shifts_no_column_and_tags_make_one_cell(rows, site):
    def card(n):
        badge = "<span style=background:red>New</span>" * (n % 3 == 1)
        tags = "".join(f"<a href=/t>t{each}</a> " for each in range(n % 3 + 1))
        return f"<li><h3><a href=/p{n}>Lamp {n}</a></h3><div>{badge}<span>${n}.50</span></div><p>Stock: {n}</p><div>{tags}</div><button>Buy</button>"

    _, saved = rows(
        site.page(
            f"<nav><ul>{'<li><a href=/>Menu</a>' * 30}</ul></nav><ul>{''.join(map(card, range(6)))}</ul>"
        )
    )
    assert saved[:3] == [
        ["title", "text", "price", "Stock", "text_2"],
        ["Lamp 0", "", "$0.50", "0", "t0"],
        ["Lamp 1", "New", "$1.50", "1", "t0, t1"],
    ]
    assert rows("--urls")[1][1][:2] == ["Lamp 0", site.url("p0")]


@pytest.mark.parametrize("mode", ["open", "closed", "frame"])
def test_in_a_shadow_root_or_a_frame(rows, site, mode):
    html = f"<div><template shadowrootmode={mode}>{lists.table(ROWS)}</template></div>"
    if mode == "frame":
        html = f"<iframe src={site.page(lists.table(ROWS), host='localhost')}></iframe>"
    assert rows(site.page(html))[1][1:] == ROWS


def test_the_other_lists_are_named_and_can_be_asked_for(rows, site):
    result, saved = rows(
        site.page(f"<h2>Old</h2>{lists.table(ROWS[:3])}<h2>New</h2>{lists.table(ROWS[3:])}")
    )
    assert saved[1:] == ROWS[3:]
    for target in (result.out.split("also [")[1].partition("]")[0], "Old"):
        assert rows(target)[1][1:] == ROWS[:3]


def links(page, last):
    return "".join(
        f"<b>{n}</b> " if n == page else f"<a href=?n={n}>{n}</a> " for n in range(1, last + 1)
    )


PAGERS = {
    "numbers": lambda page, last: f"<p>{links(page, last)} 25 things</p>",
    "a word": lambda page, last: f"<a href=?n={page + 1}>次へ</a>" * (page < last),
    "rel": lambda page, last: f"<a rel=next href=?n={page + 1}>Järgmine</a>" * (page < last),
    "icons": lambda page, last: (
        f"""<div><span>{page * 10 - 9}–{min(page * 10, 25)} / 25</span><button></button><button
    {"disabled" * (page == last)} onclick="location = '?n={page + 1}'"></button></div>"""
    ),
}


@pytest.mark.parametrize("kind", PAGERS)
def test_all_pages(rows, site, kind):
    url = lists.paged(site, ROWS, PAGERS[kind])
    result, saved = rows(url)
    assert saved[1:] == ROWS[:10] and "there is more, with --all" in result.out
    result, saved = rows("--all")
    assert (result.status, saved[1:]) == (0, ROWS)


def test_rows_that_are_truly_alike_are_kept(rows, site):
    alike = [ROWS[0]] * 12 + ROWS[1:4] + [ROWS[0]] * 3
    assert rows(lists.paged(site, alike, lambda *at: links(*at)), "--all")[1][1:] == alike


TRIGGERS = {
    "button": "<button onclick=more()>Weitere laden</button><button onclick=report(1)>Delete all</button>",
    "scroll": "<p id=end></p><script>onscroll = () => end.offsetTop < scrollY + innerHeight + 50 && more()</script>",
}


@pytest.mark.parametrize("kind", TRIGGERS)
def test_cards_that_load_more(rows, site, kind):
    result, saved = rows(lists.fed(site, lists.records(70), TRIGGERS[kind]), "--all")
    assert (result.status, saved[1:], site.reports) == (0, lists.records(70), [])


def test_an_endless_feed_ends_at_the_limit_and_says_so(rows, site):
    result, saved = rows(
        lists.fed(site, lists.records(900), TRIGGERS["scroll"]), "--all", "--max-rows", 50
    )
    assert saved[1:] == lists.records(50) and "stopped at the limit; raise --max-rows" in result.out


@pytest.mark.parametrize(("columns", "numbered"), [(8, True), (3, False)])
def test_a_virtual_grid(rows, site, columns, numbered):
    result, saved = rows(site.page(lists.virtual(45, columns, numbered)))
    assert "there is more" in result.out and len(saved) == 13
    result, saved = rows("--all")
    assert saved[1:] == [[f"r{r}c{c}" for c in range(columns)] for r in range(1, 46)], result


def test_a_page_that_fails_ends_it_with_the_rows_so_far(rows, site):
    result, saved = rows(
        lists.paged(site, ROWS, PAGERS["rel"], fails=lambda n: n == 3 and (500, {})), "--all"
    )
    assert result.status == 1 and "page 3 failed: it answered HTTP 500" in result.err
    assert saved[1:] == ROWS[:20] and "incomplete" in result.out
    assert f"kept as {handle(result.out)}" in result.err


def test_retry_after_is_respected(rows, site):
    refusals = [(429, {"Retry_After": 1})]
    url = lists.paged(
        site, ROWS, PAGERS["rel"], fails=lambda n: n == 2 and refusals and refusals.pop()
    )
    assert rows(url, "--all")[1][1:] == ROWS and not refusals


@pytest.mark.parametrize(
    ("pager", "said"),
    [
        (lambda page, _: f"<a href=?n={page % 2 + 1}>Next</a>", "repeats an earlier page"),
        (lambda page, _: "<p>1 bis 10 von 99</p>", "ended after 10 of 99"),
    ],
)
def test_a_loop_or_a_short_count_is_a_failure(rows, site, pager, said):
    result, _ = rows(lists.paged(site, ROWS, pager), "--all")
    assert result.status == 1 and said in result.err


def test_each_click_goes_through_the_policy(cli, site):
    url = lists.paged(site, ROWS, PAGERS["rel"])
    result = cli.run("rows", url, "--all", "--deny-action", "click")
    assert result.err.startswith("cave_policy_denied") and "10 rows" in result.out
    cli.fails("cave_policy_denied", "rows", "--all", "--read-only", "--session", "other")


def test_an_interrupted_run_keeps_what_it_has(browser, site, tmp_path):
    def slow(page):
        site.closing.wait(0.3 if page < 4 else 20)

    url = lists.paged(site, lists.records(60), PAGERS["rel"], fails=slow)
    command = [PROGRAM, "rows", url, "--all", "--output", tmp_path / "part.jsonl"]
    with subprocess.Popen(
        command, env=browser.cli.env, stdout=subprocess.PIPE, text=True
    ) as process:
        assert eventually(lambda: any("n=4" in path for path, _ in site.requests), 60)
        os.kill(process.pid, signal.SIGINT)
        assert "30 rows; incomplete: it was interrupted" in process.communicate(timeout=30)[0]
    assert json.loads((tmp_path / "part.jsonl").read_text().splitlines()[29])["Code"] == "R-00029"


def test_a_handle_is_queried_with_no_browser(cli, site):
    kept = handle(cli("rows", site.page(lists.table(lists.records(1000)))))
    cli("close")
    answer = cli("rows", kept, "--sql", "SELECT sum(Amount) AS total FROM rows WHERE Amount > 1000")
    assert answer.splitlines()[:2] == ["total", "416083.5"]
    assert '"Code", "Amount"' in cli.fails(
        "cave_sql_failed", "rows", kept, "--sql", 'SELECT "Amout" FROM rows'
    )
    assert "use LIMIT" in cli.run("rows", kept, "--max-rows", 3).err
    assert not cli.json("status").get("sessions")


def test_python_gets_dicts_or_instances(shared_cli, site, monkeypatch):
    class Line(pydantic.BaseModel):
        code: str
        amount: float

    class Wrong(pydantic.BaseModel):
        code: int

    monkeypatch.setenv("CAVEMAN_HOME", shared_cli.env["CAVEMAN_HOME"])
    with Browser() as browser:
        with pytest.warns(match="not all the rows"):
            assert browser.rows(lists.paged(site, ROWS, PAGERS["rel"]))[1] == {
                "Code": "R-00001",
                "Amount": "$1.50",
            }
        lines = browser.rows(all=True, model=Line)
        assert lines.complete and lines[24] == Line(code="R-00024", amount=36)
        with pytest.raises(CaveError, match="row 1 does not fit Wrong"):
            browser.rows(lines.recovery_handle, model=Wrong)
        with pytest.raises(CaveError, match="no pydantic model"):
            browser.rows(lines.recovery_handle, model=dict)


def blocks(cells, role="", style=""):
    inside = "".join(f"<div {role} style='flex:0 0 100px'>{cell}</div>" for cell in cells)
    return f"<div {'role=row' * bool(role)} style='display:flex;height:30px;{style}'>{inside}</div>"


def test_a_sort_arrow_and_a_row_of_filters_are_not_part_of_the_header(rows, site):
    head = "<tr><th>Code ▼<th>Amount<th><tr><td><input><td><select><option>All</select><td>"
    html = lists.table(ROWS).replace(lists.HEAD, f"<thead>{head}</thead>")
    assert rows(site.page(html))[1] == [["Code", "Amount"], *ROWS]


@pytest.mark.parametrize("group", ["rowgroup", "presentation"])
def test_a_grids_row_of_filters_is_no_gap_before_a_later_page(rows, site, group):
    def row(number, cells, role="gridcell"):
        return blocks(cells, f"role={role}").replace("role=row", f"role=row aria-rowindex={number}")

    head = row(1, ["Code", "Amount"], "columnheader") + row(2, ["<input>", "<input>"])
    pages = ["".join(row(at + 3, ROWS[at]) for at in range(n, n + 3)) for n in (0, 3)]
    html = f"""<div role=grid aria-rowcount=8><div role={group}>{head}</div>
    <div role=rowgroup id=drawn>{pages[0]}</div></div><template id=later>{pages[1]}</template>
    <button onclick="drawn.innerHTML = later.innerHTML; this.disabled = true">Next</button>"""
    result, saved = rows(site.page(html), "--all")
    assert (result.status, saved[1:]) == (0, ROWS[:6])


def test_a_pager_that_goes_round_ends_at_its_last_page(rows, site):
    url = lists.paged(
        site, ROWS, lambda at, last: f"<p>{links(at, last)}<a href=?n={at % last + 1}>Next</a>"
    )
    result, saved = rows(url, "--all")
    assert (result.status, saved[1:]) == (0, ROWS)


@pytest.mark.parametrize(
    ("pager", "status", "said"),
    [("<p>Page 1 of 3", 1, "no control leads to it"), ("<p>25 results", 0, "no way to the rest")],
)
def test_a_pager_that_is_not_understood_is_not_the_end(rows, site, pager, status, said):
    result, _ = rows(
        lists.paged(site, ROWS, lambda *_: f"{pager}</p><a href=?n=2>Onward</a>"), "--all"
    )
    assert result.status == status and said in result.out and "to the end" not in result.out


@pytest.mark.parametrize("kind", ["guessed", "redrawn", "late"])
def test_a_virtual_list_with_no_numbers_is_read_once_and_in_order(rows, site, kind):
    result, saved = rows(site.page(lists.unnumbered(lists.records(60), kind)), "--all")
    assert (result.status, saved[1:]) == (0, lists.records(60))


def test_a_virtual_list_that_leaps_over_rows_is_incomplete(rows, site):
    result, _ = rows(site.page(lists.unnumbered(lists.records(60), "leaping")), "--all")
    assert result.status == 1 and "never came whole" in result.err


def test_a_short_virtual_list_is_not_taken_for_whole(rows, site):
    result, saved = rows(site.page(lists.unnumbered(lists.records(28), "redrawn")))
    assert len(saved) < 28 and "there is more" in result.out


@pytest.mark.parametrize("kind", ["tables", "groups", "copy"])
def test_pinned_columns_that_are_drawn_apart_are_joined(rows, site, kind):
    data = [[code, amount, f"n{code}"] for code, amount in ROWS[:5]]

    def part(columns, left):
        body = "".join(blocks(row[columns], "role=cell") for row in data)
        head = blocks(
            ["Code", "Amount", "Note"][columns], "role=columnheader", "position:absolute;top:0"
        )
        role = "rowgroup" if kind == "groups" else "table"
        return f"<div role={role} style='position:absolute;padding-top:30px;left:{left}px;width:{100 * len(data[0][columns])}px'>{body}{head}</div>"

    main = part(slice(3), 0) if kind == "copy" else part(slice(1, 3), 100)
    html = f"<div {'role=table' * (kind == 'groups')}>{main}{part(slice(1), 0)}</div>"
    assert rows(site.page(html))[1] == [["Code", "Amount", "Note"], *data]


def test_two_tables_side_by_side_stay_two(rows, site):
    html = f"<div style=display:flex>{lists.table(ROWS[4:8])}{lists.table(ROWS[:4])}</div>"
    result, saved = rows(site.page(html))
    assert saved[1:] == ROWS[4:8] and "also [" in result.out


def test_columns_that_are_neither_drawn_nor_numbered_are_missed_aloud(rows, site):
    body = "".join(blocks(row, "role=gridcell", "width:2000px") for row in ROWS[:4])
    url = site.page(f"<div role=grid><div style=width:200px;overflow:auto>{body}</div></div>")
    assert "some columns are not drawn" in rows(url)[0].out
    assert rows("--all")[0].status == 1


@pytest.mark.parametrize("header", ["none", "bold", "table"])
def test_an_empty_block_shifts_no_column(rows, site, header):
    data = [["Ada", "", "Kenya"], ["Bo", "Köln", ""], ["Chen", "", "Peru"], ["Dara", "Lima", ""]]
    names = ["Name", "City", "Land"]
    cells = "".join(f"<th style=width:100px;padding:0>{name}" for name in names)
    above = {
        "bold": blocks(names, style="font-weight:bold"),
        "table": f"<table cellspacing=0><tr>{cells}</table>",
    }
    _, saved = rows(site.page(f"<div>{above.get(header, '')}{''.join(map(blocks, data))}</div>"))
    assert saved == [names if header in above else ["text", "text_2", "text_3"], *data]


def cards(records):
    return f"<ul>{''.join(f'<li><h3>{code}</h3><p>{amount}</p>' for code, amount in records)}</ul>"


def test_a_last_page_with_one_card_is_not_mistaken_for_another_list(rows, site):
    other = cards([["Help", "Ask us"]] * 3).replace("<ul>", "<ul class=tips>")
    last = site.page(other + cards(ROWS[10:11]))
    result, saved = rows(site.page(f"{other}{cards(ROWS[:10])}<a href={last}>Next</a>"), "--all")
    assert (result.status, saved[1:]) == (0, ROWS[:11])


def test_batches_that_come_in_blocks_of_their_own(rows, site):
    later = "".join(f"<section>{cards(ROWS[at : at + 5])}</section>" for at in (5, 10))
    html = f"""<section>{cards(ROWS[:5])}</section><template id=later>{later}</template>
    <button onclick="this.before(later.content.firstChild ?? '')">Load more</button>"""
    assert rows(site.page(html), "--all")[1][1:] == ROWS[:15]


def test_a_count_of_the_rows_loaded_so_far_is_not_the_end(rows, site):
    later = "".join(f"<tr><td>{code}<td>{amount}<td>" for code, amount in ROWS[20:])
    html = lists.table(ROWS[:20]).replace("<table>", "<table aria-rowcount=21 cellpadding=20>")
    script = f"onscroll = () => {{ onscroll = null; document.querySelector('tbody').insertAdjacentHTML('beforeend', '{later}') }}"
    result, saved = rows(site.page(f"{html}<script>{script}</script>"), "--all")
    assert saved[1:] == ROWS and "to the end" in result.out


def test_batches_that_are_already_there_are_one_list(rows, site):
    batches = "".join(cards(ROWS[at : at + 10]) for at in (0, 10, 20))
    assert rows(site.page(f"<div>{batches}</div>"))[1][1:] == ROWS


def test_cells_that_are_drawn_through_slots_are_read_on_every_page(rows, site):
    slots = "".join(f"<tr><td><slot name={n}a></slot><td><slot name={n}b></slot>" for n in range(3))
    first, second = (
        "".join(f"<i slot={n}a>{a}</i><i slot={n}b>{b}</i>" for n, (a, b) in enumerate(part))
        for part in (ROWS[:3], ROWS[3:6])
    )
    html = f"""<div id=host><template shadowrootmode=open><table>{lists.HEAD}{slots}</table></template>
    {first}</div><button onclick="host.innerHTML = '{second}'; this.disabled = true">Next</button>"""
    result, saved = rows(site.page(html), "--all")
    assert (result.status, [row[:2] for row in saved[1:]]) == (0, ROWS[:6])


def test_codes_that_a_spreadsheet_would_shorten_are_named(rows, site):
    html = f"<table><tr><th>Zip<th>Count<th>Account<tr><td>01067<td>0<td>{'4' * 16}</table>"
    result, saved = rows(site.page(html))
    assert saved[1] == ["01067", "0", "4" * 16] and 'as text: Zip, Account"' in result.out
