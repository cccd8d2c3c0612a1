import pytest

from tests.released.pins import breaks

OLD = {"order": ["a", "b"], "default": 1}


def test_additions_are_allowed():
    assert not list(breaks(OLD, {"order": ["a", "b", "c"], "default": 1, "new": 2}))


@pytest.mark.parametrize(
    "new",
    [
        {"order": ["a", "b"]},
        OLD | {"order": ["a"]},
        OLD | {"order": ["b", "a"]},
        OLD | {"order": ["a", "c", "b"]},
        OLD | {"default": 2},
        OLD | {"default": True},
    ],
)
def test_any_other_change_is_a_break(new):
    assert list(breaks(OLD, new))
