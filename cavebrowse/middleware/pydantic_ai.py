"""`Agent(model, capabilities=[Compression()])`. Needs the `pydantic-ai` extra."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from anyio import to_thread
from pydantic_ai import FunctionToolset, RunContext, Tool
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import ModelMessage, ModelResponse, ToolReturnPart
from pydantic_ai.models import ModelRequestContext

from cavebrowse.llm import recovery
from cavebrowse.llm.blocks import Block
from cavebrowse.middleware._frameworks import Adapter

__all__ = ["Compression"]


@dataclass
class Compression(AbstractCapability[Any]):
    """Shortens tool results for the model and adds the retrieve tool. The history stays whole."""

    def __post_init__(self) -> None:
        self._adapter = Adapter()

    def get_toolset(self) -> FunctionToolset[Any]:
        tool = Tool(self._adapter.retrieve, name=recovery.NAME, description=recovery.DESCRIPTION)
        return FunctionToolset([tool], id="cavebrowse")

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        messages: list[Any] = list(request_context.messages)
        tools = request_context.model_request_parameters.function_tools
        choice = (request_context.model_settings or {}).get("tool_choice")
        can_retrieve = any(recovery.is_retrieve(tool.name) for tool in tools)
        can_retrieve &= choice in (None, "auto", "required")
        results = dict(_results(messages))
        texts = await to_thread.run_sync(self._adapter.shortened, results, can_retrieve)
        for (n, at), text in texts.items():
            parts = list(messages[n].parts)
            parts[at] = replace(parts[at], content=text)
            messages[n] = replace(messages[n], parts=parts)
        return replace(request_context, messages=messages)


def _results(messages: list[ModelMessage]) -> Iterator[tuple[tuple[int, int], Block]]:
    turns = {n: each for n, each in enumerate(messages) if isinstance(each, ModelResponse)}
    given = {call.tool_call_id: call.args for turn in turns.values() for call in turn.tool_calls}
    last = max(turns, default=-1)
    for n, message in enumerate(messages):
        for at, part in enumerate(message.parts):
            # Its subclasses carry the framework's own records.
            if type(part) is ToolReturnPart and not part.files:
                call, text = part.tool_call_id, part.model_response_str(wrap_if_error=False)
                yield (n, at), Block(call, text, part.tool_name, given.get(call), n > last)
