"""`network`: failures first, repeats folded, small bodies inline, credentials masked."""

import asyncio
import json
import re

from a11y.render import view
from a11y.render.printer import relative
from browse.actions import traffic
from browse.actions.runner import Runner
from browse.network import causes
from browse.network.exchange import Exchange, exchange_of
from browse.network.request import Request
from browse.page.tab import Tab
from cavebase.errors import CaveError, UsageError
from cavebase.steps import Step
from cavebase.text import counted, quote, shorten
from cavebrowse.operations.browser import Network
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Listing
from cavebrowse.service import keeping
from cavebrowse.service.handlers import showing
from cavebrowse.service.handlers.listing import EARLIER, Entry, details, listing, times
from cavebrowse.service.permits import Permits
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import Service
from cavebrowse.service.staging import stage_for

_ASSETS = frozenset(
    ("Image", "Font", "Stylesheet", "Script", "Media", "Manifest", "Other", "Preflight")
)
_NO_BODY = "the browser does not have its body"
_FEW_ASSETS = 5
_SMALL_BODY = 240  # characters
_INLINE_BODY = 1500  # of one request that is asked for
_LARGEST_READ = 2 * 2**20
_MOST_READ = 16 * 2**20
_LAST_MESSAGES = 3
_AROUND_A_MATCH = 80


async def network(service: Service, call: Call[Network]) -> Listing:
    args = call.args
    _check(args)
    if args.mock:
        return await _mock(service, call)
    if args.har:
        Permits(service, call).policy.check_action("har")
    async with service.using(call) as session:
        tab = await session.browser.tab()
        if args.request is not None:
            return await _one_request(session, tab, call, args.request)
        if args.har:
            return await _har(session, tab, call, call.path(args.har))
        return await _all_requests(session, tab, call)


def _check(args: Network) -> None:
    modes = {"request": args.request is not None, "har": args.har, "mock": args.mock}
    if len(given := [name for name, value in modes.items() if value]) > 1:
        raise UsageError(f"{given[0]} and {given[1]} do not go together; give one")
    if not args.mock and (args.status or args.body is not None or args.file):
        raise UsageError("status, body and file describe a mock; give its pattern too")
    if args.body is not None and args.file:
        raise UsageError("body and file do not go together; give one")
    if args.mock and args.words:
        raise UsageError(f"mock does not take {args.words[0][:40]!r}; use status, body or file")
    if (args.body or "").startswith("@"):
        raise UsageError("a body cannot start with @; give such a text as a file")


async def _mock(service: Service, call: Call[Network]) -> Listing:
    """As the step of that name, so that it is held to the same rules and a flow repeats it."""
    args = call.args
    body = f"@{args.file}" if args.file else args.body
    status = args.status or "200" * (body is not None)
    permits = Permits(service, call)
    step = permits.step(Step(None, "mock", [word for word in (args.mock, status, body) if word]))
    runner = Runner([step], permits.step)
    async with service.using(call, opens_page=True) as session:
        journal = session.browser.journal
        stage = stage_for(service, session, call, None)
        earlier = journal.take()
        try:
            await runner.run(stage)
            notes = [each for each in journal.peek() if each.kind == "note"][-1:]
            earlier |= {each: n for each, n in journal.take().items() if each not in notes}
        finally:
            journal.put_back(earlier)
        session.recording.took(stage, step, None)
        lines = [f"note {quote(each.text)}" for each in notes]
        return Listing("\n".join(lines), {"mocks": _mocks(session)})


def _mocks(session: Session) -> list[dict[str, object]]:
    return [
        {"pattern": subject, "answer": mock.rule.answer, "count": mock.uses}
        for subject, mock in session.browser.interceptor.mocks.active.items()
    ]


async def _har(session: Session, tab: Tab, call: Call[Network], path: str) -> Listing:
    requests = [*tab.network.requests.values()]
    if call.args.words:
        found, _ = await _entries(session, tab, [[each] for each in requests], call.args.words)
        numbers = {entry.fields["request"] for entry in found}
        requests = [each for each in requests if each.number in numbers]
    said = await traffic.write_har(session.browser, session.secrets, requests, path)
    return Listing(f"note {quote(said)}", {"path": path, "total": len(requests), "note": said})


