import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from cavebrowse.agents.wrap.report import describe
from tests.support import llm
from tests.support.cli import PROGRAM, handle
from tests.support.doors import connected
from tests.support.llm.agents import LOG
from tests.support.llm.provider import KEY


@pytest.fixture
def claude(cli):
    """The stand-in under a known agent's name, as a function from its options to its command."""
    program = cli.cwd / "claude"
    program.write_text(
        f"#!{sys.executable}\n" + Path(llm.__file__).with_name("standin.py").read_text()
    )
    program.chmod(0o700)
    (cli.cwd / "log").write_text(LOG)
    return lambda status, *args: (program, *args, f"{KEY},log,{status},ToolSearch")


def test_a_wrapped_agent_can_retrieve_through_the_server_that_it_is_given(cli, claude, provider):
    before = set(cli.home.rglob("*"))
    result = cli.run("wrap", "--upstream", provider.url, *claude(7, "--help", "-p"), stdin=b"Hi")
    assert result.status == 7 and "1 of 2 requests compressed" in result.err
    given = json.loads(result.out)
    assert given["argv"][-2:] == ["--help", "-p"] and given["stdin"] == "Hi"
    assert given["env"]["ENABLE_TOOL_SEARCH"] == "true"
    assert all(".caveman" in path.parts for path in set(cli.home.rglob("*")) - before)
    server = json.loads(given["argv"][0].removeprefix("--mcp-config="))["mcpServers"]["cavebrowse"]
    server["env"]["HOME"] = str(cli.cwd)
    short = provider.seen[-1].history[-1]["content"][0]["content"]
    with connected(Client(StdioServerParameters(**server))) as host:
        pages = [host("caveman_retrieve", recovery_handle=handle(short), page=n) for n in (1, 2)]
    assert LOG.startswith(pages[0].rpartition("\n(page 1 of 2")[0]) and LOG[-200:] in pages[1]


def test_the_users_own_gateway_stays_the_upstream(cli, claude, provider):
    env = {"ANTHROPIC_BASE_URL": provider.url, "ENABLE_TOOL_SEARCH": "false"}
    result = cli.run("wrap", "--upstream", f"openai={provider.url}", *claude(0), env=env)
    given = json.loads(result.out)["env"]
    assert given["ANTHROPIC_BASE_URL"] != provider.url and given["ENABLE_TOOL_SEARCH"] == "false"
    assert len(provider.seen) == 2


def test_a_signal_reaches_the_agent_and_silence_is_reported(cli, provider):
    command = [PROGRAM, "wrap", "--upstream", provider.url, "sh", "-c", "echo up; exec sleep 60"]
    with subprocess.Popen(command, env=cli.env, stdout=-1, stderr=-1) as process:
        assert process.stdout.readline() == b"up\n"
        process.send_signal(signal.SIGTERM)
        assert b"no request reached the proxy" in process.stderr.read()
        assert process.wait(20) == 128 + signal.SIGTERM


@pytest.mark.parametrize("operation", ["wrap", "trial"])
def test_a_missing_agent_is_127(operation, cli, provider):
    cli.fails("cave_command_not_started", operation, "--upstream", provider.url, "./no", status=127)


def test_a_trial_runs_twice_and_reports_the_providers_figures(cli, claude, provider):
    cli.fails("cave_unknown_trial", "trial", "report")
    result = cli.run("trial", "--upstream", provider.url, "--", *claude(0), stdin=b"Hi")
    assert result.status == 0 and "will run twice" in result.err.splitlines()[0]
    first, second = map(json.loads, result.out.splitlines())
    assert first["stdin"] == second["stdin"] == "Hi"
    assert not first["argv"] and second["argv"]  # our tools are part of what is on trial
    assert "ENABLE_TOOL_SEARCH" in second["env"].keys() - first["env"].keys()
    report = cli.json("trial", "report")
    for run, seen in (("without", provider.seen[:2]), ("with", provider.seen[2:])):
        usage = report[run]["provider"]
        assert usage["input"] == sum(len(each.raw) // 4 for each in seen)
        assert (usage["cache_read"], usage["cache_write"], usage["output"]) == (60, 40, 14)
    assert (report["cost"]["verdict"], report["cost"]["basis"]) == ("less", "inferred")
    assert not any(KEY.encode() in f.read_bytes() for f in (cli.home / ".caveman").iterdir())

    # Fewer tokens in all, but cache reads have become cache writes.
    report["without"]["provider"] |= {"input": 0, "cache_read": 1000, "cache_write": 0, "output": 0}
    report["with"]["provider"] |= {"input": 0, "cache_read": 0, "cache_write": 160, "output": 0}
    assert "Compression cost 100.0% more (inferred" in describe(report)
    report["with"]["provider"]["without_usage"] = 1
    assert "cannot be compared" in describe(report)


def test_a_trial_stops_if_the_first_run_reaches_no_proxy(cli, provider):
    result = cli.run("trial", "--upstream", provider.url, "--", "echo", "ran")
    assert (result.status, result.out) == (1, "ran\n") and "was not started" in result.err


def test_a_caller_that_ignores_sigchld_gets_true_statuses(cli, provider):
    def status(*words):
        return subprocess.run(
            [PROGRAM, *words],
            env=cli.env,
            capture_output=True,
            timeout=60,
            preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
        ).returncode

    assert status("shrink", "sh", "-c", "exit 3") == 3
    assert status("wrap", "--upstream", provider.url, "sh", "-c", "exit 4") == 4
    assert status("eval", "1") == 0
