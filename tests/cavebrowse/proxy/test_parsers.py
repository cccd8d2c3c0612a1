import json

from hypothesis import given
from hypothesis import strategies as st

from cavebrowse.llm import events
from cavebrowse.llm.splice import Splice

texts = st.text('a"\\,:[]{} \n\u2028é😀', max_size=5)
values = st.recursive(
    st.none() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)


@given(values, values, st.lists(values, max_size=2), texts, st.sampled_from([None, 0, 2]))
def test_edits_change_their_places_and_nothing_else(before, after, array, text, indent):
    def written(target):
        whole = {"x": before, "y": [after, {"target": target}, before], "array": array}
        return " " + json.dumps(whole, indent=indent) + "\n"

    splice = Splice(written("OLD"))
    splice.replace(("y", 1, "target"), text)
    expected = written("OLD").replace('"OLD"', json.dumps(text, ensure_ascii=False))
    assert splice.result() == expected.encode()
    splice.extend(("array",), [1, 2])
    splice.extend(("new",), [3])
    assert json.loads(splice.result()) == json.loads(expected) | {
        "array": [*array, 1, 2],
        "new": [3],
    }


def test_the_last_of_two_equal_keys_is_edited():
    splice = Splice('{"a": 1, "\\u0061": 2, "b": null}')
    splice.replace(("a",), "\ud83d")
    splice.extend(("b",), [1])
    assert splice.result() == b'{"a": 1, "\\u0061": "\\ud83d", "b": [1]}'


@given(st.lists(texts, max_size=4), st.integers(1, 9), st.sampled_from([b"\n", b"\r\n"]))
def test_events_are_whole_wherever_chunks_end(contents, size, newline):
    sent = [{"type": "t", "text": text} for text in contents]
    stream = b"".join(map(events.encoded, sent)).replace(b"\n", newline)
    framer = events.Framer()
    found = [e for at in range(0, len(stream), size) for e in framer.feed(stream[at : at + size])]
    assert b"".join(found) == stream and list(map(events.data_of, found)) == sent
