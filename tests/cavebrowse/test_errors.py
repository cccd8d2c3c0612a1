import pickle

import pytest

from cavebase.advice import DOCTOR, TIMEOUT
from cavebrowse import CaveError, InternalError, NotFoundError, UsageError, retrieve
from cavebrowse.operations.results import Refusal, decode, encode


@pytest.mark.parametrize(
    "error",
    [
        CaveError("cave_unknown_uid", "gone: look again"),
        CaveError("cave_something_new", "a; b"),
        UsageError("wrong; mend it"),
        InternalError(KeyError("a")),
        CaveError("cave_browser_timeout", "lone \ud800", "give ", TIMEOUT),
    ],
)
def test_an_error_survives_the_wire_and_pickling(error):
    for copy in (decode(encode(Refusal.of(error))).error(), pickle.loads(pickle.dumps(error))):
        assert (type(copy), copy.code, copy.message) == (type(error), error.code, error.message)


def test_local_calls_raise_from_the_same_tree():
    with pytest.raises(NotFoundError):
        retrieve("ccr_000000000000")


def test_each_front_end_words_the_next_step_and_leaves_page_text_alone():
    error = CaveError(
        "cave_browser_timeout", '"--timeout" is there', "give ", TIMEOUT, " or ", DOCTOR
    )
    assert error.message == '"--timeout" is there; give --timeout or run `cavebrowse doctor`'
    assert error.worded_for("mcp").message == (
        '"--timeout" is there; give timeout or ask the user to run `cavebrowse doctor`'
    )
