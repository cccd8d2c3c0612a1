"""What an answer leaves out, and what it must keep when it is short of room."""

import re

import pytest

from a11y.identity.uids import Uids
from a11y.render import view
from a11y.search import answer, further_matches
from cavebrowse import tokens
from tests.a11y.search.test_answer import ORDERS, ask, filler, h, noise, p
from tests.support import grammar
from tests.support.trees import canvas, control, el, page, row

PEOPLE = ["Ann Lee", "Bob Ray", "Cyd Fox", "Dee Orr", "Eli Poe", "Fay Ito"]
MAILS = [p("We set the date"), *noise(), p("All set for the trip"), *noise()]


def opened(look, uids, uid, budget=None):
    opener = canvas(look, budget, uids)
    return further_matches(opener, view.folded_lines(opener, uids.meanings[uid]), "all")


def test_an_exact_match_drops_stemmed_ones_but_not_the_singular():
    text = ask(page(*MAILS, p(control("button", "Settings")), p("One setting")), "settings")
    assert '] button "Settings"' in text
    assert "One setting" in text
    assert " set " not in text


def test_a_stem_still_matches_where_the_word_itself_is_missing():
    look = page(h("North"), p("Painting"), *noise(), h("South"), p("We painted it"))
    assert "painted" not in ask(look, "painting")
    south = set(look.lines.children[-1].walk())
    assert "painted" in answer(canvas(look, 600), "painting", within=south)


@pytest.mark.parametrize(
    "record",
    [
        lambda name: el("listitem", name, control("button", "Edit")),
        lambda name: p(name, control("button", "Edit")),
        lambda name: el("article", p(name), p(filler(0, 3)), p(control("button", "Edit"))),
        lambda name: row(name, "open", control("button", "Edit")),
    ],
)
@pytest.mark.parametrize("name", [PEOPLE[0], PEOPLE[2]])
def test_a_record_comes_with_its_button_and_without_its_neighbours(record, name):
    records = list(map(record, PEOPLE))
    holder = {"listitem": "list", "row": "table"}.get(records[0]["role"], "main")
    text = ask(page(el(holder, *records)), name)
    assert [each for each in PEOPLE if each in text] == [name]
    assert text.count('] button "Edit"') == 1


def test_a_first_row_whose_cell_comes_again_is_no_header():
    look = page(el("table", *(row(name, f"{name[:3]}ville", "open") for name in PEOPLE)))
    assert [each for each in PEOPLE if each in ask(look, "Cyd Fox")] == ["Cyd Fox"]


@pytest.mark.parametrize("title", [p, lambda name: h(name, 3)])
@pytest.mark.parametrize("query", ["pricing", "prices", "cost"])
def test_pricing_gives_each_plan_with_its_price_and_no_talk(title, query):
    prices = {"Solo": "$9", "Crew": "$29", "Firm": "$79", "Fleet": "$199"}
    plans = (
        el("article", title(name), p(filler(0, 2)), p(price), p("per month"), p(filler(2, 4)))
        for name, price in prices.items()
    )
    talk = [p(f"Our pricing for group {n} is simple. {filler(0, 1)}") for n in range(9)]
    look = page(h("Simple pricing", 1), *noise(), h("Plans"), *plans, h("On pricing"), *talk)
    text = ask(look, query)
    for name, price in prices.items():
        assert f"{name}\n{price}\nper month" in text
    assert text.count("is simple") <= 1


@pytest.mark.parametrize("budget", [80, 110, 150, 600])
def test_the_cell_that_was_asked_for_is_not_cut(budget):
    header = row("Bird", "Notes", "Wingspan", "History", "Action", header=True)
    birds = (
        row(name, filler(0, 40), span, filler(0, 40), control("button", "Ring"))
        for name, span in (("Kestrel", "76 cm"), ("Osprey", "158 cm"))
    )
    text = ask(page(el("table", header, *birds)), "osprey wingspan", budget)
    assert re.search(r"Osprey \|.*\| 158 cm \|", text)
    assert budget < 110 or re.search(r'158 cm.*\] button "Ring"', text)
    assert tokens.count(text + "\n") <= budget
    assert grammar.folds(text)


def test_a_long_cell_under_the_named_header_is_kept_and_the_others_are_cut():
    diet = "Fish, taken from near the surface after a dive. " * 3 + filler(90, 93).strip()
    header = row("Bird", "Notes", "Forage", header=True)
    look = page(el("table", header, row("Osprey", filler(0, 60), diet)))
    assert diet in ask(look, "osprey forage")


