"""Answers that stand in for a server's, so that a page's error states can be tried."""

import base64
import re
from collections import deque
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import urlsplit

from browse.cdp.connection import CdpSession, Json
from cavebase.errors import UsageError
from cavebase.text import quote

MOST_MOCKS = 50
OFF, FAIL = "off", "fail"
_RULE = re.compile(
    r"(?:(?P<method>GET|POST|PUT|PATCH|DELETE|HEAD)\s+)?(?P<pattern>\S+)"
    r"(?:\s+(?P<answer>\d{3}|fail|off)(?=\s|$))?\s*(?P<body>.*)",
    re.DOTALL | re.IGNORECASE | re.ASCII,
)
_USAGE = "write `[METHOD] PATTERN STATUS [BODY|@FILE]`, `PATTERN fail`, `PATTERN off` or `off`"
_RUNS = ("Document", "Script", "Other")  # a body for these would be code in the site's name
_MOST_REMEMBERED = 1000


class Rule(NamedTuple):
    method: str
    pattern: str  # "" with OFF for every mock
    answer: str  # a status, FAIL or OFF
    body: str  # or "@" and a file's path

    @property
    def subject(self) -> str:
        return f"{self.method} {self.pattern}".strip()

    def words(self) -> list[str]:
        return [word for word in self if word]


def read_rule(values: list[str]) -> Rule:
    text = " ".join(values).strip()
    if text.lower() in (OFF, "reset", "clear"):
        return Rule("", "", OFF, "")
    found = _RULE.fullmatch(text)
    if not found or not (found["answer"] or found["body"]):
        raise UsageError(f"the mock has no answer; {_USAGE}")
    answer, body = (found["answer"] or "200").lower(), found["body"]
    if not found["answer"] and body[0] not in '@{["<':
        raise UsageError(f"{quote(body[:40])} is no status; {_USAGE}")
    if answer.isdecimal() and (not 200 <= int(answer) <= 599 or answer[0] == "3"):
        raise UsageError(f"a mock cannot answer {answer}; give a status of 2xx, 4xx or 5xx")
    if body and (not answer.isdecimal() or answer in ("204", "205") or body == "@"):
        raise UsageError(f"{answer} does not go with that body; {_USAGE}")
    return Rule((found["method"] or "").upper(), found["pattern"], answer, body)


@dataclass
class Mock:
    rule: Rule
    body: bytes
    mime: str
    uses: int = 0

    def matches(self, method: str, url: str) -> bool:
        """A path or a URL must match whole. Other words may stand anywhere in it."""
        pattern, parts = self.rule.pattern, urlsplit(url)
        is_whole = pattern.startswith(("/", "http://", "https://"))
        address = "" if pattern.startswith("/") else f"{parts.scheme}://{parts.netloc}"
        address += parts.path + (f"?{parts.query}" if "?" in pattern or not is_whole else "")
        glob = re.sub(r"[?\[]", r"[\g<0>]", pattern if is_whole else f"*{pattern}*")
        return self.rule.method in ("", method) and fnmatchcase(address, glob)


class Mocks:
    def __init__(self) -> None:
        self.active: dict[str, Mock] = {}  # by subject; a later one goes before an earlier
        self.answered: deque[str] = deque(maxlen=_MOST_REMEMBERED)  # the requests' ids

    def takes(self, scope: CdpSession, event: Json) -> bool:
        """Whether a mock has answered this paused request."""
        request = event["request"]
        headers = {name.lower(): value for name, value in request["headers"].items()}
        asked = request["method"] == "OPTIONS" and headers.get("access-control-request-method")
        method, runs = asked or request["method"], event.get("resourceType") in _RUNS and not asked
        fitting = (
            each
            for each in reversed(self.active.values())
            if each.matches(method, request["url"]) and not (runs and each.body)
        )
        if (mock := next(fitting, None)) is None:
            return False
        self.answered.append(event.get("networkId", ""))
        mock.uses += not asked
        if mock.rule.answer == FAIL and not asked:
            paused = event["requestId"]
            scope.send("Fetch.failRequest", requestId=paused, errorReason="ConnectionFailed")
            return True
        answer = {"Content-Type": mock.mime, "Cache-Control": "no-store"}
        answer["Content-Length"] = str(len(body := b"" if asked else mock.body))
        if "origin" in headers:
            answer["Access-Control-Allow-Origin"] = headers["origin"]
            answer["Access-Control-Allow-Credentials"] = "true"
        if asked:
            answer["Access-Control-Allow-Methods"] = method
            answer["Access-Control-Allow-Headers"] = headers.get(
                "access-control-request-headers", ""
            )
            answer["Access-Control-Max-Age"] = "0"  # or it would outlast the mock
        scope.send(
            "Fetch.fulfillRequest",
            requestId=event["requestId"],
            responseCode=200 if asked else int(mock.rule.answer),
            responsePhrase="Mocked",
            responseHeaders=[{"name": name, "value": value} for name, value in answer.items()],
            body=base64.b64encode(body).decode(),
        )
        return True
