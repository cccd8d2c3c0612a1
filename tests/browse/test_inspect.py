"""`inspect` of a page and of an element, and refusals that name their culprit."""

import json
import re

import pytest

from tests.support.cli import handle, uid

BROKEN = """<link rel=stylesheet href=/css/app.css>
<div class=row><h2>Stretched too</h2><div class=wrap><table class=orders><tr><td>Orders</table></div></div>
<div class=buy><button>Buy</button><div class=veil></div></div>
<div class=card><p style="height: 30px; margin: 0">Card</p><button>Details</button></div>
<p class=title>A title that is much too long for its box</p>
<p class=hint>Free delivery</p>
<img src=/gone.png alt=Logo>
<button class=icon><svg width=20 height=20></svg></button>"""
STYLES = """:root { --hint: #eee; --paper: #fff }
.row { display: grid }
.orders { min-width: 1500px }
.buy { position: relative; margin-top: 2000px }
.veil { position: absolute; inset: 0; z-index: 5 }
.card { height: 34px; overflow: hidden }
.title { width: 80px; white-space: nowrap; overflow: hidden }
p { color: black }
@media (min-width: 100px) { .hint { color: var(--hint); background: var(--paper) } }
"""
FAULTS = [
    'sideways scroll of 228 px: [] element "table.orders" with "Orders" is 1500 px wide',
    ' rule ".orders { min-width: 1500px }" {css/app.css:3}',
    'covered: [] button "Buy" by [] element "div.veil" {invisible}',
    ' rule ".veil { position: absolute; inset: 0; z-index: 5 }" {css/app.css:5}',
    'cut off: [] button "Details" by [] element "div.card" {19% shows}',
    ' rule ".card { height: 34px; overflow: hidden }" {css/app.css:6}',
    'text cut off: [] element "p.title" with "A title that is much too long for its b…" by its own box',
    ' rule ".title { width: 80px; white-space: nowrap; overflow: hidden }" {css/app.css:7}',
    'low contrast: [] element "p.hint" with "Free delivery" {1.1:1, #eeeeee on #ffffff}',
    ' rule "@media (min-width: 100px) .hint { color: var(--hint) }" {css/app.css:9}',
    ' rule ":root { --hint: #eee }" {css/app.css:1,inherited}',
    ' rule "@media (min-width: 100px) .hint { background: var(--paper) }" {css/app.css:9}',
    ' rule ":root { --paper: #fff }" {css/app.css:1,inherited}',
    'broken image: [] element "img" url "/gone.png" {404}',
]


@pytest.fixture
def broken(browser, site):
    site.route("/css/app.css", STYLES, Content_Type="text/css")
    browser.open(BROKEN)
    return browser


def test_each_fault_comes_with_a_uid_and_the_rule_behind_it(broken):
    text = broken("inspect", "page")
    *lines, nameless, last = re.sub(r"\[\d+\]", "[]", text).splitlines()
    rough = lambda lines: [re.sub(r"\d+(%| px:)", "", line) for line in lines]  # noqa: E731 - fonts differ
    assert rough(lines) == rough(FAULTS)
    assert nameless.startswith("no name: [] button") and '"button.icon"' in nameless
    assert last == "(7 faults at 1280x720)"
    assert broken("eval", "scrollY") == "0\n"
    veil = uid(text, 'element "div.veil"')
    assert broken("eval", "el.className", "--on", veil) == '"veil"\n'
    assert broken("inspect", veil).startswith(f'[{veil}] element "div.veil"')
    assert "is no control" in broken.refused(veil, "click", code="cave_unknown_uid")
    assert "no name" in broken("recover", handle(broken("inspect", "--budget", 100)))
    assert json.loads(broken("inspect", "--json"))["faults"][0]["kind"] == "sideways"


