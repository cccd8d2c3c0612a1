import pytest

from a11y.identity.locator import locator_of, matches
from cavebase.steps import read_target
from tests.support.trees import control, el, page, row


def card(title, *more, level=0):
    head = el("heading", title, level=level) if level else el("paragraph", title)
    return el("generic", el("generic", head, el("paragraph", "x" * 170)), *more)


def edit(id):
    return control("button", "Edit", id=id)


PAGE = page(
    el("navigation", control("link", "Inbox 12", id=10), control("link", "Save", id=11)),
    el(
        "main",
        control("button", "add Add Money", id=20),
        control("button", "\u200e🗑\ufe0f Trash (3)", id=21),
        control("button", "Delete all", id=22),
        control("link", "Next chevron_right", id=23),
        control("button", "Save", id=24),
        el("textbox", name="Deposit Amount *", id=30),
        el("paragraph", "Due date", el("textbox", name="YYYY-MM-DD", id=33)),
        el("paragraph", "Currency", control("button", "Euro ▾", id=34)),
        el("textbox", name="First name", id=31),
        el("textbox", name="Last name", id=32),
        el("grid", row("TK-204", edit(40)), row("TK-20", edit(41)), row("TK-7", "locked"), id=45),
        card("Billing", el("paragraph", "y" * 170, edit(50)), level=2),
        card(
            "Shipping",
            el("table", row("Billing address", edit(51)), row("Depot", edit(52))),
            level=2,
        ),
        el("generic", card("Order 147"), card("Order 148", control("button", "Void", id=60))),
    ),
    el("dialog", control("button", "Save", id=70), name="Rename"),
)


@pytest.mark.parametrize(
    ("target", "ids"),
    [
        ('"Add Money"', [20]),
        ('button "Trash"', [21]),
        ('button "Inbox"', [10]),
        ('clickable "Next"', [23]),
        ('"Delete"', []),
        ('"Inbox 13"', []),
        ('"Inbox 1~"', []),
        ('"Edit~" in "TK-20"', [41]),
        ('"Edit~" in "TK-7"', []),
        ('textbox "Amount"', [30]),
        ('textbox "mount"', []),
        ('textbox "name"', [31, 32]),
        ('textbox "Due date"', [33]),
        ('combobox "Currency"', [34]),
        ('textbox "Currency"', []),
        ("grid", [45]),
        ('button "Edit" in "TK-20"', [41]),
        ('button "Edit" in "TK-7"', []),
        ('button "Edit" in "Billing"', [50]),
        ('button "Edit" in "address"', [51]),
        ('button "Edit" in "Shipping"', [51, 52]),
        ('button "Void" in "Order 148"', [60]),
        ('button "Void" in "Order 147"', []),
        ('"Save" in navigation', [11]),
        ('"Save" in "main"', [24]),
        ('"Save" in dialog "Rename"', [70]),
    ],
)
def test_what_a_locator_finds(target, ids):
    assert [node.key[1] for node in matches(PAGE, read_target(target))] == ids


@pytest.mark.parametrize("node", PAGE.controls.values(), ids=lambda node: str(node.key[1]))
def test_a_suggested_locator_works_when_pasted(node):
    assert matches(PAGE, read_target(str(locator_of(PAGE, node)))) == [node]
