"""`snapshot`: open a URL or look at the current page."""

import asyncio
from typing import NamedTuple

from msgspec import structs

from a11y.identity.uids import Fold, Mode
from a11y.render import view
from a11y.render.budget import Canvas
from browse.actions import targets
from browse.actions.page import shows
from browse.capture.camera import Joined
from browse.page import navigation
from browse.page.dialogs import DialogOpen
from browse.page.settling import Watch
from cavebase.errors import CaveError, UsageError
from cavebase.steps import Locator, read_target
from cavebrowse import tokens
from cavebrowse.operations.argv import unknown_flag
from cavebrowse.operations.browser import MAX_QUERY_BYTES, Snapshot
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Seen, View
from cavebrowse.service import keeping
from cavebrowse.service.handlers import outcome, showing
from cavebrowse.service.permits import Permits
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import CALL_SECONDS, Service
from policies.urls import looks_like_url, permitted_url

_EXCLUSIVE = (("interactive", "text"), ("diff", "under"), ("diff", "text"), ("diff", "interactive"))


class Asked(NamedTuple):
    url: str | None
    query: str | None
    budget: int | None
    mode: Mode
    under: int | Locator | None


async def snapshot(service: Service, call: Call[Snapshot]) -> View:
    asked = _read(call)
    if asked.url:
        Permits(service, call).policy.check_action("open")
    if asked.budget and not service.sessions:  # load the vocabulary while Chrome starts
        asyncio.get_running_loop().run_in_executor(None, tokens.count, "")
    seconds = ((call.args.timeout or CALL_SECONDS * 1000) + (call.args.wait or 0)) / 1000
    try:
        async with service.using(call, opens_page=bool(asked.url), seconds=seconds) as session:
            return await show(session, call, asked)
    except CaveError:
        if stray := call.args.stray_flags:
            raise unknown_flag(Snapshot.operation, stray[0]) from None
        raise


async def show(session: Session, call: Call[Snapshot], asked: Asked) -> View:
    browser = session.browser
    watch = Watch(browser)
    if asked.url:
        await navigation.open_url(browser, asked.url)
        session.recording.opened(asked.url)
    try:
        seen, handle, payload = await browser.dialogs.unless_open(
            _look(session, call, asked, watch)
        )
    except DialogOpen:
        seen, handle, payload = showing.dialog_only(session, call, asked.budget), None, b""
    finally:
        if asked.url:
            watch.disarm()
    result = View(**structs.asdict(seen), recovery_handle=handle)
    if call.args.json:
        texts = [payload.decode(errors="replace"), seen.text]
        result.tokens_before, result.view_tokens = await asyncio.to_thread(tokens.count_each, texts)
    return result


async def _look(
    session: Session, call: Call[Snapshot], asked: Asked, watch: Watch
) -> tuple[Seen, str | None, bytes]:
    pending = await watch.settle() if asked.url else []
    if call.args.wait:
        await asyncio.sleep(call.args.wait / 1000)
        pending = []
    navigation.check_loaded(session.browser)
    is_an_outline = asked.budget and not (asked.query or asked.under or call.args.diff)
    joined: Joined = None if call.args.json else "large" if asked.budget else "huge"
    look = await showing.look_now(session, whole=True, early=bool(is_an_outline), joined=joined)
    for word in call.args.stray_flags:
        if not shows(look.page, word):
            raise UsageError(word)
    kept = await keeping.keep_look(call, look)
    trailer = f"{showing.unsettled(session, pending)}; {kept.trailer}" if pending else kept.trailer
    as_diff = call.args.diff and not outcome.is_new_page(session.shown, look.page)

    def render(canvas: Canvas) -> str:
        canvas.urls = call.args.urls
        if as_diff:
            return outcome.changes_since(session, canvas, asked.query)
        if asked.under is not None:
            return _under(session, canvas, asked, asked.under)
        return _as_before_or_anew(session, canvas, asked)

    seen = await showing.draw(session, look, asked.budget, trailer, render, is_asked=not as_diff)
    return seen, kept.handle, look.payload() if call.args.json else b""


def _as_before_or_anew(session: Session, canvas: Canvas, asked: Asked) -> str:
    """The same question of the same page has the same answer, until a uid is handed out."""

    def question() -> object:
        return asked._replace(url=None), canvas.urls, canvas.lead, canvas.trailer, uids.last

    derived, uids = canvas.page.derived, session.uids
    before, text, printed = derived.get("last view", (None, "", {}))
    if before == question() and session.shown is canvas.page:
        uids.printed = dict(printed)
        return str(text)
    text = showing.page_or_answer(canvas, asked.query, asked.mode)
    if not asked.query and asked.mode == "all":
        session.remember(canvas.page)
    derived["last view"] = question(), text, dict(uids.printed)
    return text


def _under(session: Session, canvas: Canvas, asked: Asked, target: int | Locator) -> str:
    meaning = targets.meaning_of(session.uids, target) if isinstance(target, int) else None
    mode, skip = asked.mode, 0
    if isinstance(meaning, Fold):
        lines = view.folded_lines(canvas, meaning)
        if mode in ("all", meaning.mode):
            mode, skip = meaning.mode, meaning.skip
        else:
            lines = view.in_mode(canvas, lines, mode)
    else:
        lines = view.element_lines(canvas, targets.part(canvas.page, session.uids, target), mode)
    if not lines:
        raise targets.unknown_uid(
            f"{[target] if meaning else target} holds nothing of that kind now", "take a snapshot"
        )
    if asked.query:
        from a11y.search import answer

        return answer(canvas, asked.query, mode, {e for line in lines for e in line.walk()})
    if isinstance(meaning, Fold) and meaning.matches:
        from a11y.search import further_matches

        return further_matches(canvas, lines, mode)
    return view.under(canvas, lines, mode, skip)


def _read(call: Call[Snapshot]) -> Asked:
    args = call.args
    for one, other in _EXCLUSIVE:
        if getattr(args, one) and getattr(args, other):
            raise UsageError(f"{one} and {other} do not go together; give one")
    url, words = args.url, list(args.words)
    if not url and words and looks_like_url(words[0]):
        url = words.pop(0)
    if url and args.under:
        raise UsageError("under opens a part of the current page; leave out the URL")
    query = query_of(words, args.query)
    mode: Mode = "interactive" if args.interactive else "text" if args.text else "all"
    return Asked(
        url and permitted_url(url),
        query,
        showing.budget_of(args, view.ANSWER_BUDGET if query or args.diff else view.PAGE_BUDGET),
        mode,
        None if args.under is None else read_target(args.under),
    )


def query_of(words: list[str], flag: str | None) -> str | None:
    query = " ".join([*words, flag or ""]).strip()
    if len(query.encode(errors="replace")) > MAX_QUERY_BYTES:
        raise UsageError(f"the query is over {MAX_QUERY_BYTES} bytes; shorten it")
    return query or None
