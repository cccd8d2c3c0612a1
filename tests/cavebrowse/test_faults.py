"""Real processes killed, frozen and raced. Each call ends, and the session recovers."""

import glob
import os
import signal
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from browse.chrome.platform import is_running
from cavebrowse.ipc import wire
from cavebrowse.ipc.address import socket_path
from tests.support.cli import PROGRAM, Cli, handle, uid
from tests.support.site import eventually

PAGE = "data:text/html,<button>Go</button>"


def processes(cli):
    status = cli.json("status")
    return status["pid"], status["sessions"][0]["browser_pid"]


def profiles(service):
    return glob.glob(f"{tempfile.gettempdir()}/cavebrowse-chrome-{service}-*")


def members(group, kind=""):
    listing = subprocess.run(
        ["ps", "-A", "-o", "pid=,pgid=,stat=,args="], capture_output=True, text=True
    )
    rows = [line.split(None, 3) for line in listing.stdout.splitlines()]
    return [
        int(row[0]) for row in rows if int(row[1]) == group and row[2][0] != "Z" and kind in row[3]
    ]


def exists(pid):
    return subprocess.run(["ps", "-p", str(pid)], capture_output=True).returncode == 0


def test_chrome_killed(cli):
    view = cli("snapshot", PAGE)
    service, chrome = processes(cli)
    os.kill(chrome, signal.SIGKILL)
    assert eventually(lambda: not (exists(chrome) or members(chrome) or profiles(service)))
    assert "the browser has gone" in cli.fails("cave_unknown_uid", "act", "1", "click")
    assert uid(cli("snapshot", PAGE), 'button "Go"') == "2"
    cli.fails("cave_unknown_uid", "act", "1", "click")
    assert "Go" in cli("recover", handle(view))


@pytest.mark.parametrize("victim", ["service", "chrome"])
def test_eval_does_not_answer_from_a_blank_page_in_place_of_a_lost_one(cli, victim):
    cli("snapshot", "data:text/html,<title>No controls</title>")
    service, chrome = processes(cli)
    os.kill(service if victim == "service" else chrome, signal.SIGKILL)
    assert eventually(lambda: not (exists(chrome) and members(chrome)))
    assert "the browser has gone" in cli.fails("cave_browser_unavailable", "eval", "document.title")
    assert cli("eval", "1 + 1") == "2\n"


def test_a_tab_crashed(cli):
    cli("snapshot", PAGE)
    for renderer in members(processes(cli)[1], "--type=renderer"):
        os.kill(renderer, signal.SIGKILL)
    assert "crashed" in cli.fails("cave_browser_snapshot_failed", "snapshot")
    assert "crashed" in cli.run("act", "1", "click").err
    assert uid(cli("snapshot", PAGE), 'button "Go"') == "2"


def test_the_service_killed(cli):
    view = cli("snapshot", PAGE)
    service, chrome = processes(cli)
    os.kill(service, signal.SIGKILL)
    assert eventually(lambda: not members(chrome))
    assert os.path.exists(socket_path(cli.env["CAVEMAN_HOME"]))  # now stale
    cli.fails("cave_unknown_uid", "act", "1", "click")
    assert uid(cli("snapshot", PAGE), 'button "Go"') == "2"
    assert eventually(lambda: not profiles(service))
    assert "Go" in cli("recover", handle(view))


@pytest.mark.parametrize("how", ["close", "socket removed", "terminated"])
def test_the_service_leaves_nothing_behind(private_home, how):
    with Cli(private_home) as cli:
        cli.env["CAVEMAN_HOME"] = str(private_home / ("long" * 40) / "home")
        cli("snapshot", PAGE)
        service, chrome = processes(cli)
        path = Path(socket_path(cli.env["CAVEMAN_HOME"]))
        assert path.parent.stat().st_mode & 0o777 == 0o700
        if how == "close":
            cli("close")
        elif how == "terminated":
            os.kill(service, signal.SIGTERM)
        else:
            path.unlink()
        assert eventually(lambda: not (is_running(service) or members(chrome) or profiles(service)))
        assert not path.exists()


def test_sixteen_commands_start_one_service_and_one_browser(cli):
    with ThreadPoolExecutor(16) as pool:
        counts = pool.map(lambda _: cli("eval", "window.n = (window.n ?? 0) + 1"), range(16))
    assert sorted(map(int, counts)) == list(range(1, 17))


