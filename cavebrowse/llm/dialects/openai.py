"""OpenAI Chat Completions and Responses."""

from collections.abc import Iterator

from cavebrowse.llm import recovery
from cavebrowse.llm.dialects.base import (
    Dialect,
    Json,
    Result,
    ToolCall,
    is_by_program,
    number,
    parts_in,
    texts_in,
)
from cavebrowse.llm.splice import Path

_FUNCTION = {
    "name": recovery.NAME,
    "description": recovery.DESCRIPTION,
    "parameters": recovery.SCHEMA,
}
_OUTPUTS = (
    *("function_call_output", "custom_tool_call_output"),
    *("shell_call_output", "local_shell_call_output"),
)


def is_our_call(call: Json) -> bool:
    """In either format."""
    return (call.get("function") or call).get("name") == recovery.NAME


class _OpenAI(Dialect):
    sides = ("input", "output")

    def tools(self, request: Json) -> Iterator[tuple[str, Json]]:
        for _, tool in parts_in(request.get("tools")):
            yield _body(tool).get("name") or tool.get("type", ""), tool
            yield from self.tools(tool)  # those of a namespace

    def may_choose(self, request: Json) -> bool:
        return request.get("tool_choice") in (None, "auto", "required")

    def usage(self, given: Json) -> tuple[int, int, int, int]:
        sent, received = (f"{side}_tokens" for side in self.sides)
        read = number(given, f"{sent}_details", "cached_tokens")
        written = number(given, f"{sent}_details", "cache_write_tokens")
        return number(given, sent) - read - written, read, written, number(given, received)


class Chat(_OpenAI):
    sides = ("prompt", "completion")

    def calls(self, item: Json) -> Iterator[ToolCall]:
        for _, call in parts_in(item.get("tool_calls")):
            body = _body(call)
            yield ToolCall(call["id"], body["name"], body.get("arguments", body.get("input")))

    def results(self, item: Json, path: Path) -> Iterator[Result]:
        if item.get("role") == "tool":
            texts = texts_in(item.get("content"), (*path, "content"))
            yield Result(item["tool_call_id"], path, texts)

    def takes_our_tool(self, request: Json) -> bool:
        return request.get("n") in (None, 1) and not request.get("functions")

    def our_tool(self, request: Json) -> tuple[Path, Json]:
        return ("tools",), {"type": "function", "function": _FUNCTION}

    def turn(self, reply: Json) -> list[Json]:
        message = reply["choices"][0]["message"]
        return [{key: value for key, value in message.items() if value and key != "annotations"}]

    def awaits_tools(self, reply: Json) -> bool:
        return reply["choices"][0].get("finish_reason") in ("tool_calls", "stop")

    def answer(self, call: ToolCall, text: str) -> Json:
        return {"role": "tool", "tool_call_id": call.id, "content": text}

    def remove_our_calls(self, reply: Json) -> None:
        message = reply["choices"][0]["message"]
        if kept := [
            call for call in message.pop("tool_calls", None) or () if not is_our_call(call)
        ]:
            message["tool_calls"] = kept


class Responses(_OpenAI):
    history = "input"

    def items(self, request: Json) -> list[Json]:
        given = request.get("input") or []
        return [{"role": "user", "content": given}] if isinstance(given, str) else list(given)

    def tools(self, request: Json) -> Iterator[tuple[str, Json]]:
        further = (i for i in self.items(request) if i.get("type") == "additional_tools")
        for holder in (request, *further):
            yield from super().tools(holder)

    def is_by_model(self, item: Json) -> bool:
        kind = item.get("type") or ""
        return super().is_by_model(item) or kind == "reasoning" or kind.endswith("_call")

    def calls(self, item: Json) -> Iterator[ToolCall]:
        if item.get("call_id") and item.get("type", "").endswith("_call"):
            arguments = item.get("arguments") or item.get("input") or item.get("action")
            name = item.get("name") or item["type"]
            yield ToolCall(item["call_id"], name, arguments, is_by_program(item))

    def results(self, item: Json, path: Path) -> Iterator[Result]:
        if item.get("type") in _OUTPUTS:
            texts = texts_in(item.get("output"), (*path, "output"))
            yield Result(item.get("call_id") or item["id"], path, texts)

    def takes_our_tool(self, request: Json) -> bool:
        # These would show our calls to whoever reads the stored items, or hide the stored tools.
        return not any(map(request.get, ("conversation", "background", "prompt")))

    def continues(self, request: Json) -> str:
        return request.get("previous_response_id") or ""

    def kept_as(self, reply: Json) -> str:
        return "" if reply.get("store") is False else reply.get("id", "")

    def our_tool(self, request: Json) -> tuple[Path, Json]:
        return ("tools",), {"type": "function", **_FUNCTION, "strict": False}

    def turn(self, reply: Json) -> list[Json]:
        return list(reply["output"])

    def awaits_tools(self, reply: Json) -> bool:
        return reply.get("status") in (None, "completed")

    def answer(self, call: ToolCall, text: str) -> Json:
        return {"type": "function_call_output", "call_id": call.id, "output": text}

    def remove_our_calls(self, reply: Json) -> None:
        for key in reply.keys() & {"output", "tools"}:
            reply[key] = [each for each in reply[key] or () if not is_our_call(each)]


def _body(tool: Json) -> Json:
    body: Json = tool.get("function") or tool.get("custom") or tool
    return body