def test_a_wide_row_gives_up_the_columns_that_were_not_asked_for():
    names = [f"Trait{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    header = row("Bird", *names, "Wingspan", header=True)
    look = page(el("table", header, row("Osprey", *["some value"] * 26, "158 cm")))
    text = ask(look, "osprey wingspan", 100)
    assert re.search(r"^Bird \|.*… \| Wingspan\nOsprey \|.*… \| 158 cm$", text, re.MULTILINE)


@pytest.mark.parametrize("budget", [100, 150, 600])
def test_more_matches_have_a_uid_that_opens_just_them(budget):
    rows = (row(f"ORD-{n:04}", "late" if n % 3 else "paid") for n in range(300))
    look, uids = page(el("table", row("Order", "State", header=True), *rows)), Uids()
    text = ask(look, "paid", budget, uids=uids)
    seen = re.findall(r"ORD-\d+", text)
    assert f"more {{{100 - len(seen)} rows}}\n" in text
    assert f"{100 - len(seen)} more matched" in text
    while folds := grammar.folds(text):
        text = opened(look, uids, folds[-1], 300)
        assert "Order | State" in text
        seen += re.findall(r"ORD-\d+", text)
    assert sorted(seen) == [f"ORD-{n:04}" for n in range(0, 300, 3)]


def test_the_command_opens_the_further_matches(browser):
    rows = "".join(f"<tr><td>R{n}<td>{'late' if n % 2 else 'paid'}" for n in range(120))
    browser.open(f"<table><tr><th>Order<th>State</tr>{rows}</table>")
    first = browser("snapshot", "--query", "paid")
    rest = browser("snapshot", "--under", str(grammar.folds(first)[-1]))
    assert (first + rest).count("| paid") == 60
    assert "late" not in rest


@pytest.mark.parametrize("size", range(1, 16))
@pytest.mark.parametrize("budget", [90, 150, 600])
def test_no_fold_holds_one_line_and_no_more_lacks_a_fold(size, budget):
    section = page(h("Birds"), *(p(f"{n}: {filler(0, 1)}") for n in range(size)), *noise())
    table = page(el("table", *(row(f"R{n}", "paid", filler(0, 1)) for n in range(size))))
    for text in (ask(section, "birds", budget), ask(table, "paid", budget)):
        assert not re.search(r"\{1 (line|row)\}", text)
        assert "more matched" not in text or grammar.folds(text)


def test_a_question_does_not_bring_a_sentence_for_each_of_its_words():
    wanted = "The old ferry to the island was sold to a Danish company after the bridge opened."
    stray = "Nobody could remember a colder winter, and the harbour froze over for many weeks."
    look = page(p(wanted), *noise(), p(stray), *noise())
    text = ask(look, "Who bought the island's old ferry in the winter after the bridge opened?")
    assert wanted in text
    assert stray not in text


def test_a_question_finds_forms_that_no_stemmer_joins():
    one = "Die Stadt baute den Hafen im Norden aus, weil dort das Wasser schon immer tief war."
    other = "Die Stadt baute den Hafen im Süden aus, weil dort die Überseecontainerschiffe lagen."
    look = page(p(one), *noise(), p(other), *noise())
    assert "im Süden" in ask(look, "Wo baute die Stadt den Hafen für Containerfrachter aus?", 75)


@pytest.mark.parametrize("budget", [70, 85, 100])
def test_a_sentence_that_does_not_fit_is_cut_around_its_matches(budget):
    long = "and so on " * 15 + "until the heron nested by the mill in 1987 " + "and so forth " * 3
    look, uids = page(p(filler(0, 5), long.capitalize() + "again. ", filler(5, 9))), Uids()
    text = ask(look, "When did the heron nest by the mill?", budget, uids=uids)
    assert "heron nested by the mill in 1987" in text
    assert tokens.count(text + "\n") <= budget
    assert len(grammar.folds(text)) == 1


def test_cut_paragraphs_of_a_short_answer_share_a_fold_that_opens_both():
    places = [
        f"The grey heron builds its nest in the {each} every spring. " for each in ("oak", "elm")
    ]
    look, uids = page(*(p(filler(0, 9), each, filler(9, 20)) for each in places)), Uids()
    text = ask(look, "Where does the grey heron build its nest?", 110, uids=uids)
    assert "oak" in text
    assert "elm" in text
    (uid,) = grammar.folds(text)
    assert opened(look, uids, uid).count(filler(9, 20).strip()) == 2


def test_a_question_about_a_record_keeps_its_row_and_uid():
    text = ask(ORDERS, "what is the amount that Customer 173 owes?", 150)
    assert re.search(r'EUR 193.00 \| \[\d+\] button "Review ORD-0173"', text)


def test_a_long_sentence_goes_on_from_the_part_that_matched():
    start = (
        "The ferry, " + "which was old and slow and much loved, " * 5 + "was sold to the Danes, "
    )
    look = page(p(filler(0, 3), start + "who paid nine crowns, " + "and so on " * 18 + "again. "))
    text = ask(look, "For what sum was the ferry sold to the Danes?", 120)
    assert "sold to the Danes, who paid nine crowns" in text
