"""The ways in which component libraries build their tables, selects and dialogs."""

import pytest

from tests.support.cli import uid

SR = "position:absolute;width:1px;height:1px;overflow:hidden"
VIEWS = {
    "visible aria-hidden text": (
        f"""<meta charset=utf-8><table><tr><th>Plan<th>SSO<tr><td>Pro<td><i aria-hidden=true>✓</i></table>
        <p>Was <i aria-hidden=true>40</i> euros<p><i style={SR}>Four stars</i><i aria-hidden=true>★★★★</i>
        <p>Find <i aria-hidden=true class=material-icons>search</i><i aria-hidden=true>·</i>
        <p aria-hidden=true style=opacity:0>Faded<p aria-hidden=true style=translate:-200%>Drawer
        <div style=height:0;overflow:hidden><p aria-hidden=true>Shut</div>""",
        ["table", " Plan | SSO", " Pro | ✓", "Was 40 euros", "Four stars", "Find"],
    ),
    "pinned and recycled rows": (
        """<div role=grid><div role=row aria-rowindex=3><p role=gridcell aria-colindex=1>B</div>
        <div role=row aria-rowindex=2><p role=gridcell aria-colindex=1>A</div>
        <div role=row aria-rowindex=3><p role=gridcell aria-colindex=2>2</div>
        <div role=row aria-rowindex=2><p role=gridcell aria-colindex=2>1</div></div>""",
        ["grid", " A | 1", " B | 2"],
    ),
    "rows with one number that are different records": (
        """<div role=grid><div role=row aria-rowindex=1><p role=gridcell aria-colindex=1>A</div>
        <div role=row aria-rowindex=1><p role=gridcell aria-colindex=1>B</div></div>""",
        ["grid", " A", " B"],
    ),
    "a header in its own table": (
        """<div><table role=table><tr><th aria-sort=descending>Tree<th>Age</table></div>
        <div><table role=table><tr><td>Oak<td>9</table></div>
        <table role=table><tr><th>None<th>Yet</table>Others<table role=table><tr><td>a<td>b</table>""",
        [
            *("table", " Tree (descending) | Age", " Oak | 9"),
            *("table", " None | Yet", "Others", "table", " a | b"),
        ],
    ),
    "current and selected": (
        """<p><a href=/1 aria-current=page>1</a> <a href=/2 aria-current=date>2</a>
        <table role=table><tr onclick='' aria-selected=true><td>Oak<td>9</table>""",
        ['[1] link "1" {selected} [2] link "2"', "table", ' [3] clickable "Oak" {selected} | 9'],
    ),
    "frames that listen": (
        """<label id=age onclick=''>Age</label><div onclick='' style=cursor:pointer>Ten
        <input role=combobox aria-labelledby=age></div><input role=spinbutton aria-label=Seats>
        <div onclick=''><p role=alert>Done</div>""",
        ['Ten [1] combobox "Age"', '[2] spinbutton "Seats"', "alert", " Done"],
    ),
    "a control inside its twin": (
        """<div role=combobox><input role=combobox aria-label=State></div>
        <div role=switch aria-label=Dark aria-checked=false><input type=checkbox aria-label=Dark></div>""",
        ['[1] combobox "State"', '[2] switch "Dark"'],
    ),
    "text that is only part of a word of the name": (
        "<div role=button aria-label='Unpaid order 147'><p>order<p>paid<p>4</div>",
        ['[1] button "Unpaid order 147" paid | 4'],
    ),
    "words that only a margin parts": (
        "<p><b>Regan</b><i style=margin-left:6px>August</i> <b>un</b>done<ol><li>One<li><li>No.</ol>",
        ["Regan August undone", "1. One", "3. No."],
    ),
    "an item around its link": (
        "<ul role=menu><li role=menuitem><a href=/z>Zoning</a></ul>",
        ["menu", ' [1] menuitem "Zoning"'],
    ),
    "handles between cells": (
        """<div role=grid><div role=row><b role=gridcell>Oak</b><b role=gridcell>9</b><a href=/>Go</a>
        <b onmousedown='' style="cursor:col-resize;display:block;height:9px"></b></div></div>""",
        ["grid", ' Oak | 9 | [1] link "Go"'],
    ),
    "selectors of page-wide listeners": (
        """<p class=menu>Outside<p class=a>One<p data-row-id=2>Two<script>
        document.onclick = e => { if (!e.target.closest('.menu')) e.target.dataset.rowId };
        document.jQuery3710 = {events: {click: [{selector: 'p.a'}, {selector: ':visible'}]}}</script>""",
        ["Outside", '[1] clickable "One"', '[2] clickable "Two"'],
    ),
}


