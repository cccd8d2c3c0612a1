import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cavebase.errors import CaveError
from cavebrowse.engine import toon

USERS = '{"users":[{"id":1,"name":"Ada"},{"id":2,"name":"Bob, Jr."}]}'
USERS_TOON = 'users[2]{id,name}:\n  1,Ada\n  2,"Bob, Jr."'
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**20), 10**20) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=12,
)


@given(VALUES)
def test_any_value_comes_back(value):
    text = toon.lossless_toon(json.dumps(value))
    assert json.dumps(json.loads(toon.decode(text)), sort_keys=True) == json.dumps(
        value, sort_keys=True
    )


def test_every_digit_survives():
    numbers = "[0.1234567890123456789012345678901234,123456789012345678901]"
    assert toon.decode(toon.encode(numbers)) == numbers


@pytest.mark.parametrize(
    "text",
    [
        "[1.50]",
        "[1.0]",
        "[1e3]",
        f"[{10**21}]",
        "[-0]",
        '{"a":1,"a":2}',
        "[NaN]",
        '["\\ud800"]',
        "{",
    ],
)
def test_lossless_declines_whatever_would_change(text):
    assert toon.lossless_toon(text) is None


@pytest.mark.parametrize("text", ["", "[" * 100_000, "[1e99999999999999999999]", "[1e9999999]"])
def test_input_out_of_range_is_refused(text):
    with pytest.raises(CaveError, match="cave_invalid_json"):
        toon.encode(text)


def test_the_report_says_why_nothing_was_encoded():
    assert toon.encode_report(USERS) == {
        "output": USERS_TOON,
        "encoded": True,
        "input_bytes": len(USERS),
        "output_bytes": len(USERS_TOON),
        "note": "",
    }
    report = toon.encode_report("{oops")
    assert (report["output"], report["encoded"]) == ("{oops", False)
    assert "line 1" in report["note"]


def test_the_commands(cli):
    assert cli("toon", "encode", stdin=USERS.encode("utf-16")) == USERS_TOON + "\n"
    (cli.cwd / "u.toon").write_bytes(USERS_TOON.replace("\n", "\r\n").encode("utf-8-sig"))
    assert cli("toon", "decode", "u.toon") == USERS + "\n"
    assert cli("toon", "encode", "--delimiter", "pipe", stdin=b"[1,2]") == "[2|]: 1|2\n"
    assert "line 1" in cli.fails("cave_invalid_toon", "toon", "decode", stdin=b"a[3]: 1,2")
    assert cli("toon", "decode", "--lenient", stdin=b"a[3]: 1,2") == '{"a":[1,2]}\n'
    cli.fails("cave_invalid_json", "toon", "encode", stdin=b'["\xff"]')


def test_only_one_byte_order_mark_is_stripped(cli):
    assert cli("toon", "decode", stdin="\ufeff\ufeffa: 1".encode()) == '{"\ufeffa":1}\n'
