"""`recover`: the stored bytes, or a query's answer from them. It needs no browser."""

import asyncio

from a11y.page import Page
from a11y.render import view
from a11y.render.budget import Canvas
from a11y.tree.payload import PayloadError, decode_stored
from cavebrowse import tokens
from cavebrowse.operations.browser import Recover
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Bytes
from cavebrowse.service import keeping
from cavebrowse.service.handlers import showing
from cavebrowse.service.handlers.snapshot import query_of
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import Service, session_name
from cavebrowse.store import Stored


async def recover(service: Service, call: Call[Recover]) -> Bytes:
    stored = await asyncio.to_thread(keeping.store_for(call).get, call.args.handle)
    session = service.sessions.get(session_name(call))
    if session and _wants_view(call) and not session.lock.locked():
        async with session.lock:
            if page := _still_shown(session, stored.handle):
                text = _view(call, Canvas(page, session.uids, tokens.count, None, stored.handle))
                session.save_uids()
                return _printed(text)
    return await asyncio.to_thread(_from_store, call, stored)


def recover_alone(call: Call[Recover]) -> Bytes:
    return _from_store(call, keeping.store_for(call).get(call.args.handle))


def _wants_view(call: Call[Recover]) -> bool:
    return bool(call.args.words or call.args.query or call.args.budget or call.args.full)


def _still_shown(session: Session, handle: str) -> Page | None:
    """The live page has uids that can be acted on, so it answers if the handle is its own."""
    look = session.camera.last
    return look.page if look and session.started and handle in look.handles.values() else None


def _from_store(call: Call[Recover], stored: Stored) -> Bytes:
    if not _wants_view(call):
        return Bytes("", stored.payload)
    try:
        page = Page(decode_stored(stored.payload, stored.notes))
    except PayloadError:
        return _records(call, stored)
    trailer = f"stored page, no uids; {stored.handle}" if page.controls else stored.handle
    return _printed(_view(call, Canvas(page, None, tokens.count, None, trailer)))


def _view(call: Call[Recover], canvas: Canvas) -> str:
    query = query_of(call.args.words, call.args.query)
    canvas.budget = showing.budget_of(call.args, view.ANSWER_BUDGET if query else view.PAGE_BUDGET)
    return showing.page_or_answer(canvas, query)


def _records(call: Call[Recover], stored: Stored) -> Bytes:
    """A result of `eval`, a response's body, or anything that the engine stored."""
    from cavebrowse import retrieve

    query = query_of(call.args.words, call.args.query)
    data = retrieve(stored.handle, query=query or "", store=keeping.store_for(call))
    text, budget = data.decode(errors="replace"), call.args.budget
    if budget and not keeping.fits(text, budget):
        return _printed(keeping.start_of(text, budget, stored.handle))
    return Bytes("", data)


def _printed(text: str) -> Bytes:
    return Bytes("", (text + "\n").encode(errors="replace"))
