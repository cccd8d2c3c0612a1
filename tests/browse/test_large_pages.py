"""Pages that are long, wordy or never end."""

import json
import re

from PIL import Image

from cavebrowse.store import chains
from tests.support.cli import handle
from tests.support.driver import Driver

ROWS = """<button onclick="said.append('Counted ')">Count</button><p id=said></p><table><tbody id=rows></table>
<script>
rows.innerHTML = Array.from({length: %d}, (_, n) => `<tr><td>ORD-${1000 + n}<td>ready<td>${'%s'}<button>Pay</button>`).join('');
rows.onclick = ({target}) => { const row = target.closest('tr'); row.cells[1].textContent = 'paid'; report(row.cells[0].textContent) }
</script><p>The end"""


def test_rows_that_were_not_read_again_are_still_acted_on_rightly(browser, site):
    view = browser.open(ROWS % (150, ""), "--full")
    uid = {name: int(n) for name, n in re.findall(r'(ORD-\d+).*\[(\d+)\] button "Pay"', view)}
    assert browser.act("Count", "click").startswith("+ Counted\n(")
    assert re.match(r"~ .*ORD-1070.* paid .*\n\(", browser.act(uid["ORD-1070"], "click"))
    browser("eval", "rows.rows[90].remove(), rows.rows[100].cells[0].textContent = 'ORD-7777'")
    assert "gone" in browser.refused(uid["ORD-1090"], "click", code="cave_unknown_uid")
    assert "has changed" in browser.refused(uid["ORD-1101"], "click", code="cave_unknown_uid")
    browser.act(uid["ORD-1120"], "click", "--then", '"Pay" in "ORD-1040"', "click")
    assert site.reported(3) == ["ORD-1070", "ORD-1120", "ORD-1040"]
    assert browser("snapshot", "--full").count("| paid |") == 3


def test_a_query_after_a_click_stores_the_page_as_it_is_now(cli, site):
    browser = Driver(cli, site)  # a session that knows a password reads the page whole
    browser.open(ROWS % (520, ""))
    browser.act('"Pay" in "ORD-1300"', "click")
    answer = browser("snapshot", "paid")
    assert "ORD-1300" in answer
    stored = json.loads(browser.run("recover", handle(answer)).raw)["nodes"]
    whole = json.loads(browser.run("recover", handle(browser("snapshot", "--full"))).raw)["nodes"]

    def by_id(nodes):
        return {node["nodeId"]: node for node in nodes if "backendDOMNodeId" in node}

    assert by_id(stored) == by_id(whole)


def test_a_first_look_at_a_huge_page_says_what_is_unread(browser, site):
    view = browser("snapshot", site.page(ROWS % (400, "<i hidden> </i>" * 75)))
    assert re.search(r"\d+ elements not read yet", view) and "ORD-1001" in view
    assert b"ORD-1001" in browser.run("recover", handle(view)).raw
    count = re.search(r'\[(\d+)\] button "Count"', view)[1]
    assert browser.act(count, "click").startswith("+ Counted\n(")
    assert "ORD-1399" in browser("snapshot", "ORD-1399")


def test_a_text_of_forty_thousand_lines_opens(browser, site):
    text = "".join(f"line {n} of the long log\n" for n in range(40_000))
    view = browser("snapshot", site.route("/log", text, Content_Type="text/plain"), "--full")
    assert re.findall(r"^` (.*)", view, re.MULTILINE) == text.splitlines()


def test_a_page_with_a_long_text_reads_as_it_does_without(browser):
    page = (
        "<style>h2::before { content: 'Part ' }</style><h2>One</h2><ol><li>A <a href=/a>link</a></ol>"
        "<input aria-label=Name value=Ada><p aria-hidden=true style='opacity:0'>Muted</p>"
    )
    long = browser.lines(page + "<pre>" + "a line of text\n" * 3000, "--full")
    short = browser.lines(page + "<pre>" + "a line of text\n" * 2, "--full")
    assert long[: len(short)] == short and len(long) == len(short) + 2998


def test_too_much_text_is_refused(browser):
    browser.open("<p id=big>Small")
    browser("eval", "void big.append(...Array(8000).fill(' '.repeat(1000)))")
    assert "characters, over the limit" in browser.run("snapshot").err


def test_a_page_that_streams_for_ever_is_shown_while_it_does(browser, site):
    sent = []

    def stream(request):
        request.send_response(200)
        request.send_header("Content-Type", "text/html")
        request.end_headers()
        request.wfile.write(b"<!doctype html><h1>Build log</h1>" + b" " * 2000)
        while len(sent) < 150 and not site.closing.wait(0.1):
            sent.append(request.wfile.write(b"<!-- still going -->"))

    view = browser("snapshot", site.route("/stream", stream))
    assert "# Build log" in view and "settled: false" in view and len(sent) < 150


def test_a_password_that_a_query_first_finds_is_not_stored(cli, site):
    browser = Driver(cli, site)
    browser.open(ROWS % (520, "") + "<input type=password id=word aria-label=Word>")
    browser("eval", "void (said.textContent = word.value = 'kestrel-4471')")
    stored = browser.run("recover", handle(browser("snapshot", "ORD-1300"))).raw
    assert b"ORD-1300" in stored and b"kestrel-4471" not in stored


def test_a_page_with_a_hover_button_in_a_kept_row_can_be_recovered(cli, site):
    browser = Driver(cli, site)
    items = [f"<li>Note N{n} <a href=/{n}>read</a>" for n in range(600)]
    items[300] += " <button>Hide</button>"
    style = "<style>button { visibility: hidden } li:hover button { visibility: visible }</style>"
    browser.open(f"{style}<p id=said>Notes<ul>{''.join(items)}</ul>")
    browser("eval", "said.append(' today')")
    stored = handle(browser("snapshot", "today"))
    browser("close")
    assert "Note N300" in browser("recover", stored, "N300")


def test_changes_to_a_huge_tree_cost_little_in_the_store(cli, site):
    browser = Driver(cli, site)
    browser.open(ROWS % (900, "é" * 1000), "--budget", 100)
    browser("snapshot", "ORD-1300")
    before = cli.json("stats")["storage_bytes"]
    browser.act('"Pay" in "ORD-1300"', "click")
    stored = handle(browser("snapshot", "paid"))
    assert cli.json("stats")["storage_bytes"] - before < before / 10
    browser("close")
    assert len(browser.run("recover", stored).raw) > chains.LARGEST_PAYLOAD
    assert "ORD-1300" in browser("recover", stored, "paid")


def test_a_screenshot_covers_a_password_in_a_part_that_was_read_alone(cli, site):
    browser = Driver(cli, site)
    browser.open("<style>#said { color: red; font-size: 40px }</style>" + ROWS % (150, ""))

    def is_red_after(script):
        browser("eval", f"void ({script})")
        browser("screenshot", "--output", file := cli.cwd / "shot.png")
        return (255, 0, 0) in {each for _, each in Image.open(file).convert("RGB").getcolors(10**6)}

    assert is_red_after("said.textContent = 'kestrel-4471'")
    assert not is_red_after(
        "rows.rows[9].cells[1].innerHTML = '<input type=password value=kestrel-4471>'"
    )
    assert not is_red_after("said.innerHTML = '<b>kes</b>trel-4471'")
