"""Which words a flow keeps for its target, and what they must never be taken for."""

import tomllib

import pytest

from tests.support.cli import uid


def table(*rows):
    cells = [row.split("|") for row in rows]
    button = "<td><button onclick=\"report('{}'); this.remove()\">Delete</button>"
    return "<main><table>" + "".join(
        f"<tr><td>{'<td>'.join(c)}{button.format(c[0])}" for c in cells
    )


@pytest.fixture
def record(browser, site, tmp_path):
    def saved(html, target, *params):
        browser("flow", "start")
        view = browser("snapshot", site.page(html, "/list"))
        browser.act(target(view) if callable(target) else target, "click")
        browser("flow", "save", tmp_path / "f.toml", *(f"--param={each}" for each in params))
        site.reported(1).clear()
        return tomllib.loads((tmp_path / "f.toml").read_text())["steps"][0]

    return saved


@pytest.fixture
def replay(browser, site, tmp_path):
    def hit(html, value):
        site.page(html, "/list")
        ran = browser.run("flow", "run", tmp_path / "f.toml", f"--param=x={value}", "--timeout=150")
        assert ran.status == 0 or "nothing matches" in ran.err, ran
        return None if ran.status else site.reported(1).pop()

    return hit


def test_a_value_is_a_whole_name_and_never_a_role_or_a_mention(record, replay):
    firms = table("Acme, Inc.|open", "Bolt|open", "Cord (UK)|open")
    assert record(firms, '"Delete" in "Acme"', "x=Acme, Inc.")["on"] == 'button "Delete" in "{x}"'
    assert replay(firms, "Cord (UK)") == "Cord (UK)"
    assert replay(firms, "Cord") is None
    assert replay(table("Report - Copy|open"), "Report") is None
    assert replay(table("Report (copy)|open", "Report|open", "Plan|open"), "Report") == "Report"
    assert replay(table("develop|open"), "main") is None
    assert replay(table("TK-31|TK-20", "TK-45|TK-7"), "TK-20") is None
    assert replay(table("Ann (2 min ago)", "Bob (5 min ago)"), "Bob") == "Bob (5 min ago)"


def test_a_search_that_finds_only_another_record_stops_it(record, replay):
    card = """<h1>Results for TK-20</h1><div><p>{0}<p>Printer jams</p>
    <button onclick="report('{0}'); this.remove()">Delete</button></div>"""
    record(card.format("TK-20"), "Delete", "x=TK-20")
    assert replay(card.format("TK-204"), "TK-20") is None
    assert replay(card.format("TK-45"), "TK-45") == "TK-45"


def test_a_button_that_only_one_card_has_is_named_by_that_card(record, replay):
    def wallet(empty):
        remove = f"<button onclick=\"report('{empty}'); this.remove()\">Remove</button>"
        return "".join(
            f"<div><p>{name}</p><p>{n}.00 <button>Convert</button>{remove * (name == empty)}</div>"
            for n, name in enumerate(["Euro", "Yen", "Peso"])
        )

    assert record(wallet("Yen"), "Remove")["on"] == 'button "Remove" in "Yen"'
    record(wallet("Yen"), "Remove", "x=Yen")
    assert (replay(wallet("Peso"), "Yen"), replay(wallet("Peso"), "Peso")) == (None, "Peso")


def test_the_age_by_which_an_agent_chose_is_not_kept(record):
    step = record(table("TK-31|2 min ago", "TK-45|5 min ago"), '"Delete" in "5 min ago"')
    assert step["on"] == 'button "Delete" in "TK-45"'


def test_a_link_with_the_records_number_needs_no_more(record):
    html = "<table><tr><td><a href=#1 onclick=report(1)>ORD-0137</a><td>Bruno Weber<td>Pending"
    assert record(html, "ORD-0137").keys() == {"on", "do", "leads_to"}


def test_twins_are_told_by_their_line_or_are_one_bar_shown_twice(record, browser, site, tmp_path):
    link = "<a href=#{} onclick=report(1)>country</a>"
    html = f"<p>Facets: {link.format(1)}</p><table><tr><th>id<th>{link.format(2)}<tr><td>1<td>Peru"
    assert record(html, lambda view: uid(view, "link"))["on"] == 'link "country" in "Facets:"'
    bar = "<nav><li>Go <button onclick=\"report(1); t.innerText = 'Two'\">Next</button></nav>"
    step = record(f"{bar}<p id=t>One</p>{bar}", lambda view: uid(view, "button", after="One"))
    assert step["on"] == 'button "Next"'
    browser("flow", "run", tmp_path / "f.toml")
    assert site.reported(1) == ["1"]


def test_a_records_badge_is_not_expected_again(record):
    view = "<h1>Order</h1><p class=badge-success>Approved"
    assert "shows" not in record(
        f"<p onclick=\"report(1); this.outerHTML = '{view}'\">Open", "Open"
    )
