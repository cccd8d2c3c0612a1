"""For each format: hides our calls in a stream, and numbers what is left as one reply."""

import json
from abc import ABC, abstractmethod
from copy import deepcopy

from cavebrowse.llm.dialects import anthropic, gemini, openai
from cavebrowse.llm.dialects.base import Dialect, Json


class Joiner(ABC):
    def __init__(self) -> None:
        self._shown: list[Json] = []  # the blocks, calls or items of all rounds that were passed on
        self._is_first = True
        self._begin()

    def next_round(self) -> None:
        self._is_first = False
        self._begin()

    def _begin(self) -> None:
        self._parts: dict[int, Json] = {}
        self._places: dict[int, int] = {}
        self._held: list[Json] = []

    def _add(self, index: int, part: Json, is_ours: bool) -> None:
        self._parts[index] = deepcopy(part)
        if not is_ours:
            self._places[index] = len(self._shown)
            self._shown.append(self._parts[index])

    def _renumbered(self, event: Json, key: str) -> list[Json]:
        place = self._places.get(event[key])
        return [] if place is None else [{**event, key: place}]

    @abstractmethod
    def take(self, event: Json) -> list[Json]:
        """The events to pass on for this one."""

    @abstractmethod
    def reply(self) -> Json | None:
        """This round as it would have come unstreamed, if it reached its end."""

    @abstractmethod
    def shown(self) -> Json:
        """All rounds as the one reply that the caller has seen."""

    def ending(self, usage: Json) -> list[Json]:
        return [{**e, "usage": usage} if e.get("usage") else e for e in self._held]


class _Messages(Joiner):
    def take(self, event: Json) -> list[Json]:
        match event["type"]:
            case "message_start":
                return [event] * self._is_first
            case "message_delta" | "message_stop":
                self._held.append(event)
                return []
            case "content_block_start":
                block = event["content_block"]
                self._add(event["index"], block, anthropic.is_our_call(block))
            case "content_block_delta":
                self._grow(self._parts[event["index"]], event["delta"])
        return self._renumbered(event, "index") if "index" in event else [event]

    def _grow(self, block: Json, delta: Json) -> None:
        if "citation" in delta:
            block["citations"] = [*(block.get("citations") or ()), delta["citation"]]
        _append(block, delta)

    def reply(self) -> Json | None:
        for block in self._parts.values():
            if text := block.pop("partial_json", ""):
                try:
                    block["input"] = json.loads(text)
                except ValueError:
                    block["input"] = {}
        stop = next((event["delta"] for event in self._held if "delta" in event), None)
        return stop and {"content": list(self._parts.values()), **stop}

    def shown(self) -> Json:
        return {"content": self._shown}


class _Chat(Joiner):
    def __init__(self) -> None:
        super().__init__()
        self._text = ""

    def _begin(self) -> None:
        super()._begin()
        self._message: Json = {}

    def take(self, event: Json) -> list[Json]:
        if not event["choices"]:
            if not event.get("usage"):
                return [event]
            self._held.append(event)
            return []
        choice = event["choices"][0]
        delta = self._visible(choice.get("delta") or {})
        if not (choice.get("finish_reason") or self._held):
            is_hidden = choice.get("delta") and not delta
            return [] if is_hidden else [{**event, "choices": [{**choice, "delta": delta}]}]
        self._held.append({**event, "choices": [{**choice, "delta": {}}]})
        unfinished = {**choice, "delta": delta, "finish_reason": None}
        return [{**event, "choices": [unfinished], "usage": None}] if any(delta.values()) else []

    def _visible(self, delta: Json) -> Json:
        _append(self._message, delta)
        self._text += delta.get("content") or ""
        calls = [shown for call in delta.get("tool_calls") or () for shown in self._call(call)]
        repeated = ("tool_calls",) if self._is_first else ("tool_calls", "role")
        kept = {key: value for key, value in delta.items() if key not in repeated}
        return {**kept, "tool_calls": calls} if calls else kept

    def _call(self, piece: Json) -> list[Json]:
        if piece["index"] in self._parts:
            _append(self._parts[piece["index"]]["function"], piece.get("function") or {})
        else:
            call = {key: value for key, value in piece.items() if key != "index"}
            self._add(piece["index"], call, openai.is_our_call(piece))
        return self._renumbered(piece, "index")

    def reply(self) -> Json | None:
        finish = next((event["choices"][0] for event in self._held if event["choices"]), None)
        message = {**self._message, "role": "assistant", "tool_calls": list(self._parts.values())}
        return finish and {"choices": [{**finish, "message": message}]}

    def shown(self) -> Json:
        return {"choices": [{"message": {"content": self._text, "tool_calls": self._shown}}]}


