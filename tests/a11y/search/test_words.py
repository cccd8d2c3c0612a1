"""Folding, splitting, languages, and the table of synonyms."""

from collections import Counter

import pytest

from a11y.search import shapes, synonyms
from cavebase.words import fold, languages_of, split


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Café", "cafe"),
        ("Cafe\u0301", "CAFÉ"),
        ("Straße", "STRASSE"),
        ("Łódź", "lodz"),
        ("İstanbul", "istanbul"),
        ("ＯＳ１２", "os12"),
        ("ﾛｸﾞｲﾝ", "ログイン"),
    ],
)
def test_case_accents_and_width_make_no_difference(one, other):
    assert fold(one) == fold(other)


def test_marks_that_make_another_letter_are_kept():
    assert fold("バス") != fold("パス")
    assert fold("검색") == "검색"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("extra_vars=40cm", ["extra", "vars", "40", "cm"]),
        ("対応os:ios", ["対応", "os", "ios"]),
        ("कीमत देखें", ["कीमत", "देखें"]),
    ],
)
def test_split(text, words):
    assert split(text) == words


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("the cat is in the garden and it sleeps", ("english",)),
        ("die Katze ist nicht mit dem Hund im Garten", ("english", "german")),
        ("le chat est dans le jardin avec les enfants", ("english", "french")),
        ("кошка не в саду и это хорошо", ("english", "russian")),
        ("", ("english",)),
    ],
)
def test_stop_words_tell_the_language(text, languages):
    assert languages_of(Counter(split(fold(text)))) == languages


def test_the_table_has_same_related_and_asking_entries():
    (group,) = synonyms.parse(["price, Coût, ?how much ~ per month"])
    assert group == ("price", (("price",), ("cout",)), (("per", "month"),), (("how", "much"),))


def test_groups_are_found_in_any_inflection():
    assert [group.meaning for group in synonyms.groups_of(["baskets"], ["english"])] == ["cart"]
    assert synonyms.groups_of(["zebra"], ["english"]) == []


def test_every_shape_is_named_by_a_group():
    meanings = {group.meaning for group in synonyms.read_groups()}
    assert meanings | {"rough date", "year"} >= {
        *shapes._VALUES,
        *shapes._FORMS,
        *shapes._ROLES,
        *shapes._TESTS,
    }


def test_every_entry_is_short_enough_to_be_looked_up():
    assert [p for p in synonyms.entries() if len(p) > synonyms.LONGEST_PHRASE] == []


def test_the_nearest_inflection_decides_the_group():
    assert [group.meaning for group in synonyms.groups_of(["posts"], ["english"])] == ["post"]
