"""What a person sees decides what is shown, waited for and acted on."""

import pytest

from tests.support.cli import uid

GO = "onclick=\"report('go')\""
TALL = "<div style=height:3000px></div>"
SR = "position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)"
HIDINGS = [
    "opacity:0",
    "opacity:.01;position:fixed",
    "filter:blur(1px) opacity(0)",
    "clip-path:inset(50%)",
    "clip-path:inset(0 100% 0 0)",
    "clip-path:circle(0)",
    "clip-path:polygon(0 0,100% 0,100% 0,0 0)",
    "position:absolute;clip:rect(0 0 0 0)",
    SR,
    "transform:scale(0)",
    "transform:scaleY(0)",
    "scale:0 1",
    "height:0;overflow:hidden",
    "max-height:0;overflow:auto;border:1px solid",
    "width:0;overflow-x:clip",
    "position:absolute;left:-9999px",
    "transform:translateX(-200%)",
    "position:fixed;top:0;left:100%",
    "position:fixed;bottom:0;translate:0 100%",
    "margin-top:-500px",
]
WRAPPED_HIDINGS = [
    ("display:grid;grid-template-rows:0fr", "overflow:hidden"),
    ("overflow:hidden;width:300px", "translate:100%"),
    ("overflow:hidden;height:40px", "margin-top:60px"),
]


@pytest.mark.parametrize(("outer", "inner"), [*(("", each) for each in HIDINGS), *WRAPPED_HIDINGS])
def test_what_goes_out_of_sight_is_counted_and_refused(browser, site, outer, inner):
    view = browser.open(f"""<h1>Bill</h1><div id=outer><div id=inner><section><p>Payment received</p>
    <input aria-label=Street oninput="report('typed')"> <button {GO}>Undo</button></section></div></div>""")
    browser("eval", f"outer.style.cssText = '{outer}', inner.style.cssText = '{inner}'")
    now = browser("snapshot").splitlines()
    assert now[1:-1] == ["# Bill"] and now[-1].startswith("(1 hidden part left out; ")
    for name, action in (('button "Undo"', ["click"]), ('textbox "Street"', ["fill", "x"])):
        assert "hidden" in browser.refused(uid(view, name), *action, code="cave_unknown_uid")
    browser("eval", "outer.style.cssText = inner.style.cssText = ''")
    browser.act(uid(view, 'button "Undo"'), "click")
    assert site.reported(1) == ["go"]


@pytest.mark.parametrize(
    "html",
    [
        "<p style=opacity:0>Paid",
        "<p style=color:transparent>Paid",
        "<p style=font-size:0>Paid",
        "<p>Status <span style=opacity:0>Paid</span>",
        "<div><button>Pay</button><span style=position:absolute;left:-9999px>Paid</span></div>",
        "<div style=max-height:0;overflow:hidden>Paid</div>",
        "<button>Pay<span style=opacity:0>Paid</span></button>",
        "<div><button>More<svg></svg></button><p style=position:absolute;height:0;overflow:hidden>Paid</div>",
        "<div><img width=50 height=50>Bill<p style=position:absolute;left:-9999px>Paid</div>",
        f"{TALL}<p style=opacity:0>Paid",
        "<p style=opacity:0><iframe srcdoc=Paid></iframe>",
    ],
)
def test_wait_does_not_match_it(browser, html):
    view = browser.open(f"<h1>Bill</h1>{html}")
    assert "Paid" not in view.replace("{transparent} Paid", "")
    assert "did not appear" in browser.refused("page", "wait", "Paid")


@pytest.mark.parametrize(
    "html",
    [
        f"<button style=opacity:0 {GO}>Undo</button>",
        f"<p>Archived <span style=filter:opacity(0)><button {GO}>Undo</button></span>",
        f"<style>p:hover button {{opacity:1}}</style><p>Archived <button style=opacity:0 {GO}>Undo</button>",
        f"{TALL}<p style=opacity:0>Archived <button {GO}>Undo</button>",
    ],
)
def test_what_stays_transparent_under_the_pointer_is_refused(browser, site, html):
    browser.open(html)
    assert "is transparent" in browser.refused('"Undo"', "click")
    assert site.reports == []


def test_a_transparent_field_takes_no_text(browser):
    browser.open("<p>Street <input style=opacity:0 aria-label=Street>")
    assert "is transparent" in browser.refused("textbox", "fill", "x")