SOUND = """<style>body {margin: 0} .box {overflow: hidden; width: 200px}</style>
<header style="position: sticky; top: 0; height: 90px; background: white; z-index: 1"><a href=/>Home</a></header>
<a href=#m style="position: absolute; left: -999px">Skip</a>
<span style="position: absolute; width: 1px; height: 1px; overflow: hidden">For screen readers</span>
<p class=box style="white-space: nowrap; text-overflow: ellipsis">A long line that ends in an ellipsis on purpose
<p class=box style="display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 1">Several long lines, of which only the first is to show
<div class=box style="height: 0"><button>Folded</button></div>
<div class=box><div style="display: flex; width: 400px"><a href=/1 style="width: 200px">Slide 1</a><a href=/2 style="width: 200px">Slide 2</a></div></div>
<div style="overflow: auto; width: 200px"><p style="width: 3000px; text-align: right"><button>Far right</button></div>
<div class=box style="height: 20px"><button style="position: absolute; left: 400px">Escapes</button></div>
<div style="position: relative"><div style="position: absolute; inset: 0; background: #000"></div><p style="position: relative; color: #fff">On a sibling</div>
<div style="position: relative"><div style="position: absolute; inset: 0; background: #000; pointer-events: none"></div><p style="position: relative; color: #fff">On a decoration</div>
<p style="background: linear-gradient(#000, #333); color: #fff">On a gradient
<p style="background: oklch(0.2 0.1 250); color: oklch(0.95 0 0)">In other units
<p><button disabled style="color: #ddd">Disabled</button> Name <input>
<label style="position: relative"><input type=checkbox><i style="position: absolute; inset: 0"></i>Agree</label>
<nav style="position: fixed; left: 100%; top: 0"><a href=/d>Drawer</a></nav>
<img src=/pixel width=1 height=1><p style="margin-top: 2000px"><button onclick=d.showModal()>Open</button>
<dialog id=d><button>Close</button></dialog>"""


def test_what_pages_do_on_purpose_is_no_fault(browser):
    browser.open(SOUND)
    assert browser("inspect") == "(nothing looks broken at 1280x720)\n"
    assert browser.act("Open", "click", "--then", "inspect").startswith("(nothing looks broken")


def test_a_page_that_crashed_is_not_called_sound(browser):
    browser.open("<div id=root></div><script src=/gone.js></script><script>render()</script>")
    first, last = browser("inspect").splitlines()
    assert first.startswith("blank: ")
    assert last == "(1 fault at 1280x720; console has 1 error; network has 1 failure)"


def test_faults_in_frames_and_shadow_roots(browser, site):
    inner = site.page("<p style='color: #fafafa'>Framed", host="localhost")
    browser.open(f"""<iframe src={inner}></iframe><div><template shadowrootmode=open>
    <style>p {{ color: #f0f0f0 }}</style><p>Shadowed</template></div>""")
    text = browser("inspect")
    assert '"Framed"' in text and 'rule "{ color: #fafafa }" {attribute}' in text
    assert '"Shadowed"' in text and '"p { color: #f0f0f0 }"' in text


def test_an_element_has_the_rules_that_win_and_lose(broken):
    text = broken("inspect", ".hint", "color", "fontSize", "colour")
    assert 'color: "rgb(238, 238, 238)"\nfont-size: "16px"' in text
    assert 'rule "p { color: black }" {css/app.css:8,overridden}' in text
    assert "contrast 1.1:1" in text and '(no CSS property: "colour")' in text
    assert re.search(
        r'covered by \[\d+\] element "div.veil" \{100%,invisible\}', broken("inspect", "Buy")
    )
    assert re.search(r'cut off by \[\d+\] element "div.card"', broken.act("Details", "inspect"))


def test_a_hidden_element_is_found_by_its_text_and_important_wins(browser):
    browser.open("""<style>.menu { display: none !important }</style>
    <div class=menu style="display: block"><a href=/ class=out>Sign out now</a></div><input type=password value=a>""")
    text = browser("inspect", "Sign out")
    assert re.search(
        r'hidden by \[\d+\] element "div.menu" \{display: none\}\n rule ".menu { display: none !important',
        text,
    )
    assert browser.run("inspect", "nowhere").err.startswith("cave_unknown_uid: nothing matches")
    assert browser.run("inspect", "input[value^=a]").status == 2


def test_refusals_name_what_clips_or_covers(browser):
    browser.open("""<div class=card style="overflow: clip; height: 20px"><button style="margin-top: 20px">Pay</button></div>
    <div class=bar style="overflow: clip; height: 20px"><button style="margin-top: 19px; height: 40px">Half</button></div>
    <button style="width: 200px; height: 60px">Neighbour</button>
    <p style="position: relative"><button>Buy</button><i class=veil style="position: absolute; inset: 0"></i>""")
    assert re.search(r'is cut off by \[\d+\] element "div.card"', browser.refused("Pay", "click"))
    assert re.search(r'is cut off by \[\d+\] element "div.bar"', browser.refused("Half", "click"))
    assert re.search(r'is covered by \[\d+\] element "i.veil"', browser.refused("Buy", "click"))


def test_a_flow_checks_that_a_sound_page_stays_sound(browser, site, tmp_path):
    browser("snapshot", site.page("<p>Price", "/shop"))
    browser("flow", "start")
    browser.act("inspect", "page")
    browser("flow", "save", tmp_path / "f.toml")
    browser("flow", "run", tmp_path / "f.toml")
    site.page("<p style='color: #fff'>Price", "/shop")
    assert "1 fault: low contrast" in browser.run("flow", "run", tmp_path / "f.toml").err
