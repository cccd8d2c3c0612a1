"""Snapshot, act, eval and recover through the installed command."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from tests.support.cli import handle, uid
from tests.support.driver import renumbered
from tests.support.oracle import tokens

ROOT = Path(__file__).parents[2]


def test_the_main_job(cli, site):
    view = cli("snapshot", site.url("orders.html").removeprefix("http://"), "ORD-0173")
    assert view.splitlines()[1:-1] == [
        "main",
        ' table "Orders awaiting review"',
        "  Order | Customer | Status | Amount | Action",
        '  ORD-0173 | Customer 173 | ready | EUR 193.00 | [1] button "Review ORD-0173"',
    ]
    assert view.splitlines()[-1] == f"(1 of 200 rows; {handle(view)})"
    assert tokens(view) <= 95
    assert '[1] button "Review ORD-0173"' in cli("recover", handle(view), "ORD-0173")
    full = cli("snapshot", "--full")
    assert tokens(full) <= 6200
    assert uid(full, 'button "Review ORD-0173"') == "1"
    assert "ORD-0173 is reviewed" in cli("act", "[1]", "click")
    assert cli("eval", "document.title") == '"Order operations"\n'
    assert cli("close") == "closed\n"

    raw = cli.run("recover", handle(view)).raw
    assert "ccr_" + hashlib.sha256(raw).hexdigest()[:12] == handle(view)
    assert raw.startswith(b'{"nodes":[') and raw.endswith(b"]}")
    stored = cli("recover", handle(view), "ORD-0007", env={"CAVEMAN_BROWSE_CHROME": "none"})
    assert 'ORD-0007 | Customer 7 | ready | EUR 27.00 | [0] button "Review ORD-0007"' in stored
    assert cli.json("status") == {"running": False, "sessions": []}
    assert list(cli.cwd.iterdir()) == []


@pytest.mark.parametrize("words", [[], ["kettle"], ["--full"]])
def test_json_has_cavemans_fields_and_counts_itself(browser, site, words):
    printed = browser("snapshot", site.url("tour.html"), *words, "--json")
    result = json.loads(printed)
    raw = browser("recover", result["recovery_handle"])
    assert raw.count("\n") == 1  # two frames
    assert result["tokens_after"] == tokens(printed)
    assert result["view_tokens"] == tokens(result["uids"])
    assert result["tokens_before"] == tokens(raw)
    assert result["ratio"] == pytest.approx(1 - tokens(printed) / tokens(raw), abs=0.01)
    assert result["basis"] == "inferred"


def test_the_live_view_of_the_tour_is_the_recorded_one(browser, site):
    lines = renumbered(browser("snapshot", site.url("tour.html"), "--full")).splitlines()[1:-1]
    assert lines == (ROOT / "fixtures/recorded/tour.view").read_text("utf-8").splitlines()


def test_folds_diff_and_urls(browser, site):
    view = browser("snapshot", site.url("orders.html"))
    fold = uid(view, "more {190 rows}")
    assert "ORD-0011" in browser("snapshot", "--under", fold)
    assert "ORD-0150" in browser("snapshot", "--under", fold, "ORD-0150")
    assert "is a fold" in browser.refused(fold, "click", code="cave_unknown_uid")
    assert browser("snapshot", "--diff").startswith("(no change; ccr_")
    browser("eval", "said.textContent = 'Late news'")
    assert browser("snapshot", "--diff").splitlines()[:-1] == ["+ status", "+  Late news"]
    assert 'link "Help" url "/help"' in browser("snapshot", site.url("tour.html"), "--urls")


@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        ("new Promise(done => setTimeout(done, 20, {a: [1, null]}))", '{"a":[1,null]}'),
        ("let n = await Promise.resolve(2); n * 2", "4"),
        ("undefined", "undefined"),
        ("0 / 0", "NaN"),
        ("'\\x1b[2J\\u009b\\ud800'", '"\\u001b[2J\\u009b\ufffd"'),
        ("(a = {set: new Set([1n])}, a.self = a)", '{"set":["1n"],"self":"[Circular]"}'),
        ("document.querySelectorAll('b')", '["<b>Hi</b>"]'),
    ],
)
def test_eval(browser, expression, printed):
    browser.open("<b>Hi</b>")
    assert browser("eval", expression) == printed + "\n"


def test_eval_cuts_a_large_result_and_keeps_it_whole(browser):
    browser.open("<button>Go</button>")
    shown = browser("eval", "Array.from({length: 9000}, (_, n) => n)", "--budget", 100)
    assert tokens(shown) <= 100
    assert json.loads(browser("recover", handle(shown))) == list(range(9000))
    assert json.loads(browser("eval", "el => el.localName", "--on", '"Go"', "--json")) == {
        "result": "button"
    }


def test_an_error_status_is_shown_with_its_page(browser, site):
    view = browser("snapshot", site.route("/broken", "<h1>Sorry</h1>", 500))
    assert view.splitlines()[:2] == [f'page "" {site.url("broken")} {{HTTP 500}}', "# Sorry"]
    assert "{HTTP 404}" in browser("snapshot", site.route("/empty", "", 404))


def test_a_word_like_a_flag_is_a_query_only_if_the_page_has_it(browser, site):
    url = site.page("<p>--check changes nothing</p>")
    assert "changes nothing" in browser("snapshot", url, "--check")
    assert browser.run("snapshot", url, "--bogus")[::2] == (
        2,
        browser.run("snapshot", "--bogus").err,
    )


@pytest.mark.parametrize(
    ("words", "status", "code"),
    [
        (["snapshot", "127.0.0.1:1"], 1, "cave_browser_snapshot_failed"),
        (["snapshot", " FILE:///etc/hostname"], 1, "cave_browser_url_denied"),
        (["snapshot", "--under", "99999"], 1, "cave_unknown_uid"),
        (["snapshot", "--budget", "few"], 2, "cave_invalid_arguments"),
        (["snapshot", "--ful"], 2, "cave_invalid_arguments"),
        (["snapshot", "--session", "../x"], 2, "cave_invalid_arguments"),
        (["act", "99999", "click"], 1, "cave_unknown_uid"),
        (["act", "1", "jump\x1b[2J\n"], 1, "cave_unknown_action"),
        (["act", "1"], 2, "cave_invalid_arguments"),
        (["eval", "null.x"], 1, "cave_browser_eval_failed"),
        (["eval", "Promise.reject(new Error('a\\nb'))"], 1, "cave_browser_eval_failed"),
        (["eval", "1 +"], 1, "cave_browser_eval_failed"),
        (["recover", "ccr_000000000000"], 1, "cave_unknown_handle"),
        (["recover", "nonsense"], 1, "cave_unknown_handle"),
        (["snapshoot"], 2, "cave_invalid_arguments"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_the_session_usable(browser, words, status, code):
    browser.open("<h1>Before</h1>")
    assert browser.cli.fails(code, *words, status=status)[:-1].isprintable()
    assert "# After" in browser.open("<h1>After</h1>")


def test_without_a_browser(cli):
    missing = {"CAVEMAN_BROWSE_CHROME": "/no/such/chrome"}
    assert "CAVEMAN_BROWSE_CHROME" in cli.fails(
        "cave_browser_unavailable", "snapshot", "about:blank", env=missing
    )
    broken = {"CAVEMAN_BROWSE_CHROME": shutil.which("false")}
    assert "did not start" in cli.fails(
        "cave_browser_unavailable", "snapshot", "about:blank", env=broken
    )
    report = cli.run("doctor", env=missing)
    assert report.status == 1
    assert "FAIL browser" in report.out
    assert "ok   page" in cli("doctor")


def test_a_full_store_costs_only_the_handle(cli):
    view = cli("snapshot", "data:text/html,<h1>Hi</h1>", env={"CAVEMAN_CCR_MAX_BYTES": "10"})
    assert "# Hi" in view
    assert "no handle" in view and "cavebrowse gc" in view