ROW = f"<ul><li>Plan <button {GO}>Go</button></ul>"
WAKING = {
    "a hover rule": f"<style>button {{opacity:0;transition:.2s}} li:hover button {{opacity:1}}</style>{ROW}",
    "a negated rule": f"<style>li:not(:hover) button {{opacity:0;pointer-events:none}}</style>{ROW}",
    "a script": f"<style>li:not(.on) button {{opacity:0}}</style>{ROW}"
    "<script>onmouseover = e => e.target.closest('li')?.classList.add('on')</script>",
    "the focus": f"<style>a:not(:focus) {{{SR}}}</style><a href=#m {GO}>Go</a><p>Text",
    "the focus, off the page": "<style>a {position:absolute;top:-99px} a:focus {top:0}</style>"
    f"<a href=#m {GO}>Go</a>",
    "scrolling": f"{TALL}<div id=d style=opacity:0;transition:.2s><p>Plan</p><button {GO}>Go</button></div><script>"
    "new IntersectionObserver(([e]) => d.style.opacity = +e.isIntersecting).observe(d)</script>",
    "a pane": f"<div style=height:80px;overflow:hidden><div style=height:80px;overflow:auto>{TALL}{ROW}</div></div>",
    "a locked page": f"<body style=overflow:hidden;height:100vh>{TALL}{ROW}",
    "escaping a clip": f"<div style=height:0;overflow:hidden><div style=position:absolute>{ROW}</div></div>",
    "the top layer": f"<div style=opacity:0><dialog id=d>{ROW}</dialog></div><script>d.showModal()</script>",
    "a hit area": "<div style=position:relative>Card"
    f"<button aria-label=Go style=position:absolute;inset:0;opacity:0 {GO}></button></div>",
    "reading from the right": f"<html dir=rtl><div style=width:4000px;text-align:left>{ROW}</div>",
    "a fixed bar on a scrolled page": f"{TALL}<div style=position:fixed;top:0>{ROW}</div><script>scrollTo(0, 2000)</script>",
}


@pytest.mark.parametrize("kind", WAKING)
def test_what_a_person_can_bring_into_sight_works(browser, site, kind):
    browser.open(WAKING[kind])
    browser.act('"Go"', "click")
    assert site.reported(1) == ["go"]


def test_a_carousel_shows_one_slide_at_a_time(browser):
    slides = "".join(f"<p style=flex:none;width:200px><a href=/{n}>Slide {n}</a>" for n in (1, 2))
    view = browser.open(f"""<div style=width:200px;overflow:hidden><div id=t style=display:flex>{slides}
    </div></div><button onclick="t.style.translate = '-200px'">Next</button>""")
    assert "Slide 1" in view and "Slide 2" not in view
    assert 'link "Slide 2"' in browser.act('"Next"', "click")


def test_scrolling_what_only_clips_is_told(browser):
    browser.open(
        f"<div onwheel='' style=height:50px;overflow:hidden>{TALL}<button>Go</button></div>"
    )
    assert "was cut off by its container" in browser.act('"Go"', "click")


def test_a_message_that_fades_away_is_still_told(browser):
    browser.open("""<p role=status id=t style="opacity:0;transition:.05s"></p><button onclick="t.innerText = 'Sending…';
    t.style.opacity = 1; setTimeout(() => t.style.opacity = 0, 150)">Go</button>""")
    assert 'toast "Sending…"' in browser.act('"Go"', "click")


KEPT = {
    "words for screen readers": (
        f"""<h2 style="{SR}">Prices</h2><p><span style="{SR}">Old price: </span>40
        <p><button><span style="{SR}">Close</span><svg width=9 height=9></svg></button>
        <p><label for=q style="{SR}">Find</label><input id=q>""",
        ["## Prices", "Old price: 40", '[1] button "Close"', '[2] textbox "Find"'],
    ),
    "the same in wrappers": (
        f"""<h2><span style="{SR}">Prices</span></h2><a href=/>More<b><i style="{SR}">about tea</i></b></a>""",
        ["## Prices", '[1] link "More about tea"'],
    ),
    "styled fields": (
        f"""<label><span style="{SR}"><input type=checkbox></span>Gift</label>
        <p style=position:relative>Small<select aria-label=Size style=position:absolute;inset:0;opacity:0><option>S</select>""",
        ['[1] checkbox "Gift"', 'Small [2] combobox "Size" = "S" options ["S"]'],
    ),
    "an ellipsis, a gradient and a picture of words": (
        """<p style=width:40px;overflow:hidden;white-space:nowrap>One long line <b>goes on</b>
        <p style="color:transparent;background:linear-gradient(red,blue) text">Bright
        <h1 style=text-indent:-9999px;overflow:hidden>Logo</h1>""",
        ["One long line goes on", "Bright", "# Logo"],
    ),
    "a header that follows its body": (
        """<div role=grid><div style=width:50px;overflow:hidden><div role=row style=display:flex>
        <p role=columnheader style=flex:none;width:90px>Tree<p role=columnheader>Age</div></div></div>""",
        ["grid", " Tree | Age"],
    ),
    "a muted link": (
        "<p>Final. <a href=/s aria-hidden=true>Download <b>sheet</b></a> now",
        ['Final. [1] link "Download sheet" now'],
    ),
    "a muted form": (
        """<div aria-hidden=true><h2>Join</h2><label>Mail <input value=a@b.c></label>
        <p><input type=password value=secret aria-label=Key><p><span onclick=''>Later</span></div>""",
        [
            "## Join",
            '[1] textbox "Mail" = "a@b.c"',
            '[2] textbox "Key" = "•••"',
            '[3] clickable "Later"',
        ],
    ),
    "a muted twin of a link": (
        "<p><a href=/k aria-hidden=true tabindex=-1>Kettle</a><a href=/k>Kettle</a>",
        ['[1] link "Kettle"'],
    ),
    "a muted page behind a layer": (
        """<div aria-hidden=true><button>Behind</button></div>
        <div style=position:fixed;inset:0><button>Front</button></div>""",
        ['[1] button "Front"'],
    ),
}


