"""What the handlers share: looking at the page, and printing it or its changes."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from a11y.changes.diff import Change
from a11y.changes.modal import changes_around, page_behind
from a11y.changes.report import report, urgent_lines
from a11y.identity.uids import Mode
from a11y.page import Page
from a11y.render import view
from a11y.render.budget import Canvas, shown_url
from browse.capture.camera import Look
from cavebase.advice import ANSWER, worded
from cavebase.errors import UsageError
from cavebase.text import counted, quote
from cavebrowse import tokens
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Control, Seen
from cavebrowse.service.handlers import events
from cavebrowse.service.session import Session
from policies.urls import check_shown

_LARGE_PAGE = 300  # lines
_MOSTLY_NEW = 0.5
_LONGEST_URL = 8192


class Budgeted(Protocol):
    full: bool
    budget: int | None


def budget_of(args: Budgeted, default: int) -> int | None:
    if args.full and args.budget:
        raise UsageError("full and budget contradict each other; give one")
    return None if args.full else args.budget or default


async def look_now(session: Session, *, whole: bool = False) -> Look:
    tab = await session.browser.tab()
    check_shown(tab.frames.main.url)
    before = session.camera.last
    look = await session.camera.look(tab, whole=whole)
    # A toast changes the page, and a validation message comes only of an action.
    if look is not before or look.page is not session.shown or tab.network.acting:
        await events.collect_messages(session, look.page)
    return look


def dialog_only(session: Session, call: Call, budget: int | None, trailer: str = "") -> Seen:
    """An open dialog holds up the page, so there is nothing else to show."""
    last = "; ".join(filter(None, (worded(("answer with ", ANSWER), call.frontend), trailer)))
    happened = events.events_of(session, session.browser.journal.take())
    text = "\n".join([*events.event_lines(session, happened, budget), f"({last})"])
    tab = session.browser.active
    return Seen(text, shown_url(tab.url, _LONGEST_URL) if tab else "", events=happened)


async def draw(
    session: Session, look: Look, budget: int | None, trailer: str, render: Callable[[Canvas], str]
) -> Seen:
    """Print a look, after the events since the last one, and make it the one that was shown."""
    page, journal = look.page, session.browser.journal
    if look.unread_frames:
        trailer = f"{counted(look.unread_frames, 'frame')} not loaded; {trailer}"
    happened = journal.take()
    session.uids.printed = {}
    try:
        told = events.events_of(session, happened)
        lead = events.event_lines(session, told, budget)
        canvas = Canvas(page, session.uids, tokens.count, budget, trailer, lead=lead)
        is_large = page.lines.size >= _LARGE_PAGE
        text = await _in_a_thread(render, canvas) if is_large else render(canvas)
    except BaseException:
        journal.put_back(happened)
        raise
    if session.shown is None or session.shown.documents != page.documents:
        session.forget_old_documents()
    session.shown, session.behind = page, page_behind(session.shown, session.behind, page)
    printed = session.uids.printed.items()
    controls = (Control(uid, c.role, c.name, c.value, c.states) for uid, c in printed if c.control)
    return Seen(text, shown_url(page.url, _LONGEST_URL), page.title, tuple(controls), told)


async def _in_a_thread(render: Callable[[Canvas], str], canvas: Canvas) -> str:
    work = asyncio.ensure_future(asyncio.to_thread(render, canvas))
    try:
        return await asyncio.shield(work)
    finally:
        await asyncio.wait([work])  # it hands out uids, so it must not outlive the call


def page_or_answer(canvas: Canvas, query: str | None, mode: Mode = "all") -> str:
    if query:
        from a11y.search import answer  # its stemmers are not needed for a plain look

        return answer(canvas, query, mode)
    return view.whole(canvas, mode)


def new_page(session: Session, canvas: Canvas, query: str | None) -> str:
    """Where an action has led. A query's answer still comes after any dialog, alert or error."""
    if not query:
        return view.whole(canvas, earlier=session.shown)
    everything = [Change("+", line) for line in canvas.page.lines.walk() if line.parts]
    return _narrowed(canvas, everything, query)


def is_new_page(old: Page | None, new: Page) -> bool:
    return old is None or old.documents[0] != new.documents[0]


def changes_since(session: Session, canvas: Canvas, query: str | None = None) -> str:
    """The changes, or the page itself if a script has replaced most of it."""
    old, new = session.shown, canvas.page
    assert old is not None
    found, hidden = changes_around(old, session.behind, new, session.uids)
    fresh = sum(change.sign != "-" for change in found)
    if old.url != new.url and fresh > max(8, new.lines.size * _MOSTLY_NEW):
        return new_page(session, canvas, query)
    canvas = replace(canvas, headed=(old.url, old.title) != (new.url, new.title))
    if hidden:
        canvas = replace(canvas, trailer=f"it hides {counted(hidden, 'line')}; {canvas.trailer}")
    if query:
        changed = f"{len(found)} changed" if found else "no change"
        return _narrowed(replace(canvas, trailer=f"{changed}; {canvas.trailer}"), found, query)
    quiet = not (found or canvas.headed or canvas.lead)
    return report(canvas, found, "no change" if quiet else "")


def _narrowed(canvas: Canvas, found: list[Change], query: str) -> str:
    """The query's answer from the page as it is now, after any dialog, alert or field error."""
    urgent = urgent_lines(canvas, found)
    text = page_or_answer(replace(canvas, lead=(*canvas.lead, *urgent)), query)
    lines = text.split("\n")
    answered = {line.strip() for line in lines}
    if all(line[2:].strip() in answered for line in urgent):
        return "\n".join(line for line in lines if line not in urgent)
    return text


def unsettled(session: Session, pending: list[str]) -> str:
    more = f" and {len(pending) - 1} more" if len(pending) > 1 else ""
    what = shown_url(events.request_text(session, pending[0]), 80).replace("%20", " ")
    return f"settled: false, waiting for {quote(what)}{more}"
