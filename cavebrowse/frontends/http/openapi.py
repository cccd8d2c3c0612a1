"""The OpenAPI document, derived from the routes."""

from typing import Any

from cavebrowse.frontends.http.guard import HEALTH
from cavebrowse.frontends.http.routes import ROUTES, Route, has_envelope
from cavebrowse.operations.schema import in_full
from cavebrowse.version import __version__

_TEXT = {"type": "string"}
_ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message"],
            "properties": {"code": _TEXT, "message": _TEXT},
        },
        "result": {"type": "object", "description": "what the steps before a failure changed"},
    },
}
_ENVELOPE = {"type": "object", "description": "what the command prints with --json"}
_PLAIN = {
    "type": "object",
    "description": "the output as `text`, or as `base64` if it is not UTF-8",
    "properties": {"text": _TEXT, "base64": _TEXT},
}


def document() -> dict[str, Any]:
    health = {
        "operationId": "health",
        "summary": "whether the server is up",
        "security": [],
        "responses": {"200": _body({"type": "object"}, "it is up")},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "cavebrowse", "version": __version__},
        "security": [{"bearer": []}],
        "paths": {HEALTH: {"get": health}} | {r.path: {"post": _operation(r)} for r in ROUTES},
        "components": {
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "schemas": {"Error": _ERROR},
        },
    }


def _operation(route: Route) -> dict[str, Any]:
    operation = route.operation
    required = [param.name for param in route.params if param.required]
    arguments = {
        "type": "object",
        "properties": {param.name: in_full(param) for param in route.params},
        "required": required,
        "additionalProperties": False,
    }
    return {
        "operationId": operation.name.replace(" ", "_"),
        "summary": operation.summary,
        "tags": [operation.group],
        "requestBody": _body(arguments, "the arguments") | {"required": bool(required)},
        "responses": {
            "200": _body(_ENVELOPE if has_envelope(route.operation) else _PLAIN, "the result"),
            "default": _body({"$ref": "#/components/schemas/Error"}, "a refusal or failure"),
        },
    }


def _body(schema: dict[str, Any], description: str) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
