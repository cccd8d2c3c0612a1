"""Checking a page through each front door."""

import json

from cavebrowse import Browser
from tests.support.doors import serving, stdio_host

PAGE = """<style>@media (prefers-color-scheme: dark) { body { background: #111 } }</style>
<p class=note>Thanks</p><button onclick="fetch('/buy', {method: 'POST', body: 'one'})">Buy</button>"""


def test_mcp(shared_cli, site):
    with stdio_host(shared_cli) as host:
        steps = [["emulate", "dark iphone"], ["open", site.page(PAGE)], ["page", "inspect"]]
        assert "low contrast" in host("browser_act", steps=steps)
        assert "2 faults at iphone" in host("browser_snapshot", view="inspect", query="contrast")
        one = host("browser_snapshot", view="inspect", under="body", query="background, color")
        assert 'color: "rgb(0, 0, 0)"' in one and "{ background: #111 }" in one
        assert '"p.note"' in host("browser_act", action="inspect", text=".note")
        host("browser_act", action="mock", text='POST /buy 402 {"why": "no funds"}')
        assert "{402,mocked}" in host("browser_act", action="click", uid="Buy")
        assert "no funds" in host("browser_snapshot", view="network", query="funds")
        host("browser_act", action="har", text="a.har")
    assert "no funds" in (shared_cli.cwd / "a.har").read_text()


def test_python_and_a_read_only_session(shared_cli, site, tmp_path, monkeypatch):
    monkeypatch.setenv("CAVEMAN_HOME", shared_cli.env["CAVEMAN_HOME"])
    with Browser(read_only=True) as browser:
        browser.snapshot(site.page(PAGE))
        assert browser.inspect() == "(nothing looks broken at 1280x720)"
        assert 'display: "block"' in browser.inspect(".note", "display")
        assert "saved" in browser.network(har=tmp_path / "a.har")
    assert json.loads((tmp_path / "a.har").read_text())["log"]["entries"]


def test_http(shared_cli, site):
    with serving(shared_cli) as http:
        mocks = http.post("/v1/network", json={"mock": "/buy", "status": 402}).json()
        assert mocks["mocks"] == [{"pattern": "/buy", "answer": "402", "count": 0}]
        steps = [["open", site.page(PAGE)], ["emulate", "dark"], ["Buy", "click"]]
        assert http.post("/v1/act", json={"steps": steps}).json()["ok"]
        [fault] = http.post("/v1/inspect", json={}).json()["faults"]
        one = http.post("/v1/inspect", json={"target": fault["uid"], "properties": "color"}).json()
        assert (one["element"], one["styles"]) == ("p.note", {"color": "rgb(0, 0, 0)"})
        first = http.post("/v1/network", json={}).json()["requests"][0]
        assert first["mocked"] and first["bodies"] == [{"sent": True, "text": "one"}]
