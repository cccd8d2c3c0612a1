"""Flows through MCP and HTTP, and as a test in the real Playwright."""

import os
import runpy
import shutil

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.support.desk import desk
from tests.support.doors import serving, stdio_host

STEPS = [['"Close" in "TK-20"', "click"], ["Reason", "fill", "Solved"], ["Confirm", "click"]]
WIDGETS = """<div><p>Digest</p><div class="toggle-switch on" role=switch aria-checked=true style="width:40px;height:20px;cursor:pointer"
onclick="this.ariaChecked = false; report('digest')"><div class=toggle-knob></div></div></div>
<label>Size <select onchange=report(value)><option>S<option>L</select></label>
<button data-action=pin-note onclick="report('pin'); this.remove()"><svg width=9 height=9></svg></button>
<input aria-label=Find onkeydown="event.key === 'Escape' && report('esc')">
<button onclick="report(event.shiftKey + prompt('Why?')); this.remove()">Ask</button><iframe src={}></iframe>"""


def test_mcp(cli, site):
    with stdio_host(cli) as host:
        assert "flow run" in host("browser_act", action="flow", text="--help")
        host("browser_act", steps=[["page", "open", site.page(desk([20, 204, 31]))], *STEPS])
        host("browser_act", action="flow", text="save close.toml --param ticket=TK-20")
        run = {"action": "flow", "text": "run close.toml --param 'ticket=TK-31'"}
        assert host("browser_act", **run) == "(3 of 3 steps done)"
        run["text"] = "run close.toml --param ticket=TK-2 --timeout 150"
        stopped = host.fails("cave_browser_action_failed", "browser_act", **run)
        assert "step 1 of 3" in stopped and "--from 2" in stopped and "TK-204" in stopped
        host.fails("cave_policy_denied", "browser_act", action="flow", text="save ../out.toml")
    assert site.reported(2) == ["TK-20: Solved", "TK-31: Solved"]


def test_http(cli, site):
    (cli.cwd / "data.csv").write_text("ticket\nTK-31\nTK-2\n")
    with serving(cli) as http:
        http.post("/v1/act", json={"steps": [["open", site.page(desk([20, 204, 31]))], *STEPS]})
        saved = http.post("/v1/flow/save", json={"file": "a.toml", "param": ["ticket=TK-20"]})
        assert saved.status_code == 200, saved.text
        ran = http.post("/v1/flow/run", json={"file": "a.toml", "each": "data.csv", "timeout": 500})
        outcomes = [row["outcome"] for row in ran.json()["result"]["rows"]]
        assert (ran.status_code, outcomes) == (422, ["done", "failed"])
        assert "def test_a(" in http.post("/v1/flow/export", json={"file": "a.toml"}).text
    assert site.reported(2) == ["TK-20: Solved", "TK-31: Solved"]


def test_an_export_does_in_playwright_what_was_recorded(browser, site, tmp_path, monkeypatch):
    def exported(name, *params):
        browser("flow", "save", flow := tmp_path / f"{name}.toml", *params)
        (script := tmp_path / f"{name}.py").write_text(browser("flow", "export", flow))
        browser("flow", "start")
        return runpy.run_path(script)[f"test_{name}"]

    monkeypatch.setenv("FLOW_TICKET", "TK-3")
    (note := tmp_path / "note.txt").write_text("hello")
    frame = site.page("<input type=file aria-label=Note onchange='report(files[0].name)'>")
    browser("flow", "start")
    browser("snapshot", site.page(desk([20, 31, 3]), "/desk"))
    browser.act(*STEPS[0], "--then", *STEPS[1], "--then", *STEPS[2])
    close = exported("close", "--param", "ticket=TK-20")
    browser.open(WIDGETS.format(frame))
    browser.act(
        *"switch uncheck --then Size select L --then Find press esc --then Ask click shift".split()
    )
    browser.act(
        "accept", 'it\'s "so"', "--then", "Note", "upload", note, "--then", "pin note", "click"
    )
    widgets = exported("widgets")
    recorded = sorted(site.reported(7)[1:])
    site.reports.clear()
    chrome = os.environ.get("CAVEMAN_BROWSE_CHROME") or shutil.which("chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chrome, channel="chromium").new_page()
        site.page(desk([31, 3, 20], "table", age=9), "/desk")
        close(page)
        widgets(page)
        site.page(desk([3, 31, 3]), "/desk")
        with pytest.raises(Error, match="strict mode"):
            close(page)
    assert sorted(site.reported(7)) == sorted(["TK-3: Solved", *recorded])
