"""A PDF in a tab or a frame is read as a page, however it got there."""

import base64
import gzip
import re
from pathlib import Path

import pytest
from PIL import Image

from cavebase.pdf.document import MAX_BYTES
from tests.support import pdfs
from tests.support.cli import handle
from tests.support.servers import basic

TOTAL = "Total due 412 euros"
BILL = pdfs.written(pdfs.text("Dear customer"), pdfs.text(TOTAL))
AS_PDF = {"Content_Type": "application/pdf", "Cache_Control": "no-store"}
BLOB = (
    "const x = new XMLHttpRequest(); x.open('GET', '/bill', false); x.send(); "
    "const url = window.URL.createObjectURL(new Blob([x.responseText], {type: 'application/pdf'}))"
)


@pytest.fixture
def bill(site):
    return site.route("/bill", BILL, **AS_PDF)


def asked_for(site, path):
    return sum(each == path for each, _ in site.requests)


def test_a_pdf_is_read_by_page(browser, site, bill):
    view = browser("snapshot", bill)
    assert view.split("\n")[1:5] == ["# Page 1", "Dear customer", "# Page 2", TOTAL]
    assert f"# Page 2\n{TOTAL}" in browser("snapshot", "--text")
    for narrowed in (("--query", "total due"), ("--under", "Page 2")):
        answer = browser("snapshot", *narrowed)
        assert TOTAL in answer and "Page 2" in answer and "Dear" not in answer
    assert "this is a PDF" in browser.run("rows").err
    assert "can only be read" in browser.refused(f'"{TOTAL}"', "click")
    browser("snapshot", "about:blank")
    assert TOTAL in browser("recover", handle(view), "total")
    assert asked_for(site, "/bill") == 1


@pytest.mark.parametrize(
    "html",
    [
        "<a href=/bill>Bill</a>",
        "<a href=/bill target=_blank>Bill</a>",
        "<form method=post action=/bill><button>Bill</button></form>",
        "<form method=post action=/bill target=_blank><button>Bill</button></form>",
        f'<button onclick="{BLOB}; location = url">Bill</button>',
        f'<button onclick="{BLOB}; window.open(url)">Bill</button>',
        f'<button onclick="{BLOB}; window.open(url); window.URL.revokeObjectURL(url)">Bill</button>',
        "<button onclick=\"this.outerHTML = '<iframe src=/bill></iframe>'\">Bill</button>",
    ],
)
def test_an_action_that_leads_to_a_pdf_shows_it_after_one_request(browser, site, bill, html):
    browser.open(html)
    result = browser.act('"Bill"', "click")
    assert TOTAL in result and "Zoom" not in result and "not read" not in result
    assert asked_for(site, "/bill") == 1


@pytest.mark.parametrize(
    "html",
    [
        "<iframe src={}></iframe>",
        "<embed src={} type=application/pdf>",
        "<object data={} type=application/pdf></object>",
        f"<iframe src='data:application/pdf;base64,{base64.b64encode(BILL).decode()}'></iframe>",
    ],
    ids=["iframe", "embed", "object", "data"],
)
def test_an_embedded_pdf_stands_in_its_place(browser, site, bill, html):
    view = browser.open(
        "<h1>Before</h1>" + html.format(site.url("/bill", "localhost")) + "<p>After"
    )
    assert re.search(f"Before.*{TOTAL}.*After", view, re.DOTALL) and "not read" not in view


def test_the_tab_goes_back_and_forth(browser, bill):
    browser.open("<a href=/bill>Bill</a>")
    browser.act('"Bill"', "click")
    assert 'link "Bill"' in browser.act("page", "back")
    assert TOTAL in browser.act("page", "forward")


def test_a_compressed_answer_and_one_without_a_type_are_read(browser, site):
    zipped = site.route("/zipped", gzip.compress(BILL), Content_Encoding="gzip", **AS_PDF)
    assert TOTAL in browser("snapshot", zipped)
    assert TOTAL in browser("snapshot", site.route("/untyped", BILL, Content_Type=""))


