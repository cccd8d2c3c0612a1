"""Input reaches the element that was shown, or is refused with the reason."""

import re

import pytest

from tests.support.cli import uid

BUTTON = """<button style="width:60px" onclick="report('hit')">Target</button>"""
DECOYS = """<body style="margin:0" onclick="event.target.matches('button') || report('miss')">"""


def framed(site, html, style="", host="localhost"):
    return f'<iframe title="Inner" style="{style}" src="{site.page(html, host=host)}"></iframe>'


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"], ids=["same site", "cross site"])
@pytest.mark.parametrize(
    "style",
    [
        "transform:scale(.5);transform-origin:0 0;margin:90px;border:9px solid;padding:7px",
        "transform:rotate(25deg) scale(1.3);margin:150px",
        "zoom:1.6;margin:40px",
        "margin-top:2500px;margin-left:1900px",
    ],
)
def test_click_in_a_transformed_or_distant_frame(browser, site, host, style):
    inner = f'{DECOYS}<div style="margin:400px 170px">{BUTTON}</div>'
    view = browser.open(DECOYS + framed(site, inner, style, host))
    browser.act(uid(view, 'button "Target"'), "click")
    assert site.reported(1) == ["hit"]


def test_click_through_three_frames_of_two_sites(browser, site):
    inner = framed(site, DECOYS + BUTTON, "margin:30px;transform:scale(.8)", "127.0.0.1")
    middle = framed(site, inner, "margin:20px;width:500px;height:260px", "localhost")
    view = browser.open(framed(site, middle, "margin:900px 50px;width:700px;height:400px"))
    browser.act(uid(view, 'button "Target"'), "click")
    assert site.reported(1) == ["hit"]


def test_a_cover_in_the_parent_frame_is_named(browser, site):
    cover = '<div role="dialog" aria-label="Cookies" style="position:fixed;inset:0">Hello</div>'
    view = browser.open(framed(site, BUTTON) + cover)
    error = browser.refused(uid(view, 'button "Target"'), "click")
    assert re.search(r'covered by \[\d+\] dialog "Cookies"', error)
    assert site.reports == []


def test_a_backdrop_is_named_by_its_dialog(browser, site):
    browser.open(
        f'{BUTTON}<input aria-label="Name"><div style="position:fixed;inset:0"></div>'
        '<div role="dialog" aria-label="Offer" style="position:fixed;top:50%">Ten off</div>'
    )
    assert 'dialog "Offer"' in browser.refused('"Target"', "click")
    assert 'dialog "Offer"' in browser.refused('"Name"', "fill", "x")
    assert site.reports == []


def test_a_uid_from_a_frame_that_navigated_is_refused(browser, site):
    second = site.page(BUTTON, host="127.0.0.1")
    view = browser.open(framed(site, f'{BUTTON}<a href="{second}">Next</a>'))
    changes = browser.act('link "Next"', "click")
    browser.refused(uid(view, 'button "Target"'), "click", code="cave_unknown_uid")
    browser.act(uid(changes, 'button "Target"'), "click")
    assert site.reported(1) == ["hit"]


def test_a_cover_that_appears_on_hover_gets_no_click(browser, site):
    browser.open(
        """<button onpointerenter="veil.hidden = false" onclick="report('hit')">Target</button>
        <div id=veil hidden style="position:fixed;inset:0" onmousedown="report('veil')">Wait</div>"""
    )
    assert "covered by" in browser.refused('"Target"', "click")
    assert site.reports == []


def test_a_button_that_moves_when_a_field_blurs_is_still_clicked(browser, site):
    browser.open(
        f"""<input aria-label="Mail" onblur="error.hidden = false">
        <p id=error hidden style="height:90px">Looks odd</p><div>{BUTTON}</div>"""
    )
    browser.act('"Mail"', "fill", "x", "--then", '"Target"', "click")
    assert site.reported(1) == ["hit"]


def test_a_sliding_button_is_clicked_once_it_rests(browser, site):
    browser.open(
        f"""{DECOYS}<style>@keyframes in {{from {{margin-left:900px}}}}</style>
        <button onclick="box.style.animation = 'in 1.6s linear'">Go</button><div id=box>{BUTTON}</div>"""
    )
    browser.act('"Go"', "click", "--then", '"Target"', "click")
    assert site.reported(1) == ["hit"]


