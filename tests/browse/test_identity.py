"""Uids and locators on pages that change between the look and the click."""

import driving
import identity
import pytest

from cavebrowse import Browser
from tests.support.cli import uid

DELETE = "<button onclick=report(1)>Delete</button>"


def test_generated_applications(shared_cli, monkeypatch):
    monkeypatch.setenv("CAVEMAN_HOME", shared_cli.env["CAVEMAN_HOME"])
    with driving.serving(identity.APPLICATION) as origin, Browser() as browser:
        outcomes = identity.run(browser, f"{origin}/index.html", actions=100, seed=3)
    verdicts = [outcome.verdict for outcome in outcomes]
    assert not [outcome for outcome in outcomes if outcome.verdict == "wrong"]
    assert (
        verdicts.count("refused") <= 2 and min(map(verdicts.count, ("hit", "rightly refused"))) > 9
    )


@pytest.mark.parametrize(
    "html",
    [
        f"<div>{DELETE}<span id=x>Stock</span></div>",
        f"<section><header><a href=/a id=x>Stock</a></header><footer><span>Tools</span>{DELETE}</footer></section>",
        f"<div><p id=x>Stock</p><label><input type=checkbox>Sure</label>{DELETE}</div>",
        "<h2 id=x>Stock</h2><button onclick=report(1)>Back up</button>",
        "<ul><li><b id=x>Stock</b> <button onclick=report(1)>Next</button><li>Rent <button>Next</button></ul>",
        f"<table><tr><td>Sheet<td><input id=x value=Stock><td>{DELETE}<tr><td>Sheet<td><input value=Rent><td>{DELETE}</table>",
    ],
)
def test_a_button_is_refused_once_the_text_beside_it_is_another(browser, site, html):
    button = uid(browser.open(html), "button")
    browser("eval", "x.value = x.innerText = 'Payroll'")
    assert "Payroll" in browser.refused(button, "click", code="cave_unknown_uid")
    assert not site.reports


def test_what_our_own_input_changes_retires_no_uid(browser, site):
    view = browser.open("""<div><input aria-label=Key oninput="hint.innerText = 'Strong enough'">
    <p id=hint>Too short</p><button onclick="report(1); said.innerText = 'Sent again'">Send</button>
    <p id=said>Not sent</p></div><table><tr><td>Milk<td id=sum>2.00<td><button onclick="sum.innerText
    = (2 * sum.innerText).toFixed(2); report(2)">+</button><tr><td>Tea<td>5.00<td><button>+</button></table>""")
    send, more = uid(view, 'button "Send"'), uid(view, 'button "+"')
    clicks = [word for each in (send, send, more, more) for word in ("--then", each, "click")]
    browser.act(uid(view, "textbox"), "fill", "x", *clicks)
    assert site.reported(4) == ["1", "1", "2", "2"]


def test_a_click_that_brings_the_next_record_is_not_repeated_unseen(browser, site):
    view = browser.open("""<div><p id=x>Stock</p><button
    onclick="report(x.innerText); x.innerText = 'Payroll'">Delete</button></div>""")
    button = uid(view, "button")
    browser.refused(button, "click", "--then", button, "click", code="cave_unknown_uid")
    assert site.reported(1) == ["Stock"]
