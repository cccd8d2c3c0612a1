"""A tree with some nodes sent anew is stored as the tree that it has become."""

import hashlib
import json

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from a11y.tree import payload
from browse.capture import raw
from browse.capture.raw import Amended, Raw

NAMES = st.text(max_size=8) | st.sampled_from([',{"nodeId":"3"}', "]}"])
EDITS = st.dictionaries(st.integers(1, 14), st.none() | NAMES, max_size=6)
SPELLINGS = {"Chrome's": {"separators": (",", ":")}, "another's": {"sort_keys": True, "indent": 1}}


def node(number, name):
    return {"nodeId": str(number), "name": {"value": name}, "role": {"value": "StaticText"}}


def line_box(number):
    return {"nodeId": f"-{number}", "role": {"value": "InlineTextBox"}, "parentId": str(number)}


@pytest.mark.parametrize("spelling", SPELLINGS)
@given(names=st.lists(NAMES, min_size=1, max_size=12), rounds=st.lists(EDITS, max_size=3))
def test_amendments(spelling, names, rounds):
    expected = {n: [node(n, name), line_box(n)] for n, name in enumerate(names, 1)}
    nodes = [each[depth] for depth in (0, 1) for each in expected.values()]
    data = json.dumps({"nodes": nodes}, **SPELLINGS[spelling]).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(payload, "HUGE", 500)
        patch.setattr(raw, "_PIECE", 37)
        tree = Amended(Raw(data))
        for edits in rounds:
            sent, gone = {}, set()
            for number, name in edits.items():
                if name is not None:
                    expected[number] = [node(number, name)]
                    sent[str(number)] = json.dumps(node(number, name)).encode()
                elif number != 1:
                    expected.pop(number, None)
                    gone.add(str(number))
            tree = tree.then(sent, gone)
        digest, frame = tree.edited().packed()
        assert tree.edited().digest() == digest
    stored = zstandard.decompress(frame)
    assert hashlib.sha256(stored).hexdigest() == digest
    found = json.loads(stored)["nodes"]
    assert found[0] == expected[1][0]
    wanted = [each for own in expected.values() for each in own]
    assert sorted(found, key=lambda n: n["nodeId"]) == sorted(wanted, key=lambda n: n["nodeId"])
