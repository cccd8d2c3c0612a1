"""`snapshot`: open a URL or look at the current page."""

import asyncio
from typing import NamedTuple

from a11y.identity.uids import Fold, Mode
from a11y.render import view
from a11y.render.budget import Canvas
from browse.actions import targets
from browse.actions.page import shows
from browse.page import navigation
from browse.page.dialogs import DialogOpen
from browse.page.settling import Watch
from cavebase.errors import CaveError, UsageError
from cavebase.text import counted
from cavebrowse import operations, tokens
from cavebrowse.operations.argv import unknown_flag
from cavebrowse.operations.browser import MAX_QUERY_BYTES
from cavebrowse.operations.model import Call, Reply
from cavebrowse.service.handlers import envelope, keeping, showing
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import CALL_SECONDS, Service
from policies.urls import looks_like_url, permitted_url

_EXCLUSIVE = (("interactive", "text"), ("diff", "under"), ("diff", "text"), ("diff", "interactive"))


class Request(NamedTuple):
    url: str | None
    query: str | None
    budget: int | None
    mode: Mode
    under: int | None


async def snapshot(service: Service, call: Call) -> Reply:
    request = _read(call)
    if request.budget and not service.sessions:  # load the vocabulary while Chrome starts
        asyncio.get_running_loop().run_in_executor(None, tokens.count, "")
    wait = (call.args["wait"] or 0) / 1000
    seconds = (call.args["timeout"] or CALL_SECONDS * 1000) / 1000 + wait
    try:
        async with service.using(call, opens_page=bool(request.url), seconds=seconds) as session:
            return await show(session, call, request, wait)
    except CaveError:
        if stray := call.args["stray_flags"]:
            raise unknown_flag(operations.named("snapshot"), stray[0]) from None
        raise


async def show(session: Session, call: Call, request: Request, wait: float = 0) -> Reply:
    browser = session.browser
    watch = Watch(browser)
    if request.url:
        await navigation.open_url(browser, request.url)
    try:
        looking = _look(session, call, request, watch, wait)
        text, handle, payload = await browser.dialogs.unless_open(looking)
    except DialogOpen:
        text, handle, payload = showing.dialog_only(session, request.budget), None, b""
    finally:
        if request.url:
            watch.disarm()
    if call.args["json"]:
        text = await asyncio.to_thread(envelope.snapshot_json, text, handle, payload)
    keeping.record_later(call, handle, text)
    return Reply(text)


async def _look(
    session: Session, call: Call, request: Request, watch: Watch, wait: float
) -> tuple[str, str | None, bytes]:
    pending = await watch.settle() if request.url else []
    if wait:
        await asyncio.sleep(wait)
        pending = []
    showing.check_loaded(session.browser)
    look = await showing.look_now(session, whole=True)
    for word in call.args.get("stray_flags", ()):
        if not shows(look.page, word):
            raise UsageError(word)
    kept = await keeping.keep_look(call, look)
    trailer = f"{showing.unsettled(session, pending)}; {kept.trailer}" if pending else kept.trailer
    if regions := sum(reading.tree.layout.unspoken_regions for reading in look.readings):
        trailer = f"{counted(regions, 'aria-hidden region')} only in a screenshot; {trailer}"
    as_diff = call.args.get("diff") and not showing.is_new_page(session.shown, look.page)

    def render(canvas: Canvas) -> str:
        canvas.urls = bool(call.args.get("urls"))
        if as_diff:
            return showing.changes_since(session, canvas, request.query)
        if request.under is not None:
            return _under(session, canvas, request, request.under)
        return _as_before_or_anew(session, canvas, request)

    text = await showing.draw(session, look, request.budget, trailer, render)
    return text, kept.handle, look.payload() if call.args["json"] else b""


def _as_before_or_anew(session: Session, canvas: Canvas, request: Request) -> str:
    """The same question of the same page has the same answer, until a uid is handed out."""

    def asked() -> object:
        return (
            request._replace(url=None),
            canvas.urls,
            canvas.lead,
            canvas.trailer,
            session.uids.last,
        )

    derived = canvas.page.derived
    before: tuple[object, str] = derived.get("last view", (None, ""))
    if before[0] == asked() and session.shown is canvas.page:
        return before[1]
    text = showing.page_or_answer(canvas, request.query, request.mode)
    derived["last view"] = asked(), text
    return text


def _under(session: Session, canvas: Canvas, request: Request, uid: int) -> str:
    meaning = targets.meaning_of(session.uids, uid)
    mode, skip = request.mode, 0
    if isinstance(meaning, Fold):
        lines = view.folded_lines(canvas, meaning)
        if mode in ("all", meaning.mode):
            mode, skip = meaning.mode, meaning.skip
        else:
            lines = view.in_mode(canvas, lines, mode)
    else:
        lines = view.element_lines(canvas, targets.locate(canvas.page, session.uids, uid), mode)
    if not lines:
        raise targets.unknown_uid(f"[{uid}] holds nothing of that kind now", "take a snapshot")
    if request.query:
        from a11y.search import answer

        return answer(canvas, request.query, mode, {e for line in lines for e in line.walk()})
    return view.under(canvas, lines, mode, skip)


def _read(call: Call) -> Request:
    args = call.args
    for one, other in _EXCLUSIVE:
        if args[one] and args[other]:
            raise UsageError(f"--{one} and --{other} do not go together; give one")
    url, words = args["url"], list(args["words"])
    if not url and words and looks_like_url(words[0]):
        url = words.pop(0)
    if url and args["under"]:
        raise UsageError("--under opens a part of the current page; leave out the URL")
    query = query_of(words, args["query"])
    mode: Mode = "interactive" if args["interactive"] else "text" if args["text"] else "all"
    return Request(
        url and permitted_url(url),
        query,
        showing.budget_of(call, view.ANSWER_BUDGET if query or args["diff"] else view.PAGE_BUDGET),
        mode,
        None if args["under"] is None else targets.read_uid(args["under"]),
    )


def query_of(words: list[str], flag: str | None) -> str | None:
    query = " ".join([*words, flag or ""]).strip()
    if len(query.encode(errors="replace")) > MAX_QUERY_BYTES:
        raise UsageError(f"the query is over {MAX_QUERY_BYTES} bytes; shorten it")
    return query or None
