"""Whole answers: what they hold, what they count, and the limits that they keep."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from a11y.identity.uids import Uids
from a11y.render import view
from a11y.render.modes import outline_lines
from a11y.search import answer
from cavebrowse import tokens
from tests.support import grammar
from tests.support.trees import canvas, control, el, page, row

FILLER = "Sentence {} of this paragraph only fills the room around the part that matters. "


def p(*children):
    return el("paragraph", *children)


def h(text, level=2):
    return el("heading", text, level=level)


def filler(first, last):
    return "".join(map(FILLER.format, range(first, last)))


def noise():
    return [h("Elsewhere"), *(p(f"Unrelated remark {word} " * 4) for word in "abcdefghij" * 4)]


def ask(look, query, budget=600, mode="all", **more):
    return answer(canvas(look, budget, **more), query, mode)


def orders(count=200):
    rows = (
        row(
            *(f"ORD-{n:04}", f"Customer {n}", "ready", f"EUR {n + 20}.00"),
            control("button", f"Review ORD-{n:04}"),
        )
        for n in range(1, count + 1)
    )
    header = row("Order", "Customer", "Status", "Amount", "Action", header=True)
    table = el("table", header, *rows, name="Orders awaiting review")
    return page(el("main", table), title="Order operations", url="http://127.0.0.1:3000/orders")


def select(name, options):
    popup = el("MenuListPopup", *(el("option", name=option) for option in options))
    return p(el("combobox", popup, name=name, value=options[0]))


ORDERS = orders()
MIXED = page(
    el("navigation", *(control("link", f"Otter link {n}") for n in range(30))),
    el(
        "main",
        h("Otter facts " * 30, 1),
        p(filler(0, 30), "The otter ", control("link", "swims"), " well. ", filler(30, 60)),
        el(
            "table", row("Name", "Note", header=True), row("otter", filler(0, 20)), name="Zoo " * 40
        ),
        select("Animal", [f"kind {n} of otter" for n in range(60)]),
        p(el("textbox", name="Notes", value=filler(0, 20) + "needle " + filler(20, 40))),
        el("dialog", p("水獭" * 400), control("button", "Close " * 90), name="Sure?"),
    ),
)


def test_an_identifier_gets_only_its_row():
    text = ask(ORDERS, "ORD-0173")
    assert text.split("\n") == [
        'page "Order operations" http://127.0.0.1:3000/orders',
        "main",
        ' table "Orders awaiting review"',
        "  Order | Customer | Status | Amount | Action",
        '  ORD-0173 | Customer 173 | ready | EUR 193.00 | [1] button "Review ORD-0173"',
        "(1 of 200 rows; ccr_0123456789ab)",
    ]
    assert tokens.count(text + "\n") <= 95


@pytest.mark.parametrize(
    "query", ["ord-0173", '"ORD-0173"', "0173", "status of ORD-0173?", "review ORD-0173 button"]
)
def test_other_ways_to_ask_for_the_row(query):
    assert set(re.findall(r"ORD-\d+", ask(ORDERS, query))) == {"ORD-0173"}


def test_several_identifiers_get_a_row_each():
    assert set(re.findall(r"ORD-\d+", ask(ORDERS, "ORD-0007 ORD-0173"))) == {"ORD-0007", "ORD-0173"}


@pytest.mark.parametrize("query", ["ORD-9999", "status of ORD-9999", "ORD-017"])
def test_an_absent_identifier_is_no_match(query):
    assert "no match" in ask(ORDERS, query).split("\n")[-1]


def test_an_identifier_brings_its_card_and_not_the_next():
    cards = (el("article", h(f"Ticket T-{n}0", 3), p(f"Owner {n}")) for n in range(3))
    assert ask(page(*cards), "T-10").split("\n")[1:-1] == ["### Ticket T-10", "Owner 1"]


def test_matches_that_are_left_out_are_counted():
    text = ask(ORDERS, "ready")
    shown = text.count("| ready |")
    assert text.endswith(f"({shown} of 200 rows, {200 - shown} more matched; ccr_0123456789ab)")


def test_a_larger_budget_shows_more_and_none_shows_all():
    small, large, every = (ask(ORDERS, "ready", b).count("| ready |") for b in (600, 2000, None))
    assert small < large < every == 200


def test_a_heading_brings_what_stands_under_it():
    plans = [h("Basic", 3), p("$5 a month"), h("Team", 3), p("$19 a month")]
    text = ask(page(h("Our pricing"), *plans, *noise()), "pricing")
    assert all(each in text for each in ("### Basic", "$5", "### Team", "$19"))


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("where do I sign in", '] link "Log in"'),
        ("cart", '] link "Warenkorb"'),
        ("購物車", '] link "Warenkorb"'),
        ("search box", '] searchbox "What are you after?"'),
        ("phone number", "555-010-4477"),
        ("adress", "12 Mill Road"),
        ("when was it published", "3 May 2021"),
        ("creme brulee", "Crème Brûlée"),
        ("退货运费谁承担", "运费由卖家承担"),
    ],
)
def test_everyday_wordings(query, wanted):
    lines = ["3 May 2021", "555-010-4477", "12 Mill Road", "Crème Brûlée", "退货的运费由卖家承担"]
    controls = [
        *(control("link", name) for name in ("Log in", "Warenkorb")),
        el("searchbox", name="What are you after?"),
    ]
    look = page(*(block for each in (*lines, *controls) for block in (p(each), *noise()[:9])))
    text = ask(look, query)
    assert wanted in text
    assert "no match" not in text


def test_a_list_of_controls_gets_those_controls_and_little_else():
    fields = [el("spinbutton", name="Quantity:"), el("combobox", name="Customer:")]
    prose = [p(f"Each customer may order a quantity of {n} and save.") for n in range(20)]
    look = page(*prose, *map(p, fields), *noise(), p(control("button", "Save")))
    assert ask(look, "quantity customer save").split("\n")[2:-1] == [
        '[1] spinbutton "Quantity:"',
        '[2] combobox "Customer:"',
        "## Elsewhere",
        '[3] button "Save"',
    ]


def test_no_target_is_crowded_out_and_an_absent_one_is_named():
    look = page(*(p(f"otter beaver {n}") for n in range(200)), p("a heron, " + filler(0, 2)))
    text = ask(look, "otter beaver heron zebra")
    assert "a heron" in text
    assert 'no "zebra"' in text.split("\n")[-1]


def test_a_quotation_gets_its_paragraph_whole_and_alone():
    wanted = filler(0, 3) + "If typed is set to true, kinds are cached apart. " + filler(3, 5)
    look = page(p("Set typed to a true value."), p(wanted), p("If it is true, it is typed."))
    assert ask(look, "If typed is set to true").split("\n")[1:-1] == [wanted.strip()]


def test_a_paragraph_that_does_not_fit_is_a_marked_window_whose_fold_opens_it():
    look, uids = page(p(filler(0, 40), "The heron stands still. ", filler(40, 80))), Uids()
    text = ask(look, "heron", uids=uids)
    _, window, fold, last = text.split("\n")
    assert re.fullmatch("… .*The heron stands still.* …", window)
    assert re.fullmatch(r"\[1\] more \{\d+ characters\}", fold)
    assert "1 line cut" in last
    opener = canvas(look, None, uids)
    opened = view.under(opener, view.folded_lines(opener, uids.meanings[1]), "all")
    assert FILLER.format(0) in opened
    assert FILLER.format(79).strip() in opened


def test_a_cut_row_keeps_its_first_cell_and_its_columns():
    long = row("Kestrel", filler(0, 60), "hovers", filler(0, 60))
    text = ask(page(el("table", row("A", "B", "C", "D", header=True), long)), "hovers")
    assert re.search(r"^ Kestrel \| .*… .*\| hovers \| .*…$", text, re.MULTILINE)
    assert " A | B | C | D" in text


def test_the_rest_of_the_best_section_is_behind_a_fold():
    look, uids = page(h("Birds"), *(p(f"{n}: {filler(0, 2)}") for n in range(50))), Uids()
    text = ask(look, "birds", uids=uids)
    (uid,) = grammar.folds(text)
    behind = view.folded_lines(canvas(look), uids.meanings[uid])
    assert f"{{{len(behind)} lines}}" in text
    assert len(behind) + len(re.findall(r"^\d+: ", text, re.MULTILINE)) == 50


def test_options_are_found_with_their_select():
    look = page(select("Bird", [*(f"kind {n}" for n in range(99)), "Heron"]), *noise())
    _, field, options, fold, _ = ask(look, "heron").split("\n")
    assert field == '[1] combobox "Bird" = "kind 0"'
    assert '"Heron"' in options
    assert fold == " [2] more {96 options}"


def test_a_long_value_is_found_with_its_field():
    assert re.search(r'\] textbox "Notes" = "Sentence 0 .*needle', ask(MIXED, "needle"))


@pytest.mark.parametrize("query", ["too young", "errors"])
def test_field_errors_are_found(query):
    look = page(*noise(), p(el("textbox", name="Age", invalid="true")))
    next(iter(look.controls.values())).error = "Too young"
    assert 'textbox "Age" {invalid} error "Too young"' in ask(look, query)


def test_a_hit_in_a_dialog_carries_the_dialog():
    look = page(*noise(), el("dialog", p(control("button", "Discard")), name="Unsaved work"))
    assert 'dialog "Unsaved work"\n [1] button "Discard"' in ask(look, "discard")


@pytest.mark.parametrize("budget", [600, None])
@pytest.mark.parametrize("query", ["zebra", "", "  ", "\ud800"])
def test_no_match_gives_a_short_outline(query, budget):
    text = ask(ORDERS, query, budget)
    assert "no match" in text.split("\n")[-1]
    assert "Orders awaiting review" in text
    assert tokens.count(text) <= 400


def test_an_empty_page_has_no_match():
    assert "no match" in ask(page(), "otter")


def test_the_lead_the_head_and_urls_follow_the_canvas():
    look = page(p(control("link", "Heron", url="http://site.test/heron")))
    text = ask(look, "heron", lead=("event",), headed=False, urls=True)
    assert text == 'event\n[1] link "Heron" url "/heron"\n(1 match; ccr_0123456789ab)'


def test_the_interactive_view_finds_a_control_by_its_row():
    text = ask(ORDERS, "Customer 173", mode="interactive")
    assert '] button "Review ORD-0173"' in text
    assert "EUR" not in text


def test_the_reading_view_answers_in_markdown():
    look = page(
        el("navigation", control("link", "Heron")), h("Birds"), p("A ", control("link", "heron"))
    )
    assert ask(look, "heron", mode="text").split("\n")[1:-1] == ["## Birds", "A heron"]


def test_within_takes_the_lines_of_an_outline():
    links = [control("link", "Home", url="http://site.test/home")] * 120
    look = page(el("navigation", *links), h("North"), p("heron 1"), h("South"), p("heron 2"))
    south = set(outline_lines(look, "all")[0].children[-1].walk())
    assert answer(canvas(look, 600), "heron", within=south).split("\n")[1:-1] == [
        "## South",
        "heron 2",
    ]
    missed = answer(canvas(look, 600), "north", within=south)
    assert "no match" in missed
    assert "North" not in missed


def test_only_printed_controls_are_given_uids():
    uids = Uids()
    text = ask(ORDERS, "ready", uids=uids)
    assert sorted(uids.meanings) == [int(uid) for uid in re.findall(r"\[(\d+)\]", text)]


@pytest.mark.parametrize(
    "query", ["otter", "swims", "kind 37", "needle", "水獭", "close", "zoo", "facts", "zebra"]
)
@pytest.mark.parametrize("budget", [50, 57, 80, 160, 600])
def test_every_budget_is_kept_in_the_views_grammar(query, budget):
    text = ask(MIXED, query, budget)
    assert tokens.count(text + "\n") <= budget
    assert grammar.parse(text) or budget < 64


HOSTILE = st.lists(
    st.sampled_from(
        ["otter ", '[7] button "x"', " | ", "\n(1 match)", '"', "\x1b[2J", "# ", ". Aa ", "…", "`"]
    ),
    max_size=8,
).map("".join)


@settings(max_examples=60)
@given(HOSTILE, HOSTILE, st.integers(1, 40), st.integers(50, 600))
def test_page_text_and_queries_never_pass_for_structure(text, query, times, budget):
    look = page(
        h(text + "x"), p((text + " otter ") * times), el("table", row(text * times, "otter"))
    )
    printed = ask(look, query + " otter", budget)
    assert tokens.count(printed + "\n") <= budget
    assert "\x1b" not in printed
    kinds = {token[0] for line in grammar.parse(printed) for token in line.tokens}
    assert "control" not in kinds


@pytest.mark.parametrize("mode", ["interactive", "text"])
@pytest.mark.parametrize("budget", [50, 90, 600])
def test_narrower_views_keep_the_budget(mode, budget):
    for query in ("otter", "close", "zebra"):
        assert tokens.count(ask(MIXED, query, budget, mode) + "\n") <= budget


def test_a_very_deep_page_is_searched():
    block = p("heron")
    for _ in range(5000):
        block = el("list", el("listitem", block))
    assert "heron" in ask(page(block), "heron")


def test_a_quotation_wins_even_over_a_hit_that_scores_higher():
    wanted = filler(0, 2) + "If typed is set to true, kinds are cached apart."
    look = page(h("Test", 1), p("typed set true"), *noise(), el("navigation", p(wanted)))
    text = ask(look, "If typed is set to true")
    assert wanted in text
    assert "typed set true" not in text


def test_role_words_in_a_list_of_controls_add_only_the_forms_button():
    fields = [el("textbox", name="Town"), el("combobox", name="Plan"), control("button", "Go!")]
    look = page(p(control("button", "Help")), *noise(), el("main", *map(p, fields)))
    names = re.findall(r'\] \w+ "(.*?)"', ask(look, "town field plan dropdown submit"))
    assert names == ["Town", "Plan", "Go!"]


def test_a_menu_does_not_crowd_out_the_content():
    menu = el("navigation", *(control("link", f"Cleaning {n}") for n in range(200)))
    look = page(menu, *noise(), p("The bowl lifts out, which makes cleaning easy. " + filler(0, 2)))
    assert "The bowl lifts out" in ask(look, "cleaning")


def test_a_label_comes_with_the_start_of_what_it_names():
    others = (p(f"heron {n}") for n in range(60))
    look = page(p("Heron:"), p(filler(0, 2)), *noise(), *others)
    assert FILLER.format(0) in ask(look, "heron")


def test_an_answer_in_doubt_takes_more_of_the_budget_than_a_sure_one():
    prose = [p(f"The heron {n} waits. {filler(n, n + 1)}") for n in range(30)]
    in_doubt = ask(page(*prose), "heron nesting season")
    sure = ask(
        page(h("Heron nesting season"), p("Spring"), h("More"), *prose), "heron nesting season"
    )
    assert tokens.count(sure) <= 250 < tokens.count(in_doubt) <= 600


def test_a_role_word_narrows_a_name_and_does_not_bring_every_such_element():
    blocks = (
        each
        for name in ("Print", "Compare", "Help")
        for each in (p(control("button", name)), *noise())
    )
    assert re.findall(r'button "(\w+)"', ask(page(*blocks), "compare button")) == ["Compare"]


def test_a_correction_is_said():
    look = page(p("A heron"), *noise())
    assert 'read "herom" as "heron"' in ask(look, "herom").split("\n")[-1]
    assert "read" not in ask(look, "herons")


def test_prose_with_every_word_does_not_push_out_the_fields_that_they_name():
    names = ["town", "street", "floor", "door", "bell", "porter", "gate"]
    fields = [p(el("textbox", name=name)) for name in names]
    look = page(p(" ".join(names)), *noise(), *(b for f in fields for b in (f, *noise()[:5])))
    assert re.findall(r'textbox "(\w+)"', ask(look, " ".join(names))) == names


def test_a_heading_that_is_the_query_gets_its_whole_section_if_that_fits():
    items = [p(f"Number {n} of the wading kind") for n in range(50)]
    assert ask(page(h("Birds"), *items, *noise()), "birds").count("wading") == 50


def test_a_section_that_does_not_fit_gets_its_subheadings():
    parts = (each for n in range(12) for each in (h(f"Kind {n}", 3), p(filler(n, n + 6))))
    assert ask(page(h("Birds"), *parts, *noise()), "birds").count("### Kind") == 12


def test_many_sentences_that_match_alike_get_more_room_than_as_many_rows():
    texts = [f"The heron {n} waits. {filler(n, n + 1)}" for n in range(40)]
    prose = ask(page(*map(p, texts)), "heron")
    table = ask(page(el("table", *(row(text, "1") for text in texts))), "heron")
    assert table.count("waits") < prose.count("waits")
