"""What a result carries beside its text, and what it must not carry."""

import pytest

from cavebrowse import Browser, Control, Event, PageError
from tests.support import oracle
from tests.support.cli import handle

FORM = """<label>Name <input value=Ada required></label>
<button onclick="alert('Thanks'); this.disabled = true">Send</button>"""


@pytest.fixture
def python(shared_cli, monkeypatch):
    monkeypatch.setenv("CAVEMAN_HOME", shared_cli.env["CAVEMAN_HOME"])
    with Browser() as browser:
        yield browser


def test_python_gets_the_page_and_its_events_as_data(python, site):
    url = site.page(FORM)
    for view in (python.snapshot(url), python.snapshot(), python.snapshot()):
        assert (view.url, view.title) == (url, "Test")
        assert view.controls == (
            Control(1, "textbox", "Name", "Ada", ("required",)),
            Control(2, "button", "Send", "", ()),
        )
    with pytest.raises(PageError, match=r"step 2 of 2.*longer timeout$") as caught:
        python.steps([(1, "fill", "Bo"), ("page", "wait", "never")], timeout=50)
    assert '= "Bo"' in caught.value.output
    changes = python.act(2, "click")
    assert changes.events == (Event("dialog", "Thanks", "alert,accepted"),)
    assert changes.controls[-1] == Control(2, "button", "Send", "", ("disabled",))


def test_json_has_the_same_fields(browser):
    url = browser.site.page(FORM)
    view = browser.cli.json("snapshot", url, "name")
    assert (view["url"], view["title"]) == (url, "Test")
    assert view["controls"][0] | {"uid": 0} == {
        "uid": 0, "role": "textbox", "name": "Name", "value": "Ada", "states": ["required"]
    }  # fmt: skip
    events = browser.cli.json("act", '"Send"', "click")["events"]
    assert events == [{"kind": "dialog", "text": "Thanks", "detail": "alert,accepted", "count": 1}]


def test_recover_keeps_to_its_budget_for_any_handle(browser):
    browser.open("<p>x")
    stored = handle(browser("eval", "Array.from({length: 9000}, (_, n) => 'row ' + n)"))
    start = browser("recover", stored, "--budget", 100)
    assert oracle.tokens(start) <= 100 and start.endswith(f"characters; {stored})\n")


def test_a_password_is_hidden_even_where_a_line_is_cut_inside_it(browser):
    password = "Tr0ub4dor&3-horse-battery"
    browser.open(
        "<input type=password aria-label=Key><button onclick=\"const v = document.querySelector('input').value;"
        "console.error('x'.repeat(285) + v); alert(v)\">Go</button>"
    )
    said = browser.act('"Key"', "fill", password, "--then", '"Go"', "click")
    said += (
        browser("console")
        + browser("console", "--json")
        + browser("eval", "document.querySelector('input').value")
    )
    assert "x•••" in said and password[:4] not in said
    assert "(0 messages)" in browser("console", password[:6])
