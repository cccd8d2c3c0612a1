"""What an action has led to: its changes, a new page, or a page that was shown before."""

from collections import Counter
from dataclasses import replace

from a11y.changes.diff import Change, changes
from a11y.changes.effects import effects
from a11y.changes.modal import changes_around
from a11y.changes.report import report, urgent_lines
from a11y.identity.answers import front_dialog
from a11y.lines.line import Line
from a11y.page import Page
from a11y.render import view
from a11y.render.budget import Canvas
from a11y.render.priority import is_urgent
from a11y.tree import roles
from cavebase.text import counted
from cavebrowse.service.handlers.showing import page_or_answer
from cavebrowse.service.session import Session

_MOSTLY_NEW = 0.5
_MUCH_AS_BEFORE = 0.3
_WORTH_LEAVING_OUT = range(20, 2000)  # lines
_MOST_TRIED = 3
_NO_MATCH = 'note "nothing matches the query"'
_NO_MATCH_BUDGET = 150


def is_new_page(old: Page | None, new: Page) -> bool:
    return old is None or old.is_partial or old.documents[0] != new.documents[0]


def is_as_shown(session: Session, page: Page) -> bool:
    return session.shown is not None and not changes(session.shown, page, session.uids)


def controls_in_reach(canvas: Canvas) -> str:
    """For a step that found nothing. A dialog that covers the page is all that can be reached."""
    canvas = replace(canvas, headed=False)
    lines = (line for line in canvas.page.lines.walk() if line.kind == "container")
    if dialogs := [line for line in lines if line.node.covers]:
        return report(canvas, [Change("~", line) for line in dialogs[-1].walk() if line.parts])
    return view.whole(replace(canvas, ceiling=0), "interactive")


def new_page(session: Session, canvas: Canvas, query: str | None) -> str:
    if query:
        everything = [Change("+", line) for line in canvas.page.lines.walk() if line.parts]
        return _narrowed(canvas, everything, query)
    if canvas.ceiling:
        canvas = replace(canvas, budget=view.ARRIVAL_BUDGET)
    session.remember(canvas.page)
    return view.whole(canvas, earlier=session.shown)


def dialog_first(session: Session, canvas: Canvas, before: Page) -> str:
    """A chain has gone to another page and opened a dialog there, which is all that it can use."""
    new, dialog = canvas.page, front_dialog(canvas.page)
    if not (dialog and _has_gone_to(session, new)) or front_dialog(before):
        return ""
    if before.documents[0] != new.documents[0] or new.lines.size not in _WORTH_LEAVING_OUT:
        return ""
    found = changes_around(before, None, new, session.uids)[0]
    return report(replace(canvas, headed=True), found, "only what the last step changed there")


def _has_gone_to(session: Session, page: Page) -> bool:
    shown = session.shown
    return shown is None or (shown.documents[0], shown.url) != (page.documents[0], page.url)


def confirmation(session: Session, canvas: Canvas, passed: list[Page]) -> str:
    """What a chain did to a page that it went to, if its last step was confirmed there.

    Such a chain has most often finished its task, and the rest of the page would go unread.
    """
    new = canvas.page
    same = [each for each in passed if (each.documents[0], each.url) == (new.documents[0], new.url)]
    if not same or same[-1] is not passed[-1] or new.lines.size not in _WORTH_LEAVING_OUT:
        return ""
    if (
        not _has_gone_to(session, new)
        or front_dialog(new)
        or any(each.url == new.url for each in session.views)
    ):
        return ""
    last = effects(same[-1], new)
    if last.complaints or not (last.messages or front_dialog(same[-1])):
        return ""
    for arrival in same[:_MOST_TRIED]:
        found = changes_around(arrival, None, new, session.uids)[0]
        if found and len(found) <= new.lines.size * _MUCH_AS_BEFORE:
            return report(replace(canvas, headed=True), found, "only what the steps changed there")
    return ""


def changes_since(session: Session, canvas: Canvas, query: str | None = None) -> str:
    """The changes, or the page itself if a script has replaced most of it."""
    old, new = session.shown, canvas.page
    assert old is not None
    found, hidden = changes_around(old, session.behind, new, session.uids)
    if _is_mostly_new(found, new) or _is_another_view(found, old, new):
        if not query and (since := _since_last_time(session, new)) is not None:
            return report(canvas, since, f"as shown before{', but for these' if since else ''}")
        return new_page(session, canvas, query)
    session.remember(new, instead_of=old)
    canvas = replace(canvas, headed=(old.url, old.title) != (new.url, new.title))
    if hidden:
        canvas = replace(canvas, trailer=f"it hides {counted(hidden, 'line')}; {canvas.trailer}")
    if query:
        changed = f"{len(found)} changed" if found else "no change"
        return _narrowed(replace(canvas, trailer=f"{changed}; {canvas.trailer}"), found, query)
    quiet = not (found or canvas.headed or canvas.lead)
    return report(canvas, found, "no change" if quiet else "")


def _is_mostly_new(found: list[Change], page: Page) -> bool:
    fresh = [line for sign, line in found if sign == "+"]
    in_a_dialog = sum(any(map(is_urgent, line.ancestors())) for line in fresh)
    replaces = sum(sign == "-" for sign, _ in found) > 4
    return replaces and len(fresh) - in_a_dialog > max(8, page.lines.size * _MOSTLY_NEW)


def _is_another_view(found: list[Change], old: Page, new: Page) -> bool:
    """Two records' pages share their labels, and a filter leaves little. Changes would say less."""
    signs = Counter(sign for sign, line in found if not _is_around(line))
    if signs["-"] < 2:
        return False
    content = [line for line in new.lines.walk() if line.parts and not _is_around(line)]
    if old.url != new.url and signs["+"] + signs["~"] > max(3, len(content) * _MUCH_AS_BEFORE / 2):
        return True
    return signs["-"] > max(20, 2 * len(content))


def _is_around(line: Line) -> bool:
    around = roles.SURROUNDINGS | roles.DIALOGS
    family = (line, *line.ancestors())
    return any(each.kind == "container" and each.node.role in around for each in family)


def _since_last_time(session: Session, page: Page) -> list[Change] | None:
    """Saving a form often leads back to its list, where only what the form did is new."""
    for earlier in reversed(session.views):
        if (earlier.documents[0], earlier.url) == (page.documents[0], page.url):
            found = changes(earlier, page, session.uids)
            if len(found) <= page.lines.size * _MUCH_AS_BEFORE:
                session.remember(page, instead_of=earlier)
                return found
    return None


def _narrowed(canvas: Canvas, found: list[Change], query: str) -> str:
    """The query's answer from the page as it is now, after any dialog, alert or field error."""
    from a11y.search.answer import has_answer

    if not has_answer(canvas.page, query):
        budget = _NO_MATCH_BUDGET + canvas.count("\n".join(canvas.lead))
        short = replace(canvas, budget=min(budget, canvas.budget or budget), ceiling=0)
        return report(replace(short, lead=(_NO_MATCH, *canvas.lead)), found)
    urgent = urgent_lines(canvas, found)
    text = page_or_answer(replace(canvas, lead=(*canvas.lead, *urgent)), query)
    lines = text.split("\n")
    answered = {line.strip() for line in lines}
    if all(line[2:].strip() in answered for line in urgent):
        return "\n".join(line for line in lines if line not in urgent)
    return text
