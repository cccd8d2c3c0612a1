"""When a modal dialog closes, the page behind it is not reported as new."""

from a11y.changes.diff import Change, changes
from a11y.identity.uids import Uids
from a11y.lines.line import Line
from a11y.page import Page
from a11y.tree import roles

_MODAL_ROLES = roles.DIALOGS | {"listbox", "menu"}
_MOST_BESIDE = 1  # lines, as of a backdrop


def modal_of(page: Page) -> Line | None:
    """The dialog or list that is all there is, but for live regions."""
    found, beside = None, 0
    stack = page.lines.children[::-1]
    while stack and beside <= _MOST_BESIDE:
        line = stack.pop()
        role = line.node.role if line.kind == "container" else ""
        if role in _MODAL_ROLES:
            found = line
        elif role not in roles.NOTICES:
            beside += bool(line.parts) and line.kind != "container"
            stack += line.children[::-1]
    return found if beside <= _MOST_BESIDE else None


def page_behind(shown: Page | None, behind: Page | None, new: Page) -> Page | None:
    """The page as it was last shown before `new`'s modal covered it."""
    if shown is None or shown.documents[0] != new.documents[0] or modal_of(new) is None:
        return None
    return behind if modal_of(shown) else shown if _hides_controls(shown, new) else None


def _hides_controls(old: Page, new: Page) -> bool:
    return not old.controls.keys() <= new.controls.keys()


def changes_around(
    old: Page, behind: Page | None, new: Page, uids: Uids
) -> tuple[list[Change], int]:
    """The changes, and how many lines a modal that has just opened hides."""
    was, now = modal_of(old), modal_of(new)
    if was and behind and not now:
        return [*changes(behind, new, uids), Change("-", was)], 0
    found = changes(old, new, uids)
    if was or not now or not _hides_controls(old, new):
        return found, 0
    kept = [change for change in found if change.sign != "-"]
    return kept, len(found) - len(kept)