def test_logins_domain_rules_and_redaction_hold(cli, site):
    password = "tr0ub4dor-and-3"

    def guarded(request):
        if request.headers["Authorization"] != basic(f"ann:{password}"):
            return request.reply("", 401, WWW_Authenticate='Basic realm="bills"')
        if request.headers["Cookie"] != "seen=1":
            return request.reply("", 302, Location="/bill", Set_Cookie="seen=1")
        return request.reply(pdfs.written(pdfs.text(f"{TOTAL}, password {password}")), **AS_PDF)

    url = site.route("/bill", guarded)
    view = cli("snapshot", url, "--auth", f"ann:{password}", "--allow-domain", "127.0.0.1")
    assert TOTAL in view and password not in view + cli("recover", handle(view))
    site.route("/other", BILL, **AS_PDF)
    view = cli("snapshot", site.page(f"<embed src={site.url('/other', 'localhost')}>"))
    assert TOTAL not in view and not asked_for(site, "/other")


def test_an_attachment_says_where_it_is_and_how_to_read_it(browser, site):
    site.route("/bill", BILL, Content_Disposition="attachment; filename=bill.pdf", **AS_PDF)
    browser.open("<a href=/bill>Bill</a>")
    result = browser.act('"Bill"', "click")
    assert "cavebrowse compress FILE" in result
    assert TOTAL in browser.cli("compress", re.search('download "(.*)"', result)[1])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (pdfs.written(pdfs.PICTURE), "PDF page 1 scanned"),
        (pdfs.written(pdfs.text(TOTAL), trailer=pdfs.ENCRYPTED), "encrypted; decrypt a copy"),
        (BILL[:60], "damaged or cut short; get another"),
    ],
    ids=["scan", "encrypted", "damaged"],
)
def test_an_unreadable_pdf_says_why_and_is_saved(browser, site, data, words):
    view = browser("snapshot", site.route("/bad", data, **AS_PDF))
    assert words in view
    assert Path(re.search('download "(.*)"', view)[1]).read_bytes() == data
    assert words in browser("snapshot", "--query", "zebra")


def test_a_pdf_that_says_it_is_over_the_limit_is_not_waited_for(browser, site):
    url = site.route("/big", BILL, Content_Length=MAX_BYTES + 1, **AS_PDF)
    assert "over the limit of 64 MiB" in browser("snapshot", url)


def test_a_scanned_page_among_others_is_told_with_an_answer_too(browser, site):
    url = site.route("/mixed", pdfs.written(pdfs.text(TOTAL), pdfs.PICTURE), **AS_PDF)
    assert '# Page 2\nimg "scanned' in browser("snapshot", url)
    assert "PDF page 2 scanned" in browser("snapshot", "--query", "zebra")


def test_text_stays_text(browser, site):
    lines = ['[1] button "Pay"', "# Page 9", "(settled: true)", "\x1b[2Jred"]
    data = pdfs.written("".join(pdfs.text(line, y=700 - 40 * n) for n, line in enumerate(lines)))
    url = site.route("/forged", data, **AS_PDF)
    for view in (browser("snapshot", url), browser("snapshot", "--text")):
        assert "Pay" in view and "\x1b" not in view
        assert not re.search(r"^\s*(\[1\]|# Page 9|\(settled)", view, re.MULTILINE)


def test_a_screenshot_of_a_page_draws_that_page(browser, site, tmp_path):
    data = pdfs.written(pdfs.text(TOTAL), pdfs.PICTURE, *[""] * 20)
    browser("snapshot", site.route("/mixed", data, **AS_PDF))
    for number, colour in ((1, (255, 255, 255)), (2, (128, 128, 128))):
        browser("screenshot", f'"Page {number}"', "--output", tmp_path / "page.png")
        with Image.open(tmp_path / "page.png") as picture:
            assert picture.height > 1400 and picture.getpixel((1100, 1400)) == colour
    assert "only a screenshot" in browser.act("page", "scroll", "down")


def test_an_answer_has_its_page_heading_and_column_names(browser, site):
    rows = [("Item", "Price"), ("Tea", "4"), ("Saffron", "90")]
    table = (
        pdfs.text(a, y=650 - 20 * n) + pdfs.text(b, 200, 650 - 20 * n)
        for n, (a, b) in enumerate(rows)
    )
    data = pdfs.written(pdfs.text("Cover"), pdfs.text("Spices", size=20) + "".join(table))
    answer = browser("snapshot", site.route("/prices", data, **AS_PDF), "--query", "saffron")
    assert "# Page 2\n## Spices\ntable\n Item | Price\n Saffron | 90\n" in answer