@pytest.mark.parametrize("kind", VIEWS)
def test_the_view(browser, kind):
    html, lines = VIEWS[kind]
    assert browser.lines(html) == lines


def test_a_hidden_region_is_shown_unless_a_popup_accounts_for_it(browser):
    region = f"<div aria-hidden=true>{'<p>Left hidden by mistake' * 30}</div>"
    assert browser.lines(region) == ["Left hidden by mistake"] * 30
    assert browser.lines(f"{region}<p role=dialog>Cookies?") == ["dialog", " Cookies?"]
    shut = "<div role=menu aria-hidden=true><a href=/>Shut</a></div>"
    assert "(1 aria-hidden region only in a screenshot; " in browser.open(shut)


def test_a_modal_is_told_without_the_page_that_it_hides(browser):
    browser.open("""<h1>Trees</h1><ul><li>Oak<li id=last>Elm</ul><button onclick=ask.showModal()>Fell</button>
    <dialog id=ask aria-label=Sure><button onclick="last.remove(); ask.close()">Yes</button></dialog>""")
    assert browser.act('"Fell"', "click").endswith("(it hides 4 lines; settled: true)\n")
    assert browser.act('"Yes"', "click").splitlines()[:-1] == ["- Elm", '- dialog "Sure"']


def test_a_list_of_plain_items_behind_decoy_options(browser):
    view = browser.open("""<label for=field>Team</label><div id=box style=position:relative;width:200px>
    <input id=field role=combobox readonly style=opacity:0><b id=held style=position:absolute;inset:0></b></div>
    <div id=list hidden><p role=listbox style=height:0;width:0;overflow:hidden><i role=option>Ada</i></p>
    <div id=pane style=height:60px;overflow:hidden></div></div><script>
    const show = open => { list.hidden = !open; field.ariaExpanded = open };
    box.onmousedown = () => { show(true); setTimeout(() => field.focus()) };
    onkeydown = event => event.key === 'Escape' && show(false);
    for (const name of ['Ada', 'Bo', 'Cy', 'Di', 'Ed']) {
      const item = pane.appendChild(document.createElement('div'));
      item.innerText = name;
      item.onclick = () => {
        item.ariaSelected = item.ariaSelected !== 'true';
        held.innerText = [...pane.querySelectorAll('[aria-selected=true]')].map(e => e.innerText);
      };
    }</script>""")
    team = uid(view, 'combobox "Team"')
    browser.act(team, "select", "Ada", "Ed")
    assert 'note "already selected"' in browser.act(team, "select", "Ada", "Bo")
    assert browser("eval", "[held.innerText, list.hidden]") == '["Ada,Bo,Ed",true]\n'


def test_select_follows_a_path_through_lists(browser):
    browser.open("""<div><p role=combobox id=city aria-label=City tabindex=0 onclick=one.hidden=false>-</div>
    <div role=menu id=one hidden><p role=menuitem onclick=two.hidden=false>France</div>
    <div role=menu id=two hidden><p role=menuitem onclick="city.innerText = 'Lyon'; one.hidden = two.hidden = true">Lyon</div>""")
    assert "does not show it" in browser.refused("combobox", "select", "France")
    browser.act("page", "reload")
    assert '= "Lyon"' in browser.act("combobox", "select", "France", "Lyon")


def test_an_animation_in_a_shadow_root_is_awaited(browser):
    browser.open("""<div id=host></div><script>host.attachShadow({mode: 'open'}).innerHTML =
    `<p onclick="this.animate({opacity: 0}, 300).finished.then(() => this.remove())">Fades`</script>""")
    assert browser.act('"Fades"', "click").startswith('- clickable "Fades"')


def test_a_message_that_only_fades_is_no_new_toast(browser):
    browser.open("""<p role=alert id=old>Too short</p><button
    onclick="old.className = 'leaving'; setTimeout(() => old.remove(), 50)">Mend</button>""")
    assert "toast" not in browser.act('"Mend"', "click")


def test_a_highlighted_option_inside_its_combobox_is_not_yet_chosen(browser):
    browser.open("""<div role=combobox aria-label=Who tabindex=0 onclick="list.hidden = !list.hidden"><b id=held>-</b>
    <div role=listbox id=list hidden><p role=option aria-selected=true onclick="held.innerText = 'Ana'">Ana</div></div>""")
    browser.act("combobox", "select", "Ana")
    assert browser("eval", "held.innerText") == '"Ana"\n'
