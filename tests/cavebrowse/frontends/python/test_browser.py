import asyncio
import inspect
import json
import os
import signal
import subprocess
import sys

import pytest

import cavebrowse
from cavebrowse import AsyncBrowser, Browser
from cavebrowse.frontends.python.browser import Options
from cavebrowse.operations import browser as table
from cavebrowse.operations.model import declared_in
from cavebrowse.operations.options import OPTIONS
from tests.support.cli import uid
from tests.support.doors import browser_pids, is_running
from tests.support.site import eventually


@pytest.fixture(autouse=True)
def same_service_as(cli, monkeypatch):
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", cli.env["PLAYWRIGHT_BROWSERS_PATH"])


def test_a_whole_visit(cli, site, tmp_path):
    with Browser(deny_domain=["localhost"], viewport="800x600", root=[tmp_path]) as browser:
        page = browser.snapshot(site.url("orders.html"), "ORD-0173")
        assert page.tokens_before > 100 * page.view_tokens
        changes = browser.act(int(uid(str(page), 'button "Review ORD-0173"')), "click")
        assert changes.settled and "ORD-0173 is reviewed" in changes.text
        assert json.loads(browser.recover(page.recovery_handle))["nodes"]
        assert browser.eval("[innerWidth, 'a b '.repeat(5000)]") == [800, "a b " * 5000]
        assert browser.screenshot().startswith(b"\x89PNG")
        assert "orders.html" in browser.network("orders") and "{active}" in browser.tabs()
        assert "0 messages" in browser.console("absent")
        browser.state("save", tmp_path / "state.json")
        assert "cookies" in json.loads((tmp_path / "state.json").read_text())

        with pytest.raises(cavebrowse.NotFoundError, match="step 2 of 2") as caught:
            browser.steps([('"Review ORD-0002"', "click"), (99999, "click")])
        assert "ORD-0002 is reviewed" in caught.value.output
        with pytest.raises(cavebrowse.DeniedError):
            browser.snapshot(site.url("orders.html", "localhost"))
        with pytest.raises(cavebrowse.PageError, match="nope"):
            browser.eval("nope")
        with pytest.raises(cavebrowse.UsageError):
            browser.act(1, "fly")
        (chrome,) = browser_pids(cli)
    assert not is_running(chrome)
    with pytest.raises(cavebrowse.UnavailableError, match="closed"):
        browser.snapshot()


def test_async_browsers_are_apart_keep_order_and_can_be_cancelled(site):
    async def visit():
        async with AsyncBrowser() as browser, AsyncBrowser() as other:
            await browser.snapshot(site.page("<script>n = 0</script><p>Count"))
            with pytest.raises(cavebrowse.UnavailableError):
                await other.snapshot()
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(browser.act("page", "wait", "never", timeout=300_000), 0.3)
            return await asyncio.gather(*(browser.eval("++n") for _ in range(10)))

    assert asyncio.run(visit()) == list(range(1, 11))


def test_a_session_is_held_again_after_the_service_dies(cli):
    with Browser() as browser:
        with pytest.raises(cavebrowse.UnavailableError):
            browser.snapshot()
        os.kill(cli.json("status")["pid"], signal.SIGKILL)
        assert eventually(lambda: not cli.json("status")["running"])
        assert browser.eval("1 + 1") == 2
        with Browser(session=cli.json("status")["sessions"][0]["name"]) as guest:
            guest.eval("window.seen = true")
        assert browser.eval("seen") is True
        (chrome,) = browser_pids(cli)
    assert not is_running(chrome)


def test_an_unknown_option_is_refused():
    with pytest.raises(cavebrowse.UsageError, match="did you mean allow_domain"):
        Browser(allow_domains=["example.com"])


def test_an_empty_allowlist_does_not_allow_everything():
    with pytest.raises(cavebrowse.UsageError, match="empty"):
        Browser(allow_domain=[])


@pytest.mark.parametrize("kind", [Browser, AsyncBrowser])
def test_the_methods_follow_the_table(kind):
    assert list(Options.__annotations__) == [param.name for param in OPTIONS]
    spelled_otherwise = {"json", "session", "words", "stray_flags", "steps", "output", "inline"}
    for operation in declared_in(table):
        if operation.name not in ("close", "status", "policy"):
            wanted = {p.name for p in operation.params if p not in OPTIONS} - spelled_otherwise
            wanted -= {"full"} if operation.name == "eval" else set()  # its default here
            if operation.name == "rows":  # it returns them all, and `model` asks for numbers
                wanted -= {"numbers", "full", "budget"}
            assert wanted <= set(inspect.signature(getattr(kind, operation.name)).parameters)


def test_importing_loads_no_generic_package_and_no_sdk():
    program = "import sys; from cavebrowse import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "cavebrowse.frontends.python.browser" in loaded
    assert not {"a11y", "browse", "policies", "mcp"} & set(loaded)