@pytest.mark.parametrize("kind", KEPT)
def test_the_view(browser, kind):
    html, lines = KEPT[kind]
    assert browser.lines(html) == lines


@pytest.mark.parametrize(
    "layer",
    [
        "<div aria-hidden=true role=dialog style=position:fixed;inset:0>{}</div>",
        "<div aria-hidden=true><div role=dialog aria-modal=true style=position:fixed;inset:0>{}</div></div>",
        "<div style=position:fixed;inset:0></div><div aria-hidden=true style=position:fixed;top:0>{}</div>",
        "<div aria-hidden=true style=position:absolute;top:0>{}</div><div style=position:fixed;inset:0;z-index:-1></div>",
        f"<ul role=menu><li role=menuitem>Home</ul><div aria-hidden=true>{'<p>Terms' * 50}{{}}</div>",
    ],
)
def test_a_muted_layer_can_be_answered(browser, site, layer):
    view = browser.open("<button>Read</button>" + layer.format(f"<button {GO}>Reject</button>"))
    browser.act(uid(view, 'button "Reject"'), "click")
    assert site.reported(1) == ["go"]


MENU = f"<nav><div class=m><span class=t>Products</span><ul class=s><li><a href=#k {GO}>Kettles</a></ul></div></nav>"


@pytest.mark.parametrize(
    "rules",
    [
        ".s {display:none} .t:hover + .s, .s:hover {display:block}",
        ".s {visibility:hidden} .m:has(.t:hover, .s:hover) .s {visibility:visible}",
        ".s {opacity:0;pointer-events:none;position:absolute} .m:hover > .s {opacity:1;pointer-events:auto}",
        ".s {max-height:0;overflow:hidden} @media (min-width:1px) {.m {&:hover .s {max-height:99px}}}",
        ".s {position:absolute;left:-999em} .s:is(:where(.m):hover *) {left:auto}",
        ".m:not(:hover) .s {transform:scaleY(0)}",
    ],
)
def test_a_menu_that_opens_by_a_style_rule(browser, site, rules):
    view = browser.open(
        f"<style>.t {{display:block}} .s {{margin:0}} {rules}</style><p>Shop</p>{MENU}"
    )
    assert 'clickable "Products" {hover}' in view and "Kettles" not in view
    opened = browser.act(uid(view, 'clickable "Products"'), "hover")
    browser.act(uid(opened, 'link "Kettles"'), "click")
    assert site.reported(1) == ["go"]
    browser.act("page", "hover", "900,600")


def test_a_menu_whose_rules_are_of_another_origin(browser, site):
    site.route(
        "/m.css", "li ul {display:none} li:hover ul {display:block}", Content_Type="text/css"
    )
    link = f"<link rel=stylesheet href={site.url('m.css', 'localhost')}>"
    view = browser.open(
        f"{link}<nav><ul><li>Products<ul><li><a href=/k>Kettles</a></ul></ul></nav>"
    )
    assert 'clickable "Products" {hover}' in view


def test_rows_say_once_what_the_pointer_can_do(browser):
    rows = "<tr oncontextmenu=''><td>Oak<td><button>Fell</button>" * 3
    view = browser.open(
        f"<style>tr:not(:hover) button {{display:none}}</style><table>{rows}</table>"
    )
    assert "(rows show more on hover; rightclick may open a menu; " in view


def test_a_stored_page_is_seen_as_the_live_one_was(browser):
    view = browser.open("<p style=opacity:0>Paid<p><a href=/s aria-hidden=true>Sheet</a>")
    stored = browser("recover", view.split()[-1].rstrip(")"), "--full")
    assert 'link "Sheet"' in stored and "Paid" not in stored and "1 hidden part" in stored


@pytest.mark.parametrize(
    ("holder", "shut"),
    [
        ("<details id=box open><summary>More</summary>%s</details>", "box.open = false"),
        ("<div id=box>%s</div>", "box.hidden = 'until-found'"),
        ("<div id=box>%s</div>", "box.style.contentVisibility = 'hidden'"),
    ],
)
def test_what_was_drawn_once_is_gone_when_it_is_shut(browser, holder, shut):
    inside = "<p>Total <span aria-hidden=true>overdue</span> <button aria-hidden=true>Pay</button>"
    view = browser.open(holder % inside + "<p>After <span aria-hidden=true>all</span>")
    assert "overdue" in view and "Pay" in view
    browser("eval", shut)
    view = browser("snapshot", "--full")
    assert "overdue" not in view and "Pay" not in view and "After all" in view
