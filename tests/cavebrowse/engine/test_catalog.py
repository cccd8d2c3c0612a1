import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cavebrowse.engine.catalog import is_catalog, shrink_catalog
from cavebrowse.engine.catalog.descriptions import shorten

CHATTER = "It is a joy to work with and the whole team loves it."
NAMES = st.sampled_from(["title", "description", "examples", "$schema", "properties", "id"])
DATA = st.recursive(
    st.none() | st.integers() | st.just(f"Lead. {CHATTER}"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=3,
)
KEYWORDS = {
    "type": st.sampled_from(["string", "object", ["integer", "null"]]),
    "enum": st.lists(DATA, min_size=1, max_size=2),
    "default": DATA,
    "const": DATA,
    "required": st.lists(NAMES, max_size=2),
    "$ref": st.sampled_from(["#/$defs/title", "#/properties/examples"]),
}


@st.composite
def schemas(draw, depth=2):
    """A schema with annotations at every level, and the same schema without them."""
    bare = draw(st.fixed_dictionaries({}, optional=KEYWORDS))
    full = bare | {"title": "Lead", "$comment": "c", "description": f"Lead. {CHATTER}"}
    bare = bare | {"description": f"Lead. {CHATTER}"}
    keywords = st.sampled_from(["properties", "$defs", "anyOf", "items"])
    for keyword in draw(st.lists(keywords, max_size=depth, unique=True)):
        name, pair = draw(NAMES), draw(schemas(depth - 1))
        for schema, child in zip((full, bare), pair, strict=True):
            schema[keyword] = {"items": child, "anyOf": [child]}.get(keyword, {name: child})
    return full, bare


DIALECTS = [
    lambda s: {"tools": [{"name": "t", "inputSchema": s}], "nextCursor": "2"},
    lambda s: {"jsonrpc": "2.0", "id": 1, "result": {"tools": [{"name": "t", "inputSchema": s}]}},
    lambda s: [{"name": "t", "input_schema": s}, {"type": "bash_20250124", "name": "bash"}],
    lambda s: [
        {"type": "function", "function": {"name": "t", "description": "D", "parameters": s}}
    ],
    lambda s: [
        {"type": "function", "name": "t", "description": "D", "parameters": s, "strict": True},
        {"type": "web_search"},
    ],
]


@given(schemas(), st.sampled_from(DIALECTS))
def test_only_annotations_go(pair, dialect):
    full, bare = pair
    assert json.loads(shrink_catalog(json.dumps(dialect(full)))) == dialect(bare)


def test_numbers_stay_as_spelled():
    text = '[{"name":"t","inputSchema":{"default":1.50,"maximum":1E+400,"enum":[-0,1.0]}}]'
    assert shrink_catalog(text) == text


def test_an_annotation_stays_if_it_is_a_target_or_a_label():
    schema = {
        "examples": [{"type": "string"}],
        "items": {"$ref": "#/examples/0"},
        "oneOf": [{"const": 1, "title": "Urgent"}],
    }
    catalog = [{"name": "t", "inputSchema": schema}]
    assert json.loads(shrink_catalog(json.dumps(catalog))) == catalog


def test_hints_stay_unless_they_are_the_default():
    hints = {"title": "T", "readOnlyHint": True, "openWorldHint": True, "destructiveHint": False}
    shrunk = shrink_catalog(json.dumps([{"name": "t", "inputSchema": {}, "annotations": hints}]))
    assert json.loads(shrunk)[0]["annotations"] == {"readOnlyHint": True, "destructiveHint": False}


@pytest.mark.parametrize(
    "constraint",
    [
        "The path must be absolute.",
        "Don't call this twice.",
        "It takes up to 50 items.",
        "The amount is in cents.",
        "Call list_users to find the id, e.g. Ada's.",
        "This deletes the branch.",
        "Files missing locally are erased from the remote.",
        "Everyone on the list gets the mail.",
        "For example, it must never be blank.",
        "Der Pfad darf nicht leer sein.",
        "路径必须是绝对路径。",
        "The mode is one of:\n- fast, for the impatient\n- slow, for the rest",
    ],
)
def test_constraints_survive(constraint):
    assert shorten(f"Does it. \n\n{constraint}\n") == f"Does it.\n{constraint}"


def test_one_example_stays():
    examples = [f"<example>find({n})</example>" for n in range(3)]
    assert (
        shorten("\n".join(["Finds it.", *examples, "Slow."])) == f"Finds it.\n{examples[0]}\nSlow."
    )


@pytest.mark.parametrize(
    ("parameter", "stays"),
    [
        ({"title": "Amount in cents"}, True),
        ({"title": "Amount (¢)", "description": "The amount."}, True),
        ({"examples": ["12.50 EUR"]}, True),
        ({"$comment": "Net of tax"}, True),
        ({"title": "Total Amount"}, False),
        ({"title": "Cents", "description": "In cents."}, False),
    ],
)
def test_an_annotation_stays_if_it_explains_a_parameter(parameter, stays):
    catalog = [{"name": "t", "inputSchema": {"properties": {"totalAmount": parameter}}}]
    assert (json.loads(shrink_catalog(json.dumps(catalog))) == catalog) is stays


@pytest.mark.parametrize(
    "text",
    [
        '[{"name":"job","parameters":{"retries":3}}]',
        '[{"name":"main","type":"function","line":3}]',
        '{"tools":[]}',
        '[{"name":"t","inputSchema":{}},7]',
        '[{"name":"t","inputSchema":{',
    ],
)
def test_other_json_is_no_catalog(text):
    assert not is_catalog(text)
    assert shrink_catalog(text) is None


def test_the_commands(cli):
    tool = {"description": "Lead.", "inputSchema": {"type": "object", "title": CHATTER}}
    original = json.dumps({"tools": [{"name": f"t{n}", **tool} for n in range(60)]}).encode()
    result = cli.run("catalog", stdin=original)
    assert len(json.loads(result.out)["tools"]) == 60
    assert cli.run("retrieve", json.loads(result.err)["recovery_handle"]).raw == original
    routed = cli("compress", stdin=original)
    assert CHATTER not in routed and all(f't{n}"' in routed for n in range(60))

    report = cli.json("catalog", "lint", stdin=original)
    assert [row["name"] for row in report["tools"]] == [f"t{n}" for n in range(60)]
    assert 0.3 < report["tools"][0]["ratio"] < 0.7
    assert "line 2" in cli.fails("cave_invalid_catalog", "catalog", "lint", stdin=b"[1,\n]]")

    full = cli.run("catalog", stdin=original + b" ", env={"CAVEMAN_CCR_MAX_BYTES": "1"})
    assert (full.status, full.raw) == (0, original + b" ")
    assert json.loads(full.err)["error"] == "cave_ccr_budget_exceeded"
    assert cli.run("catalog", stdin=b"\xff\x00").raw == b"\xff\x00"
