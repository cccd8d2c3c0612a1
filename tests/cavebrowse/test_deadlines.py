"""A call that has ended does not run later, and a stall is put down to its true cause."""

import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from cavebrowse import Browser, UnavailableError
from tests.support.cli import PROGRAM

BUTTON = "<button onclick='window.ran = true'>Go</button>"


@contextmanager
def stopped(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


@contextmanager
def held_up(browser, site):
    """By a call that lasts until the block ends."""
    script = "report('begun'); new Promise(() => {})"
    command = [PROGRAM, "eval", script, "--timeout", "600000"]
    with subprocess.Popen(command, env=browser.cli.env) as first:
        site.reported(1)
        try:
            yield first
        finally:
            first.kill()


def test_time_in_the_queue_counts(browser, site):
    browser.open(BUTTON)
    with held_up(browser, site) as first:
        for words in (["eval", "ran = true"], ["act", "Go", "click"], ["snapshot"], ["rows"]):
            refusal = browser.run(*words, "--timeout", 200).err
            assert "busy with other calls" in refusal and "nothing was done" in refusal
        assert first.poll() is None
    assert browser("eval", "window.ran") == "undefined\n"


def test_opening_a_page_counts_for_rows(browser, site):
    browser.open(BUTTON)
    assert "within 0.3 s" in browser.run("rows", site.url("slow?60000"), "--timeout", 300).err


def test_the_browsers_start_counts(cli):
    (silent := cli.cwd / "silent").write_text("#!/bin/sh\nexec sleep 600\n")
    silent.chmod(0o700)
    env = {"CAVEMAN_BROWSE_CHROME": str(silent)}
    cli("policy")
    refusal = cli.fails("cave_browser_timeout", "eval", "1", "--timeout", 300, env=env)
    assert "not ready within 0.3 s" in refusal


def test_a_paused_chrome_is_named_and_keeps_its_tab(browser):
    browser.open(BUTTON)
    (chrome,) = (s["browser_pid"] for s in browser.cli.json("status")["sessions"])
    browser("eval", "window.kept = 7")
    with stopped(chrome):
        refusal = browser.run("eval", "1", "--timeout", 200).err
    assert f"browser (process {chrome})" in refusal and "replaced" not in refusal
    assert browser("eval", "window.kept") == "7\n"
    assert browser("tabs").count("Test") == 1


def test_a_stopped_service_is_named_and_runs_nothing_later(cli, site):
    cli("snapshot", site.page(BUTTON))
    service = cli.json("status")["pid"]
    waiting = ["eval", "report('begun'); new Promise(() => {})", "--timeout", 2000]
    with ThreadPoolExecutor(5) as pool:
        begun = pool.submit(cli.run, *waiting)
        site.reported(1)
        with stopped(service):
            calls = (["status"], ["doctor"], ["eval", "ran = true"])
            status, doctor, change = [pool.submit(cli.run, *words) for words in calls]
            with pytest.raises(UnavailableError, match="is stopped"), Browser() as library:
                library.eval("1")
            named = f"the service (process {service}) is stopped"
            assert named in status.result().err
            assert f"FAIL service {named}" in doctor.result().out
            assert "CAVEMAN_HOME" not in doctor.result().out
            assert f"{named}, so nothing was done" in change.result().err
            assert f"{named}, and the call may or may not" in begun.result().err
    assert cli("eval", "window.ran") == "undefined\n"
    assert [each["name"] for each in cli.json("status")["sessions"]] == ["default"]


def test_doctor_gives_the_version_of_the_service_that_answers(cli):
    (older := cli.cwd / "older").mkdir()
    (older / "sitecustomize.py").write_text(
        "import cavebrowse.version as v; v.__version__ = '0.1.9'"
    )
    cli("eval", "1", env={"PYTHONPATH": str(older)})
    service = cli.json("status")["pid"]
    report = json.loads(cli.run("doctor", "--json").out)
    (finding,) = (each for each in report["checks"] if each["check"] == "service")
    assert not finding["ok"]
    assert f"0.1.9 (process {service})" in finding["detail"] and "close --all" in finding["detail"]