def test_a_row_is_not_clicked_on_its_own_delete_button(browser, site):
    row = """<div style="cursor:pointer;display:flex" onclick="report('open {0}')">{0}
        <button style="flex:1" onclick="report('delete')">Delete</button></div>"""
    view = browser.open(row.format("Alder") + row.format("Birch"))
    browser.act(uid(view, 'clickable "Birch"'), "click")
    assert site.reported(1) == ["open Birch"]


DELEGATED = {
    "list": """<ul onclick="report(event.target.textContent)"><li>Alder</li><li>Birch</li></ul>""",
    "table": """<table onclick="report(event.target.closest('tr').cells[0].textContent)">
        <tr><th>Tree<th>Age<tr><td>Alder<td>3<tr><td>Birch<td>9</table>""",
    "tiles": """<div onclick="report(event.target.textContent)"><h2>Trees</h2>
        <div class=tile>Alder</div><div class=tile>Birch</div></div>""",
    "cursor": """<p>Pick <span style="cursor:pointer">Birch</span> or not</p>
        <script>document.onclick = event => report(event.target.textContent)</script>""",
    "attribute": """<div>Alder</div><div data-action="pick">Birch</div>
        <script>document.onclick = event => report(event.target.textContent)</script>""",
    "selector": """<div>Alder</div><div class=tree>Birch</div><script>addEventListener('click', event => {
        if (event.target.closest('.tree')) report(event.target.textContent) })</script>""",
    "pointerdown": """<div id=tree>Birch</div>
        <script>tree.addEventListener('pointerdown', () => report('Birch'))</script>""",
    "closed shadow root": """<div id=host></div><script>
        const root = host.attachShadow({mode: 'closed'}); root.innerHTML = '<div>Birch</div>';
        root.firstChild.addEventListener('click', () => report('Birch'))</script>""",
}


@pytest.mark.parametrize("kind", DELEGATED)
@pytest.mark.parametrize("in_frame", [False, True], ids=["page", "frame"])
def test_elements_without_a_role_are_offered(browser, site, kind, in_frame):
    view = browser.open(framed(site, DELEGATED[kind]) if in_frame else DELEGATED[kind])
    browser.act(uid(view, 'clickable "Birch"'), "click")
    assert site.reported(1) == ["Birch"]


def test_a_listener_on_the_whole_application_offers_nothing(browser):
    view = browser.open("<div onclick=''><h1>Title</h1><p>Some text</p><a href=/>Home</a></div>")
    assert "clickable" not in view


def test_modifiers_and_coordinates(browser, site):
    browser.open(
        """<canvas aria-label="Map" style="margin:50px" width=200 height=100 onclick="
        report([event.offsetX, event.offsetY, event.shiftKey, event.altKey])"></canvas>"""
    )
    browser.act('"Map"', "click", "Shift+Alt", "30,40", "--then", "page", "click", "68", "68")
    assert site.reported(2) == ["30,40,true,true", "10,10,false,false"]
    browser.refused('"Map"', "click", "900,40")


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("<fieldset disabled><button>Target</button></fieldset>", "disabled"),
        ("<button aria-disabled=true>Target</button>", "disabled"),
        ('<button style="pointer-events:none">Target</button>', "pointer events"),
        ('<button style="position:fixed;left:-500px">Target</button>', "1 hidden part left out"),
    ],
)
def test_obstacles_are_named(browser, html, reason):
    browser.open(html)
    assert reason in browser.refused('"Target"', "click")


def test_descriptions_match_whole_names_and_exactly_one_element(browser, site):
    rows = "".join(
        f"""<li>Order {n} <button onclick="report({n})">Edit</button>""" for n in (1, 12, 2)
    )
    browser.open(f"<ul>{rows}</ul><button>Delete all</button>")
    assert re.search(r'matches 3 .*button "Edit" in "Order 12"', browser.refused('"Edit"', "click"))
    assert "closest: [" in browser.refused('button "Delete"', "click")
    browser.act('button "edit" in "Order 1"', "click")
    assert site.reported(1) == ["1"]


