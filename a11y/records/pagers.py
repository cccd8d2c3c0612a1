"""Which control leads to a list's next rows, and how many rows the page says there are."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from a11y.identity.names import bare, has_words
from cavebase.words import entries_in

_NUMBER = re.compile(r"(?<![\w.,])\d{1,3}(?:[,.\xa0\u202f]\d{3})+(?!\d)|\d+")
_ONE_ARROW, _TWO_ARROWS = frozenset("›>→❯▶▸⟩⇒"), frozenset(("»", ">>", "››"))
_ICONS = ("chevron_right", "navigate_next", "arrow_forward", "keyboard_arrow_right")
_PAGE_IN_A_URL = re.compile(r"(?i)([?&/](?:page|p|pg|paged|seite|pagina)[=/-])(\d+)")


class Control(Struct):
    text: str
    labels: list[str]
    rel: str
    url: str
    disabled: bool
    current: bool
    classes: str
    group: int  # the block that it shares with other controls
    distance: int  # how far up from the list the two meet
    follows: bool


class Note(Struct):
    text: str
    group: int
    distance: int


class Around(Struct):
    controls: list[Control]
    notes: list[Note]
    address: str


class Total(NamedTuple):
    rows: int
    is_sure: bool  # the same sentence counts the rows on show, and counts them right
    first: int = 1


@cache
def _words(kind: str) -> frozenset[str]:
    lines = (line.partition(": ") for line in entries_in("a11y.records", "pager_words.txt"))
    return frozenset(word for name, _, words in lines if name == kind for word in words.split(", "))


def _says(control: Control, kind: str) -> bool:
    said = [bare(text) for text in (control.text, *control.labels)]
    if kind == "more":  # as in "Load 20 more products"
        phrases = [each for each in _words(kind) if " " in each or not each.isascii()]
        counted = [" ".join(_NUMBER.sub("", text).split()) for text in said[:1]]
        return any(t in _words(kind) or any(has_words(p, t) for p in phrases) for t in counted)
    return any(
        _NUMBER.sub("", text.removeprefix("go to ").removeprefix("the ")).strip() in _words(kind)
        for text in said
    )


def current_page(around: Around) -> tuple[int, int] | None:
    """The group of page numbers, and the number that is marked, is no link, or looks different."""
    numbers = [c for c in around.controls if c.text.isdecimal() and len(c.text) < 7]
    for group, _ in Counter(c.group for c in sorted(numbers, key=lambda c: c.distance)).items():
        own = [c for c in numbers if c.group == group]
        plain = [int(n.text) for n in around.notes if n.group == group and n.text.isdecimal()]
        values = sorted({*plain, *(int(c.text) for c in own)})
        if (values[0] != 1 and len(values) < 3) or not any(value + 1 in values for value in values):
            continue
        looks = Counter(c.classes for c in own)
        odd = [c for c in own if looks[c.classes] == 1]
        odd = odd if len(odd) == 1 else sorted(odd, key=lambda c: -len(c.classes))[: len(own) == 2]
        marked = [c for c in own if c.current] or [c for c in own if c.disabled]
        if found := [int(c.text) for c in marked] or plain or [int(c.text) for c in odd]:
            return group, found[0]
    return None


def next_control(around: Around) -> int | None:
    """Its place among the controls. The nearest that says "next" decides, even if disabled."""
    page = current_page(around)
    controls = sorted(
        enumerate(around.controls), key=lambda pair: (pair[1].distance, not pair[1].follows)
    )
    tests = (
        lambda c: "next" in c.rel.split(),
        lambda c: (
            _says(c, "next") and (page is None or c.distance <= _distance(around, page[0]) + 1)
        ),
        lambda c: page is not None and (c.group, c.text) == (page[0], str(page[1] + 1)),
        lambda c: page is None and c.follows and _says(c, "more"),
        lambda c: c.text in _ONE_ARROW or c.text in _ICONS,
        lambda c: page is None and c.text in _TWO_ARROWS,
        lambda c: _leads_one_page_on(around.address, c.url),
        lambda c: (
            page is None
            and c.text[-1:] in _ONE_ARROW | _TWO_ARROWS
            and len(c.text) < 20
            and c.follows
            and c.distance < 3
        ),
        lambda c: c is _second_of_a_pair(around, c.group),
    )
    for test in tests:
        for at, control in controls:
            if test(control):  # type: ignore[no-untyped-call]
                return None if control.disabled else at
    return None


def pages_left(around: Around) -> int | None:
    """By the page numbers, or by words such as "Page 2 of 5". None if the page does not say."""
    if page := current_page(around):
        own = (c.text for c in around.controls if c.group == page[0] and c.text.isdecimal())
        return max(page[1], *map(int, own)) - page[1]
    for note in sorted(around.notes, key=lambda note: note.distance):
        numbers, words = _numbers(note.text), _NUMBER.sub(" ", note.text)
        if len(numbers) == 2 and 0 < numbers[0] <= numbers[1] and len(words.split()) < 4:
            if any(has_words(word, words) for word in _words("page")) and "per" not in words:
                return numbers[1] - numbers[0]
    return None


def is_load_more(control: Control) -> bool:
    return _says(control, "more")


def began_later(around: Around) -> bool:
    page = current_page(around)
    if page is not None:
        return page[1] > 1
    return any(
        ("prev" in c.rel or _says(c, "previous")) and not c.disabled and c.distance < 4
        for c in around.controls
    )


def _distance(around: Around, group: int) -> int:
    return min(control.distance for control in around.controls if control.group == group)


def _leads_one_page_on(address: str, url: str) -> bool:
    here, there = _PAGE_IN_A_URL.search(address), _PAGE_IN_A_URL.search(url)
    if not there or not url.startswith(
        _PAGE_IN_A_URL.sub("", address).partition("?")[0].partition("&")[0].rstrip("/")
    ):
        return False
    return int(there[2]) == (int(here[2]) if here else 1) + 1


def _second_of_a_pair(around: Around, group: int) -> Control | None:
    """Two wordless buttons beside "1–10 of 95" go back and on. Four also go to the ends."""
    own = [control for control in around.controls if control.group == group]
    if len(own) not in (2, 4) or any(c.text for c in own):
        return None
    ranges = (note for note in around.notes if len(_numbers(note.text)) in (2, 3))
    return (
        own[len(own) // 2]
        if any(
            note.distance == own[0].distance and own[0].follows and note.group >= 0
            for note in ranges
        )
        else None
    )


def total_of(around: Around, shown: int) -> Total | None:
    """In any language, "21–40 of 57" is three numbers of which two fit the rows on show."""
    notes = [(note, _numbers(note.text)) for note in sorted(around.notes, key=lambda n: n.distance)]
    for _, numbers in notes:
        for first, last, total in (
            (*numbers[:3], 0, 0, 0)[:3],
            (*numbers[1:3], *numbers[:1], 0, 0, 0)[:3],
        ):
            if len(numbers) in (3, 4) and last - first + 1 == shown and 0 < first <= last <= total:
                return Total(total, True, first)
    page = current_page(around)
    for note, numbers in notes:
        if (
            len(numbers) == 2
            and numbers[0] == shown < numbers[1]
            and shown > 1
            and any(map(str.isalpha, note.text))
        ):
            return Total(numbers[1], True)
        if len(numbers) == 1 and numbers[0] >= shown and not note.text.isdecimal():
            in_the_pager = page is not None and note.group == page[0] and numbers[0] > shown
            if in_the_pager or any(
                has_words(word, _NUMBER.sub(" ", note.text)) for word in _words("total")
            ):
                if not re.search(r"/|\bper\b|[$€£¥%]", note.text):
                    return Total(numbers[0], False)
    return None


def _numbers(text: str) -> list[int]:
    return [int(re.sub(r"\D", "", found)[:12]) for found in _NUMBER.findall(text)]
