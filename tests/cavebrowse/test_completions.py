import shutil
import subprocess
from pathlib import Path

import pytest

from cavebrowse.frontends.cli.completions import following
from cavebrowse.operations import OPERATIONS
from tests.support.cli import PROGRAM

LOADED = {
    "bash": 'eval "$(cavebrowse completions bash)"; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _cavebrowse; printf "%s\\n" "${COMPREPLY[@]}"',
    "zsh": 'compdef() { :; }; _describe() { print -l -- ${${(P)2}%%:*} | grep -e "^$PREFIX"; }; eval "$(cavebrowse completions zsh)"; words=(${=1}); CURRENT=$#words; PREFIX=$words[-1]; _cavebrowse',
    "fish": "cavebrowse completions fish | source; complete -C $argv[2] | cut -f1",
}


def test_every_command_and_flag_is_offered():
    for name, operation in OPERATIONS.items():
        *family, last = name.split()
        assert following(family)[last] == operation.summary
        flags = {p.flag for p in operation.params if not (p.hidden or p.positional)}
        assert {word for word in following(name.split()) if word[0] == "-"} >= flags


@pytest.mark.parametrize(
    ("typed", "offered", "not_offered"),
    [
        ("mcp", "install --tools", "snapshot"),
        ("mcp install", "codex --project", "uninstall"),
        ("mcp install codex", "--project", "codex"),
        ("act --session a 7", "click --then", ""),
        ("act 7 fill", "--then", "click"),
        ("act 7 click --then", "open", ""),
        ("help mem", "recall", ""),
        ("snapshot --profile", "", "--help"),
        ("snapshot --budget = 5", "--help", "--url"),
        ("shrink git", "", "--help"),
        ("eval --", "", "--help"),
        ("nonsense", "", "--help snapshot"),
    ],
)
def test_what_may_follow(typed, offered, not_offered):
    offers = following(typed.split()).keys()
    assert offers >= set(offered.split()) and offers.isdisjoint(not_offered.split())


@pytest.mark.parametrize("shell", LOADED)
def test_a_shell_completes_and_runs_nothing_that_is_typed(cli, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    env = cli.env | {"PATH": f"{Path(PROGRAM).parent}:{cli.env['PATH']}"}
    command = [shell, "-c", LOADED[shell], shell, "cavebrowse snapshot '$(>ran)' --bud"]
    assert subprocess.check_output(command, env=env, cwd=cli.cwd, text=True) == "--budget\n"
    assert not list(cli.cwd.iterdir())
