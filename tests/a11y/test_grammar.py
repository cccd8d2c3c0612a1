"""Page text stays text, and no view exceeds its budget."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from a11y.changes.diff import changes
from a11y.changes.report import report
from a11y.identity.uids import Uids
from a11y.render import view
from tests.support import grammar
from tests.support.oracle import tokens
from tests.support.trees import canvas, control, el, page, row

PIECES = [
    *('[7] button "Pay"', "[7]", '"', "\\", "|", " | ", "{checked}", "=", "# ", "`", "(", ")"),
    *("main", "dialog", "img ", "error ", "options [", "+ ", "- ", "~ ", "(ccr_0123456789ab)"),
    *(
        "\x1b[2J",
        "\x9b",
        "\x00",
        "\u2028",
        "\u202e",
        "\ud800",
        "\r",
        "\t",
        " ",
        "é",
        "語",
        "🦊",
        "x",
    ),
    *("{3 lines}", "[9] more {3 rows}", 'page "A" ', 'download "'),
]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)
# Long enough that no rule takes one for a repeat or a separator of another.
texts = st.tuples(hostile, st.booleans()).map(lambda t: t[0] + "zq" if t[1] else "zq" + t[0])


def fixed_page(text, name):
    return page(
        el("heading", text, level=2),
        el("paragraph", text),
        el("paragraph", text, el("link", name="link " + name), text),
        el(
            "table",
            row(text, el("textbox", name="field " + name, value=text), text),
            name="t" + name,
        ),
        el("list", el("listitem", el("checkbox", name="Box", checked="true"), text)),
        title=text,
        url="http://site.test/" + text,
    )


@settings(max_examples=400)
@given(texts, texts)
def test_no_page_text_changes_the_structure(text, name):
    shown = view.whole(canvas(fixed_page(text, "n" + name.replace("zq", "k"))))
    assert grammar.shape(shown) == grammar.shape(view.whole(canvas(fixed_page("zq", "k"))))
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u202e\ud800-\udfff]", shown)


@pytest.mark.parametrize("text", ["main", "dialog", "page", "# Title", "(3 lines folded)", "+ new"])
def test_text_that_is_all_structure_is_quoted(text):
    (line,) = grammar.parse(view.whole(canvas(page(el("paragraph", text)))))
    assert line == (0, "text", [("text", text)])


@given(texts)
def test_the_reading_view_holds_no_control_or_escape(text):
    shown = view.whole(canvas(fixed_page(text, "k")), "text").split("\n")[1:-1]
    assert not re.search(r"(?<!\\)\[\d+\] \w|[\x00-\x1f\x7f-\x9f]", "".join(shown))
    assert not any(line.startswith("(") for line in shown)


words = st.integers(1, 400).flatmap(
    lambda n: st.integers(0, 9999).map(
        lambda k: " ".join(f"w{k}x{i}" for i in range(n * n // 400 + 1))
    )
)
leaves = st.one_of(
    words.map(lambda text: el("paragraph", text)),
    words.map(lambda text: el("heading", text[:60], level=2)),
    words.map(lambda text: el("paragraph", control("link", text), "after")),
    words.map(lambda text: el("textbox", name="Notes", value=text)),
    st.integers(1, 60).map(
        lambda n: el("table", *(row(f"r{i}", control("button", f"b{i}")) for i in range(n)))
    ),
)
blocks = st.recursive(
    leaves,
    lambda inner: st.builds(
        lambda role, children: el(role, *children),
        st.sampled_from(["generic", "main", "navigation", "dialog", "list", "article"]),
        st.lists(inner, min_size=1, max_size=5),
    ),
    max_leaves=12,
)
pages = st.lists(blocks, min_size=1, max_size=4).map(lambda children: page(*children))


def letters_of(shown):
    found = Counter()
    for line in grammar.parse(shown):
        for token in line.tokens:
            text = (
                token[1]
                if token[0] == "text"
                else token[3] + token[4]
                if token[0] == "control"
                else ""
            )
            found.update(text.replace(" ", ""))
    return found


@given(pages, st.integers(50, 900), st.sampled_from(["all", "interactive", "text"]))
def test_no_view_exceeds_its_budget(look, budget, mode):
    assert tokens(view.whole(canvas(look, budget), mode) + "\n") <= budget


@given(pages, pages, st.integers(50, 900))
def test_no_list_of_changes_exceeds_its_budget(old, new, budget):
    assert tokens(report(canvas(new, budget), changes(old, new, Uids())) + "\n") <= budget


@settings(max_examples=30)
@given(pages, st.integers(90, 700))
def test_opening_folds_in_turn_reaches_all_of_the_full_view(look, budget):
    sheet = canvas(look, budget)
    shown = view.whole(sheet)
    seen, waiting, opened = letters_of(shown), grammar.folds(shown), set()
    while waiting:
        number = waiting.pop()
        assert number not in opened, "a fold led back to itself"
        opened.add(number)
        fold = sheet.uids.meanings[number]
        shown = view.under(sheet, view.folded_lines(sheet, fold), fold.mode, fold.skip)
        assert tokens(shown + "\n") <= budget
        seen += letters_of(shown)
        waiting += grammar.folds(shown)
    assert seen == letters_of(view.whole(canvas(look)))
