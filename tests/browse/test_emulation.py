"""resize, emulate, reload hard and grant."""

import json
import struct
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from browse.page.conditions import Conditions, read_changes
from cavebase.errors import UsageError

PHONE = '<meta name=viewport content="width=device-width,initial-scale=1">'


@pytest.fixture
def browser(browser):
    yield browser
    browser.act("emulate", "reset")


def value(browser, expression):
    return json.loads(browser("eval", expression))


def matching(browser, *queries):
    return value(browser, f"{list(queries)}.map(query => matchMedia(query).matches)")


def test_a_new_size_reports_what_the_layout_did(browser):
    browser.open("""<style>button {display: none} @media (width < 500px) {button {display: block} nav {display: none}}</style>
    <nav><a href=/a>Pricing</a></nav><button>Menu</button><p style="width: 500px; margin: 0">Wide""")
    changes = browser.act("resize", "390x844")
    assert 'note "emulating 390x844; the page scrolls sideways by' in changes
    assert 'button "Menu"' in changes and "- navigation" in changes
    assert value(browser, "[innerWidth, innerHeight]") == [390, 844]
    browser.act("emulate", "reset")
    assert value(browser, "[innerWidth, innerHeight]") == [1280, 720]


def test_dark_says_whether_the_page_followed(browser):
    browser.open(
        "<style>@media (prefers-color-scheme: dark) {body {background: #111; color: #eee}}</style>Hi"
    )
    assert "the background went from #ffffff to #111111" in browser.act("emulate", "dark")
    browser.act("emulate", "light")
    browser.open("Hi")
    assert "colours did not change" in browser.act("emulate", "dark")


def test_conditions_add_up_reach_new_tabs_and_frames_and_are_reset(browser, site):
    queries = "print", "(prefers-reduced-motion)", "(pointer: coarse)", "(hover: none)"
    about = "[navigator.language, (1.5).toLocaleString(), new Date(0).getHours()].join(' ')"
    browser.open("Hi")
    before = value(browser, about)
    browser.act("emulate", "print", "reduced-motion", "--then", "emulate", "touch de_de Asia/Tokyo")
    assert matching(browser, *queries) == [True] * 4
    frame = site.page(f"<script>report({about})</script>", host="localhost")
    browser("tabs", "open", site.page(f"<iframe src={frame}></iframe>"))
    assert site.reported(1) == ["de-DE 1,5 9"] == [value(browser, about)]
    assert site.requests[-1][1]["Accept-Language"].startswith("de-DE,de")
    assert "emulating nothing" in browser.act("emulate", "reset", "--then", "reload")
    assert matching(browser, *queries) == [False] * 4
    assert value(browser, about) == before
    assert "Chrome" in value(browser, "navigator.userAgent")


@pytest.mark.parametrize("meta", [PHONE, ""], ids=["viewport", "zoomed out"])
def test_a_phone_takes_clicks_wherever_its_page_is_panned(browser, site, meta):
    page = site.page(f"""{meta}<div style="width: 900px; height: 3000px; position: relative">
    <button onclick=report('near')>Near</button>
    <button onclick=report('side') style="position: absolute; right: 0; top: 1200px">Side</button>
    <button onclick=report('far') style="position: absolute; right: 0; bottom: 0">Far</button></div>""")
    browser.act("emulate", "iPhone 15", "--then", "open", page)
    for name in ("Side", "Far", "Near"):
        browser.act(name, "click")
    assert site.reported(3) == ["side", "far", "near"]
    assert "iPhone" in site.requests[0][1]["User-Agent"]
    if meta:
        picture = Path(json.loads(browser("screenshot", "--json"))["path"]).read_bytes()
        assert struct.unpack(">II", picture[16:24]) == (393, 852)
        browser("screenshot", "--full")
        assert matching(browser, "(hover: none)", "(width: 393px)") == [True, True]


def test_offline_shows_in_every_view_and_can_be_left_from_an_error_page(browser):
    browser.open("<script>onoffline = () => document.body.append('No connection')</script><p>Hi")
    assert "No connection" in browser.act("emulate", "offline")
    assert "(offline; " in browser("snapshot")
    assert "emulate offline" in browser.run("act", "reload").err
    assert "Hi" in browser.act("emulate", "online", "--then", "reload")


