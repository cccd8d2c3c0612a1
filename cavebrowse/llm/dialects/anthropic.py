"""Anthropic Messages."""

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


def is_our_call(block: Json) -> bool:
    return block.get("type") == "tool_use" and block.get("name") == recovery.NAME


class Messages(Dialect):
    binds_thinking = True

    def calls(self, item: Json) -> Iterator[ToolCall]:
        for _, block in parts_in(item.get("content")):
            if block.get("type") == "tool_use":
                yield ToolCall(block["id"], block["name"], block.get("input"), is_by_program(block))

    def results(self, item: Json, path: Path) -> Iterator[Result]:
        for n, block in parts_in(item.get("content")):
            if block.get("type") == "tool_result":
                at = (*path, "content", n)
                texts = texts_in(block.get("content"), (*at, "content"))
                yield Result(block["tool_use_id"], at, texts)

    def tools(self, request: Json) -> Iterator[tuple[str, Json]]:
        return ((tool.get("name", ""), tool) for _, tool in parts_in(request.get("tools")))

    def signatures(self, items: list[Json]) -> list[str]:
        turns = filter(self.is_by_model, items)
        blocks = (block for item in turns for _, block in parts_in(item.get("content")))
        thoughts = (b for b in blocks if b.get("type") in ("thinking", "redacted_thinking"))
        return list(filter(None, (each.get("signature") or each.get("data") for each in thoughts)))

    def may_choose(self, request: Json) -> bool:
        return (request.get("tool_choice") or {}).get("type") not in ("none", "tool")

    def takes_our_tool(self, request: Json) -> bool:
        return not self.is_a_thread(request)

    def is_a_thread(self, request: Json) -> bool:
        return bool(request.get("thread"))

    def is_cached(self, body: str) -> bool:
        return '"cache_control"' in body

    def our_tool(self, request: Json) -> tuple[Path, Json]:
        about = {"name": recovery.NAME, "description": recovery.DESCRIPTION}
        return ("tools",), {**about, "input_schema": recovery.SCHEMA}

    def turn(self, reply: Json) -> list[Json]:
        return [{"role": "assistant", "content": reply["content"]}]

    def awaits_tools(self, reply: Json) -> bool:
        return reply.get("stop_reason") == "tool_use"

    def answer(self, call: ToolCall, text: str) -> Json:
        return {"type": "tool_result", "tool_use_id": call.id, "content": text}

    def answering(self, answers: list[Json]) -> list[Json]:
        return [{"role": "user", "content": answers}]

    def remove_our_calls(self, reply: Json) -> None:
        reply["content"] = [block for block in reply["content"] if not is_our_call(block)]

    def usage(self, given: Json) -> tuple[int, int, int, int]:
        return (
            number(given, "input_tokens"),
            number(given, "cache_read_input_tokens"),
            number(given, "cache_creation_input_tokens"),
            number(given, "output_tokens"),
        )
