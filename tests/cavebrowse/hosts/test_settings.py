import json
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from cavebrowse.agents.hosts.settings import Settings

TEXT = st.text('a"\\/*,}é\n', max_size=4)
VALUES = st.recursive(
    st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)
SERVERS = st.dictionaries(st.sampled_from(["a", "ours", "z"]), VALUES)
GAPS = st.sampled_from(["", "", " ", "\n  ", ' // note", }\n', "/* note { */"])


def spelled(value, draw):
    """As a person might write it: with comments anywhere, and perhaps a comma at the end."""
    if not isinstance(value, dict):
        return draw(GAPS) + json.dumps(value) + draw(GAPS)
    members = [f"{spelled(key, draw)}:{spelled(each, draw)}" for key, each in value.items()]
    last = "," if members and draw(st.booleans()) else ""
    return f"{draw(GAPS)}{{{','.join(members)}{last}{draw(GAPS)}}}{draw(GAPS)}"


@settings(max_examples=150)
@given(st.data(), st.fixed_dictionaries({}, optional={"servers": SERVERS, "b": VALUES}), VALUES)
def test_json_edits_change_one_value_and_no_comment(data, before, value):
    text = spelled(before, data.draw)
    others = {key: each for key, each in before.get("servers", {}).items() if key != "ours"}
    document = Settings(text, "a.json")
    assert document.get(()) == before
    document.put(("servers", "ours"), value)
    assert document.get(()) == before | {"servers": others | {"ours": value}}
    document.remove(("servers", "ours"))
    assert Settings(document.text, "a.json").get(()) == before | {"servers": others}
    if not isinstance(before.get("servers", {}).get("ours"), dict | int | str | list):
        assert re.findall("note", document.text) == re.findall("note", text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a = 1",
        "[servers]\n",
        "servers = {}\n",
        'servers = { other = { command = "x" } }\n',
        'servers.other.command = "x"\n',
        '[servers]\nother = { command = "x" }\n',
        'note = """\n[servers.ours]\n# text\n"""\n',
    ],
)
def test_toml_of_every_layout(text):
    entry = {"command": 'a "b" \\ é', "args": ["mcp"], "env": {"A": "1"}}
    document = Settings(text, "a.toml")
    other = document.get(("servers", "other"))
    document.put(("servers", "ours"), entry)
    assert Settings(document.text, "a.toml").get(("servers", "ours")) == entry
    document.remove(("servers", "ours"))
    assert document.get(("servers", "ours")) is None
    assert document.get(("servers", "other")) == other


@settings(max_examples=100)
@given(
    st.fixed_dictionaries({}, optional={"a": VALUES, "servers": SERVERS, "z": VALUES}),
    VALUES,
    st.sampled_from([True, False, None]),
    st.sampled_from([2, 4]),
)
def test_yaml_edits_change_one_value_and_no_comment(before, value, flow, indent):
    text = f"# head\n{yaml.safe_dump(before, default_flow_style=flow, indent=indent)}# foot"
    others = {key: each for key, each in before.get("servers", {}).items() if key != "ours"}
    document = Settings(text, "", "yaml")
    document.put(("servers", "ours"), value)
    assert yaml.safe_load(document.text) == before | {"servers": others | {"ours": value}}
    document.remove(("servers", "ours"))
    assert {"servers": {}} | document.get(()) == before | {"servers": others}
    assert document.text.startswith("# head\n") and document.text.endswith("# foot")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        "servers:\n# next\nb: 1",
        "---\nservers:   # mine\n    other:\n        args:\n        - x  # why\n\n# next\nb: 1\n",
        "note: |\n  servers:\n    ours: text\n",
        "a: &shared {k: v}\nservers:\n  other:\n    env: *shared\n",
    ],
)
def test_yaml_of_every_layout(text):
    entry = {"command": 'a: "b" # é', "args": ["no", "1.0"], "env": {"A": "${A}"}}
    document = Settings(text, "", "yaml")
    before = document.get(())
    document.put(("servers", "ours"), entry)
    document.put(("servers", "ours", "args"), ["on"])
    assert yaml.safe_load(document.text)["servers"]["ours"] == entry | {"args": ["on"]}
    document.remove(("servers", "ours"))
    assert {"servers": {}} | document.get(()) == {"servers": {}} | before
    assert re.findall("#.*", document.text) == re.findall("#.*", text)


@pytest.mark.parametrize(
    "text", ["key: hush\n\tb: [", "- a", "a: &x {}\nservers: *x", "servers: {}\nservers: {}"]
)
def test_yaml_that_cannot_be_changed_safely_is_refused_unquoted(text):
    with pytest.raises(ValueError) as refusal:
        Settings(text, "", "yaml").put(("servers", "ours"), 1)
    assert "hush" not in str(refusal.value)


def test_json5_keeps_its_meaning_and_comments():
    text = """{ // it's mine: all
      $a: 'say "b": \\'c\\' // d', "e: f": [true, 1,], /* g: 'h' */ }"""
    document = Settings(text, "", "json5")
    document.put(("mcp", "servers"), {})
    meant = {"$a": "say \"b\": 'c' // d", "e: f": [True, 1], "mcp": {"servers": {}}}
    assert Settings(document.text, "a.json").get(()) == meant
    assert "// it's mine: all" in document.text and "/* g: 'h' */" in document.text
