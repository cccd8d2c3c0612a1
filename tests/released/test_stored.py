"""Today's code opens a home directory that the release filled."""

import json
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
from mcp import Client, StdioServerParameters

from tests.released import homes
from tests.released.pins import RECORDING, assert_kept, recorded
from tests.support import llm
from tests.support.cli import PROGRAM, Cli
from tests.support.doors import connected
from tests.support.llm.provider import KEY, Provider, retrieval
from tests.support.site import Site

LOG = "".join(f"12:00:{n % 60:02} INFO request {n} was served\n" for n in range(400))
NOTES = (
    "# Notes\n\n"
    + "Please make sure that you always basically run the tests in order to be safe.\n" * 9
)
PAGE = "data:text/html,<h1>Shop</h1><p>Tea costs 4 euros</p><button>Buy</button>"
OWN_SETTINGS = {
    ".claude.json": '{\r\n\t"theme": "dark"\r\n}',
    ".claude/settings.json": '{ "model":"mine", "hooks": {} }\n',
    ".codex/config.toml": '# Mine\nmodel = "mine"\n',
}
POLICY = """\
allow_domain = ["*.example.com", "127.0.0.1"]
deny_domain = ["admin.example.com"]
deny_action = ["upload"]
read_only = false
root = ["~/work"]
"""
HOSTS = ("claude-code", "codex", "cursor", "gemini")
CONVERSATION = [
    {"role": "user", "content": "Fix it."},
    {
        "role": "assistant",
        "content": [{"type": "tool_use", "id": "t1", "name": "run", "input": {}}],
    },
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t1", "content": LOG}]},
]
LATER = [
    {"role": "assistant", "content": [{"type": "text", "text": "Done."}]},
    {"role": "user", "content": "Go on."},
]


