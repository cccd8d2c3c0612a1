"""Which button agrees to a dialog that a page draws itself, and which turns it down."""

from functools import cache

from a11y.identity.names import bare
from a11y.lines.line import Line
from a11y.page import Page
from a11y.tree import roles
from a11y.tree.node import Node
from cavebase.words import entries_in


@cache
def _words(kind: str) -> frozenset[str]:
    lines = (line.partition(": ") for line in entries_in("a11y.identity", "answers.txt"))
    return frozenset(word for name, _, words in lines if name == kind for word in words.split(", "))


def front_dialog(page: Page) -> Line | None:
    """None if there are several and not just one covers the page."""
    containers = (line for line in page.lines.walk() if line.kind == "container")
    dialogs = [line for line in containers if line.node.role in roles.DIALOGS]
    dialogs = [line for line in dialogs if line.node.covers] or dialogs
    return dialogs[0] if len(dialogs) == 1 else None


def answering(dialog: Line, *, agrees: bool) -> Node | None:
    """To agree is to press the only button beside Cancel, or else the only one that says so."""
    buttons = [node for node in dialog.node.walk() if node.control and node.role == "button"]
    worded = [
        button for button in buttons if button.has_text and any(map(str.isalpha, button.name))
    ]
    refusing = [button for button in worded if bare(button.name) in _words("no")]
    if not agrees:
        return refusing[-1] if refusing else None
    footer = next(
        (line for line in dialog.walk() if refusing[-1:] and refusing[-1] in line.parts), None
    )
    beside = [b for b in worded if footer and b in footer.parts and b not in refusing]
    if len(beside) == 1 and bare(refusing[-1].name) != "close":  # a record's Delete stands by Close
        return beside[0]
    agreeing = [button for button in worded if bare(button.name) in _words("yes")]
    return agreeing[0] if len(agreeing) == 1 else None