async def _all_requests(session: Session, tab: Tab, call: Call[Network]) -> Listing:
    groups: dict[tuple[object, ...], list[Request]] = {}
    for request in tab.network.requests.values():
        shape = re.sub(r"\d{9,}", "", request.url)  # a timestamp defeats caches, not folding
        # Requests that look alike may have had other answers, so a search takes each alone.
        own = request.number if call.args.words and request.is_a_call else request.sent
        key = request.method, shape, own, tab.network.is_earlier(request), *_outcome(request)
        groups.setdefault(key, []).append(request)
    latest = sorted(groups.values(), key=lambda alike: _importance(tab, alike[-1]))
    entries, unsearched = await _entries(session, tab, latest, call.args.words)
    routine = 0 if call.args.words else sum(_is_routine(tab, alike[-1]) for alike in latest)
    routine *= routine > _FEW_ASSETS and not call.args.full
    remarks = [f"{routine} sound assets or earlier requests not shown"] * bool(routine)
    remarks += [f"{unsearched} of the bodies could not be searched"] * bool(unsearched)
    remarks += [
        f"mock {quote(str(each['pattern']))} = {each['answer']}, used {each['count']}"
        for each in _mocks(session)
    ]
    dropped = tab.network.total - len(tab.network.requests)
    return await listing(
        session, call, entries, "request", routine=routine, remarks=remarks, dropped=dropped
    )


def _is_routine(tab: Tab, request: Request) -> bool:
    is_plain = request.type in _ASSETS or (
        tab.network.is_earlier(request) and request.method == "GET"
    )
    return is_plain and not request.failed and bool(request.status or request.done)


def _importance(tab: Tab, request: Request) -> tuple[object, ...]:
    rank = _is_routine(tab, request), tab.network.is_earlier(request), not request.failed
    return *rank, request.type in _ASSETS, -request.number


def _outcome(request: Request) -> tuple[str, ...]:
    status = request.status or request.withheld_status
    errors = request.graphql_errors
    failure = causes.cors_fault(request) or request.failure
    return (
        str(status or ("" if failure else "pending")),
        failure,
        counted(errors, "GraphQL error") if errors else "",
        "mocked" * request.is_mocked,
    )


async def _entries(
    session: Session, tab: Tab, groups: list[list[Request]], given: list[str]
) -> tuple[list[Entry], int]:
    """Those with all the words, and how many bodies were beyond reach."""
    words, room, readings = [word.casefold() for word in given], _MOST_READ, []
    for *_, request in groups:
        is_wanted = bool(words) or request.failed or request.size <= _SMALL_BODY
        is_read = request.is_a_call and is_wanted and request.size <= min(room, _LARGEST_READ)
        room -= request.size * is_read
        readings.append(exchange_of(request, session.options, session.secrets, with_answer=is_read))
    entries, unsearched = [], 0
    for alike, exchange in zip(groups, await asyncio.gather(*readings), strict=True):
        entry, request = _heading(tab, exchange, len(alike)), exchange.request
        # Only masked texts are searched, or a filter could spell out a password.
        lacking = [word for word in words if word not in "\n".join(entry.lines).casefold()]
        texts = _texts(exchange)
        if all(any(_find(text, word) >= 0 for _, text in texts) for word in lacking):
            shown = _matches(texts, lacking) if lacking else _inline(exchange, texts)
            if tab.network.is_earlier(request) and not (words or request.failed):
                shown = []
            entry.lines.extend(f" {arrow} {quote(text)}" for arrow, text in shown)
            entry.fields["bodies"] = [{"sent": a == ">", "text": text} for a, text in shown]
            entries.append(entry)
        elif request.is_a_call and request.size and request.messages is None:
            unsearched += exchange.received is None
    return entries, unsearched


def _texts(exchange: Exchange) -> list[tuple[str, str]]:
    bodies = ((">", exchange.sent), ("<", exchange.received))
    texts = [(arrow, body) for arrow, body in bodies if isinstance(body, str) and body.strip()]
    return texts + [(">" if each.is_sent else "<", each.text) for each in exchange.messages]


