"""Turns a client's request into the one that the provider gets."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from cavebrowse.llm import recovery
from cavebrowse.llm.blocks import Block, digest
from cavebrowse.llm.dialects import Endpoint
from cavebrowse.llm.history import History, Turn
from cavebrowse.llm.ledger import Hidden
from cavebrowse.llm.shortener import Decision, Shortener
from cavebrowse.llm.splice import Path, Splice, parsed

_TOOL_SEARCH = re.compile(r"tool_?search", re.I)
# A cache that is written again is paid for within ten turns by a result of half its size.
_PREFIX_PER_RESULT = 2
_SMALLEST_CACHE = 4096


class Options(NamedTuple):
    record: bool = False
    # mcp: the agent has our tool. deferred: it has it wherever it can search for tools.
    recovery: str = ""
    # The middleware adds the tool from the first turn on, and answers it in streams too.
    in_client: bool = False

    @classmethod
    def of(cls, env: Mapping[str, str], mode: str | None = None) -> "Options":
        mode = mode or env.get("CAVEMAN_MODE", "").strip().lower() or "compress"
        return cls(mode != "compress", env.get("CAVEMAN_RECOVERY", "").strip().lower())


class Rewrite:
    """Reading the request is the constructor's work, and fails if it is malformed."""

    def __init__(self, endpoint: Endpoint, text: str, options: Options) -> None:
        self.dialect = endpoint.dialect
        self.request = parsed(text)
        self.history = History(self.dialect, self.request)
        self.streams = endpoint.streams or bool(self.request.get("stream"))
        self.adds_tool = False
        self.fallback: bytes | None = None  # if even the original needs an edit to be valid
        self.new_keys: tuple[bytes, ...] = ()
        self._answers = endpoint.answers
        self._text = text
        self._options = options
        self._tools = list(self.dialect.tool_names(self.request))
        self._has_tool = self._agent_has_tool()
        self._blocks = self.history.blocks(protect_unknown=self._has_tool)
        self._splice = Splice(text)

    def leave_whole(self, shortener: Shortener, reason: str) -> None:
        self._answer_kept_reply(shortener)
        if self._answers:
            shortener.decide(list(self._blocks.values()), reason)

    def apply(self, shortener: Shortener) -> tuple[bytes | None, Decision]:
        """The new body, or None if nothing changes."""
        blocks = list(self._blocks.values())
        if not self._answers:
            sent = shortener.ledger.sent(block.key for block in blocks)
            return self._with(Decision([sent.get(block.key) for block in blocks], "other_path"))
        can_add = self._can_add_tool()
        is_continued = self._answer_kept_reply(shortener)
        is_expected = is_continued or (self._options.in_client and bool(self._tools))
        can_recover = (self._has_tool or can_add) and self.dialect.may_choose(self.request)
        is_costly = can_add and not is_expected and self._adding_costs_more(blocks)
        refusal = "thread" if self.dialect.is_a_thread(self.request) else "no_recovery"
        decision = shortener.decide(blocks, "" if can_recover else refusal, "cache" * is_costly)
        self.new_keys = decision.new_keys
        self.adds_tool = can_add and decision.outcome != "store"
        self.adds_tool &= is_expected or any(decision.forms)
        if self.adds_tool:
            path, tool = self.dialect.our_tool(self.request)
            self._splice.extend(path, [tool])
            self._restore_turns(shortener)
        return self._with(decision)

    def _with(self, decision: Decision) -> tuple[bytes | None, Decision]:
        for path, form in zip(self._blocks, decision.forms, strict=True):
            if form:
                self._splice.replace(path, form.text)
        return self._splice.result() if self._splice else None, decision

    def _agent_has_tool(self) -> bool:
        if self._options.recovery == "mcp" or any(map(recovery.is_retrieve, self._tools)):
            return True
        return self._options.recovery == "deferred" and any(map(_TOOL_SEARCH.search, self._tools))

    def _can_add_tool(self) -> bool:
        can_answer = self._options.in_client or not self.streams
        return can_answer and not self._has_tool and self.dialect.takes_our_tool(self.request)

    def _adding_costs_more(self, blocks: list[Block]) -> bool:
        """Tools open the prompt, so a new one makes the provider read the whole of it again."""
        new = sum(len(block.text) for block in blocks if block.is_new)
        is_long = len(self._text) - new > max(new * _PREFIX_PER_RESULT, _SMALLEST_CACHE)
        is_under_way = len(self.history.turns) > 2
        return bool(new) and is_under_way and is_long and self.dialect.is_cached(self._text)

    def _answer_kept_reply(self, shortener: Shortener) -> bool:
        """Whether the provider holds a history that had our tool. It may await our answers."""
        previous = self.dialect.continues(self.request)
        kept = shortener.ledger.hidden([digest(previous)] if previous else [])
        for hidden in kept.values():
            self._insert_answers(self.history.turns[0], hidden)
            if hidden.kept_as != previous:
                self._splice.replace(("previous_response_id",), hidden.kept_as)
            self.fallback = self._splice.result() if self._splice else None
        return bool(kept)

    def _restore_turns(self, shortener: Shortener) -> None:
        turns = enumerate(self.history.turns[1:])
        keyed = [(self.history.key(before, turn.items), turn) for before, turn in turns]
        found = shortener.ledger.hidden(key for key, _ in keyed)
        for key, turn in keyed:
            if (hidden := found.get(key)) and (turn.results or not hidden.answers):
                self._splice.replace_run(turn.places[0], turn.places[-1], hidden.turn)
                self._insert_answers(turn, hidden)

    def _insert_answers(self, turn: Turn, hidden: Hidden) -> None:
        places: list[Path] = [result.path for result in turn.results]
        for position, answer in hidden.answers if places else ():
            if position < len(places):
                self._splice.insert_before(places[position], answer)
            else:
                self._splice.insert_after(places[-1], answer)
