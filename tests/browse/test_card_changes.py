"""Results on pages that are built anew at each click, whose cards share most of their lines."""

import pytest

from tests.support.cli import uid

APP = """<nav><a href=#list>All</a></nav><main id=app></main><script>
const drugs = [...'ABCDEFGHI'].map(c => ({name: `Medicine ${c} tablet`, state: 'Pending'}));
let only = '';
const pad = ' It was asked for by the pharmacy, and waits for a doctor to look at it.'.repeat(2);
const card = (d, at) => `<div><p>Refill request<p>${d.state}<p><a href=#${at}>${d.name}</a>
  <p>${pad}<p><button onclick="drugs[${at}].state = 'Approved'; draw()">Approve</button>
  <button onclick="drugs.splice(${at}, 1); draw()">Drop</button></div>`;
const detail = d => `<h1>${d.name}</h1><p>State: ${d.state}<p>Dose: one<p>Code ${d.name[9]}
  <p>Maker ${d.name[9]} Ltd<p>Shelf ${d.name[9]}<p><a href=#${+location.hash.slice(1) + 1}>On</a>`;
function draw() {
  const at = parseInt(location.hash.slice(1));
  app.innerHTML = at >= 0 ? detail(drugs[at]) : `<h1>Waiting (${drugs.length})</h1>
    <button onclick="only = 'H'; draw()">Mine</button>
    <button onclick="drugs.unshift({name: 'New syrup', state: 'Pending'}); draw()">Add</button>
    <div>${drugs.map((d, at) => d.name.includes(only) ? card(d, at) : '').join('')}</div>`;
}
(onhashchange = draw)();</script>"""


@pytest.fixture
def app(browser):
    browser.open(APP.replace("<a href=#${at}>${d.name}</a>", "${d.name}"))
    return browser


def test_a_changed_line_comes_with_what_names_its_card(app):
    changes = app.act('"Approve" in "Medicine C tablet"', "click")
    assert "Approved" in changes and "~ Medicine C tablet" in changes
    assert changes.count("Medicine") == 1 and "Refill" not in changes


def test_a_new_card_is_whole_and_a_removed_one_is_named(app):
    added = app.act("Add", "click").splitlines()
    assert added[:4] == ["~ # Waiting (10)", "+ Refill request", "+ Pending", "+ New syrup"]
    assert len(added) == 7
    removed = app.act('"Drop" in "Medicine D tablet"', "click").splitlines()
    assert removed[:-1] == ["~ # Waiting (9)", "- Medicine D tablet"]


def test_a_filter_shows_what_is_left(app):
    left = app.act("Mine", "click")
    assert left.startswith("page ") and "Pending" in left and left.count("Medicine") == 1


def test_another_records_page_is_whole_though_it_shares_lines(app, site):
    app("snapshot", site.page(APP) + "#0")
    assert "State: Pending" in app.act("On", "click")


def test_a_miss_under_a_dialog_shows_and_suggests_only_the_dialog(browser):
    browser.open("""<button>Approve</button><div style="position:fixed;inset:0;background:#0006">
    <h2>Sure</h2><button>Approve with changes</button></div>""")
    miss = browser.run("act", '"Approve" in dialog', "click")
    assert 'button "Approve"' not in miss.out + miss.err
    assert 'button "Approve with changes"' in miss.out and "with changes" in miss.err


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_a_drawn_switch_has_a_state(browser, direction):
    view = browser.open(f"""<style>.t {{width:36px;height:20px;position:relative;cursor:pointer}}
    .t::after {{content:'';position:absolute;width:16px;height:16px;top:2px;inset-inline-start:2px}}
    .x::after {{inset-inline-start:18px}}</style><div dir={direction} style=display:flex>
    <span>Mail me</span><div class=t onclick="this.classList.toggle('x')"></div></div>""")
    switch = uid(view, 'switch "Mail me"')
    assert "{checked}" in browser.act(switch, "check")
    assert "already checked" in browser.act(switch, "check")
    assert "checked" not in browser.act(switch, "uncheck")


def test_a_class_says_which_plain_tab_is_chosen(browser):
    view = browser.open(
        "<div class='tab active' onclick=0>Open</div><div class='tab inactive' onclick=0>Shut</div>"
    )
    assert 'clickable "Open" {selected}' in view and view.count("selected") == 1


def test_a_list_that_is_open_in_a_row_may_scroll(browser, site):
    items = "".join(f'<div onclick="report({n})">Item {n}</div>' for n in range(30))
    view = browser.open(f"""<div style=height:90px;overflow:hidden><table><tr><th>Item<th>Qty
    <tr><td>Choose<div style=height:200px;overflow:auto>{items}</div><td>1</table></div>""")
    browser.act(uid(view, 'clickable "Item 1"'), "scroll")
    browser("eval", "document.querySelector('td div').firstChild.remove()")
    browser.act(uid(view, 'clickable "Item 2"'), "click")
    assert site.reported(1) == ["2"]


def test_a_control_that_only_gains_a_twin_has_not_changed(browser):
    items = "".join(f"<button style=display:block>Label {n}</button>" for n in range(40))
    browser.open(
        f"<nav><p>Folders</p>{items}</nav><button onclick='more.hidden = false'>More</button>"
        f"<aside hidden id=more><p>Move to</p>{items}</aside>"
    )
    assert "~" not in browser.act("More", "click")


def test_blocks_and_boxes_in_a_clickable_are_named_apart(browser):
    lines = browser.lines(
        "<div onclick=0 style=display:flex><span>K21.0</span>Reflux</div>"
        "<div onclick=0 style=cursor:pointer><input type=checkbox> Work</div>"
    )
    assert lines == ['[1] clickable "K21.0 Reflux"', '[2] clickable "Work" [3] checkbox "Work"']


def test_a_menu_with_one_new_count_is_folded_but_for_that(browser, site):
    def page(count, body):
        links = "".join(f"<li><a href=/f{n}>Folder {n}</a> of mail" for n in range(20))
        return f"<nav><ul><li><a href=/in>Inbox {count}</a>{links}</ul></nav><main>{body}</main>"

    browser.open(page(19, f"<a href={site.page(page(18, 'Read'), '/next')}>Open</a>"))
    said = browser.act("Open", "click")
    assert "Inbox 18" in said and "Folder 7" not in said
