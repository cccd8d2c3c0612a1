"""Formulas, icons and folded panels: what a page shows without plain text."""

import pytest

from cavebrowse.engine.html import to_markdown

HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"


@pytest.mark.parametrize(
    ("mathml", "text"),
    [
        (HALF, "1/2"),
        (f"{HALF}<mo>&#x2062;</mo><mi>x</mi>", "(1/2) x"),
        (f"<mn>3</mn>{HALF}", "3 (1/2)"),
        (f"<mfrac>{HALF}<mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow></mfrac>", "(1/2)/(a + b)"),
        ("<msup><mn>10</mn><mrow><mo>-</mo><mn>3</mn></mrow></msup>", "10^(- 3)"),
        ("<msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup>", "x_i^2"),
        ("<msqrt><mi>x</mi><mo>+</mo><mn>1</mn></msqrt>", "√(x + 1)"),
        ("<mroot><mi>x</mi><mn>3</mn></mroot>", "x^(1/3)"),
        ("<mfenced><mfrac linethickness=0><mi>n</mi><mi>k</mi></mfrac></mfenced>", "(n atop k)"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>", "_6^14 C"),
        (
            "<mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd><mtd>4</mtd></mtr></mtable>",
            "[1, 2; 3, 4]",
        ),
        (f"<semantics>{HALF}<annotation>\\frac12</annotation></semantics>", "1/2"),
        ("<mfrac><mn>1</mn></mfrac>", "1"),
        ("<mrow>" * 2000 + "<mi>x</mi>", "x"),
    ],
    ids=lambda value: value[:20],
)
def test_a_formula_keeps_its_meaning(mathml, text):
    assert to_markdown(f"<p>Take <math>{mathml}</math> of it") == f"Take {text} of it"


@pytest.mark.parametrize(
    "markup",
    [
        "<span class=katex-mathml>{}</span><span class=katex-html aria-hidden=true>21</span>",
        '<span class=math-mathml-a11y style="display: none">{}</span><img src=half.svg>',
    ],
)
def test_a_formula_that_is_also_drawn_is_read_once(markup):
    assert to_markdown("<p>" + markup.format(f"<math>{HALF}</math>")) == "1/2"


@pytest.mark.parametrize(
    ("yes", "no", "row"),
    [
        ('<td><i class="fa fa-check"></i>', '<td><i class="fa fa-times"></i>', "✓ | ✗"),
        (
            '<td><svg><use href="/i.svg#tick"/></svg>',
            "<td><svg data-testid=CloseIcon></svg>",
            "✓ | ✗",
        ),
        ("<td><img src=/no/tick-16x16.png>", "<td><img src=/i/cross.png>", "✓ | ✗"),
        ('<td class="included no-wrap">', "<td class=not-included>", "✓ | ✗"),
        ("<td><span class=icon-check></span>", "<td><span class=icon-minus></span>", "✓ | –"),
        ("<td><svg aria-label=Yes class=check></svg>", "<td class=check>No", "Yes | No"),
        (
            '<td><svg><path d="M1 2"/></svg>',
            '<td><svg><path d="M3 4"/></svg>',
            "(icon 1) | (icon 2)",
        ),
    ],
)
def test_a_drawn_value_fills_its_cell(yes, no, row):
    table = f"<table><tr><th>Plan<th>Pro<th>Free<tr><td>SSO{yes}{no}<tr><td>API{yes}{no}</table>"
    assert to_markdown(table).split("\n")[2:] == [f"| SSO | {row} |", f"| API | {row} |"]


def test_an_empty_cell_stays_empty():
    table = '<table><tr><th>A<th>B<th>C<tr><td>1<td class="no-border space-x-2"><td>3</table>'
    assert to_markdown(table).endswith("| 1 |  | 3 |")


def test_a_crossed_item_does_not_pass_for_a_feature():
    items = "<ul><li><i class=icon-check></i>Backups<li><i class=icon-cross></i>SSO</ul>"
    assert to_markdown(items) == "- Backups\n- ✗ SSO"


@pytest.mark.parametrize(
    ("markup", "is_shown"),
    [
        ("<div class=accordion-body hidden>{}</div>", True),
        ("<button aria-expanded=false>More</button> <div hidden>{}</div>", True),
        ("<div class=faq-item><p style='display:none'>{}</p></div>", True),
        ("<div class=faq-item><p class=error hidden>{}</p></div>", False),
        ("<div role=dialog aria-labelledby=t hidden>{}</div>", False),
        ("<div hidden>{}</div>", False),
    ],
)
def test_a_folded_panel_is_read_but_a_waiting_message_is_not(markup, is_shown):
    assert (
        "Thirty days" in to_markdown("<p>Returns</p>" + markup.format("Thirty days"))
    ) is is_shown
