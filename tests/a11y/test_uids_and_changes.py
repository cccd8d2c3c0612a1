import itertools
import re

import pytest

from a11y.changes.diff import changes
from a11y.changes.report import report
from a11y.identity.uids import Uids
from a11y.render import view
from tests.support.trees import canvas, control, el, page, row


def table(*rows):
    """Rows whose nodes stay the same, whatever they show."""
    made = (
        row(*cells, control("button", "Edit", id=100 + at), id=200 + at)
        for at, cells in enumerate(rows)
    )
    return page(el("table", *made))


def uids_of(look, uids):
    return re.findall(r"\[(\d+)\]", view.whole(canvas(look, uids=uids)))


def first_keeps_its_uid(before, after):
    uids = Uids()
    return uids_of(before, uids)[0] == uids_of(after, uids)[0]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            [("Order 1", "Packed"), ("Order 2", "Packed")],
            [("Order 1", "Lost"), ("Order 2", "Packed")],
        ),
        (
            [("Build 7 · läuft · 00:13",), ("Build 8 · fertig · 01:02",)],
            [("Build 7 · fertig · 00:14",), ("Build 8 · fertig · 01:02",)],
        ),
        ([("庭", "3分前"), ("港", "9分前")], [("庭", "4分前"), ("港", "10分前")]),
        (
            [("Ana", "3 Kommentare"), ("Bo", "5 Kommentare")],
            [("Ana", "4 Kommentare"), ("Bo", "5 Kommentare")],
        ),
        ([("1", "Alder"), ("2", "Birch"), ("3", "Elm")], [("1", "Alder"), ("2", "Elm")]),
        ([("Mail, 3 min ago",), ("Post",)], [("Mail, 4 min ago",), ("Post",)]),
        ([("Pending", "Alder"), ("Paid", "Birch")], [("Paid", "Alder"), ("Paid", "Birch")]),
        (
            [("ACME", "189.20", "+1%"), ("BOLT", "7.10", "0%")],
            [("ACME", "190.02", "+2%"), ("BOLT", "7.10", "0%")],
        ),
        ([("Alder",), ("Birch",)], [("Alder",)]),
        ([("ORD-173", "ready")], [("ORD-173", "reviewed")]),
    ],
)
def test_a_clock_or_a_status_is_no_new_identity(before, after):
    assert first_keeps_its_uid(table(*before), table(*after))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([("Order 147",), ("Order 148",)], [("Order 247",), ("Order 248",)]),
        ([("1", "Alder"), ("2", "Birch")], [("1", "Cedar"), ("2", "Elm")]),
        (
            [("Shop", "March"), ("Bank", "Fee")],
            [("Shop", "April"), ("Shop", "March"), ("Bank", "Fee")],
        ),
        ([("Shop", "Mon"), ("Shop", "Tue")], [("Shop", "Wed"), ("Shop", "Thu")]),
        ([("10:30", "Yoga"), ("11:00", "Yoga")], [("14:30", "Yoga"), ("15:00", "Yoga")]),
        ([("101", "Packed"), ("102", "Packed")], [("201", "Packed"), ("202", "Packed")]),
        ([("Alder",), ("Birch",)], [("Birch",)]),
        ([("Alder",)], [("Birch",)]),
        ([("101", "Packed")], [("201", "Packed")]),
        ([("Alder", "x")], [("Alder", "y")]),
        (
            [("Sheet", "Stock"), ("Picture", "Garden")],
            [("Sheet", "Payroll"), ("Picture", "Garden")],
        ),
        ([("Coffee", "3.50"), ("Rent", "900.00")], [("Coffee", "12.40"), ("Rent", "900.00")]),
        (
            [("Flat", "12 Mill Lane"), ("Shop", "3 High St")],
            [("Flat", "14 Mill Lane"), ("Shop", "3 High St")],
        ),
        ([("Yoga", "10:30"), ("Judo", "11:00")], [("Yoga", "11:30"), ("Judo", "11:00")]),
        ([("Room 12 east",), ("Hall",)], [("Room 14 east",), ("Hall",)]),
        ([("Stock",), ("Garden",)], [("Stock (copy)",), ("Garden",)]),
        (
            [("Ana", "Open"), ("Bo", "Open"), ("Cy", "Open")],
            [("Ana", "Shut"), ("Di", "Open"), ("Ed", "Open")],
        ),
    ],
)
def test_another_record_in_the_same_nodes_is_a_new_identity(before, after):
    assert not first_keeps_its_uid(table(*before), table(*after))


