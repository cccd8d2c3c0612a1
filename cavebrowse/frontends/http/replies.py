"""JSON responses, and the status that each failure gets."""

import json
from collections.abc import Mapping

from starlette.responses import Response

from cavebase import errors
from cavebase.errors import CaveError
from cavebrowse.operations.results import Result

_BY_CODE = {
    "cave_unauthorized": 401,
    "cave_forbidden": 403,
    "cave_route_not_found": 404,
    "cave_method_not_allowed": 405,
    "cave_request_timeout": 408,
    "cave_browser_unavailable": 409,
    "cave_session_conflict": 409,
    "cave_person_in_control": 409,
    "cave_waiting_for_person": 409,
    "cave_request_too_large": 413,
    "cave_memory_too_large": 413,
    "cave_too_many_sessions": 429,
    "cave_browser_timeout": 504,
}
_BY_CLASS = {
    errors.UsageError: 400,
    errors.DeniedError: 403,
    errors.NotFoundError: 404,
    errors.InternalError: 500,
    errors.UnavailableError: 503,
}
_REFUSED = 422
_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}


def reply(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """As ASCII, in which even a lone surrogate has a spelling."""
    body = json.dumps(value, separators=(",", ":")) + "\n"
    return Response(body, status, {**_HEADERS, **(headers or {})}, "application/json")


def failure(error: CaveError, headers: Mapping[str, str] | None = None) -> Response:
    status = _BY_CODE.get(error.code) or _BY_CLASS.get(type(error), _REFUSED)
    body = {"error": {"code": error.code, "message": error.worded_for("http").message}}
    if isinstance(error.result, Result):
        body["result"] = error.result.fields()
    return reply(body, status, headers)
