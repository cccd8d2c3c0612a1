"""What we need to know of a provider's format."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

from cavebrowse.llm import recovery
from cavebrowse.llm.splice import Path

Json = dict[str, Any]
Texts = list[tuple[Path, str]]


class ToolCall(NamedTuple):
    id: str  # empty where the provider gives none
    name: str
    arguments: object
    by_program: bool = False  # made by code that the model wrote, which will parse the result

    @property
    def is_ours(self) -> bool:
        return self.name == recovery.NAME

    @property
    def retrieves(self) -> bool:
        """Through our own tool or the agent's copy of it."""
        return recovery.is_retrieve(self.name) or recovery.is_called_by(self.arguments)


class Result(NamedTuple):
    call: str
    path: Path
    texts: Texts
    name: str = ""


class Dialect(ABC):
    """An item is an element of a request's history."""

    history = "messages"
    usage_key = "usage"
    binds_thinking = False

    def items(self, request: Json) -> list[Json]:
        return list(request[self.history])

    def is_by_model(self, item: Json) -> bool:
        return item.get("role") == "assistant"

    def text(self, item: Json) -> str:
        return "".join(text for _, text in texts_in(item.get("content"), ()))

    @abstractmethod
    def calls(self, item: Json) -> Iterator[ToolCall]: ...

    @abstractmethod
    def results(self, item: Json, path: Path) -> Iterator[Result]: ...

    @abstractmethod
    def tools(self, request: Json) -> Iterator[tuple[str, Json]]:
        """Each one's name and definition."""

    def signatures(self, items: list[Json]) -> list[str]:
        """Of the thinking in these items that holds only while nothing before it changes."""
        return []

    def error_event(self, cause: object) -> Json:
        return {"type": "error", "error": cause}

    @abstractmethod
    def may_choose(self, request: Json) -> bool:
        """Whether the model is free to call a retrieve tool."""

    def takes_our_tool(self, request: Json) -> bool:
        return True

    def is_a_thread(self, request: Json) -> bool:
        """The provider holds the tools, so ours could be neither seen later nor taken back."""
        return False

    def is_cached(self, body: str) -> bool:
        return True

    def continues(self, request: Json) -> str:
        """The id of the reply that the provider kept and this request goes on from."""
        return ""

    def kept_as(self, reply: Json) -> str:
        return ""

    @abstractmethod
    def our_tool(self, request: Json) -> tuple[Path, Json]:
        """The array that takes our tool, and its definition."""

    @abstractmethod
    def turn(self, reply: Json) -> list[Json]:
        """A reply, as items for the next request."""

    @abstractmethod
    def awaits_tools(self, reply: Json) -> bool:
        """False for a reply that was cut short."""

    @abstractmethod
    def answer(self, call: ToolCall, text: str) -> Json: ...

    def answering(self, answers: list[Json]) -> list[Json]:
        """The items that carry these answers."""
        return answers

    @abstractmethod
    def remove_our_calls(self, reply: Json) -> None: ...

    def usage_in(self, event: Json) -> Json:
        """The provider's own record in a reply, or in one event of a stream."""
        inner = event.get("message") or event.get("response")
        usage = (inner if isinstance(inner, dict) else event).get(self.usage_key)
        return usage if isinstance(usage, dict) else {}

    @abstractmethod
    def usage(self, given: Json) -> tuple[int, int, int, int]:
        """Input outside the cache, cache reads, cache writes, and output."""


def parts_in(content: object) -> Iterator[tuple[int, Json]]:
    if isinstance(content, list):
        yield from ((n, part) for n, part in enumerate(content) if isinstance(part, dict))


def texts_in(content: object, path: Path) -> Texts:
    """Content is a string, or a list of parts of which some are text."""
    if isinstance(content, str):
        return [(path, content)]
    return [
        ((*path, n, key), part[key])
        for n, part in parts_in(content)
        for key in ("text", "stdout", "stderr")
        if isinstance(part.get(key), str)
    ]


def is_by_program(call: Json) -> bool:
    return bool((call.get("caller") or {}).get("type", "direct") != "direct")


def number(record: Json, *keys: str) -> int:
    value: Any = record
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, int) else 0
