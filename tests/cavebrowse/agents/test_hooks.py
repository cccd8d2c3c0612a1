import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from cavebrowse.agents.hooks import events
from cavebrowse.agents.hooks.noisy import program_of
from tests.support.cli import PROGRAM

SETTINGS = ".claude/settings.json"
THEIRS = '{\r\n\t"model": "x", // mine\r\n\t"hooks": {"SessionStart": [ {"hooks": [{"type":"command","command":"date"}]} ], "PreToolUse": []}\r\n}'


@pytest.fixture
def fire(kit):
    def fire(handler, env=(), **event):
        event = {"session_id": "a", "cwd": str(kit.cwd), **event}
        return events.HANDLERS[handler](event, kit.env | dict(env))

    return fire


def shell(kit, command, stdin=""):
    return subprocess.run(
        ["bash", "-c", command],
        input=stdin,
        env=kit.env,
        cwd=kit.cwd,
        capture_output=True,
        text=True,
        timeout=60,
    )


@pytest.mark.parametrize(
    "original", [None, "", "{}", "\ufeff" + THEIRS, '{"statusLine": {"command": "mine"}}']
)
def test_uninstalling_gives_back_the_same_bytes(kit, original):
    if original is not None:
        kit.write(SETTINGS, original)
    before = kit.tree()
    assert "kit.hooks start" in kit("hooks", "install", "--dry-run")
    assert kit.tree() == before
    kit("hooks", "install")
    terse = kit.tree()
    assert b"kit.hooks start" in terse[SETTINGS] and b"shrink" not in terse[SETTINGS]
    assert (b"badge" in terse[SETTINGS]) == ("statusLine" not in (original or ""))
    assert "nothing changed" in kit("hooks", "install")
    kit("hooks", "install", "shrink")
    kit("hooks", "uninstall", "shrink")
    assert kit.tree() == terse
    kit("hooks", "uninstall")
    assert kit.tree() == before


def test_what_the_user_changed_since_is_kept(kit):
    kit("hooks", "install", "terse", "shrink", "--project")
    file = kit.cwd / ".claude/settings.local.json"
    settings = json.loads(file.read_text())
    settings["hooks"]["PreToolUse"][0]["hooks"].append({"command": "mine"})
    file.write_text(json.dumps(settings | {"model": "x"}))
    kit("hooks", "uninstall", "--project")
    mine = {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "mine"}]}]}
    assert json.loads(file.read_text()) == {"hooks": mine, "model": "x"}


@pytest.mark.parametrize("text", ["{", "[]", '{"hooks": 1}', '{"hooks": {"SessionStart": [1]}}'])
def test_broken_settings_are_left_alone(kit, text):
    file = kit.write(SETTINGS, text)
    kit.fails("cave_settings_unchanged", "hooks", "install")
    assert file.read_text() == text


def test_the_installed_commands_run(kit):
    kit("hooks", "install")
    settings = json.loads((kit.home / SETTINGS).read_text())
    prompt = settings["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]
    done = shell(kit, prompt, '{"session_id": "a", "prompt": "/caveman wenyan"}')
    assert "文言文" in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]
    badge = shell(kit, settings["statusLine"]["command"], '{"session_id": "a"}')
    assert badge.stdout == "[caveman:wenyan]\n"
    broken = shell(kit, prompt, "not JSON")
    assert (broken.returncode, broken.stdout, broken.stderr.count("\n")) == (1, "", 1)


def test_hooks_import_little(kit):
    script = "import json, sys; old = set(sys.modules); import cavebrowse.kit.hooks; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", script], env=kit.env, text=True).split()
    assert {name for name in loaded if not name.startswith("cavebrowse")} <= {"__future__"}
    assert len(loaded) <= 12


def test_the_default_comes_from_the_variable_then_the_project_then_the_user(kit, fire):
    assert fire("badge") == "[caveman:full]\n"
    kit.write(".config/caveman/config.json", '\ufeff{"defaultMode": "Lite"}')
    kit.write("work/.caveman.json", '{"defaultMode": "loud"}')
    assert "lite" in fire("badge")
    assert ".caveman.json" in json.loads(fire("start", session_id="b"))["systemMessage"]
    kit.write("work/.caveman.json", '// ours\n{"defaultMode": "ultra",}')
    assert "ultra" in fire("badge", cwd=str(kit.cwd / "src"))
    assert fire("start", {"CAVEMAN_DEFAULT_MODE": "off"}) == fire("badge") == ""


def test_a_level_lasts_for_its_session(fire):
    assert "- full:" in fire("start") and "- ultra:" not in fire("start")
    assert "- ultra:" in fire("prompt", prompt="/caveman ULTRA")
    assert "- ultra:" in fire("start", source="compact")
    assert "- full:" in fire("start", session_id="../b")
    for prompt in (
        "how do I leave normal mode?",
        "normal mode in vim",
        "/caveman-review",
        "/caveman loud",
        "",
    ):
        assert fire("prompt", prompt=prompt) == ""
    assert fire("badge") == "[caveman:ultra]\n"
    assert "off" in fire("prompt", prompt="Normal mode. Explain it again.")
    assert fire("badge") == fire("start", source="resume") == ""
    assert "- full:" in fire("prompt", prompt="/caveman")