@pytest.mark.parametrize(
    ("before", "after", "name", "same"),
    [
        ("Invoice 1", "Invoice 2", "Approve", False),
        ("Cart (2)", "Cart (3)", "Pay", True),
        ("Count: 1", "Count: 2", "Add", True),
        ("March", "April", "Next month", True),
    ],
)
def test_the_heading_above_is_part_of_an_identity(before, after, name, same):
    def under(title):
        return page(el("heading", title, level=1, id=5), control("button", name, id=6))

    assert first_keeps_its_uid(under(before), under(after)) == same


@pytest.mark.parametrize(
    ("before", "after", "same"),
    [
        ("Follow", "Block", False),
        ("Book 10:30", "Book 11:00", False),
        ("Resend in 9s", "Resend in 8s", True),
    ],
)
def test_the_name_is_part_of_an_identity(before, after, same):
    assert first_keeps_its_uid(*(page(control("button", n, id=6)) for n in (before, after))) == same


def test_uids_are_handed_out_as_shown_and_never_twice():
    look, uids = table(*((f"Row {n}",) for n in range(90))), Uids(last=40)
    view.whole(canvas(look, 100, uids))
    assert 41 < uids.last < 50
    everything = uids_of(look, uids)
    assert everything[0] == "41"
    assert len(set(everything)) == 90


def changed(old, new):
    uids = Uids()
    view.whole(canvas(old, uids=uids))
    sheet = canvas(new, 600, uids, headed=False)
    return report(sheet, changes(old, new, uids)).split("\n")[:-1]


def paragraphs(*texts):
    return page(*(el("paragraph", text, id=ord(text[0])) for text in texts))


def test_added_changed_and_removed_lines():
    assert changed(paragraphs("a1", "b", "c"), paragraphs("a2", "c", "d")) == ["~ a2", "+ d", "- b"]


def test_a_moved_line_is_a_change():
    assert changed(paragraphs("a", "b", "c"), paragraphs("c", "a", "b")) == ["~ c"]


def test_focus_alone_is_no_change():
    assert changed(*(page(control("button", "Go", id=6, focused=f)) for f in (False, True))) == []


def test_a_control_that_has_gone_shows_no_uid():
    assert changed(page(control("button", "Go")), page()) == ['- button "Go"']


def test_a_line_that_reads_the_same_is_shown_when_its_uid_changes():
    def invoice(number):
        return page(
            el("heading", f"Invoice {number}", level=1, id=5), control("button", "Pay", id=6)
        )

    assert changed(invoice(1), invoice(2)) == ["~ # Invoice 2", '~ [2] button "Pay"']


def rebuilt(*names, extra=()):
    return page(
        el("heading", "Files", level=1),
        el(
            "list",
            *(el("listitem", name, control("button", "Delete", id=next(IDS))) for name in names),
        ),
        control("button", "New", id=next(IDS)),
        *extra,
    )


IDS = itertools.count(5000)


def test_a_uid_passes_to_the_element_that_replaces_it():
    uids = Uids()
    assert uids_of(rebuilt("a", "b", "c"), uids) == ["1", "2", "3", "4"]
    assert uids_of(rebuilt("c", "d", "a"), uids) == ["3", "5", "1", "4"]


def test_a_uid_does_not_pass_to_one_of_two_alike():
    uids = Uids()
    uids_of(rebuilt("a", "b", "b"), uids)
    assert uids_of(rebuilt("a", "a", "b"), uids) == ["5", "6", "7", "4"]


def test_a_rebuild_prints_only_what_is_new():
    old = rebuilt("a", "b", "b")
    assert changed(old, rebuilt("a", "b", "b", extra=[el("status", "Saved")])) == [
        "+ status",
        "+  Saved",
    ]