def _inline(exchange: Exchange, texts: list[tuple[str, str]]) -> list[tuple[str, str]]:
    request = exchange.request
    if exchange.messages:
        return texts[-min(_LAST_MESSAGES, len(exchange.messages)) :]
    if request.graphql_errors and isinstance(exchange.received, str):
        errors = {"errors": causes.graphql_errors(exchange.received)}  # the data may come first
        texts = [*texts[:-1], ("<", json.dumps(errors, ensure_ascii=False, separators=(",", ":")))]
    if request.failed:
        return [(arrow, shorten(text, _INLINE_BODY)) for arrow, text in texts]
    return [(a, text if len(text) <= _SMALL_BODY else shorten(text, 120)) for a, text in texts]


def _find(text: str, word: str) -> int:
    spellings = "|".join(map(re.escape, {word, json.dumps(word)[1:-1]}))
    found = re.search(spellings, text, re.IGNORECASE)
    return found.start() if found else -1


def _matches(texts: list[tuple[str, str]], words: list[str]) -> list[tuple[str, str]]:
    shown = []
    for arrow, text in texts:
        if places := [at for word in words if (at := _find(text, word)) >= 0]:
            start = max(0, min(places) - _AROUND_A_MATCH) if len(text) > _SMALL_BODY else 0
            shown.append((arrow, "…" * bool(start) + shorten(text[start:], _SMALL_BODY)))
    return shown[-_LAST_MESSAGES:]


def _heading(tab: Tab, exchange: Exchange, count: int) -> Entry:
    request, operation = exchange.request, causes.graphql_operation(exchange.request)
    text = quote(f"{request.method} {relative(exchange.url, tab.url)} {operation}".strip())
    said = [*_outcome(request), request.type.lower(), times(count)]
    if request.messages is not None:
        is_open = not (request.done or tab.network.is_earlier(request))
        said += ["open" if is_open else "closed", counted(request.message_count, "message")]
    lines = [f"request {request.number} {text}"]
    lines[0] += details(*said, EARLIER * tab.network.is_earlier(request))
    if request.cors and request.cors[1]:
        lines.append(f" at fault: {quote(request.cors[1])}")
    fields = {
        "request": request.number,
        "method": request.method,
        "url": exchange.url,
        "status": request.status or None,
        "failure": request.failure or None,
        "type": request.type.lower(),
        "count": count,
        "cors": causes.cors_fault(request) or None,
        "graphql_errors": request.graphql_errors,
        "mocked": request.is_mocked,
    }
    return Entry(lines, fields)


async def _one_request(session: Session, tab: Tab, call: Call[Network], number: int) -> Listing:
    request = tab.network.requests.get(number)
    if request is None:
        raise CaveError("cave_unknown_request", "this tab has no such request", "list them first")
    exchange = await exchange_of(request, session.options, session.secrets)
    entry, body = _heading(tab, exchange, 1), exchange.received
    kept = await keeping.keep(call, session.secrets, body, "text") if body is not None else None
    lines = entry.lines
    for arrow, shown in ((">", exchange.sent_headers), ("<", exchange.received_headers)):
        lines += [f"{arrow} {quote(f'{name}: {value}')}" for name, value in shown.items()]
    if isinstance(exchange.sent, str):
        lines.append(f"> body {quote(exchange.sent)}")
    elif request.has_body:
        lines.append(f"> body {{{'not text' if exchange.sent else 'no longer in the browser'}}}")
    if isinstance(body, str) and body and (len(body) <= _INLINE_BODY or call.args.full):
        lines.append(f"< body {quote(body)}")
    lines += [f"{'>' if m.is_sent else '<'} message {quote(m.text)}" for m in exchange.messages]
    budget = showing.budget_of(call.args, view.PAGE_BUDGET)
    text, _ = await keeping.keep_start(
        call, session.secrets, "\n".join(lines), "text", budget and budget - 25
    )
    size = len(body.encode(errors="replace") if isinstance(body, str) else body or b"")
    last = f"body: {counted(size, 'byte')}; {kept.trailer}" if kept else _NO_BODY
    if request.messages is not None:
        last = f"the last {len(exchange.messages)} of {counted(request.message_count, 'message')}"
    fields = entry.fields | {
        "request_headers": exchange.sent_headers,
        "response_headers": exchange.received_headers,
        "request_body": exchange.sent if isinstance(exchange.sent, str) else None,
        "messages": [{"sent": each.is_sent, "text": each.text} for each in exchange.messages],
        "recovery_handle": kept and kept.handle,
    }
    return Listing(f"{text}\n({last})", fields)
