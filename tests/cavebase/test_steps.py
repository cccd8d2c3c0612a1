import msgspec
from hypothesis import given
from hypothesis import strategies as st

from cavebase.steps import CONTROL_ROLES, Locator, Step, read_step, read_target
from cavebase.text import clean

WORDS = st.text(st.characters(exclude_categories=["Cs"])).map(clean)
LOCATORS = st.builds(Locator, st.sampled_from(["", *sorted(CONTROL_ROLES)]), WORDS, WORDS)


@given(LOCATORS)
def test_a_locator_reads_back_from_its_text(locator):
    assert read_target(str(locator)) == locator


@given(LOCATORS | st.integers(0, 10**9), WORDS)
def test_a_step_survives_being_stored(target, value):
    step = read_step([str(target), "Fill", value])
    assert step == Step(target, "fill", [value])
    assert msgspec.json.decode(msgspec.json.encode(step), type=Step) == step
