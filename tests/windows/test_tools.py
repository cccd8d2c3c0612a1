"""The commands that need no browser."""

import json
import subprocess
import sys

import pytest
import win32security

from cavebase.files import wait_for_lock, write_atomically
from cavebase.system import files
from cavebrowse import paths
from tests.support.cli import PROGRAM, handle
from tests.support.llm.agents import LOG
from tests.support.llm.fixtures import no_real_provider, provider  # noqa: F401

ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


def test_an_original_comes_back_byte_for_byte(cli):
    data = LOG.replace("\n", "\r\n").encode() + b"\x1a\xe5\x90\x8d\n"
    short = cli("compress", stdin=data)
    assert len(short) < len(data) / 2 and "\r\r" not in short
    assert cli.run("retrieve", handle(short)).raw == data


def test_shrink_merges_outputs_and_keeps_the_status(cli):
    script = "import os, sys; os.write(1, b'out '); os.write(2, b'err'); sys.exit(3)"
    assert cli.run("shrink", sys.executable, "-c", script) == (3, b"out err", "… exit status 3\n")
    flood = cli.run("shrink", "--raw", sys.executable, "-c", "print('x' * 3_000_000, end='')")
    assert flood.raw == b"x" * 3_000_000
    cli.fails("cave_command_not_started", "shrink", "no-such-program", status=127)


def test_a_process_left_behind_does_not_hold_shrink(cli):
    sleeper = [sys.executable, "-c", "import time; time.sleep(40)"]
    script = f"import subprocess; subprocess.Popen({sleeper!r}, close_fds=False); print('done')"
    command = [PROGRAM, "shrink", sys._base_executable, "-c", script]
    with subprocess.Popen(command, env=cli.env, stdout=subprocess.PIPE) as shrink:
        assert shrink.wait(30) == 0 and shrink.stdout.read(4) == b"done"


def test_a_batch_files_words_stay_text(cli, tmp_path):
    (tmp_path / "echo.py").write_text(ECHO)
    (tmp_path / "tool.cmd").write_text(f'@"{sys.executable}" "{tmp_path / "echo.py"}" %*\n')
    (cli.cwd / "tool.cmd").write_text("@echo the project's own\n")
    env = {"PATH": f"{tmp_path};{cli.env['PATH']}"}
    words = ["plain", "a b", "a&echo no", '{"a": "b|c"}', "", "end \\", "(x)", "a>b"]
    assert json.loads(cli("shrink", "--", "tool", *words, env=env)) == words
    assert "%" in cli.fails(
        "cave_command_not_started", "shrink", "tool", "%OS%", status=127, env=env
    )


def test_wrap_and_trial_run_an_agent(cli, provider):  # noqa: F811
    agent = [sys.executable, "-c", "import sys; print(sys.stdin.read()); sys.exit(4)"]
    for command in ("wrap", "trial"):
        result = cli.run(command, "--upstream", provider.url, *agent, stdin=b"Hi")
        assert result[:2] == (4, b"Hi\r\n")


@pytest.mark.parametrize(
    ("host", "file", "key"),
    [
        ("claude-desktop", "AppData/Roaming/Claude/claude_desktop_config.json", "mcpServers"),
        ("vscode", "AppData/Roaming/Code/User/mcp.json", "servers"),
        ("cursor", ".cursor/mcp.json", "mcpServers"),
    ],
)
def test_a_hosts_entry_goes_where_windows_has_it(cli, host, file, key):
    cli.env |= {"APPDATA": str(cli.home / "AppData/Roaming"), "HOME": str(cli.cwd)}
    (settings := cli.home / file).parent.mkdir(parents=True)
    settings.write_bytes(before := b'{\r\n  "theme": "dark"\r\n}\r\n')
    cli("mcp", "install", host)
    assert json.loads(settings.read_bytes())[key]["cavebrowse"]["command"] == PROGRAM
    cli("mcp", "uninstall", host)
    assert settings.read_bytes() == before


def test_hooks_read_their_files(cli):
    cli("hooks", "install")
    hooks = json.loads((cli.home / ".claude/settings.json").read_bytes())["hooks"]
    (line,) = (each["command"] for group in hooks["SessionStart"] for each in group["hooks"])
    command = [sys.executable, *line.split()[-4:]]
    assert subprocess.run(command, input=b"{}", env=cli.env, capture_output=True).stderr == b""


def test_a_secret_is_kept_privately(cli):
    cli("secret", "set", "shop", "--origin", "https://shop.test", stdin="pässword\r\n".encode())
    assert "shop" in cli("secret", "list")
    assert files.is_private(str(cli.home / ".caveman/private/secrets/shop.json"))


def test_what_others_can_read_is_not_private(tmp_path):
    write_atomically(path := str(tmp_path / "a"), b"1\n")
    assert files.is_private(path) and files.is_ours(path)
    assert files.is_private(paths.private_directory(str(tmp_path / "b/c")))
    for_all = win32security.ConvertStringSecurityDescriptorToSecurityDescriptor("D:(A;;FA;;;WD)", 1)
    win32security.SetFileSecurity(path, win32security.DACL_SECURITY_INFORMATION, for_all)
    assert not files.is_private(path)


def test_a_lock_excludes_another_but_no_reader(tmp_path):
    (path := tmp_path / "a").write_bytes(b"text")
    with path.open("r+b") as second:
        with path.open("r+b") as first:
            assert wait_for_lock(first.fileno(), 0) and not wait_for_lock(second.fileno(), 0)
            assert first.read() == path.read_bytes() == b"text"
        assert wait_for_lock(second.fileno(), 5)