def test_the_state_file_is_private_and_never_a_way_to_another_file(kit, fire):
    fire("prompt", prompt="/caveman lite")
    (state,) = (kit.home / ".caveman/levels").iterdir()
    assert state.stat().st_mode & 0o777 == 0o600
    for content in ("\x1b[31mlite", "lite" + " " * 100):
        state.write_text(content)
        assert fire("badge") == "[caveman:full]\n"
    state.unlink()
    os.mkfifo(state)
    assert fire("badge") == "[caveman:full]\n"
    state.unlink()
    state.symlink_to(other := kit.write("other", "ultra"))
    assert fire("badge") == "[caveman:full]\n"
    fire("prompt", prompt="/caveman lite")
    assert other.read_text() == "ultra" and not state.is_symlink()


@pytest.mark.parametrize(
    "command",
    [
        *(
            "pytest -q -k 'a or b'",
            "CI=1 npm test",
            "npm run test:unit",
            "uv run python3.12 -m pytest",
        ),
        *("cargo clippy", "go test ./...", "make -j 4 test", "./gradlew clean build", "uv sync"),
        *("uv pip install -e .", "npx vitest run", ".venv/bin/ruff check ."),
    ],
)
def test_noisy_commands_are_known(command):
    assert program_of(command)


@pytest.mark.parametrize(
    "command",
    [
        *(
            "pytest | tail",
            "pytest > log",
            "pytest 2>&1",
            "pytest $(ls)",
            "pytest `ls`",
            "pytest $X",
        ),
        *(
            "pytest; ls",
            "pytest && ls",
            "pytest &",
            "pytest\nls",
            "pytest # x",
            "pytest 'a",
            "",
            "A=1",
        ),
        *(
            "pytest --pdb",
            "jest --watchAll",
            "tsc -w",
            "npm run test:watch",
            "npm test -- --watch=true",
        ),
        *(
            "vitest",
            "npm run dev",
            "make test serve",
            "make menuconfig",
            "cargo run",
            "ruff server",
        ),
        *(
            "playwright test --ui",
            "sudo make",
            "git push",
            "python app.py",
            "eslint --format=json .",
        ),
    ],
)
def test_other_commands_are_left_alone(command):
    assert program_of(command) is None


def test_unattended_a_command_is_rewritten_only_if_our_parts_are_allowed(kit):
    env = {"HOME": str(kit.home), "PATH": str(Path(PROGRAM).parent)}
    event = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "cwd": str(kit.cwd)}
    unattended = env | {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}
    assert events.shrink(event, env) and not events.shrink(event, unattended)
    allowed = ["Bash(set -o pipefail)", "Bash(cavebrowse shrink --stdin)"]
    kit.write(".claude/settings.json", json.dumps({"permissions": {"allow": allowed}}))
    assert events.shrink(event, unattended)


def test_a_rewritten_command_keeps_its_status_and_gains_no_permission(kit, fire):
    script = "#!/bin/sh\nseq -f 'test %g ok' 300\necho 'ERROR: disk full' >&2\nexit 3\n"
    kit.write("work/pytest", script).chmod(0o700)
    given = {"command": "./pytest -q", "timeout": 5}
    output = json.loads(fire("shrink", tool_name="Bash", tool_input=given))["hookSpecificOutput"]
    command = "set -o pipefail; ./pytest -q 2>&1 | cavebrowse shrink --stdin"
    assert output == {
        "hookEventName": "PreToolUse",
        "updatedInput": {"command": command, "timeout": 5},
    }
    done = shell(kit, command)
    assert (
        done.returncode == 3 and "ERROR: disk full" in done.stdout and done.stdout.count("\n") < 9
    )
    assert fire("shrink", tool_name="Bash", tool_input=given | {"run_in_background": True}) == ""


@pytest.mark.parametrize(
    ("path", "text", "is_rewritten"),
    [
        (SETTINGS, '{"permissions": {"deny": ["Bash(npm install:*)"]}}', False),
        (
            "work/.claude/settings.local.json",
            '{"permissions": {"ask": ["Bash(* left-pad)"]}}',
            False,
        ),
        ("work/.claude/settings.json", "{broken", False),
        (SETTINGS, '{"permissions": {"deny": ["Bash(rm *)", "Read(npm)"]}}', True),
        (SETTINGS, '// mine\n{"permissions": {"deny": ["Bash(rm *)",]}}', True),
    ],
)
def test_a_command_that_a_rule_may_restrict_stays_as_written(kit, fire, path, text, is_rewritten):
    kit.write(path, text)
    output = fire("shrink", tool_name="Bash", tool_input={"command": "npm install left-pad"})
    assert bool(output) == is_rewritten