class _Responses(Joiner):
    def __init__(self) -> None:
        super().__init__()
        self._sequence = -1
        self._id = ""  # the SDK insists that it stays the same to the end

    def take(self, event: Json) -> list[Json]:
        if "response" in event:
            self._id = self._id or event["response"]["id"]
        match event["type"]:
            case "response.created" | "response.in_progress" | "response.queued":
                return self._numbered([_without_our_tool(event)] * self._is_first)
            case "response.completed" | "response.incomplete" | "response.failed":
                self._held.append(event)
                return []
            case "response.output_item.added":
                self._add(event["output_index"], event["item"], openai.is_our_call(event["item"]))
            case "response.output_item.done":
                self._parts[event["output_index"]].update(event["item"])
        is_placed = "output_index" in event
        return self._numbered(self._renumbered(event, "output_index") if is_placed else [event])

    def _numbered(self, events: list[Json]) -> list[Json]:
        self._sequence += len(events)
        return [{**event, "sequence_number": self._sequence} for event in events]

    def reply(self) -> Json | None:
        if not self._held:
            return None
        response: Json = self._held[0]["response"]
        return {**response, "output": response.get("output") or list(self._parts.values())}

    def shown(self) -> Json:
        return {"id": self._id, "output": self._shown}

    def ending(self, usage: Json) -> list[Json]:
        event = _without_our_tool(self._held[0])
        event["response"] |= {"usage": usage or None, **self.shown()}
        return self._numbered([event])


class _Gemini(Joiner):
    def _begin(self) -> None:
        super()._begin()
        self._said: list[Json] = []

    def take(self, event: Json) -> list[Json]:
        if not event.get("candidates"):
            return [] if self._held else [event]
        candidate = dict(event["candidates"][0])
        parts = (candidate.get("content") or {}).get("parts") or []
        self._said += parts
        kept = [part for part in parts if not gemini.is_our_call(part)]
        self._shown += kept
        if candidate.get("finishReason"):
            self._held.append(_saying(event, candidate, [{"text": ""}]))
            candidate = {key: value for key, value in candidate.items() if key != "finishReason"}
        return [_saying(event, candidate, kept)] if kept else []

    def reply(self) -> Json | None:
        ending = self._held[0] if self._held else None
        return ending and _saying(ending, ending["candidates"][0], self._said)

    def shown(self) -> Json:
        return _saying({}, {}, self._shown)

    def ending(self, usage: Json) -> list[Json]:
        return [{**self._held[0], "usageMetadata": usage}]


def _saying(event: Json, candidate: Json, parts: list[Json]) -> Json:
    return {**event, "candidates": [{**candidate, "content": {"role": "model", "parts": parts}}]}


def _without_our_tool(event: Json) -> Json:
    response = dict(event["response"])
    openai.Responses().remove_our_calls(response)
    return {**event, "response": response}


def _append(whole: Json, delta: Json) -> None:
    for key, value in delta.items():
        if isinstance(value, str) and key not in ("type", "role", "name"):
            whole[key] = (whole.get(key) or "") + value


JOINERS: dict[type[Dialect], type[Joiner]] = {
    anthropic.Messages: _Messages,
    gemini.Gemini: _Gemini,
    openai.Chat: _Chat,
    openai.Responses: _Responses,
}
