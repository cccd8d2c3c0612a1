"""What the handlers share: looking at the page, and printing it or its changes."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from a11y.changes.modal import page_behind
from a11y.identity.uids import Mode
from a11y.page import Page
from a11y.render import view
from a11y.render.budget import Canvas, shown_url
from browse.capture.camera import Joined, Look
from cavebase.advice import ANSWER, worded
from cavebase.errors import UsageError
from cavebase.text import counted, quote
from cavebrowse import tokens
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Control, Seen
from cavebrowse.service.handlers import events
from cavebrowse.service.handlers.offers import offered
from cavebrowse.service.session import Session
from policies.urls import check_shown

_LARGE_PAGE = 300  # lines
_LONGEST_URL = 8192


class Budgeted(Protocol):
    full: bool
    budget: int | None


def budget_of(args: Budgeted, default: int) -> int | None:
    if args.full and args.budget:
        raise UsageError("full and budget contradict each other; give one")
    return None if args.full else args.budget or default


async def look_now(
    session: Session, *, whole: bool = False, early: bool = False, joined: Joined = None
) -> Look:
    tab = await session.browser.tab()
    check_shown(tab.frames.main.url)
    before = session.camera.last
    look = await session.camera.look(tab, whole=whole, early=early, joined=joined)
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
    session: Session,
    look: Look,
    budget: int | None,
    trailer: str,
    render: Callable[[Canvas], str],
    ceiling: int = 0,
    *,
    is_asked: bool = False,
) -> Seen:
    """Print a look, after the events since the last one, and make it the one that was shown."""
    page, journal = look.page, session.browser.journal
    if look.unread_frames:
        trailer = f"{counted(look.unread_frames, 'frame')} not loaded; {trailer}"
    if session.browser.emulator.conditions.network == "offline":
        trailer = f"offline; {trailer}"
    if mocks := session.browser.interceptor.mocks.active:
        trailer = f"{counted(len(mocks), 'mock')} on; {trailer}"
    happened = journal.take()
    session.uids.printed = {}
    try:
        told = events.events_of(session, happened)
        lead = events.event_lines(session, told, budget) + offered(session, look, again=is_asked)
        canvas = Canvas(
            page, session.uids, tokens.count, budget, trailer, lead=lead, ceiling=ceiling
        )
        is_large = page.lines.size >= _LARGE_PAGE
        text = await _in_a_thread(render, canvas) if is_large else render(canvas)
    except BaseException:
        journal.put_back(happened)
        raise
    if session.shown is None or session.shown.documents != page.documents:
        session.forget_old_documents()
    session.shown, session.behind = page, page_behind(session.shown, session.behind, page)
    controls = _controls(session, page, text)
    return Seen(text, shown_url(page.url, _LONGEST_URL), page.title, controls, told)


def _controls(session: Session, page: Page, text: str) -> tuple[Control, ...]:
    """A view that is printed again has the same."""
    last, controls = page.derived.get("controls", (None, ()))
    if text is not last:
        printed = [(uid, c) for uid, c in session.uids.printed.items() if c.control]
        controls = tuple([Control(uid, c.role, c.name, c.value, c.states) for uid, c in printed])
        page.derived["controls"] = text, controls
    return tuple(controls)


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


def unsettled(session: Session, pending: list[str]) -> str:
    more = f" and {len(pending) - 1} more" if len(pending) > 1 else ""
    what = shown_url(events.request_text(session, pending[0]), 80).replace("%20", " ")
    return f"settled: false, waiting for {quote(what)}{more}"
