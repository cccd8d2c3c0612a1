"""Reads a request's history as turns of the model, each with the results that answer it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import msgspec

from cavebrowse.llm.blocks import LEAST_CHARACTERS, Block, digest
from cavebrowse.llm.dialects.base import Dialect, Json, Result, ToolCall
from cavebrowse.llm.splice import Path


@dataclass
class Turn:
    """The model's items from `start`, and what follows them. The first turn has only the latter."""

    dialect: Dialect
    start: int
    items: list[Json]
    following: list[Json]

    @property
    def places(self) -> list[Path]:
        return [(self.dialect.history, self.start + n) for n in range(len(self.items))]

    @cached_property
    def results(self) -> list[Result]:
        placed = enumerate(self.following, self.start + len(self.items))
        name = self.dialect.history
        return [each for n, item in placed for each in self.dialect.results(item, (name, n))]

    def may_be_large(self) -> bool:
        """Most turns are small, and this tells so far sooner than reading them."""
        try:
            return len(msgspec.json.encode(self.following)) >= LEAST_CHARACTERS
        except UnicodeError:
            return True


class History:
    def __init__(self, dialect: Dialect, request: Json) -> None:
        self._dialect = dialect
        self._items = dialect.items(request)
        self.turns = [turn := Turn(dialect, 0, [], [])]
        for n, item in enumerate(self._items):
            if not dialect.is_by_model(item):
                turn.following.append(item)
            elif turn.following or not turn.items:
                self.turns.append(turn := Turn(dialect, n, [item], []))
            else:
                turn.items.append(item)

    def blocks(self, *, protect_unknown: bool) -> dict[Path, Block]:
        """`protect_unknown` is for results whose calls we cannot see, and that may be originals."""
        turns = filter(Turn.may_be_large, self.turns)
        return dict(pair for turn in turns for pair in self._blocks_of(turn, protect_unknown))

    def _blocks_of(self, turn: Turn, protect_unknown: bool) -> Iterator[tuple[Path, Block]]:
        calls, is_new = self.calls(turn.items), turn is self.turns[-1]
        for n, result in enumerate(turn.results):
            unknown = ToolCall("", result.name, "", protect_unknown)
            _, tool, arguments, is_protected = _call_of(result, n, calls) or unknown
            for path, text in result.texts:
                if len(text) >= LEAST_CHARACTERS:
                    call = result.call or self._stand_in(result)
                    yield path, Block(call, text, tool, arguments, is_new, is_protected)

    def calls(self, items: Iterable[Json]) -> list[ToolCall]:
        return [call for item in items for call in self._dialect.calls(item)]

    def keys(self, before: int, shown: list[Json]) -> list[bytes]:
        """Names for the turn after `turns[before]`, by what its client saw. The first is the best.

        Ids let it be found even when the agent trims its history. Without them, only all that
        went before tells it from a like turn, here or in someone else's conversation.
        """
        calls = [call for call in self.calls(shown) if not call.is_ours]
        latest, everything = self._digests[before]
        said = [call.name + json.dumps(call.arguments, sort_keys=True) for call in calls]
        by_words = digest(everything, *said or "".join(map(self._dialect.text, shown)).split())
        if calls and all(call.id for call in calls):  # which Gemini CLI makes up if there are none
            return [digest(latest, *(call.id for call in calls)), by_words]
        return [by_words]

    @property
    def opening(self) -> str:
        spoken = (item for item in self._items if item.get("role") == "user")
        return self._dialect.text(next(spoken, {}))

    @cached_property
    def _digests(self) -> list[tuple[str, str]]:
        """For each turn, of what the model was told in it, and of all that it was told so far."""
        told = []
        for turn in self.turns:
            words = (self._dialect.text(i) for i in turn.following if i.get("role") == "user")
            results = (r.call + text for r in turn.results for _, text in r.texts)
            told.append(digest(*words, *results).hex())
        return list(zip(told, accumulate(told, lambda *pair: digest(*pair).hex()), strict=True))

    def _stand_in(self, result: Result) -> str:
        """Without ids, only the opening words tell one conversation from another."""
        return result.name + self.opening


def _call_of(result: Result, position: int, calls: list[ToolCall]) -> ToolCall | None:
    if result.call:
        return next((call for call in calls if call.id == result.call), None)
    return next((call for call in calls[position:] if call.name == result.name), None)