def test_a_description_waits_for_its_element(browser, site):
    browser.open(f"<div id=late hidden>{BUTTON}</div>")
    browser("eval", "setTimeout(() => late.hidden = false, 400)")
    browser.act('"Target"', "click")
    assert site.reported(1) == ["hit"]


RECYCLED = {
    "table": "<table><tr><th>From<th>State<th>Do{}</table>|<tr><td class=n></td><td class=s></td><td>B",
    "cards": "<div>{}</div>|<div><h3 class=n></h3><p class=s></p><div>B</div></div>",
    "grid": '<div style="display:grid">{}</div>|<span class=n></span><span class=s></span>B',
    "state first": "<ul>{}</ul>|<li><b class=s></b> <span class=n></span> B",
}


@pytest.mark.parametrize("kind", RECYCLED)
def test_a_recycled_row_is_refused_and_a_ticking_one_is_not(browser, site, kind):
    outer, row = RECYCLED[kind].split("|")
    view = browser.open(
        outer.format(row.replace("B", "<button>Discard</button>") * 2)
        + """<script>const all = s => document.querySelectorAll(s);
        const draw = (...rows) => rows.forEach(([name, state], at) => {
          all('.n')[at].textContent = name; all('.s')[at].textContent = state;
          all('button')[at].onclick = () => report(name) });
        draw(['Job 17', 'queued'], ['Job 18', 'running'])</script>"""
    )
    first, second = re.findall(r'\[(\d+)\] button "Discard"', view)
    browser("eval", "draw(['Job 17', 'running'], ['Job 18', 'running'])")
    browser.act(first, "click", "--then", second, "click")
    browser("eval", "draw(['Job 27', 'running'], ['Job 28', 'running'])")
    error = browser.refused(second, "click", code="cave_unknown_uid")
    assert "Job 28" in error
    browser.refused(second, "click", code="cave_unknown_uid")
    assert site.reported(2) == ["Job 17", "Job 18"]


def test_a_chain_stops_at_its_first_failure(browser, site):
    browser.open(BUTTON + "<button disabled>Off</button>")
    steps = ['"Target"', "click", "--then", '"Off"', "click", "--then", '"Target"', "click"]
    assert "step 2 of 3 failed (step 1 ran)" in browser.refused(*steps)
    assert site.reported(1) == ["hit"]


def test_a_slip_in_a_later_step_runs_nothing(browser, site):
    browser.open(BUTTON)
    browser.refused('"Target"', "click", "--then", "page", "jump", code="cave_unknown_action")
    assert browser.run("act", '"Target"', "click", "--then", "page", "press", "Entr").status == 2
    assert site.reports == []


def test_dragging(browser, site):
    browser.open(
        """<div draggable=true style="width:99px">Card</div>
        <div aria-label=Full role=listbox style="height:80px"></div><div style="height:1500px"></div>
        <div style="height:80px" ondragover="event.preventDefault()" ondrop="report('in')">Bin</div>"""
    )
    assert "did not accept" in browser.refused('"Card"', "drag", '"Full"')
    browser.act('draggable "Card"', "drag", 'dropzone "Bin"')
    assert site.reported(1) == ["in"]


def test_scrolling(browser):
    view = browser.open(
        """<div style="height:100px;overflow:auto" aria-label=Log><p style="height:900px;margin:0">x</div>
        <div style="height:3000px"></div><button>End</button>"""
    )
    pane = uid(view, 'scrollable "Log"')
    assert "scrolled to 250 of 800 px" in browser.act(pane, "scroll", "down", "250")
    assert "scrolled to 800 of 800 px" in browser.act(pane, "scroll", "bottom")
    assert "did not scroll" in browser.act(pane, "scroll", "down")
    assert browser("eval", "scrollY") == "0\n"
    browser.act("page", "scroll", "down", "300")
    assert browser("eval", "scrollY") == "300\n"
    browser.act('"End"', "scroll")
    assert int(browser("eval", "scrollY")) > 2000
