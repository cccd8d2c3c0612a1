"""Sessions in one Chrome, and all that must stay apart between them."""

import asyncio
import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path

import pytest

from browse.actions.devices import Mouse
from browse.chrome import rest
from browse.chrome.context import ContextBrowser, may_share
from browse.chrome.platform import is_running
from browse.chrome.shared_chrome import kind_of
from browse.options import Options
from browse.page.frames import value_of
from browse.page.geometry import Point
from policies.domains import Domains
from tests.support import pdfs
from tests.support.cli import PROGRAM, Cli
from tests.support.driver import Driver
from tests.support.servers import MockProxy
from tests.support.site import eventually

_numbers = count()
STORE = """(async () => {
  document.cookie = 'who=NAME'; localStorage.who = 'NAME';
  await caches.open('NAME'); await new Promise(done => indexedDB.open('NAME').onsuccess = done);
})()"""
STORED = """(async () => [document.cookie, localStorage.who, await caches.keys(),
  (await indexedDB.databases()).map(each => each.name)])()"""
WORKERS = {
    "shared": "onconnect = e => ask().then(text => e.ports[0].postMessage(text))",
    "service": "onmessage = e => e.waitUntil(ask().then(text => e.source.postMessage(text)))",
    "worker": "ask().then(postMessage)",
}
FETCHED = """(async () => {
  const heard = port => new Promise(done => port.onmessage = e => done(e.data));
  const worker = await navigator.serviceWorker.register('/service.js');
  (worker.installing || worker.waiting || worker.active).postMessage(0);
  return Promise.all([fetch('/data').then(r => r.text()), heard(new Worker('/worker.js')),
    heard(new SharedWorker('/shared.js').port), heard(navigator.serviceWorker)]);
})()"""


class Session(Driver):
    def __init__(self, cli, site=None):
        super().__init__(cli, site)
        self.name = f"s{next(_numbers)}"

    def run(self, *args):
        return super().run(*args, "--session", self.name)

    def value(self, expression):
        return json.loads(self("eval", expression, "--json"))["result"]

    @property
    def pid(self):
        sessions = self.cli.json("status")["sessions"]
        return next(each["browser_pid"] for each in sessions if each["name"] == self.name)


@pytest.fixture(scope="module")
def trio(tmp_path_factory):
    """The first has Chrome's default context, which works differently from the others."""
    with Cli(tmp_path_factory.mktemp("sharing")) as cli:
        sessions = [Session(cli) for _ in range(3)]
        for each in sessions:
            each("snapshot", "about:blank")
        assert len({each.pid for each in sessions}) == 1
        yield sessions


@pytest.fixture
def everyone(trio, site):
    for each in trio:
        each.site = site
    return trio


def test_cookies_storage_and_saved_state(everyone, site, tmp_path):
    url = site.page("")
    for each in everyone:
        each("snapshot", url)
        each("eval", STORE.replace("NAME", each.name))
    for each in everyone:
        assert each.value(STORED) == [f"who={each.name}", each.name, [each.name], [each.name]]
    first, second, third = everyone
    second("state", "save", file := tmp_path / "state.json")
    assert {name for name in (s.name for s in everyone) if f'"{name}"' in file.read_text()} == {
        second.name
    }
    third("state", "load", file)
    assert third.value(STORED)[:2] == [f"who={second.name}", second.name]
    assert first.value(STORED)[:2] == [f"who={first.name}", first.name]


def test_tabs_popups_and_dialogs(everyone, site):
    first, second, third = everyone
    second.open(f"<a target=_blank href='{site.page('<p>Popup')}'>More</a>")
    assert "Popup" in second.act("More", "click")
    assert [len(each("tabs").splitlines()) for each in everyone] == [1, 2, 1]
    second("tabs", "close")
    third.open("<button onclick=confirm('Mine')>Go</button>")
    assert "Mine" in third.act("Go", "click")
    assert "Mine" not in first.open("<p>Free") + second.open("<p>Free")
    third.act("page", "accept")


