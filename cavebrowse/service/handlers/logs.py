"""`console` and `network`: errors first, repeats folded, credentials masked."""

import base64
import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from a11y.render import view
from a11y.render.printer import relative
from a11y.tree.states import MASKED
from browse.errors import ProtocolError
from browse.network.log import Request
from browse.page.tab import Tab
from browse.redaction import mask_url
from cavebase.errors import CaveError
from cavebase.text import counted, quote, shorten
from cavebrowse import tokens
from cavebrowse.operations.browser import Console, Network
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Listing
from cavebrowse.service import keeping
from cavebrowse.service.handlers import showing
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import Service

_LEVELS = ("error", "warning", "log")
_ASSETS = frozenset(("Image", "Font", "Stylesheet", "Script", "Media", "Manifest", "Other"))
_SECRET_HEADER = re.compile(r"auth|cookie|token|secret|key|session|csrf|xsrf|password", re.I)
_ADDRESS_HEADER = re.compile(r"referer|location", re.I)
_NO_BODY = "the browser does not have its body"
_LONGEST_ENTRY = 300
_LAST_LINE_TOKENS = 30


class _Entry(NamedTuple):
    line: str
    fields: dict[str, Any]


async def console(service: Service, call: Call[Console]) -> Listing:
    async with service.using(call) as session:
        tab = await session.browser.tab()
        entries = []
        for message, times in tab.console.messages.items():
            text = message.text
            details = _details(message.place, _times(times))
            fields = {"level": message.level, "text": text, "place": message.place, "count": times}
            entries.append(_Entry(f"{message.level} {quote(text)}{details}", fields))
    entries.sort(key=lambda entry: _LEVELS.index(entry.fields["level"]))
    return await _listing(session, call, entries, "message", tab.console.dropped)


async def network(service: Service, call: Call[Network]) -> Listing:
    async with service.using(call) as session:
        tab = await session.browser.tab()
        if call.args.request is not None:
            return await _one_request(session, tab, call, call.args.request)
        groups: dict[tuple[object, ...], list[Request]] = {}
        for request in tab.network.requests.values():
            shape = re.sub(r"\d{9,}", "", request.url)  # a timestamp defeats caches, not folding
            groups.setdefault((request.method, shape, _outcome(request)), []).append(request)
        latest = sorted(groups.values(), key=lambda alike: _importance(alike[-1]))
        entries = [_entry(tab, alike[-1], len(alike)) for alike in latest]
    return await _listing(
        session, call, entries, "request", tab.network.total - len(tab.network.requests)
    )


def _importance(request: Request) -> tuple[bool, bool, int]:
    return not request.failed, request.type in _ASSETS, -request.number


def _outcome(request: Request) -> str:
    return str(request.status or request.failure or "pending")


def _entry(tab: Tab, request: Request, times: int) -> _Entry:
    url = mask_url(request.url)
    text = quote(f"{request.method} {relative(url, tab.url)}")
    details = _details(_outcome(request), request.type.lower(), _times(times))
    fields = {
        "request": request.number,
        "method": request.method,
        "url": url,
        "status": request.status or None,
        "failure": request.failure or None,
        "type": request.type.lower(),
        "count": times,
    }
    return _Entry(f"request {request.number} {text}{details}", fields)


async def _one_request(session: Session, tab: Tab, call: Call[Network], number: int) -> Listing:
    request = tab.network.requests.get(number)
    if request is None:
        raise CaveError("cave_unknown_request", "this tab has no such request", "list them first")
    entry = _entry(tab, request, 1)
    sent, received = (_masked(session, h) for h in (request.headers, request.response_headers))
    body = await _body(request)
    kept = await keeping.keep(call, session.secrets, body, "text") if body is not None else None
    lines = [entry.line]
    for arrow, shown in ((">", sent), ("<", received)):
        lines += [f"{arrow} {quote(f'{name}: {value}')}" for name, value in shown.items()]
    budget = showing.budget_of(call.args, view.PAGE_BUDGET)
    text, _ = await keeping.keep_start(
        call, session.secrets, "\n".join(lines), "text", budget and budget - 25
    )
    size = len(body.encode(errors="replace") if isinstance(body, str) else body or b"")
    last = f"body: {counted(size, 'byte')}; {kept.trailer}" if kept else _NO_BODY
    fields = entry.fields | {"request_headers": sent, "response_headers": received}
    return Listing(f"{text}\n({last})", fields | {"recovery_handle": kept and kept.handle})


def _masked(session: Session, headers: dict[str, str]) -> dict[str, str]:
    ours = {name.lower() for name, _ in session.options.header}

    def shown(name: str, value: str) -> str:
        if _SECRET_HEADER.search(name) or name.lower() in ours:
            return MASKED
        return mask_url(value) if _ADDRESS_HEADER.search(name) else value

    return {n: shown(n, v) for n, v in headers.items() if not n.lower().startswith("sec-ch-")}


async def _body(request: Request) -> str | bytes | None:
    if 300 <= request.status < 400 and request.status != 304:
        return None  # Chrome would answer with the body of where it led
    try:
        reply = await request.session.call("Network.getResponseBody", requestId=request.id)
    except ProtocolError:
        return None
    return base64.b64decode(reply["body"]) if reply["base64Encoded"] else str(reply["body"])


async def _listing(
    session: Session, call: Call[Console | Network], entries: list[_Entry], noun: str, dropped: int
) -> Listing:
    words = [word.casefold() for word in call.args.words]
    hide = session.secrets.hide  # or a filter could spell out a password, letter by letter
    entries = [e for e in entries if all(word in hide(e.line).casefold() for word in words)]
    budget = showing.budget_of(call.args, view.ANSWER_BUDGET)
    whole = [entry.line for entry in entries]
    lines = whole if budget is None else _fitting(whole, budget - _LAST_LINE_TOKENS)
    kept = None
    if lines != whole:
        kept = await keeping.keep(call, session.secrets, "\n".join(whole) + "\n", "log")
    last = [f"{len(lines)} of " * (len(lines) < len(whole)) + counted(len(whole), noun)]
    last += [f"{dropped} older ones dropped"] * bool(dropped) + ([kept.trailer] if kept else [])
    fields = {noun + "s": [entry.fields for entry in entries[: len(lines)]]}
    about = {"total": len(entries), "dropped": dropped, "recovery_handle": kept and kept.handle}
    return Listing("\n".join([*lines, f"({'; '.join(last)})"]), fields | about)


def _fitting(lines: Iterable[str], budget: int) -> list[str]:
    kept = []
    for line in map(_shortened, lines):
        budget -= tokens.count(line) + 1
        if budget < 0:
            break
        kept.append(line)
    return kept


def _shortened(line: str) -> str:
    """Cut inside the quotes, and never in the middle of an escape."""
    if len(line) <= _LONGEST_ENTRY:
        return line
    start, end = line.index('"'), line.rindex('"') + 1
    return line[:start] + quote(shorten(json.loads(line[start:end]), _LONGEST_ENTRY)) + line[end:]


def _details(*details: str) -> str:
    text = ",".join(filter(None, details))
    return f" {{{text}}}" if text else ""


def _times(times: int) -> str:
    return f"{times} times" if times > 1 else ""
