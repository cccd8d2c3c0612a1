import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cavebase.errors import UsageError
from cavebrowse.frontends.mcp import paging
from cavebrowse.frontends.mcp.browser_tools import ACT, EVAL, RECOVER, SNAPSHOT
from cavebrowse.frontends.mcp.setup import SETS, chosen_sets


@pytest.mark.parametrize(
    ("arguments", "step"),
    [
        ({"action": "Click", "uid": 7}, ["7", "click"]),
        ({"action": "fill", "uid": "7", "text": ""}, ["7", "fill", ""]),
        ({"action": "type", "uid": "7", "text": " a  b"}, ["7", "type", " a  b"]),
        ({"action": "press", "text": "Control+a Delete"}, ["page", "press", "Control+a", "Delete"]),
        ({"action": "press", "text": " "}, ["page", "press", "Space"]),
        ({"action": "select", "uid": "7", "option": ["a b", "c"]}, ["7", "select", "a b", "c"]),
        ({"action": "wait", "text": "gone fishing"}, ["page", "wait", "gone fishing"]),
        ({"action": "wait gone", "text": "Loading"}, ["page", "wait", "gone", "Loading"]),
        ({"action": "wait", "uid": "7"}, ["page", "wait"]),
        ({"action": "back", "uid": "", "text": "", "steps": [], "timeout": 0}, ["page", "back"]),
        ({"steps": '[[7, "click"]]'}, ["7", "click"]),
        ({"action": "fill", "ref": "7", "value": "Ada"}, ["7", "fill", "Ada"]),
        ({"action": "goto", "url": "example.com"}, ["page", "open", "example.com"]),
        ({"action": "click", "text": "Save all"}, ["Save all", "click"]),
        ({"action": "click", "text": "Shift 40,25"}, ["page", "click", "Shift", "40,25"]),
        ({"action": "tab", "uid": "2"}, ["page", "tab", "2"]),
        ({"steps": [["7", "click", ""]]}, ["7", "click"]),
        ({"steps": [["", "wait gone", "Loading"]]}, ["page", "wait", "gone", "Loading"]),
        ({"steps": [["page", "scroll", "down 200"]]}, ["page", "scroll", "down", "200"]),
        ({"steps": [["7", "select", "a b", "c"]]}, ["7", "select", "a b", "c"]),
    ],
)
def test_spellings_of_a_step(arguments, step):
    assert ACT.arguments(arguments)["steps"] == [step]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"action": "back", "steps": [["7", "click"]]}, "both steps"),
        ({"action": "wait", "uid": 'button "Later"'}, "give them as text"),
        ({"action": "wait gone", "uid": "7"}, "give them as text"),
        ({"action": "wait gone"}, "give them as text"),
        ({"action": "fill", "uid": "7", "text": "a", "value": "b"}, "no argument 'value'"),
    ],
)
def test_a_step_that_could_mean_two_things_is_refused(arguments, reason):
    with pytest.raises(UsageError, match=reason):
        ACT.arguments(arguments)


def test_other_tools_names_for_arguments():
    assert RECOVER.arguments({"handle": "ccr_1"})["recovery_handle"] == "ccr_1"
    assert SNAPSHOT.arguments({"uid": 7})["under"] == "7"
    assert EVAL.arguments({"script": "el.id", "uid": "7"})["on"] == "7"


def test_blanks_of_a_strict_model_are_unset():
    args = SNAPSHOT.arguments({"view": "", "budget": 0})
    assert args["view"] is args["budget"] is None


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["action", "uid", "text", "x"]), inner)
    ),
    max_leaves=6,
)


@given(st.data(), st.sampled_from([tool for tools in SETS.values() for tool in tools]))
def test_any_arguments_are_read_or_refused(data, tool):
    names = [param.name for param in tool.params]
    arguments = data.draw(st.dictionaries(st.sampled_from([*names, "x"]), ANY_JSON, max_size=3))
    try:
        assert list(tool.arguments(arguments)) == names
    except UsageError as error:
        assert "; " in error.message


def test_sets_of_tools():
    assert chosen_sets(["Memory, browser"]) == ["browser", "memory"]
    assert chosen_sets(["all"]) == list(SETS)
    assert [len(tools) for tools in SETS.values()] == [5, 5, 5]


@given(st.text('a\n"\0é😀', min_size=1, max_size=9), st.integers(0, 20_000))
def test_pages_are_whole_characters_and_add_up(unit, times):
    pages = list(paging.pages((unit * times).encode()))
    assert "".join(page.decode() for page in pages) == unit * times
    assert all(
        len(json.dumps(page.decode(), ensure_ascii=False).encode()) <= 18_000 for page in pages
    )
    assert all(page.count(b"\n") <= 900 for page in pages)


def test_bytes_that_are_not_text_come_as_base64():
    page, note = paging.page_of(b"\xff\x00", 1, "ccr_0", "browser_recover")
    assert base64.b64decode(page) == b"\xff\x00" and "base64" in note
