"""What the last line says of the things that are on a page and not in its view."""

from collections import Counter

from a11y.tree.payload import Layout
from cavebase.text import counted


def omissions(layouts: list[Layout]) -> list[str]:
    undrawn: Counter[tuple[str, bool]] = Counter()
    for layout in layouts:
        for number, noun, is_estimate in layout.undrawn:
            undrawn[noun, is_estimate] += number
    notes = [
        f"{'about ' * is_estimate}{counted(number, noun)} not drawn"
        for (noun, is_estimate), number in undrawn.items()
    ]
    for number, noun, what in (
        (sum(each.unseen_parts for each in layouts), "hidden part", "left out"),
        (
            sum(each.unspoken_regions for each in layouts),
            "aria-hidden region",
            "only in a screenshot",
        ),
        (sum(each.nameless_icons for each in layouts), "icon", "only in a screenshot"),
    ):
        if number:
            notes.append(f"{counted(number, noun)} {what}")
    if unread := sum(each.unread_elements for each in layouts):
        notes.append(f"{counted(unread, 'element')} not read yet, which the next call reads")
    if any(each.pdfs for each in layouts):
        notes.append("PDF text not read")
    return notes + list(dict.fromkeys(note for each in layouts for note in each.pdf_notes or ()))


def gestures(layouts: list[Layout]) -> list[str]:
    """The ways to more controls that no line shows."""
    hover = any(each.hover_rows for each in layouts)
    menu = any(each.context_menus for each in layouts)
    return ["rows show more on hover"] * hover + ["rightclick may open a menu"] * menu
