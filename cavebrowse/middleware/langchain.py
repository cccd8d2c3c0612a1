"""`create_agent(model, tools, middleware=[Compression()])`. Needs the `langchain` extra."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, AnyMessage, ToolMessage
from langchain_core.tools import StructuredTool

from cavebrowse.llm import recovery
from cavebrowse.llm.blocks import Block
from cavebrowse.middleware._frameworks import Adapter

__all__ = ["Compression"]


class Compression(AgentMiddleware[Any, Any, Any]):
    """Shortens tool results for the model and adds the retrieve tool. The state stays whole."""

    def __init__(self) -> None:
        super().__init__()
        self._adapter = Adapter()
        self.tools = [
            StructuredTool.from_function(
                self._adapter.retrieve, name=recovery.NAME, description=recovery.DESCRIPTION
            )
        ]

    def wrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], ModelResponse[Any]],
    ) -> ModelResponse[Any]:
        return handler(self._shortened(request))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        return await handler(await asyncio.to_thread(self._shortened, request))

    def _shortened(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        messages = list(request.messages)
        has_tool = any(getattr(tool, "name", "") == recovery.NAME for tool in request.tools)
        can_retrieve = has_tool and request.tool_choice in (None, "auto", "any", "required")
        for (n, part), text in self._adapter.shortened(
            dict(_results(messages)), can_retrieve
        ).items():
            content = _replaced(messages[n].content, part, text)
            messages[n] = messages[n].model_copy(update={"content": content})
        return request.override(messages=messages)


def _results(messages: list[AnyMessage]) -> Iterator[tuple[tuple[int, int], Block]]:
    turns = {n: each for n, each in enumerate(messages) if isinstance(each, AIMessage)}
    calls = {call["id"]: call for turn in turns.values() for call in turn.tool_calls}
    last = max(turns, default=-1)
    for n, message in enumerate(messages):
        if isinstance(message, ToolMessage) and (call := calls.get(message.tool_call_id)):
            parts = [message.content] if isinstance(message.content, str) else message.content
            for at, part in enumerate(parts):
                text = part if isinstance(part, str) else part.get("text")
                if isinstance(text, str):
                    block = Block(message.tool_call_id, text, call["name"], call["args"], n > last)
                    yield (n, at), block


def _replaced(content: Any, at: int, text: str) -> Any:
    if isinstance(content, str):
        return text
    part = text if isinstance(content[at], str) else {**content[at], "text": text}
    return [*content[:at], part, *content[at + 1 :]]