def test_eight_sessions_do_not_cross(cli, site):
    url = site.page("<input aria-label=Name onchange='document.cookie = value'><button>Go</button>")

    def work(name):
        cli("snapshot", url, "--session", name)
        cli("act", "1", "fill", name, "--then", "2", "click", "--session", name)
        return cli("eval", "document.cookie", "--session", name)

    names = [f"s{n}" for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, names)) == [f'"{name}"\n' for name in names]
    assert cli("close", "--all") == "closed 8 sessions\n"


def test_a_newer_client_replaces_only_an_idle_service(cli):
    def answer_to_newer():
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(socket_path(cli.env["CAVEMAN_HOME"]))
            connection.sendall(wire.pack([b"999.0", wire.ARGV, b"/", b"", b"status"]))
            return connection.recv(1)

    cli("policy")
    idle = cli.json("status")["pid"]
    assert answer_to_newer() == wire.OUTDATED
    assert eventually(lambda: not is_running(idle))
    cli("snapshot", PAGE)
    assert answer_to_newer() == wire.ACCEPTED


@pytest.mark.parametrize(
    "expression", ["while (true);", "new Promise(() => {})", "for (;;) await 0"]
)
def test_an_eval_that_never_ends(browser, expression):
    browser.open("<h1>Still here</h1>")
    assert "within 0.3 s" in browser.run("eval", expression, "--timeout", 300).err
    assert "# Still here" in browser("snapshot")


@pytest.mark.parametrize(
    "script",
    [
        "while (true);",
        "setInterval(() => { while (true); })",
        "setTimeout(() => { for (;;) alert(1) })",
    ],
)
def test_a_page_that_never_yields(browser, site, script):
    result = browser.run(
        "snapshot", site.page(f"<h1>Busy</h1><script>{script}</script>"), "--timeout", 1500
    )
    assert result.err.startswith("cave_browser_timeout") or "without end" in result.out
    assert "# Next" in browser.open("<h1>Next</h1>")


def test_a_server_that_never_answers_and_a_redirect_loop(browser, site):
    browser.open("<h1>Before</h1>")
    assert (
        "loading was stopped"
        in browser.run("snapshot", site.url("slow?60000"), "--timeout", 500).err
    )
    assert "# Before" in browser("snapshot")
    assert "loop" in browser.run("snapshot", site.route("/loop", "", 302, Location="/loop")).err
    assert "# Next" in browser.open("<h1>Next</h1>")


def test_a_page_that_never_stops_changing(browser):
    grow = "setInterval(() => document.body.append(document.createElement('p'), Math.random()), 5)"
    browser.open(f'<button onclick="{grow}">Go</button>')
    assert "settled: false" in browser.act('"Go"', "click")


def test_a_page_over_the_limit_is_refused_with_a_way_forward(browser, site):
    url = site.page(
        "<div hidden id=big></div><h1>Small</h1><script>big.innerHTML = '<i></i>'.repeat(150001)</script>"
    )
    assert "over the limit" in browser.run("snapshot", url).err
    browser("eval", "big.innerHTML = '<i></i>'.repeat(80001), 0")
    assert "elements not read yet" in browser("snapshot")
    assert "give --timeout 120000" in browser.run("snapshot").err
    assert "# Small" in browser("snapshot", "--timeout", 120000)
    browser("eval", "big.remove()")
    assert "# Small" in browser("snapshot")


def test_ctrl_c_cancels_the_call(browser, site):
    browser.open("<h1>Here</h1>")
    command = [PROGRAM, "eval", "report('begun'); new Promise(() => {})", "--timeout", "600000"]
    with subprocess.Popen(command, env=browser.cli.env, stderr=subprocess.PIPE) as client:
        site.reported(1)
        client.send_signal(signal.SIGINT)
        assert (client.wait(), client.stderr.read()) == (130, b"")
    assert "# Here" in browser("snapshot")


def test_a_closed_pipe_is_no_error(browser):
    browser.open("<h1>Here</h1>")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [PROGRAM, "eval", "'x'.repeat(1e6)", "--full"], env=browser.cli.env, **pipes
    ) as client:
        client.stdout.close()
        assert (client.wait(), client.stderr.read()) == (141, b"")


def test_a_frozen_session_does_not_hold_up_another(browser, site):
    browser.open("<h1>Here</h1>")
    with ThreadPoolExecutor() as pool:
        loop = "navigator.sendBeacon('/report?begun'); while (true);"
        browser("snapshot", site.page(""), "--session", "stuck")
        stuck = pool.submit(browser.run, "eval", loop, "--session", "stuck", "--timeout", 600000)
        site.reported(1)
        assert "# Here" in browser("snapshot")
        browser("close", "--session", "stuck")
        assert "the browser has gone" in stuck.result().err