@contextmanager
def proxying(cli, provider):
    """A function that sends messages through the proxy, and returns those that went upstream."""

    def send(messages):
        tools = [{"name": "run", "input_schema": {"type": "object"}}]
        body = {"model": "m", "max_tokens": 9, "tools": tools, "messages": messages}
        reply = httpx2.post(
            f"{url}/anthropic/v1/messages",
            json=body,
            headers={"x-api-key": KEY},
            timeout=60,
            trust_env=False,
        )
        assert reply.status_code == 200, reply.text
        return provider.seen[-1].history

    command = [PROGRAM, "proxy", "--listen", "127.0.0.1:0", "--upstream", provider.url]
    with subprocess.Popen(
        command, env=cli.env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        try:
            url = re.search(r"http://[\d.:]+", process.stdout.readline().decode())[0]
            yield send
        finally:
            process.terminate()


def record(cli):
    """Uses the release as a person would, and keeps what it wrote."""
    homes.unpack(cli.home, OWN_SETTINGS | {"work/NOTES.md": NOTES})
    facts = {"log": cli.json("compress", stdin=LOG.encode())["recovery_handle"]}
    facts["page"] = cli.json("snapshot", PAGE)["recovery_handle"]
    facts["tree"] = cli("recover", facts["page"])
    with Site() as site:
        cli(
            "snapshot",
            site.page("<script>document.cookie = 'cart=3'; localStorage.theme = 'dark'</script>"),
        )
        cli("state", "save", "state.json")
    facts["origin"] = site.url().rstrip("/")
    cli("close")
    first = cli.json("mem", "remember", "The port is 8080")["id"]
    facts["fact"] = cli.json("mem", "supersede", first, "The port is 9090, café 😀")["id"]
    with Provider() as provider:
        provider.script = [[retrieval(lines="1:2")], ["Done."]]
        with proxying(cli, provider) as send:
            send(CONVERSATION)
            facts["sent"] = send(CONVERSATION + LATER)
        (cli.home / "log").write_text(LOG)
        agent = [
            sys.executable,
            Path(llm.__file__).with_name("standin.py"),
            f"{KEY},../log,0,caveman_retrieve",
        ]
        cli("trial", "--trial-id", "first", "--upstream", provider.url, "--", *agent)
        (cli.home / "log").unlink()
    for host in HOSTS:
        cli("mcp", "install", host)
    cli("mcp", "install", "vscode", "--project", "--tools", "browser,engine", "--read-only")
    cli("skill", "install", "claude-code", "caveman-commit")
    cli("hooks", "install", "terse", "shrink")
    event = json.dumps({"session_id": "old", "prompt": "/caveman ultra"}).encode()
    subprocess.run(
        [sys.executable, "-m", "cavebrowse.kit.hooks", "prompt"],
        input=event,
        env=cli.env,
        check=True,
    )
    cli("compress-file", "NOTES.md")
    (cli.home / ".caveman/policy.toml").write_text(POLICY)
    cli("snapshot", PAGE, "--session", "ruled", "--deny-action", "eval")
    files = [
        path
        for path in cli.home.rglob("*")
        if path.is_file() and not is_passing(path.relative_to(cli.home))
    ]
    assert_kept("home", {"facts": facts, "files": homes.packed(cli.home, files)})


def is_passing(path):
    """Whether the file matters only while its process runs, or is the browser's own."""
    return bool(
        re.search(
            r"-wal$|-shm$|\b(lock|log|pid)$|^\.(cache|config|pki)/|/pki/|/profiles?/|/chrome",
            str(path),
        )
    )


@pytest.fixture(scope="module")
def facts(tmp_path_factory):
    if RECORDING:
        with Cli(tmp_path_factory.mktemp("release")) as cli:
            record(cli)
    return recorded("home")["facts"]


@pytest.fixture(autouse=True)
def filled(facts, cli):
    homes.unpack(cli.home, recorded("home")["files"])


def test_originals_facts_trials_and_totals(cli, facts):
    assert cli("retrieve", facts["log"]) == LOG
    assert cli("recover", facts["page"]) == facts["tree"]
    assert "The port is 9090, café 😀" in cli("mem", "recall", "port")
    stats = cli.json("stats")
    assert_kept(
        "reports",
        {
            "history": cli.json("mem", "history", facts["fact"]),
            "trial": cli.json("trial", "report", "--trial-id", "first"),
            "stats": {
                key: value for key, value in stats.items() if str(cli.home) not in str(value)
            },
        },
    )


def test_a_conversation_goes_on_in_the_form_that_the_provider_has_cached(cli, facts):
    assert len(facts["sent"]) > len(CONVERSATION + LATER)  # it has a hidden round of retrieval
    with Provider() as provider, proxying(cli, provider) as send:
        assert send(CONVERSATION + LATER) == facts["sent"]


def test_policies_and_saved_state(cli, facts, site):
    assert_kept("policy", json.loads(cli("policy", "--json").replace(str(cli.home), "<home>")))
    cli.fails("cave_policy_denied", "eval", "1", "--session", "ruled")
    assert "Tea costs 4 euros" in cli("recover", facts["page"], "tea")
    state = cli.cwd / "state.json"
    state.write_text(state.read_text().replace(facts["origin"], site.url().rstrip("/")))
    cli("state", "load", state)
    cli("snapshot", site.page("<p>Back"))
    assert cli.json("eval", "[document.cookie, localStorage.theme]")["result"] == ["cart=3", "dark"]


def test_what_was_installed_or_shortened_can_be_undone(cli):
    for host in HOSTS:
        cli("mcp", "uninstall", host)
    cli("mcp", "uninstall", "vscode", "--project")
    cli("hooks", "uninstall")
    cli("skill", "uninstall", "claude-code", "caveman-commit")
    cli("compress-file", "NOTES.md", "--revert")
    for name, text in (OWN_SETTINGS | {"work/NOTES.md": NOTES}).items():
        assert (cli.home / name).read_bytes() == text.encode()
    for name in (".cursor", ".gemini", ".claude/skills", "work/.vscode"):
        assert not (cli.home / name).exists()


def test_installing_again_doubles_no_hook(cli):
    cli("hooks", "install", "terse", "shrink")
    hooks = json.loads((cli.home / ".claude/settings.json").read_text())["hooks"]
    for event in ("SessionStart", "UserPromptSubmit", "PreToolUse"):
        assert [len(group["hooks"]) for group in hooks[event]] == [1]


def test_the_hooks_in_the_settings_run(cli):
    settings = json.loads((cli.home / ".claude/settings.json").read_text())

    def shell(line, text=""):
        return subprocess.run(
            ["bash", "-c", line],
            input=text,
            env=cli.env,
            cwd=cli.cwd,
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    def hook(name, **event):
        line = settings["hooks"][name][0]["hooks"][0]["command"]
        return json.loads(shell(line, json.dumps(event)))["hookSpecificOutput"]

    assert shell(settings["statusLine"]["command"], '{"session_id": "old"}') == "[caveman:ultra]\n"
    assert "(ultra)" in hook("SessionStart", session_id="old")["additionalContext"]
    assert "(lite)" in hook("UserPromptSubmit", prompt="/caveman lite")["additionalContext"]
    rewritten = hook("PreToolUse", tool_name="Bash", tool_input={"command": "pytest"})
    # Users were told to allow exactly these words in the host's permission rules.
    assert re.fullmatch(
        r"set -o pipefail; pytest 2>&1 \| .*cavebrowse shrink --stdin",
        rewritten["updatedInput"]["command"],
    )
    assert "ccr_" in shell(
        shlex.join([sys.executable, "-P", "-m", "cavebrowse", "shrink", "--stdin"]), LOG
    )


@pytest.mark.parametrize(
    ("file", "key"), [(".claude.json", "mcpServers"), ("work/.vscode/mcp.json", "servers")]
)
def test_the_server_in_the_settings_runs(cli, file, key):
    entry = json.loads((cli.home / file).read_text())[key]["cavebrowse"]
    env = cli.env | {"PATH": f"{Path(PROGRAM).parent}:{cli.env['PATH']}"} | entry.get("env", {})
    server = StdioServerParameters(
        command=entry["command"], args=entry["args"], env=env, cwd=cli.cwd
    )
    with connected(Client(server)) as host:
        assert "browser_snapshot" in [tool.name for tool in host.tools()]
