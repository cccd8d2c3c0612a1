import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import asdict

from cavebase.errors import UsageError
from cavebase.steps import Step
from cavebrowse import tokens
from cavebrowse.frontends import cli as entry
from cavebrowse.ipc import wire
from cavebrowse.operations import OPERATIONS
from cavebrowse.operations.argv import parse
from cavebrowse.operations.model import load
from tests.support import oracle


def test_the_common_path_imports_next_to_nothing():
    script = "import sys; old = set(sys.modules); import cavebrowse.frontends.cli; print(*set(sys.modules) - old)"
    loaded = subprocess.run(
        [sys.executable, "-Sc", script],
        cwd=Path(entry.__file__).parents[3],
        capture_output=True,
        text=True,
        check=True,
    ).stdout.split()
    assert {name for name in loaded if not name.startswith("cavebrowse")} <= {
        "_socket",
    }
    assert len(loaded) <= 8


def test_the_common_path_knows_the_services_commands():
    places = [(name.split()[0], op.runs) for name, op in OPERATIONS.items()]
    elsewhere = {word for word, runs in places if runs != "service"}
    assert set(entry.SERVICE_COMMANDS) == {word for word, _ in places} - elsewhere


@pytest.mark.parametrize("name", OPERATIONS)
def test_every_operation_has_a_handler_and_help(name):
    assert callable(load(OPERATIONS[name].handler))
    assert OPERATIONS[name].summary in parse([*name.split(), "--help"]).output


@pytest.mark.parametrize(
    ("argv", "expected"),
    [
        ("act 1 fill -5 --then 2 click", {"steps": [Step(1, "fill", ["-5"]), Step(2, "click")]}),
        ("act --json 1 fill -- --then", {"steps": [Step(1, "fill", ["--then"])], "json": True}),
        ("--session a snapshot --query --check", {"session": "a", "query": "--check"}),
        ("snapshot --budget=99 a b", {"budget": 99, "words": ["a", "b"]}),
    ],
)
def test_reading_a_command_line(argv, expected):
    assert asdict(parse(argv.split())).items() >= expected.items()


@pytest.mark.parametrize(
    "argv",
    [
        "act 1 click -x",
        "close now",
        "snapshot --query",
        "snapshot --full=1",
        "eval",
        "mem",
        "act 1 fill -h",
        "mem remember use -h",
    ],
)
def test_nothing_is_ignored(argv):
    with pytest.raises(UsageError):
        parse(argv.split())


@given(
    st.lists(
        st.sampled_from([*OPERATIONS, "--", "--then", "--budget", "--json", "-", "", "7"])
        | st.text()
    )
)
def test_any_command_line_is_read_or_refused(argv):
    try:
        assert parse(argv) is not None
    except UsageError as error:
        assert str(error).isprintable()


@given(st.lists(st.binary()))
def test_messages_round_trip(fields):
    assert wire.unpack(wire.pack(fields)[4:]) == fields


@given(st.text())
def test_counts_are_tiktokens(text):
    assert tokens.count(text) == oracle.tokens(text)
