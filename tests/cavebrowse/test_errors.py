import pickle

import pytest

from cavebase.errors import from_line
from cavebrowse import CaveError, InternalError, NotFoundError, UsageError, retrieve


@pytest.mark.parametrize(
    "error",
    [
        CaveError("cave_unknown_uid", "gone: look again"),
        CaveError("cave_something_new", "a; b"),
        UsageError("wrong; mend it"),
        InternalError(KeyError("a")),
    ],
)
def test_an_error_survives_the_wire_and_pickling(error):
    for copy in (from_line(error.status, f"{error}\n"), pickle.loads(pickle.dumps(error))):
        assert (type(copy), copy.code, copy.message) == (type(error), error.code, error.message)


def test_local_calls_raise_from_the_same_tree():
    with pytest.raises(NotFoundError):
        retrieve("ccr_000000000000")
