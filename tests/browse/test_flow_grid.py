"""`--grid`, against the real chromedriver and against a hub that answers as Selenium Grid does."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import httpx2
import pytest

from tests.support.cli import PROGRAM
from tests.support.site import Site, eventually

FLOW = """version = 1
url = "{url}"
[[steps]]
on = "Order"
do = "fill"
with = "{{order}}"
[[steps]]
on = "Send"
do = "click"
"""
pytestmark = pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs chromedriver")


@pytest.fixture(scope="module")
def driver():
    with subprocess.Popen(
        ["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            said = next(line for line in process.stdout if "successfully" in line)
            url = "http://127.0.0.1:" + re.search(r"port (\d+)", said)[1]
            with httpx2.Client(base_url=url, trust_env=False, timeout=60) as http:
                yield http
                http.get("/shutdown")
        finally:
            process.terminate()


def lent(driver):
    return driver.get("/sessions").json()["value"]


@pytest.fixture
def flow(site, tmp_path):
    url = site.page(
        '<input aria-label=Order id=o><button onclick="report(o.value); this.remove()">Send</button>'
    )
    (file := tmp_path / "send.toml").write_text(FLOW.format(url=url))
    return file


@pytest.fixture
def hub(driver):
    """It has one slot, relays CDP, and gives an address that only its own network knows."""

    def new_session(request):
        wanted = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        if lent(driver):
            return request.reply(json.dumps({"value": {"message": "no free slot"}}), 500)
        value = driver.post("/session", json=wanted).json()["value"]
        address = value["capabilities"].pop("goog:chromeOptions")["debuggerAddress"]
        port, path = int(address.rpartition(":")[2]), f"/session/{value['sessionId']}"
        value["capabilities"]["se:cdp"] = f"ws://127.0.0.1:{server.unused_port}{path}/se/cdp"
        server.route(f"{path}/se/cdp", lambda request: relay(request, port))
        request.server.route(
            f"/wd/hub{path}", lambda request: request.reply(driver.delete(path).content)
        )
        return request.reply(json.dumps({"value": value}))

    with Site() as server, socket.create_server(("127.0.0.1", 0)) as unused:
        server.unused_port = unused.getsockname()[1]
        server.route("/wd/hub/session", new_session)
        yield server.url("/wd/hub")


def relay(request, port):
    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(2**16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    version = httpx2.get(f"http://127.0.0.1:{port}/json/version", trust_env=False).json()
    head = [f"GET {urlsplit(version['webSocketDebuggerUrl']).path} HTTP/1.1"]
    head += [f"{name}: {value}" for name, value in request.headers.items()]
    with socket.create_connection(("127.0.0.1", port)) as chrome:
        chrome.sendall("\r\n".join([*head, "", ""]).encode())
        threading.Thread(target=pump, args=(chrome, request.connection), daemon=True).start()
        pump(request.connection, chrome)


def test_a_browser_is_borrowed_and_given_back(browser, site, flow, driver):
    said = browser("flow", "run", flow, "--param", "order=A", "--grid", driver.base_url)
    assert said == "(2 of 2 steps done)\n" and site.reported(1) == ["A"]
    assert not lent(driver) and "flow-" not in browser("status")


def test_a_hub_with_one_slot_does_every_row(browser, site, flow, driver, hub, tmp_path):
    (data := tmp_path / "data.csv").write_text("order\nA\nB\n")
    said = browser("flow", "run", flow, "--each", data, "--jobs", 2, "--grid", hub)
    assert "2 done; the grid lent only 1 browser" in said
    assert site.reported(2) == ["A", "B"] and not lent(driver)


def test_one_that_is_still_starting_is_given_back_too(shared_cli, flow, site):
    asked, go_on, given_back = threading.Event(), threading.Event(), threading.Event()

    def new_session(request):
        asked.set()
        go_on.wait(30)
        request.reply(json.dumps({"value": {"sessionId": "late"}}))

    site.route("/session", new_session)
    site.route("/session/late", lambda request: (given_back.set(), request.reply("{}")))
    words = [PROGRAM, "flow", "run", flow, "--param", "order=A", "--grid", site.url()]
    with subprocess.Popen(words, env=shared_cli.env) as running:
        assert asked.wait(30)
        os.kill(running.pid, signal.SIGKILL)
    threading.Timer(0.3, go_on.set).start()
    assert eventually(given_back.is_set)


def test_the_sessions_rules_hold_in_a_borrowed_browser(browser, site, flow, driver):
    own = ("--session", "ruled")
    browser("snapshot", "about:blank", "--deny-action", "fill", *own)
    ran = browser.run("flow", "run", flow, "--param", "order=A", "--grid", driver.base_url, *own)
    browser("close", *own)
    assert ran.err.startswith("cave_policy_denied: nothing was run") and not lent(driver)


def test_what_is_no_grid_is_named(browser, site, flow):
    words = ("flow", "run", flow, "--param", "order=A", "--grid")
    assert "does not answer as WebDriver" in browser.run(*words, site.url()).err
    for url in ("127.0.0.1:1", "http://127.0.0.1:99999", "http://[x"):
        assert "the grid is no URL" in browser.run(*words, url).err
