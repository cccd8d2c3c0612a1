"""Exchanges as a HAR 1.2 file, which browsers' developer tools can open."""

import base64
import json
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib import metadata
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from browse.cdp.connection import Json
from browse.network import causes
from browse.network.exchange import Exchange, exchange_of
from browse.network.request import Request
from browse.options import Options
from browse.redaction import Secrets

_LARGEST_BODY = 2 * 2**20
_MOST_BYTES = 32 * 2**20
_PICTURES = ("Image", "Font")  # other bytes could hold a credential that no mask would find
_LEFT_OUT = "left out: too large, not text, or no longer in the browser"


class Archive(NamedTuple):
    data: bytes
    entries: int
    lacking: int  # bodies


async def archive(requests: Iterable[Request], options: Options, secrets: Secrets) -> Archive:
    entries, room = [], _MOST_BYTES
    for request in requests:
        fits = request.size <= min(room, _LARGEST_BODY)
        exchange = await exchange_of(request, options, secrets, with_answer=fits)
        room -= len(exchange.received or "") + len(exchange.sent or "")
        entries.append(_entry(exchange))
    parts = (
        part
        for each in entries
        for part in (each["request"].get("postData", {}), each["response"]["content"])
    )
    creator = {"name": "cavebrowse", "version": metadata.version("cavebrowse")}
    log = {"log": {"version": "1.2", "creator": creator, "entries": entries}}
    data = json.dumps(log, ensure_ascii=False, indent=1).encode(errors="replace")
    return Archive(data, len(entries), sum("comment" in part for part in parts))


def _entry(exchange: Exchange) -> Json:
    request = exchange.request
    waited = max(0.0, request.answered - request.started) * 1000
    read = max(0.0, request.heard - request.answered) * 1000 if request.answered else 0
    common = {"httpVersion": request.protocol, "cookies": [], "headersSize": -1, "bodySize": -1}
    received = {name.lower(): value for name, value in exchange.received_headers.items()}
    query = parse_qsl(urlsplit(exchange.url).query, keep_blank_values=True)
    entry: Json = {
        "startedDateTime": datetime.fromtimestamp(request.dated, UTC).isoformat(
            "T", "milliseconds"
        ),
        "time": round(waited, 1) + round(read, 1),
        "request": {
            "method": request.method,
            "url": exchange.url,
            "headers": _pairs(exchange.sent_headers.items()),
            "queryString": _pairs(query),
            **common,
            **({"postData": _posted(exchange)} if request.has_body else {}),
        },
        "response": {
            "status": request.status,
            "statusText": request.status_text,
            "headers": _pairs(exchange.received_headers.items()),
            "content": _content(exchange),
            "redirectURL": received.get("location", ""),
            **common,
        },
        "cache": {},
        "timings": {"send": 0, "wait": round(waited, 1), "receive": round(read, 1)},
        "_resourceType": request.type.lower(),
    }
    if failure := causes.cors_fault(request) or request.failure:
        entry["response"]["_error"] = failure
    if request.is_mocked:
        entry["comment"] = "answered by a mock"
    if request.type == "WebSocket":
        entry["_webSocketMessages"] = [
            {"type": "send" if is_sent else "receive", "time": at, "opcode": 1, "data": text}
            for is_sent, text, at in exchange.messages
        ]
    if unkept := request.message_count - len(exchange.messages):
        entry["comment"] = f"without its first {unkept} messages"
    return entry


def _pairs(pairs: Iterable[tuple[str, str]]) -> list[Json]:
    return [{"name": name, "value": value} for name, value in pairs]


def _posted(exchange: Exchange) -> Json:
    types = (v for name, v in exchange.sent_headers.items() if name.lower() == "content-type")
    body = exchange.sent
    text = {"text": body} if isinstance(body, str) else {"text": "", "comment": _LEFT_OUT}
    return {"mimeType": next(types, ""), **text}


def _content(exchange: Exchange) -> Json:
    request, body = exchange.request, exchange.received
    content: Json = {"size": request.size, "mimeType": request.mime}
    if exchange.messages and request.type != "WebSocket":
        body = "".join(f"data: {each.text}\n\n" for each in exchange.messages)
    if isinstance(body, str):
        return content | {"text": body}
    if body is not None and request.type in _PICTURES:
        return content | {"text": base64.b64encode(body).decode(), "encoding": "base64"}
    return content | ({"comment": _LEFT_OUT} if request.size else {})
