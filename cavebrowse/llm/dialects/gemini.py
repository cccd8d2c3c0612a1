"""Gemini's generateContent. Its fields may be written in camelCase or in snake_case."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from cavebrowse.llm import recovery
from cavebrowse.llm.blocks import LEAST_CHARACTERS
from cavebrowse.llm.dialects.base import Dialect, Json, Result, Texts, ToolCall, number, parts_in
from cavebrowse.llm.splice import Path, dumped


def is_our_call(part: Json) -> bool:
    return bool(_get(part, "functionCall", "name") == recovery.NAME)


class Gemini(Dialect):
    history = "contents"
    usage_key = "usageMetadata"

    def is_by_model(self, item: Json) -> bool:
        return item.get("role") == "model"

    def text(self, item: Json) -> str:
        parts = parts_in(item.get("parts"))
        return "".join(part.get("text") or "" for _, part in parts if not part.get("thought"))

    def calls(self, item: Json) -> Iterator[ToolCall]:
        for _, part in parts_in(item.get("parts")):
            if call := _get(part, "functionCall"):
                yield ToolCall(call.get("id") or "", call["name"], call.get("args") or {})

    def results(self, item: Json, path: Path) -> Iterator[Result]:
        for n, part in parts_in(item.get("parts")):
            key = _spelling(part, "functionResponse")
            if result := part.get(key):
                at = (*path, "parts", n)
                fields = (result.get("response") or {}).items()
                texts = [t for name, v in fields for t in _texts(v, (*at, key, "response", name))]
                yield Result(result.get("id") or "", at, texts, result["name"])

    def tools(self, request: Json) -> Iterator[tuple[str, Json]]:
        for _, tool in parts_in(request.get("tools")):
            yield from ((each["name"], each) for each in _get(tool, "functionDeclarations") or ())

    def error_event(self, cause: object) -> Json:
        return {"error": cause}

    def may_choose(self, request: Json) -> bool:
        config = _get(request, "toolConfig", "functionCallingConfig") or {}
        allowed = _get(config, "allowedFunctionNames")
        is_allowed = not allowed or any(map(recovery.is_retrieve, allowed))
        return is_allowed and config.get("mode", "").upper() != "NONE"

    def takes_our_tool(self, request: Json) -> bool:
        candidates = _get(request, "generationConfig", "candidateCount")
        return candidates in (None, 1) and not _get(request, "cachedContent")

    def our_tool(self, request: Json) -> tuple[Path, Json]:
        about = {"name": recovery.NAME, "description": recovery.DESCRIPTION}
        function = {**about, "parameters": recovery.SCHEMA}
        for n, tool in parts_in(request.get("tools")):
            if (key := _spelling(tool, "functionDeclarations")) in tool:
                return ("tools", n, key), function
        return ("tools",), {"functionDeclarations": [function]}

    def turn(self, reply: Json) -> list[Json]:
        return [each["content"] for each in reply.get("candidates", ())[:1] if "content" in each]

    def awaits_tools(self, reply: Json) -> bool:
        return reply["candidates"][0].get("finishReason") in (None, "STOP")

    def answer(self, call: ToolCall, text: str) -> Json:
        result = {"name": call.name, "response": {"output": text}}
        return {"functionResponse": {"id": call.id, **result} if call.id else result}

    def answering(self, answers: list[Json]) -> list[Json]:
        return [{"role": "user", "parts": answers}]

    def remove_our_calls(self, reply: Json) -> None:
        for content in self.turn(reply):
            parts = content.get("parts", ())
            content["parts"] = [part for part in parts if not is_our_call(part)]

    def usage(self, given: Json) -> tuple[int, int, int, int]:
        read = number(given, "cachedContentTokenCount")
        sent = number(given, "promptTokenCount") + number(given, "toolUsePromptTokenCount")
        received = number(given, "candidatesTokenCount") + number(given, "thoughtsTokenCount")
        return sent - read, read, 0, received


def _texts(value: object, path: Path) -> Texts:
    """A result is any JSON here. Its long strings are its texts, or else it is one itself."""
    if strings := list(_long_strings(value, path)):
        return strings
    text = value if isinstance(value, str) else dumped(value)
    return [] if '"$ref"' in text else [(path, text)]


def _long_strings(value: object, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(value, str) and len(value) >= LEAST_CHARACTERS:
        yield path, value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _long_strings(inner, (*path, key))


def _get(record: Json, *names: str) -> Any:
    value: Any = record
    for name in names:
        value = value.get(_spelling(value, name)) if isinstance(value, dict) else None
    return value


def _spelling(record: Json, name: str) -> str:
    return name if name in record else _snake_case(name)


@cache
def _snake_case(name: str) -> str:
    return re.sub("(?=[A-Z])", "_", name).lower()