REACH = "fetch('/report?x').then(() => 'network', () => 'none')"
WORKERS = {
    "dedicated": (
        f"onmessage = () => {REACH}.then(postMessage)",
        "void (worker = new Worker('/w.js'))",
        "new Promise(done => { worker.onmessage = e => done(e.data); worker.postMessage(0) })",
    ),
    "service": (
        f"onactivate = () => clients.claim(); onfetch = e => e.respondWith({REACH}.then(t => new Response(t)))",
        "const all = navigator.serviceWorker; all.register('/w.js'); await new Promise(done => all.oncontrollerchange = () => done())",
        "fetch('/ask').then(r => r.text())",
    ),
}


@pytest.mark.parametrize("kind", WORKERS)
def test_workers_are_offline_too(browser, site, kind):
    source, start, ask = WORKERS[kind]
    site.route("/w.js", source, Content_Type="text/javascript")
    browser.open("Hi")
    browser("eval", start)
    assert value(browser, ask) == "network"
    browser.act("emulate", "offline")
    assert value(browser, ask) == "none"
    browser.act("emulate", "online")
    assert value(browser, ask) == "network"


def test_a_slow_network_delays_requests(browser):
    browser.open("Hi")
    browser.act("emulate", "slow")
    timed = "(async at => (await fetch('/report?x'), performance.now() - at))(performance.now())"
    assert value(browser, timed) > 500


def test_a_hard_reload_skips_the_cache(browser, site):
    kept = {"Cache_Control": "max-age=999, immutable"}
    site.route("/data", "old", **kept)
    browser.open(
        "<body><script>fetch('/data').then(r => r.text()).then(t => document.body.append(t))</script>"
    )
    site.route("/data", "new", **kept)
    assert "new" not in browser.act("reload")
    assert "new" in browser.act("reload", "hard")


LOCATE = "navigator.geolocation.getCurrentPosition(at => report(at.coords.latitude), () => {})"


def test_a_denied_permission_names_its_remedy_and_can_be_granted(browser, site):
    paste = "navigator.clipboard.writeText('hi').then(() => navigator.clipboard.readText()).then(report, () => {})"
    browser.open(
        f'<button onclick="{paste}">Paste</button><button onclick="{LOCATE}">Find</button>'
    )
    assert "`grant clipboard`" in browser.act("Paste", "click")
    assert "`grant location`" in browser.act("Find", "click")
    browser.act(
        "grant", "clipboard", "location", "--then", "Paste", "click", "--then", "Find", "click"
    )
    assert site.reported(2) == ["hi", "51.4779"]
    browser.act("emulate", "reset")
    assert "denied" in browser.act("Find", "click")


def test_a_location_that_is_asked_for_at_the_start(browser, site):
    browser.open(f"<script>{LOCATE}</script>")
    assert "denied permission to know the location" in browser.act("reload")
    browser.act("emulate", "-33.86, 151.2", "--then", "reload")
    assert site.reported(1) == ["-33.86"]


def test_bad_words_change_nothing(browser):
    browser.open("Hi")
    for words in (["resize", "9"], ["emulate", "drak"], ["grant", "camera"], ["reload", "x"]):
        assert browser.run("act", "emulate", "dark", "--then", *words).status == 2
    assert "no time zone" in browser.refused("emulate", "dark", "Mars/Olympus")
    assert matching(browser, "(prefers-color-scheme: dark)") == [False]


def test_a_flow_sets_its_conditions_anew_each_time(browser, site, tmp_path):
    page = site.page("<button onclick='report(innerWidth); this.after(`Sent`)'>Send</button>")
    browser("snapshot", page)
    browser("flow", "start")
    browser.act("resize", "400x600", "--then", "Send", "click", "--then", "emulate", "offline")
    browser("flow", "save", tmp_path / "f.toml")
    browser("flow", "run", tmp_path / "f.toml")
    assert site.reported(2) == ["400", "400"]
    assert "'width': 400" in browser("flow", "export", tmp_path / "f.toml")


@given(st.lists(st.text("darkiphone de-DE/_,.0123456789x=", max_size=12), min_size=1, max_size=3))
def test_any_words_are_read_or_refused(words):
    try:
        conditions = Conditions()._replace(**read_changes(words))
    except UsageError:
        return
    assert conditions != Conditions()
