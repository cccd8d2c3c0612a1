"""An action's result shows what the next step needs."""

import re

from tests.support.cli import uid

ROWS = "".join(
    f"<tr><td>Part {n}<td>in stock since spring<td><button>Edit</button>" for n in range(80)
)
FIELDS = "".join(f"<p><label>Field number {n} of the long form <input></label>" for n in range(70))
APP = f"""<nav><a href=#/>Home</a></nav><main id=app></main><script>
const views = {{
  list: note => `<h1>Parts</h1><p>${{note}}</p><table>{ROWS}</table><button onclick="show('form')">New</button>`,
  form: () => `<h1>New part</h1>{FIELDS}<table>{ROWS}</table><button onclick="show('list', '81 parts')">Save</button>`,
}};
const show = (name, note) => app.innerHTML = views[name](note);
show('list', '80 parts')</script>"""


def test_a_form_comes_whole_and_its_list_folds_behind_a_uid(browser):
    browser.open(APP, "--budget", 2000)
    result = browser.act("New", "click")
    assert result.count('textbox "Field number') == 70 and 'button "Save"' in result
    assert not re.search(r"more \{1 line\}", result)


def test_going_back_to_a_page_prints_only_what_is_new_there(browser):
    browser.open(APP.replace(f"{FIELDS}<table>{ROWS}</table>", FIELDS), "--budget", 2000)
    browser.act("New", "click")
    _, changed, last = browser.act("Save", "click").splitlines()
    assert changed == "~ 81 parts" and last.startswith("(as shown before, but for these")


def test_a_dialog_comes_before_a_long_list_and_the_rest_can_be_opened(browser):
    browser.open(f"""<div id=app></div><button onclick="app.innerHTML = `<table>{ROWS}</table>`;
    ask.show()">Load</button><dialog id=ask>Loaded <button>OK</button></dialog>""")
    result = browser.act("Load", "click")
    assert result.startswith("+ dialog")
    assert "Part 79" in browser("snapshot", "--under", uid(result, "more"), "--full")


def test_a_changed_part_of_a_card_comes_with_its_title(browser):
    card = "<div><p>{0}</p><p>{1}</p><p class=s>Open</p></div>".format
    cards = "".join(card(name, "words " * 30) for name in ("Alder", "Birch", "Cedar"))
    browser.open(f"""<div>{cards}</div><button
    onclick="document.querySelectorAll('.s')[1].innerText = 'Shut'">Go</button>""")
    assert browser.act("Go", "click").splitlines()[:-1] == ["~ Birch", "~ Shut"]


def test_a_toast_prints_once_and_is_not_still_loading(browser):
    browser.open("""<div id=t role=status></div><button onclick="t.innerText = 'Billing saved';
    setTimeout(() => t.innerText = '', 1500)">Save</button><button>Other</button>""")
    assert browser.act("Save", "click") == "+ status\n+  Billing saved\n(settled: true)\n"
    assert "Billing" not in browser.act("wait", "gone", "Billing", "--then", "Other", "click")


def test_a_miss_fails_at_once_and_shows_the_controls(browser):
    browser.open("<p>Words<p><button>Add card</button><input aria-label=Number>")
    result = browser.run("act", "Wallet", "click")
    assert result.status == 1 and 'nothing matches "Wallet"' in result.err
    assert 'button "Add card"' in result.out and "Words" not in result.out


def test_a_query_with_no_match_says_so_first_with_what_was_removed(browser):
    browser.open(
        f"<p id=p>Draft letter</p><table>{ROWS}</table><button onclick=p.remove()>Go</button>"
    )
    lines = browser.act("Go", "click", "--query", "zebra").splitlines()
    assert lines[:-1] == ['note "nothing matches the query"', "- Draft letter"]


def test_under_takes_a_description(browser):
    browser.open("""<a href=#a>Apps</a><h2>Apps</h2><p>Calendar<h2>Keys</h2><p>Laptop
    <div role=dialog><p>Sure?<p><button>Yes</button></div>""")
    assert browser("snapshot", "--under", "Apps").splitlines()[1:-1] == ["## Apps", "Calendar"]
    assert browser("snapshot", "--under", "dialog").splitlines()[1] == "dialog"


def test_a_chain_that_is_confirmed_on_an_unseen_page_prints_what_it_changed(browser, site):
    rows = "".join(
        f"<p>Device {n} <button onclick=\"this.parentNode.remove(); said.innerText = 'It was removed'\">Remove</button>"
        for n in range(30)
    )
    url = site.page(f"{rows}<p><button>Idle</button><p role=status id=said>")
    said = browser.act("open", url, "--then", '"Remove" in "Device 17"', "click")
    assert url in said and "It was removed" in said and "- Device 17" in said
    assert "Device 3 " not in said and "only what the steps changed there" in said
    assert "Device 3 " in browser.act("open", url + "?again", "--then", "Idle", "click")


def test_what_no_scrolling_reaches_is_called_so(browser):
    browser.open(
        "<div style='position:fixed; inset:0'><button style='position:absolute; top:100%'>Low</button></div>"
    )
    result = browser.run("act", "Low", "click", "--timeout", 100)
    assert result.status == 1 and "take a snapshot to see why" not in result.err


def test_a_guessed_name_says_what_it_found(browser, site, tmp_path):
    names = ("Mark as Declined", "Save", "Save all", "Delete one", "Delete all", "Order 1470")
    browser("flow", "start")
    browser.open(
        "".join(f"<p><button onclick=report(innerText)>{name}</button>" for name in names)
        + "<p><label>Search mail <input></label>"
    )
    assert "was Mark as Declined" in browser.act("Decline~", "click") and "note" not in browser.act(
        "Save~", "click"
    )
    assert "matches 2 elements" in browser.refused("Delete~", "click")
    for miss in ("Decline", "Order 147~", "Declined Mark~", "Dec~"):
        assert "nothing matches" in browser.refused(miss, "click")
    assert site.reported(2) == ["Mark as Declined", "Save"]
    assert '= "tea"' in browser.act("searchbox", "fill", "tea")
    browser("flow", "save", file := tmp_path / "a.toml")
    assert "Mark as Declined" in file.read_text() and "~" not in file.read_text()


def test_a_chain_that_opens_a_dialog_on_an_unseen_page_prints_that(browser, site):
    rows = "".join(
        f"<p>Device {n} <button onclick='ask.hidden = false'>Remove</button>" for n in range(30)
    )
    dialog = "<div id=ask hidden style='position:fixed; inset:0; background:#0008'><div role=dialog style='background:white; margin:99px'>Sure? <button>Remove it</button></div></div>"
    said = browser.act(
        "open", site.page(rows + dialog), "--then", '"Remove" in "Device 7"', "click"
    )
    assert 'button "Remove it"' in said and "Device 3 " not in said
    assert "Remove~ was Remove it" in browser.act("Remove~", "click")
