import json
import os
import stat
import sys
import tomllib
from pathlib import Path

import pytest

from cavebase.errors import CaveError, UsageError
from cavebrowse import operations
from cavebrowse.agents.hosts import files, jsonc
from cavebrowse.agents.hosts.entries import entry_in, server_of
from cavebrowse.agents.hosts.places import host_named
from cavebrowse.frontends.mcp.setup import Setup
from cavebrowse.ipc.client import run_locally
from cavebrowse.operations.model import Call
from cavebrowse.operations.servers import Mcp
from cavebrowse.operations.validate import request_of
from tests.support.cli import PROGRAM

APPS = "Library/Application Support" if sys.platform == "darwin" else ".config"
PLACES = [
    ("claude-code", ".claude.json", ".mcp.json", "mcpServers"),
    ("claude-desktop", f"{APPS}/Claude/claude_desktop_config.json", None, "mcpServers"),
    ("codex", ".codex/config.toml", ".codex/config.toml", "mcp_servers"),
    ("cursor", ".cursor/mcp.json", ".cursor/mcp.json", "mcpServers"),
    ("vscode", f"{APPS}/Code/User/mcp.json", ".vscode/mcp.json", "servers"),
    ("gemini", ".gemini/settings.json", ".gemini/settings.json", "mcpServers"),
    ("qwen", ".qwen/settings.json", ".qwen/settings.json", "mcpServers"),
    ("pi", ".pi/agent/mcp.json", ".pi/mcp.json", "mcpServers"),
]
JSONC = """\
// mine
{
\t"theme": "dårk // no comment", /* why */
\t"mcpServers": {
\t\t// the other one
\t\t"other": {"command": "other", "env": {"KEY": "hush"}}, // keep
\t},
}
"""
TOML = """\
model = "big"  # mine

[mcp_servers.other]
command = "other"
env = { KEY = "hush" }

# about profiles
[profiles.fast]
model = "small"
"""
YAML = """\
mcp_servers:  # mine
  other:
    command: other
    env: {KEY: hush}

# about the model
model: big
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")

    def run(verb, host, env=None, **args):
        env = {"HOME": str(tmp_path), **(env or {})}
        request = request_of(operations.named(f"mcp {verb}"), {"host": host, **args})
        return run_locally(request, "cli", env).output + "\n"

    return run


def written(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def read(path):
    text = path.read_text("utf-8-sig")
    return tomllib.loads(text) if path.suffix == ".toml" else jsonc.parse(text)


@pytest.mark.parametrize(("host", "user_file", "project_file", "key"), PLACES)
def test_each_host(run, tmp_path, host, user_file, project_file, key):
    run("install", host, tools="all")
    entry = read(tmp_path / user_file)[key]["cavebrowse"]
    assert [entry["command"], *entry["args"]] == [PROGRAM, "mcp", "--tools", "all"]
    run("uninstall", host)
    assert {path.name for path in tmp_path.iterdir()} <= {"project", ".caveman"}
    if project_file:
        run("install", host, project=True)
        assert read(tmp_path / "project" / project_file)[key]["cavebrowse"]["args"] == ["mcp"]
    else:
        with pytest.raises(UsageError):
            run("install", host, project=True)


@pytest.mark.parametrize(
    "saved",
    [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")],
    ids=["plain", "bom-and-crlf"],
)
@pytest.mark.parametrize(
    ("host", "file", "text"),
    [
        ("cursor", ".cursor/mcp.json", JSONC),
        ("codex", ".codex/config.toml", TOML),
        ("hermes", ".hermes/config.yaml", YAML),
        ("openclaw", ".openclaw/openclaw.json", JSONC),
    ],
    ids=["jsonc", "toml", "yaml", "nested"],
)
def test_everything_else_is_kept(run, tmp_path, host, file, text, saved):
    original = saved(text).encode()
    path = written(tmp_path / file, original)
    path.chmod(0o640)
    preview = run("install", host, dry_run=True)
    assert "cavebrowse" in preview and "hush" not in preview
    assert path.read_bytes() == original and os.listdir(path.parent) == [path.name]

    backup = run("install", host).splitlines()[0].split()[-1]
    lines = iter(path.read_bytes().splitlines(keepends=True))
    assert all(line in lines for line in original.splitlines(keepends=True))
    assert (tmp_path / backup).read_bytes() == original
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    assert "nothing changed" in run("install", host)

    run("uninstall", host)
    assert path.read_bytes() == original == (tmp_path / backup).read_bytes()
    assert "nothing changed" in run("uninstall", host)


@pytest.mark.parametrize(
    "text",
    [
        '[mcp_servers.cavebrowse]\ncommand = "old"\nenv.A = "1"\n\n# on\n[next]\nb = 2\n',
        'mcp_servers = {cavebrowse = {command = "old", env = {A = "1"}}}\n# on\n[next]\nb = 2',
        '[mcp_servers.cavebrowse]\ncommand = "old"\n# on\n[next]\nb = 2\n'
        '[mcp_servers.cavebrowse.env]\nA = "1"\n',
    ],
)
def test_an_existing_entry_keeps_what_its_user_added(run, tmp_path, text):
    path = written(tmp_path / "elsewhere" / "config.toml", text)
    env = {"CODEX_HOME": str(path.parent), "CAVEMAN_HOME": "~/cave"}
    run("install", "codex", env)
    entry = read(path)["mcp_servers"]["cavebrowse"]
    assert entry["command"] == PROGRAM
    assert entry["env"] == {"A": "1", "CAVEMAN_HOME": str(tmp_path / "cave")}
    run("uninstall", "codex", env)
    assert "cavebrowse" not in path.read_text() and "# on\n[next]\nb = 2" in path.read_text()


@pytest.mark.parametrize(
    "data",
    [
        b'{"mcpServers": {',
        b"[]",
        b'{"mcpServers": []}',
        b'{"mcpServers": {}, "mcpServers": {}}',
        b'{"mcpServers": {,}}',
        b'{"mcpServers": {"cavebrowse": {"url": "http://127.0.0.1/mcp"}}}',
        b"{} /* never ends",
        b'{"a": "\xe9"}',
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(run, tmp_path, data):
    path = written(tmp_path / ".cursor" / "mcp.json", data)
    with pytest.raises(CaveError, match="is left alone"):
        run("install", "cursor")
    assert path.read_bytes() == data and os.listdir(path.parent) == ["mcp.json"]


def test_uninstalling_is_exact_and_saves_an_entry_that_was_edited(run, tmp_path):
    path = written(tmp_path / ".gemini" / "settings.json", '{"theme":"dark"}')
    run("install", "gemini")
    run("uninstall", "gemini")
    assert path.read_text() == '{"theme":"dark"}'
    run("install", "gemini")
    path.write_text(edited := path.read_text().replace('"args"', '"trust": true, "args"'))
    backup = run("uninstall", "gemini").splitlines()[0].split()[-1]
    assert (tmp_path / backup).read_text() == edited and not read(path)["mcpServers"]
    assert not list((tmp_path / ".caveman" / "installed").glob("*.json"))


def test_a_link_stays_a_link(run, tmp_path):
    real = written(tmp_path / "dotfiles" / "claude.json", "{}")
    (tmp_path / ".claude.json").symlink_to(real)
    run("install", "claude-code")
    assert (tmp_path / ".claude.json").is_symlink() and "cavebrowse" in read(real)["mcpServers"]


def test_a_change_by_another_program_is_not_lost(tmp_path):
    path = written(tmp_path / "settings.json", "old")

    def change(_):
        path.write_text("theirs")
        return "ours"

    with pytest.raises(CaveError, match="another program"):
        files.edit(str(path), change)
    assert path.read_text() == "theirs"


def test_the_command_checks_flags_and_writes_whole_paths(cli):
    install = ("mcp", "install", "gemini")
    cli.fails("cave_invalid_arguments", *install, "--project", "--auth", "a:b", status=2)
    cli.fails("cave_invalid_arguments", *install, "--root", "absent", status=2)
    cli(*install, "--read-only", "--root", ".", env={"GEMINI_CLI_HOME": ""})
    settings = json.loads((cli.home / ".gemini" / "settings.json").read_text())
    args = settings["mcpServers"]["cavebrowse"]["args"]
    assert args == ["mcp", "--read-only", "--root", str(cli.cwd)]


@pytest.mark.parametrize("host", ["opencode", "kilo"])
def test_opencode_and_kilo_get_one_list_in_the_file_that_is_there(run, tmp_path, host):
    path = written(tmp_path / f".config/{host}/{host}.jsonc", JSONC)
    run("install", host, env := {"CAVEMAN_HOME": str(tmp_path / "c")})
    entry = read(path)["mcp"]["cavebrowse"]
    assert (entry["command"], entry["environment"]) == ([PROGRAM, "mcp"], env)
    run("uninstall", host, env)
    assert path.read_text() == JSONC


@pytest.mark.parametrize("name", ["codex", "gemini", "hermes", "openclaw"])
def test_variables_that_a_host_strips_are_passed_by_name(run, tmp_path, name):
    env = {"HOME": str(tmp_path), "DISPLAY": ":1", "XAUTHORITY": "/x", "CAVEMAN_SECRET_A": "hush"}
    run("install", name, env)
    call = Call(None, str(tmp_path), env)
    file = (host := host_named(name, call)).file(call, project=False)
    assert "hush" not in Path(file).read_text()
    given = server_of(entry_in(file, host), host, env | {"OTHER_KEY": "k"}).env
    assert given.items() >= env.items() and "OTHER_KEY" not in given


def test_a_placeholder_that_a_host_left_unfilled_is_no_secret(tmp_path):
    env = {"CAVEMAN_SECRET_A": "${CAVEMAN_SECRET_A}", "CAVEMAN_SECRET_B": "${b}"}
    assert Setup.of(Call(Mcp(), str(tmp_path), env)).env == {"CAVEMAN_SECRET_B": "${b}"}


def test_doctor_starts_each_entry_and_says_what_is_wrong(cli):
    good = {"command": PROGRAM, "args": ["mcp", "--tools", "engine"]}
    entries = {
        ".claude.json": good,
        ".cursor/mcp.json": {"command": "/gone/cavebrowse"},
        ".gemini/settings.json": good | {"args": ["mcp", "--tools", "brwser"]},
        ".qwen/settings.json": good | {"args": "mcp", "env": []},
        "work/.vscode/mcp.json": good,
    }
    for file, entry in entries.items():
        written(cli.home / file, json.dumps({"mcpServers": {"cavebrowse": entry}}))
    # As an earlier release wrote it: Codex would keep DISPLAY from this server.
    table = f'[mcp_servers.cavebrowse]\ncommand = "{PROGRAM}"\nargs = ["mcp", "--headed"]'
    written(cli.home / ".codex/config.toml", table)
    result = cli.run("doctor", "--json", env={"DISPLAY": ":77"})
    found = {
        each["check"]: (each["ok"], each["detail"]) for each in json.loads(result.out)["checks"]
    }
    assert result.status == 1 and "vscode" not in found
    assert found["claude-code"] == (True, "its server started and listed 5 tools")
    causes = {"cursor": "is not there", "gemini": "brwser", "qwen": "cannot be read"}
    for name, cause in (
        causes | {"codex": "no display"} if sys.platform == "linux" else causes
    ).items():
        assert not found[name][0] and cause in found[name][1]
