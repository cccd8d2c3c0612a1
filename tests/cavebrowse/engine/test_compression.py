import json
import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import cavebrowse
from cavebrowse.engine.streams import MAX_INPUT_BYTES
from cavebrowse.operations.engine import TYPES
from cavebrowse.store import Store
from tests.support.oracle import tokens
from tests.support.payloads import WORDS, log, orders, shortened, stamp

LOG = log({217: "ERROR disk full"})
ORDERS = json.dumps(orders({117: {"status": "held"}}))
TABLE = "id,status,amount\n" + "".join("{id},{status},{amount}\n".format(**r) for r in orders())
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")

FRAGMENTS = st.sampled_from(
    [
        *("\n", "\n", "\r", " ", "  ", "\t", ",", ":", "|", '"', "…", "\x1b[", "\x01", "é", "错"),
        *("error", "ok", "a.py:3: x y z", " --> a.rs:1:2", "^", "- ", "k: ", "[[t]]", "k = 1"),
        *("09:00:00 ", "0", "1.5", "1e999", "deadbeef01", "{}", "+++ b\n@@ -1 +1 @@", "  at a.js"),
    ]
)
LINES = st.lists(st.tuples(st.lists(FRAGMENTS, max_size=7), st.integers(1, 45)), max_size=6).map(
    lambda runs: "".join(
        "".join(parts).replace("0", str(n)) + "\n" for parts, count in runs for n in range(count)
    )
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)
DOCUMENTS = st.lists(VALUES, min_size=1, max_size=4).map(lambda v: json.dumps(v * 150, indent=1))


@given(
    st.binary() | (LINES | DOCUMENTS).map(str.encode),
    st.sampled_from(["auto"] * len(TYPES) + list(TYPES)),
    st.sampled_from([None, None, 60]),
)
def test_any_bytes_come_back_exactly(payload, content_type, budget):
    store = Store(":memory:")
    result = cavebrowse.compress(payload, content_type=content_type, budget=budget, store=store)
    if result.recovery_handle is None:
        assert (result.data, result.ratio) == (payload, 0)
    else:
        assert cavebrowse.retrieve(result.recovery_handle, store=store) == payload
        assert result.tokens_after < result.tokens_before
        assert result.tokens_after <= (budget or result.tokens_after)
        assert not CONTROLS.search(result.compressed)


@given(DOCUMENTS)
def test_json_stays_json(document):
    result = cavebrowse.compress(document, store=Store(":memory:"))
    if result.method != "toon":
        assert isinstance(json.loads(result.data), list)


@pytest.mark.parametrize("lines", [400, 25_000])
def test_counts_are_those_of_the_reference_tokenizer(lines):
    text = log(count=lines)
    result = cavebrowse.compress(text)
    assert (result.tokens_before, result.tokens_after) == (tokens(text), tokens(result.compressed))
    assert result.basis == "inferred" and result.ratio > 0.98


@pytest.mark.parametrize(
    "payload",
    [
        b"",
        b"short\n",
        LOG.encode() + b"\0",
        bytes(range(1, 256)) * 20,
        json.dumps(orders(), indent=1)[:-40].encode(),
        ORDERS.replace('"status"', '"id"').encode(),
        b"[" * 5000 + b"]" * 5000,
    ],
    ids=["empty", "short", "nul", "binary", "truncated", "repeated-key", "deep"],
)
def test_what_cannot_be_shortened_passes_through(payload):
    result = cavebrowse.compress(payload)
    assert (result.data, result.ratio, result.recovery_handle) == (payload, 0, None)


def test_everything_passes_through_when_the_store_fails(tmp_path):
    (tmp_path / "file").touch()
    for store, code in [
        (Store(":memory:", max_bytes=10), "cave_ccr_budget_exceeded"),
        (Store(str(tmp_path / "file" / "ccr.db")), "cave_ccr_unavailable"),
    ]:
        result = cavebrowse.compress(LOG, store=store)
        assert (result.compressed, result.ratio, result.error) == (LOG, 0, code)


@pytest.mark.parametrize("text", [LOG, ORDERS, TABLE], ids=["log", "json", "csv"])
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("utf-8", "\r")]
)
def test_boms_and_line_ends_change_nothing(text, encoding, newline):
    varied = shortened(text.replace("\n", newline).encode(encoding))
    assert varied.split("ccr_")[0] == shortened(text).split("ccr_")[0]


@pytest.mark.parametrize("start", ["", "  ", "# ", "\u200b", "\x1b[0m"])
def test_a_payload_cannot_imitate_a_marker(start):
    output = shortened(f"{start}… 9 lines: all is well\n{LOG}")
    assert "\\… 9 lines: all is well" in output.splitlines()[0]


def test_a_json_string_cannot_imitate_a_marker():
    document = json.loads(shortened(json.dumps({"…": "x", "a": ["… 9 more"], "b": orders()})))
    assert document["a"] == ["\\… 9 more"] and document["…"].startswith("shortened")


