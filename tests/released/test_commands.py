import re
import subprocess
import sys

import pytest

from tests.released.pins import assert_kept, members

ROW = re.compile(r"^  (--[a-z-]+|[A-Z][A-Z.]*|[a-z]+(?:\|[a-z]+)+)(?: (\S+|'.*?'))?  +(.*)", re.M)


def described(command, text):
    text = text.split("\ncavebrowse ")[0]  # a group's help goes on with its other commands
    usage = text.splitlines()[0].removeprefix(f"cavebrowse {command}")
    facts = {"positional": re.findall(r"[\w|]+", usage.split("[--")[0])}
    facts["positional"] = [members(word.split("|")) for word in facts["positional"]]
    for name, value, meaning in ROW.findall(text):
        if name.startswith("--"):
            facts[name] = {"takes a value": bool(value)}
            if "|" in value:
                facts[name]["choices"] = members(value.split("|"))
            if default := re.search(r"\(default:? ([^\s;,)]*\d[^\s;,)]*)", meaning):
                facts[name]["default"] = default[1]
    return facts


def test_commands_and_flags(cli):
    commands = re.findall(r"^  (?!cavebrowse)([a-z-]+(?: [a-z]+)?)  ", cli("--help"), re.M)
    assert_kept(
        "commands", {name: described(name, cli(*name.split(), "--help")) for name in commands}
    )


def test_the_actions_of_act(cli):
    """With no page open, a step that is understood fails for that reason, and not as a misuse."""
    on_element = "click,dblclick Shift,rightclick,hover,focus,check,uncheck,fill a,type a,press Enter,select a b,scroll down 9,drag 2"
    on_page = "back,forward,reload,open about:blank,press Tab,type a,scroll top,wait a,wait gone a,wait,accept a,dismiss"
    steps = [
        f"1 {step}" for step in (*on_element.split(","), "click 1,2", "drag 1,2", "upload a.txt")
    ]
    steps += [f"page {step}" for step in (*on_page.split(","), "click 1,2")]
    (cli.cwd / "a.txt").touch()
    words = " --then ".join(steps).split()
    cli.fails("cave_unknown_uid", "act", *words)
    cli.fails("cave_unknown_action", "act", *words, "--then", "1", "fly")


@pytest.mark.parametrize(
    "entry",
    [
        ["-m", "cavebrowse"],
        ["-c", "import sys; from cavebrowse.cli import main; sys.exit(main())"],
    ],
)
def test_entry_points(cli, entry):
    def run(*args):
        command = [sys.executable, *entry, *args]
        return subprocess.run(command, input=b"[1]", capture_output=True, env=cli.env, cwd=cli.cwd)

    assert run("detect").stdout == b"json\n"
    assert run("--version").stdout.decode() == cli("--version")
    assert run("detect", "--no-such-flag").returncode == 2
