"""Failures that no status shows: CORS, and GraphQL's errors inside a 200."""

import json
import re
from urllib.parse import parse_qs, urlsplit

from browse.network.request import Request

_ORIGIN = "Access-Control-Allow-Origin"
_CORS = {
    "MissingAllowOriginHeader": f"has no {_ORIGIN} header",
    "AllowOriginMismatch": f"has an {_ORIGIN} header for another origin",
    "MultipleAllowOriginValues": f"has several origins in {_ORIGIN}",
    "InvalidAllowOriginValue": f"has an invalid {_ORIGIN} header",
    "WildcardOriginNotAllowed": f"has * as {_ORIGIN} though credentials are sent",
    "InvalidAllowCredentials": "lacks Access-Control-Allow-Credentials: true",
    "InvalidStatus": "has a failing status",
    "DisallowedRedirect": "is a redirect",
}
_UNLISTED = {
    "MethodDisallowedByPreflightResponse": "Access-Control-Allow-Methods lacks the method",
    "HeaderDisallowedByPreflightResponse": "Access-Control-Allow-Headers lacks a header",
}
_OPERATION = re.compile(r'"query"\s*:\s*"(?:\s|\\[nrt])*(?:\{|query\b|mutation\b|fragment\b|#)')
_NAME = re.compile(r'"operationName"\s*:\s*"(\w{1,60})"|(?:query|mutation) (\w{1,60})', re.ASCII)


def cors_fault(request: Request) -> str:
    """In our own words. What the server said is `request.cors[1]`."""
    if request.cors is None:
        return ""
    name = request.cors[0]
    if fault := _CORS.get(name.removeprefix("Preflight")):
        whose = "preflight's response" if name.startswith("Preflight") else "response"
        return f"CORS: the {whose} {fault}"
    return f"CORS: {_UNLISTED.get(name, name)}"


def is_graphql(request: Request) -> bool:
    if request.type not in ("XHR", "Fetch"):
        return False
    parts, sent = urlsplit(request.url), request.sent or ""
    is_persisted = "persistedQuery" in parts.query or '"persistedQuery"' in sent
    names_it = re.search(r"graphql|/gql\b", parts.path, re.IGNORECASE)
    return bool(names_it or is_persisted or _OPERATION.search(sent))


def graphql_operation(request: Request) -> str:
    if not is_graphql(request):
        return ""
    asked = parse_qs(urlsplit(request.url).query)
    named = "".join(f'"operationName":"{name}"' for name in asked.get("operationName", ()))
    found = _NAME.search(request.sent or named or "".join(asked.get("query", ())))
    return (found[1] or found[2]) if found else ""


def graphql_errors(body: str) -> list[object]:
    """Of one response, or of a batch."""
    if '"errors"' not in body:
        return []
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        return []
    answers = parsed if isinstance(parsed, list) else [parsed]
    lists = (each.get("errors") for each in answers if isinstance(each, dict))
    return [error for errors in lists if isinstance(errors, list) for error in errors]
