"""The view, from payloads and with no browser."""

import sys

import pytest

from a11y.page import Page
from a11y.render import view
from a11y.tree.payload import PayloadError, decode_stored
from tests.support.site import FIXTURES
from tests.support.trees import body, canvas, control, el, page, payload, row


def link(name, url, *inside):
    return el("link", *(inside or [name]), name=name, url="http://site.test/" + url)


def test_a_recorded_page_with_a_frame_from_another_site():
    recorded = FIXTURES.parent / "recorded"
    frames = decode_stored(*((recorded / f"tour.{end}").read_bytes() for end in ("tree", "layout")))
    shown = view.whole(canvas(Page(frames))).split("\n")[1:-1]
    assert shown == (recorded / "tour.view").read_text("utf-8").splitlines()


def test_text_split_by_emphasis_or_links_is_one_sentence():
    sentence = el("paragraph", "If ", el("emphasis", "typed"), " is ", link("true", "t"), ", stop.")
    assert body(sentence) == ['If typed is [1] link "true", stop.']


def test_an_unknown_role_gets_a_uid():
    assert body(el("dial", name="Volume")) == ['[1] dial "Volume"']


def test_wrappers_and_empty_landmarks_leave_no_trace():
    assert body(el("generic", el("generic", el("paragraph", "Hi"))), el("navigation")) == ["Hi"]


def test_visible_text_that_a_label_does_not_say_is_kept():
    assert body(el("button", "3 new", name="Inbox")) == ['[1] button "Inbox" 3 new']
    assert body(el("button", "Review", name="Review ORD-1")) == ['[1] button "Review ORD-1"']


def test_a_cards_picture_link_joins_its_title():
    picture = link("Kettle Pro photo", "kettle", el("image", name="Kettle Pro photo"))
    assert body(el("generic", picture, link("Kettle Pro", "kettle"))) == ['[1] link "Kettle Pro"']


def test_only_a_page_of_many_links_prints_repeats_as_text():
    def repeats(count):
        links = [el("paragraph", "See ", link(f"n{n}", f"{n}")) for n in range(count)]
        marks = el("paragraph", "Again ", link("n0", "0"), link("[3]", "#note-3"), ".")
        return body(*links, marks)[-1]

    assert repeats(2) == 'Again [3] link "n0" [4] link "[3]".'
    assert repeats(120) == "Again n0^3."


def test_links_that_only_run_scripts_keep_their_uids():
    rows = [el("paragraph", f"Row {n} ", link("Edit", "#")) for n in range(120)]
    assert body(*rows)[-1] == 'Row 119 [120] link "Edit"'


def crowded_page():
    menu = el("list", *(el("listitem", link(f"Menu {n}", f"{n}")) for n in range(90)))
    table = el("table", *(row(f"Order {n}", control("button", "Edit")) for n in range(300)))
    field = el("textbox", name="Mail", invalid="true")
    dialog = el("dialog", el("paragraph", "Leave now?"), control("button", "Stay"), name="Ask")
    return page(
        el("navigation", menu), el("main", el("heading", "Orders", level=1), table, field), dialog
    )


def test_an_outline_keeps_dialogs_and_errors_and_folds_navigation_first():
    shown = view.whole(canvas(crowded_page(), 170))
    for expected in ('button "Stay"', "Leave now?", '"Mail" {invalid}', "# Orders", "Order 1 |"):
        assert expected in shown
    assert "Menu" not in shown


def test_a_long_run_is_a_few_examples_and_a_count():
    assert "more {290 rows}" in view.whole(canvas(crowded_page(), 2000))


def test_surroundings_that_the_last_page_had_are_folded():
    menu = el(
        "navigation", el("paragraph", link("Shop", "shop"), link("Help", "help")), "Since 1990"
    )
    shown = view.whole(canvas(page(menu, "New"), 600), earlier=page(menu, "Old"))
    assert shown.split("\n")[1:-1] == ["[1] navigation {2 lines}", "New"]


def test_interactive_keeps_alerts_and_tells_twins_apart():
    rows = [row(name, "open", control("button", "Edit")) for name in ("Alder", "Birch")]
    lines = body(
        el("paragraph", "Prose"), el("alert", "Careful"), el("table", *rows), mode="interactive"
    )
    assert lines == [
        "alert",
        " Careful",
        "table",
        ' Alder | [1] button "Edit"',
        ' Birch | [2] button "Edit"',
    ]


def test_the_reading_view_is_markdown():
    assert body(
        el("navigation", link("Home", "")),
        el("heading", "Trees", level=2),
        el("list", el("listitem", "An ", link("alder", "a"), ".")),
        el("table", row("Tree", "Age", header=True), row("Birch", "9")),
        mode="text",
    ) == ["## Trees", "- An alder.", "| Tree | Age |", "|-|-|", "| Birch | 9 |"]


@pytest.mark.parametrize("role", ["generic", "list", "navigation", "row", "link"])
def test_depth_5000(role):
    node = el("generic", "Bottom", control("button", "Deep"))
    for level in range(5000):
        node = el(role, f"t{level}", node)
    look = page(node)
    shown = view.whole(canvas(look))
    assert all(text in shown for text in ("t4999", "t2500", "t0", "Bottom", 'button "Deep"'))
    assert "folded" in view.whole(canvas(look, 300))


@pytest.mark.parametrize(
    "item",
    [
        lambda n: row(f"Order {n}", control("button", "Edit")),
        lambda n: el("generic", el("heading", f"Card {n}", level=3), el("button"), el("textbox")),
        lambda n: link(f"Link {n}", f"{n % 7}"),
    ],
    ids=["rows", "cards", "links"],
)
def test_work_grows_linearly_with_nodes(item):
    def calls(count):
        data, made = payload(el("main", *map(item, range(count)))), [0]
        sys.setprofile(lambda *_: made.__setitem__(0, made[0] + 1))
        try:
            view.whole(canvas(Page(decode_stored(data))))
        finally:
            sys.setprofile(None)
        return made[0]

    assert calls(800) < calls(200) * 4.4


def test_repeated_and_missing_ids_and_cycles_are_no_error():
    data = payload(el("paragraph", "Hi", id=2)).replace(
        b'"childIds":["2"]', b'"childIds":["2","2","9","1"]'
    )
    assert view.whole(canvas(Page(decode_stored(data)))).count("Hi") == 1


def test_a_lone_surrogate_is_repaired():
    assert body(el("paragraph", "a\ud800b \\ud800 🦊")) == ["a\ufffdb \\ud800 🦊"]


@pytest.mark.parametrize("data", [b"", b"[]", b'{"nodes":3}', b"\xff"])
def test_other_bytes_are_refused(data):
    with pytest.raises(PayloadError):
        decode_stored(data)
