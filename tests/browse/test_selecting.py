"""`select` among options of one label, in long lists, and in dropdowns that have no roles."""

import re

import pytest

from tests.support.cli import uid

NATIVE = """<select aria-label=Town onchange=report(value)><option>-<option value=0>Bath
<optgroup label=North><option value=n>Newport<option value=0>Bath</optgroup>
<optgroup label=South><option value=s>Newport<option value=1>Ely<option value=2>Ely</select>"""


def ways(refusal):
    return re.findall(r'"(.*?)"', refusal.partition("select one of")[2])


def test_native_twins_are_refused_with_ways_that_work(browser, site):
    assert '"North > Newport","North > Bath","South > Newport"' in browser.open(NATIVE)
    for label in ("newport", "Ely"):
        for way in ways(browser.refused('"Town"', "select", label)):
            browser.act('"Town"', "select", way)
    browser.act('"Town"', "select", "Bath")
    assert '= "South > Newport"' in browser.act('"Town"', "select", "South", "Newport")
    assert site.reported(6) == ["n", "s", "1", "2", "0", "s"]


GROUPED = {
    "groups": "<div role=group aria-label={0}><p role=option id={0}>Newport</div>",
    "labelled": "<div role=group aria-labelledby=h{0}><b id=h{0}>{0}</b><p role=option id={0}>Newport</div>",
    "headings": "<h4>{0}</h4><p role=option>Near {0}<p role=option id={0}>Newport</p>",
    "nested": "<div><h4>{0}</h4><ul><li role=option id={0}>Newport</ul></div>",
}


@pytest.mark.parametrize("kind", GROUPED)
def test_twins_in_a_custom_list(browser, site, kind):
    groups = "".join(map(GROUPED[kind].format, ("North", "South")))
    browser.open(f"""<p role=combobox id=town aria-label=Town tabindex=0 onclick="towns.hidden = false"
    onkeydown="towns.hidden = true">-</p><div role=listbox id=towns hidden onclick="hidden = true;
    town.innerText = event.target.innerText; report(event.target.id)">{groups}</div>""")
    offered = ways(browser.refused("combobox", "select", "Newport"))
    assert offered == ["North > Newport", "South > Newport"]
    browser.act("combobox", "select", offered[1])
    assert site.reported(1) == ["South"]


def test_a_far_option_of_a_virtual_list(browser, site):
    browser.open("""<p role=combobox id=city tabindex=0 onclick="pane.hidden = false; draw()">-</p>
    <div id=pane role=listbox hidden style="height:200px;overflow:hidden" onscroll=draw()
    onclick="city.innerText = event.target.innerText; hidden = true">
    <div id=rows style="height:6000px;position:relative"></div></div><script>
    const row = at => `<div role=option style="position:absolute;top:${at * 20}px">City ${at}</div>`;
    const draw = () => rows.innerHTML = Array.from({length: 11}, (_, n) => row(n + (pane.scrollTop / 20 | 0))).join('');
    </script>""")
    assert '= "City 250"' in browser.act("combobox", "select", "City 250")


# Two dropdowns with the same items, beside a table that has their words too.
DROPDOWNS = """<meta charset=utf-8><style>.trigger, .item {cursor:pointer; width:200px} .item {display:flex}
.list {position:absolute; background:white}</style><div id=app></div><script>
const held = {Size: 'Low', Risk: 'High'}, names = ['Low', 'High', 'Very high'];
let open = null, filter = '';
const item = name => `<div class=item data-name="${name}">ITEM</div>`;
const items = () => names.filter(name => name.includes(filter)).map(item).join('');
const dropdown = key => `<div>${key}<div data-key=${key}><div class=trigger>${held[key]} <i>▾</i></div>
  <div class=list ${open === key ? '' : 'hidden'}>SEARCH<div class=items>${items()}</div></div></div></div>`;
const draw = () => app.innerHTML = `<table><tr><td>High<td>Very high</table>${Object.keys(held).map(dropdown).join('')}`;
const patch = () => document.querySelectorAll('[data-key]').forEach(box => {
  box.firstChild.firstChild.data = held[box.dataset.key] + ' ';
  box.lastChild.hidden = open !== box.dataset.key;
});
app.oninput = ({target}) => { filter = target.value; target.nextSibling.innerHTML = items() };
document.onclick = ({target}) => {
  const key = target.closest('[data-key]')?.dataset.key, name = target.closest('.item')?.dataset.name;
  if (name) { CHOOSE; open = null; filter = ''; ON_CHOICE() }
  else if (target.closest('.trigger')) { open = open === key ? null : key; ON_OPEN() }
};
draw()</script>"""
PLAIN = {
    "ITEM": "${name}",
    "SEARCH": "",
    "CHOOSE": "held[key] = name; report(key + ' ' + name)",
    "ON_CHOICE": "draw",
    "ON_OPEN": "draw",
}
BUILDS = {
    "hidden list": {"ON_CHOICE": "patch", "ON_OPEN": "patch"},
    "rebuilt on choosing": {"ON_OPEN": "patch"},
    "always rebuilt": {},
    "ticks and second lines": {"ITEM": "<b>✓</b><b>${name}</b><small>Means ${name} risk</small>"},
    "search box": {
        "SEARCH": "<input placeholder=Find>",
        "names.filter(name => name.includes(filter))": "names.filter(n => n.includes(filter)).slice(0, 1)",
    },
}