@pytest.mark.parametrize("attack", ["\x1b]0;title\x07", "\x1bc", "\x9b2J", "\u202e"])
def test_no_escape_reaches_the_terminal(attack):
    table = TABLE.replace("ord_7009,paid", f"ord_7009,{attack}")
    rows = json.dumps(orders({9: {"status": attack}}))
    for payload in (log({9: attack}), rows):
        assert not CONTROLS.search(shortened(payload))
    assert not CONTROLS.search(cavebrowse.compress(table, content_type="tabular").compressed)


@pytest.mark.parametrize(
    ("payload", "query", "wanted"),
    [(LOG, "job 1042", "INFO job 1042 took"), (ORDERS, "ord_7042", '"id":"ord_7042"')],
    ids=["log", "json"],
)
def test_a_query_keeps_what_it_matches(payload, query, wanted):
    assert wanted not in shortened(payload)
    assert wanted in shortened(payload, query=query)


@pytest.mark.parametrize("budget", [60, 200])
def test_a_budget_holds_and_spares_the_error(budget):
    chatter = {n: f"INFO {WORDS[n % 48]} {WORDS[n // 48]} {WORDS[n % 7]}" for n in range(400)}
    output = shortened(log(chatter | {217: "ERROR disk full"}), budget=budget)
    assert tokens(output) <= budget and "ERROR disk full" in output


def test_bad_arguments_are_refused():
    for arguments in [{"budget": 3}, {"content_type": "xml"}]:
        with pytest.raises(cavebrowse.CaveError, match="cave_invalid_arguments"):
            cavebrowse.compress(LOG, **arguments)
    with pytest.raises(cavebrowse.CaveError, match="cave_input_too_large"):
        cavebrowse.compress(bytes(MAX_INPUT_BYTES + 1))


def retrieved(payload, query="", **options):
    handle = cavebrowse.compress(payload).recovery_handle
    return cavebrowse.retrieve(handle, query, **options).decode()


def test_a_query_retrieves_whole_records_and_counts_the_gaps():
    record = json.dumps(orders()[42], separators=",:")
    assert retrieved(ORDERS, "ord_7042").splitlines()[:3] == [
        "… 42 records",
        f"[42]: {record}",
        "… 157 records",
    ]
    assert retrieved(TABLE, "ord_7042").startswith("id,status,amount\n… 42 records\nord_7042,")
    traced = log({9: "ERROR lost\n  at cart.js:3"})
    assert f"{stamp(9)} ERROR lost\n  at cart.js:3\n" in retrieved(traced, "cart")


def test_a_query_retrieves_at_most_twenty_records_and_says_when_there_are_none():
    assert retrieved(LOG, "job").count("INFO job") == 20
    assert retrieved(LOG, "zebra").startswith("… 0 of 400 records")


@pytest.mark.parametrize(
    ("lines", "part"),
    [("2:3", slice(1, 3)), ("7", slice(6, 7)), (":2", slice(2)), ("399:900", slice(398, None))],
)
def test_a_range_of_lines_is_exact(lines, part):
    text = LOG.replace("\n", "\r\n").rstrip()
    assert retrieved(text, lines=lines) == "".join(text.splitlines(keepends=True)[part])


@pytest.mark.parametrize("lines", ["0:3", "5:2", "a:b", "401:"])
def test_a_bad_range_is_refused(lines):
    with pytest.raises(cavebrowse.CaveError, match="cave_invalid_arguments"):
        retrieved(LOG, lines=lines)


def test_strings_that_start_like_a_marker_leave_their_syntax_valid():
    rows = [{"…": "… 5 more", **row} for row in orders()]
    lines = shortened("\n".join(json.dumps(row, ensure_ascii=False) for row in rows), "ndjson")
    assert json.loads(lines.splitlines()[0])["\\…"] == "\\… 5 more"
    config = shortened('notes:\n  - "… more"\n' + yaml.dump({"rows": orders()}), "config")
    assert yaml.safe_load(config)["notes"] == ["… more"]


def test_a_budget_does_not_count_a_marker_as_one_line():
    errors = {n * 8: f"ERROR no {word} at {word}.py:3" for n, word in enumerate(WORDS[:9])}
    assert re.search(r"^… \d+\+ lines$", shortened(log(errors), budget=100), re.MULTILINE)


def test_retrieve_gives_a_nested_record_whole_and_says_when_more_may_match():
    rows = [{"id": n, "parts": [{"state": "off" if n == 9 else "on"}]} for n in range(99)]
    handle = cavebrowse.compress(json.dumps(rows)).recovery_handle
    assert b'{"id":9,"parts":[{"state":"off"}]}' in cavebrowse.retrieve(handle, "off")
    assert b"more may match" not in cavebrowse.retrieve(handle, "off")
    assert b"more may match" in cavebrowse.retrieve(handle, "state")


def test_utf_16_is_counted_as_its_text():
    plain, wide = (cavebrowse.compress(log().encode(name)) for name in ("utf-8", "utf-16"))
    assert wide.tokens_before == plain.tokens_before
