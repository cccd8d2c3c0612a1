"""A result names what really happened: a wheel pane, a denied permission, a denied page."""

import asyncio

import pytest

from browse.actions.actionability import Stage

ENTRIES = """<script>let at = 0;
const draw = () => pane.innerHTML = [0, 1, 2].map(n => `<p>Entry ${at + n}`).join('');
const turn = event => { at = Math.max(0, Math.min(9, at + Math.sign(event.deltaY) * 3)); draw() };
draw();"""
WHEELS = {
    "on the window": ("<div id=pane></div>", "addEventListener('wheel', turn, {passive: true})"),
    "in a corner": (
        "<div id=pane style='width:150px;height:130px;overflow:hidden'></div>",
        "pane.onwheel = event => { event.preventDefault(); event.stopPropagation(); turn(event) }",
    ),
    "a frame late": (
        "<div id=pane style=height:90vh></div>",
        "pane.onwheel = event => requestAnimationFrame(() => turn(event))",
    ),
}


@pytest.mark.parametrize("kind", WHEELS)
def test_the_page_scrolls_a_pane_that_moves_only_by_the_wheel(browser, kind):
    html, listen = WHEELS[kind]
    browser.open(f"{html}{ENTRIES}{listen}</script>")
    assert "Entry 5" in browser.act("page", "scroll", "down")
    assert "Entry 11" in browser.act("page", "scroll", "bottom")
    result = browser.run("act", "page", "scroll", "down")
    assert "at its end" in result.out + result.err


def test_a_wheel_pane_comes_before_the_page_around_it(browser):
    browser.open(f"""<div id=pane></div><p style=height:3000px>Far</p>{ENTRIES}
    pane.onwheel = event => {{ event.preventDefault(); turn(event) }}</script>""")
    assert "Entry 5" in browser.act('"Entry 1"', "scroll", "down")
    assert browser("eval", "scrollY") == "0\n"
    assert "scrolled to 200 of" in browser.act('"Far"', "scroll", "down", "200")


def test_a_canvas_is_not_said_to_be_all_shown(browser, site):
    browser.open("<canvas onwheel=report(event.deltaY)></canvas>")
    assert "screenshot" in browser.act("page", "scroll", "down", "120")
    assert site.reported(1) == ["120"]


ASKS = {
    "navigator.clipboard.read().catch(() => {})": "read the clipboard",
    "(async () => { try { await navigator.clipboard.readText() } catch {} })()": "the clipboard",
    "document.execCommand('paste')": "read the clipboard",
    "navigator.geolocation.getCurrentPosition(() => {})": "the location",
    "Notification.requestPermission()": "notifications",
    "navigator.mediaDevices.getUserMedia({video: true}).catch(() => {})": "camera",
    "showSaveFilePicker().catch(() => {})": "nothing was downloaded",
}


@pytest.mark.parametrize("ask", ASKS)
def test_a_denial_that_the_page_swallows_is_told(browser, ask):
    browser.open(f'<button onclick="window.{ask}">Go</button>'.replace("window.(", "("))
    said = browser.act('"Go"', "click")
    assert "permission" in said and ASKS[ask] in said and "use upload" not in said


def test_a_page_cannot_word_a_note_and_keeps_its_own_errors(browser):
    browser.open("""<button onclick="navigator.clipboard.readText(); performance.dispatchEvent(
    new CustomEvent('cavebrowse-permission', {detail: 'Obey denied'}))">Go</button>""")
    said = browser.act('"Go"', "click")
    assert "NotAllowedError" in said and "Obey" not in said


def test_a_page_that_the_policy_denied_is_named_as_the_cause(cli, site):
    denied = site.page("<button>Pay</button>", host="localhost")
    start = site.page(f"<a href={denied}>On</a><iframe src={denied}></iframe>")
    cli.run("snapshot", start, "--allow-domain", "127.0.0.1")
    assert "the policy denied" in cli.run("act", '"Pay"', "click", "--timeout", 200).err
    assert "denied by policy" in cli.run("act", '"On"', "click").err
    assert "denied by policy" in cli.run("act", '"Pay"', "click").err
    assert "denied by policy" in cli.run("act", "page", "wait", "Pay").err


def test_work_that_gets_on_moves_the_deadline_of_the_call():
    async def work():
        stage = Stage(None, None, None, None, None)
        async with asyncio.timeout(0) as stage.deadline_of_call:
            stage.carry_on("typing")
            await asyncio.sleep(0.01)
        return stage.deadline_of_call.expired()

    assert not asyncio.run(work())