def test_downloads(everyone, site):
    targets = dict(zip(everyone, ("_self", "f", "_blank"), strict=True))

    def download(session):
        url = site.route(
            f"/{session.name}", session.name, Content_Disposition="attachment; filename=a.txt"
        )
        link = f"<iframe name=f hidden></iframe><a href='{url}' target={targets[session]}>Get</a>"
        session("snapshot", site.page(link, f"/{session.name}.html"))
        told = session.act("Get", "click") + session("snapshot")
        paths = [line.split('"')[1] for line in told.splitlines() if line.startswith("download")]
        return [Path(path).read_text() for path in paths]

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(download, everyone)) == [[each.name] for each in everyone]


def test_permissions(everyone, site):
    url, state = (
        site.page(""),
        "navigator.permissions.query({name: 'geolocation'}).then(p => p.state)",
    )
    for each in everyone:
        each("snapshot", url)
    for granted in everyone[:2]:
        granted.act("grant", "location")
        everyone[2].act("emulate", "reset")
        assert [each.value(state) == "granted" for each in everyone] == [
            each is granted for each in everyone
        ]
        granted.act("emulate", "reset")


def test_mocks_also_in_workers(everyone, site):
    for name, script in WORKERS.items():
        ask = "const ask = () => fetch('/data').then(reply => reply.text());"
        site.route(f"/{name}.js", ask + script, Content_Type="text/javascript")
    site.route("/data", "real")
    url = site.page("")
    for each in everyone:
        each("snapshot", url)
    for each in everyone[:2]:
        each.act("mock", f"/data 200 {each.name}")
    answers = [each.value(FETCHED) for each in everyone]
    for each in everyone[:2]:
        each.act("mock", "off")
    assert answers == [[everyone[0].name] * 4, [everyone[1].name] * 4, ["real"] * 4]


def test_the_clipboard(everyone):
    first, second, third = everyone
    page = """<input aria-label=From value=NAME><input aria-label=To id=to>
      <button onclick="navigator.clipboard.writeText('written')">Copy</button>
      <script>seen = []; addEventListener('paste', e => seen.push(e.clipboardData.getData('text')))</script>"""
    for each in everyone:
        each.open(page.replace("NAME", each.name))
    for each in (first, second):
        each.act("From", "press", "Control+a", "Control+c")
    told = [each.act("To", "press", "Control+v") for each in everyone]
    assert [each.value("[to.value, seen]") for each in everyone] == [
        [first.name, [first.name]],
        [second.name, [second.name]],
        ["", []],
    ]
    assert "nothing was pasted" in told[2]
    third.act("Copy", "click", "--then", "To", "press", "Control+v")
    assert third.value("to.value") == "written"
    assert "--unshared" in third.refused("grant", "clipboard")


def test_headers_logins_and_passwords(everyone, site):
    first, url = everyone[0], site.page("<input type=password aria-label=Key><p>hunter2-x9")
    guest = Session(first.cli)
    guest("snapshot", url, "--header", "X-Key: guest", "--auth", "ann:pw-77-long")
    assert guest.pid == first.pid

    def guarded(request):
        if request.headers["Authorization"]:
            return request.reply("<p>Inside")
        return request.reply("<p>Outside", 401, WWW_Authenticate='Basic realm="r"')

    assert "Inside" in guest("snapshot", site.route("/guarded", guarded))
    guest("snapshot", url)
    guest.act("Key", "fill", "hunter2-x9")
    assert site.requests[0][1]["X-Key"] == "guest"
    site.requests.clear()
    assert "Inside" not in first.run("snapshot", site.url("guarded")).out
    first("snapshot", url)
    assert first.value("document.querySelector('input').value") == ""
    sent = [headers for path, headers in site.requests if path != "/favicon.ico"]
    assert sent and not any(each["X-Key"] or each["Authorization"] for each in sent)
    guest("close")