def dropdowns(**changes):
    html = DROPDOWNS
    for mark, text in (PLAIN | changes).items():
        html = html.replace(mark, text)
    return html


@pytest.mark.parametrize("kind", BUILDS)
def test_a_dropdown_without_roles_in_one_step(browser, site, kind):
    view = browser.open(dropdowns(**BUILDS[kind]))
    said = browser.act(re.search(r'\[(\d+)\] clickable "Low', view)[1], "select", "High")
    assert "note" not in said
    assert site.reported(1) == ["Size High"]


@pytest.mark.parametrize("kind", ["hidden list", "always rebuilt"])
def test_a_dropdown_without_roles_is_read_back(browser, kind):
    view = browser.open(dropdowns(**BUILDS[kind], CHOOSE=""))
    size = re.search(r'\[(\d+)\] clickable "Low', view)[1]
    assert "does not show it" in browser.refused(size, "select", "High")


def test_a_miss_lists_the_items_and_closes_the_list(browser, site):
    view = browser.open(dropdowns(**BUILDS["hidden list"]))
    size = re.search(r'\[(\d+)\] clickable "Low', view)[1]
    assert 'offers "Very high", "Low", "High"' in browser.refused(size, "select", "Very")
    assert browser("eval", "open") == "null\n"
    browser.act(size, "click", "--then", size, "select", "Very high")
    assert site.reported(1) == ["Size Very high"]


def test_a_search_box_that_keeps_autofill_away_holds_no_password(browser):
    view = browser.open("<input role=combobox aria-label=City autocomplete=new-password>")
    assert '= "Oslo town"' in browser.act(uid(view, 'combobox "City"'), "fill", "Oslo town")


def test_boxes_under_a_label_are_selected_as_options(browser, site):
    def run(label, *names):
        boxes = (
            f"<div><label><input type=checkbox onchange=\"report('{label} {n}')\"> {n}</label></div>"
            for n in names
        )
        return f"<div><div>{label}</div>{''.join(boxes)}</div>"

    browser.open(
        "<nav><a href=/elsewhere>Labels</a></nav>"
        + run("Owners", "Ada", "Kim")
        + run("Labels", "Kim", "size large")
    )
    browser.act("Owners", "select", "Kim", "--then", "Labels", "select", "size::large")
    assert site.reported(2) == ["Owners Kim", "Labels size large"]
    browser.refused("Owners", "select", "size large")


@pytest.mark.parametrize("marks", [True, False])
def test_a_dropdown_that_keeps_its_prompt_is_read_back_from_its_list(browser, marks):
    choose = "this.className = 'selected';" * marks
    items = "".join(
        f'<div onclick="{choose} menu.hidden = true">{name}</div>' for name in ("Lost", "Broken")
    )
    browser.open(
        f'<div style=cursor:pointer><div onclick="menu.hidden ^= 1">Pick a reason</div><div id=menu hidden>{items}</div></div>'
    )
    if marks:
        assert "is marked as chosen" in browser.act("Pick a reason", "select", "Broken")
    else:
        assert "does not show it" in browser.refused("Pick a reason", "select", "Broken")
    assert browser("eval", "menu.hidden") == "true\n"


def test_selecting_in_a_plain_field_leaves_its_dialog_open(browser):
    browser.open(
        "<div id=form style='position:fixed;inset:0;background:#0008'><div><input aria-label=Unit>"
        " <button>Save</button></div></div><script>onkeydown = e => e.key === 'Escape' && form.remove()</script>"
    )
    assert "use fill" in browser.refused("Unit", "select", "capsules")
    assert "capsules" in browser.act("Unit", "fill", "capsules")