def test_rules_and_proxies(cli, site):
    url = site.page("")
    reach = f"""Promise.all(['127.0.0.1', 'localhost'].map(host => new Promise(done =>
      new WebSocket(`ws://${{host}}:{site.server_port}/NAME`).onclose = done)))"""
    by_address, by_name = Session(cli), Session(cli)
    by_address("snapshot", url, "--allow-domain", "127.0.0.1")
    by_name("snapshot", url.replace("127.0.0.1", "localhost"), "--allow-domain", "localhost")
    assert by_address.pid == by_name.pid
    for each, host in ((by_address, "127.0.0.1"), (by_name, "localhost")):
        each("eval", reach.replace("NAME", each.name))
        hosts = {h["Host"].split(":")[0] for path, h in site.requests if path == f"/{each.name}"}
        assert hosts == {host}
        each("close")  # the second goes on without the first, and its proxy
    with MockProxy() as one, MockProxy() as other:
        sessions = {Session(cli): one, Session(cli): other}
        for each, proxy in sessions.items():
            each("snapshot", site.url(each.name), "--proxy", proxy.url())
        assert len({each.pid for each in sessions}) == 1
        for each, proxy in sessions.items():
            pages = [target for target in proxy.targets() if target.startswith(site.url("s"))]
            assert pages == [site.url(each.name)]


def test_a_frozen_page_touches_no_other_session(everyone, site):
    first, second, third = everyone
    url = site.page("<h1>Here</h1>")
    for each in everyone:
        each("snapshot", url)
    with ThreadPoolExecutor() as pool:
        loop = "navigator.sendBeacon('/report?begun'); while (true);"
        stuck = pool.submit(second.run, "eval", loop, "--timeout", 60000)
        site.reported(1)
        assert "# Here" in first("snapshot") and "# Here" in third("snapshot")
        second("close")
        assert "the browser has gone" in stuck.result().err
    assert "# Here" in third("snapshot")
    assert "# Here" in second("snapshot", url) and second.pid == first.pid


def test_the_first_may_leave_and_a_crash_is_told_to_all_who_stay(cli, site):
    first, second, third = sessions = [Session(cli) for _ in range(3)]
    site.route(
        "/ticker.js", "setInterval(() => fetch('/report?tick'), 20)", Content_Type="text/javascript"
    )
    url = site.page("<button>Go</button><input aria-label=Text value=copied>")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda each: each("snapshot", url), sessions))
    (chrome,) = {each.pid for each in sessions}
    os.kill(chrome, signal.SIGKILL)
    for each in sessions:
        assert "the browser has gone" in each.run("act", "1", "click").err
        assert "[3] button" in each("snapshot", url)
    first("eval", "document.cookie = 'a=1'; navigator.serviceWorker.register('/ticker.js'); 0")
    first.act("Text", "press", "Control+a", "Control+c")
    site.reported(1)
    first("close")
    third("close")

    def has_stopped():
        ticks = len(site.reports)
        second("eval", "new Promise(done => setTimeout(done, 300))")
        return len(site.reports) == ticks

    assert eventually(has_stopped)
    second.act("grant", "clipboard")
    assert second.value("navigator.clipboard.readText()") == ""
    first("snapshot", url)
    chrome = second.pid
    assert first.value("document.cookie") == "" and first.pid != chrome
    second("close")
    assert not is_running(chrome)


def test_a_pdf_in_a_later_session(everyone, site):
    url = site.route(
        "/a.pdf", pdfs.written(pdfs.text("Off the record")), Content_Type="application/pdf"
    )
    assert "Off the record" in everyone[2]("snapshot", url)


def test_a_flows_jobs_share_the_chrome_and_not_their_cookies(everyone, site, tmp_path):
    first, chromes = everyone[0], set()

    def send(request):
        sessions = first.cli.json("status")["sessions"]
        chromes.update(each["browser_pid"] for each in sessions if each["browser_pid"])
        site.reports.append((request.path.partition("=")[2], request.headers["Cookie"]))
        request.reply("<p role=status>Received")

    site.route("/send", send)
    form = "<input name=n aria-label=Order oninput=\"document.cookie = 'who=' + value\">"
    owner = Session(first.cli)
    page = site.page(f"<form action=/send>{form}<button>Send</button></form>")
    owner.act("open", page, "--then", "Order", "fill", "X-1", "--then", "Send", "click")
    owner("flow", "save", flow := tmp_path / "send.toml", "--param", "order=X-1")
    (data := tmp_path / "orders.csv").write_text("order\nA-1\nB-2\nC-3\n")
    assert "3 done" in owner("flow", "run", flow, "--each", data, "--jobs", 3)
    assert sorted(site.reports) == [(each, f"who={each}") for each in ("A-1", "B-2", "C-3", "X-1")]
    assert chromes == {first.pid}
    owner("close")


@pytest.mark.skipif(not rest.FOLDS, reason="windows are folded only on Linux")
def test_a_page_has_its_whole_size_after_a_rest(site, private_home, monkeypatch):
    inner = site.page("<body style='margin:0;height:50px' onclick=report(1)>", host="localhost")
    url = site.page(
        f"<iframe src={inner} style='position:fixed;bottom:0;left:0;height:50px'></iframe>"
    )

    async def steps(browser):
        tab = await browser.tab()

        async def until(expression):
            while not await value_of(tab.session.send("Runtime.evaluate", expression=expression)):
                await asyncio.sleep(0.02)

        await tab.session.call("Page.navigate", url=url)
        await until("frames.length && document.readyState == 'complete'")
        for height in (120, rest._FOLDED_HEIGHT):  # at the first, a strip of the page shows
            monkeypatch.setattr(rest, "_FOLDED_HEIGHT", height)
            browser.rest()
            await until("outerHeight < 200")
            await browser.wake()
            await until("outerHeight == 720 && innerHeight == 720")
            await tab.session.call("Page.captureScreenshot")
            site.reports.clear()
            mouse = Mouse(tab.session)
            mouse.press(Point(20, 700))
            await mouse.release(Point(20, 700))
            assert await asyncio.to_thread(site.reported, 1) == ["1"]

    async def run():
        async with AsyncExitStack() as stack:
            for _ in range(2):
                stack.push_async_callback((browser := ContextBrowser(Options())).close)
                await browser.start(Cli(private_home).env, os.fspath(private_home))
            await asyncio.wait_for(steps(browser), 60)

    asyncio.run(run())


def test_who_may_share_and_with_whom():
    assert may_share(Options(login="shop", proxy="http://localhost:1"))
    for options in ({"headed": True}, {"profile": "/p"}, {"cdp": "auto"}, {"unshared": True}):
        assert not may_share(Options(**options))
    env = {"CAVEMAN_BROWSE_CHROME": PROGRAM}
    usual = kind_of(Options(), env)
    assert kind_of(Options(auth=("a", "b"), state="/s"), env | {"PWD": "/elsewhere"}) == usual
    others = [
        Options(insecure=True),
        Options(is_confined=True),
        Options(viewport=(800, 600)),
        Options(proxy="http://localhost:1"),
        Options(domains=Domains(deny=frozenset(["localhost"]))),
    ]
    kinds = [kind_of(each, env) for each in others]
    kinds += [kind_of(Options(), env | {name: "x"}) for name in ("TZ", "https_proxy", "LANG")]
    assert len({usual, *kinds}) == len(kinds) + 1


@pytest.mark.skipif(not rest.FOLDS, reason="windows are folded only on Linux")
def test_in_a_crowd_all_but_the_last_used_soon_rest(cli, site):
    watcher = (
        "<button onclick=report('clicked')>Go</button><script>const timer = setInterval(() => {"
        " if (outerHeight && outerHeight < 200) { clearInterval(timer); report('%s') } }, 50)</script>"
    )
    for name in ("first", "second", "third"):
        cli("snapshot", site.page(watcher % name), "--session", name)
    assert site.reported(1)[0] == "first"
    cli("act", "Go", "click", "--session", "first")
    assert "clicked" in site.reported(2)
