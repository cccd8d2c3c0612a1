"""Turns a client's request into the one that the provider gets."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from cavebrowse.llm import recovery
from cavebrowse.llm.blocks import Block, digest
from cavebrowse.llm.dialects import Endpoint
from cavebrowse.llm.history import History, Turn
from cavebrowse.llm.ledger import Hidden
from cavebrowse.llm.offer import Offer
from cavebrowse.llm.shortener import Decision, Shortener
from cavebrowse.llm.splice import Path, Splice, parsed

# How agents reach tools that they load on demand: by a search, or from a script's list of all.
_TOOL_SEARCH = re.compile(r"tool_?search", re.I)
_LIST_OF_TOOLS = "ALL_TOOLS"
# A cache that is written again is paid for within ten turns by a result of half its size.
_PREFIX_PER_RESULT = 2
_SMALLEST_CACHE = 4096


class Options(NamedTuple):
    record: bool = False
    # mcp: the agent has our tool. deferred: it has it wherever it loads tools on demand.
    # proxy: we add it to streams too.
    recovery: str = ""
    server: str = ""  # the MCP server that `wrap` added, whose tools count against savings

    @classmethod
    def of(cls, env: Mapping[str, str], mode: str | None = None) -> "Options":
        mode = mode or env.get("CAVEMAN_MODE", "").strip().lower() or "compress"
        return cls(mode != "compress", env.get("CAVEMAN_RECOVERY", "").strip().lower())


class Rewrite:
    """Reading the request is the constructor's work, and fails if it is malformed."""

    def __init__(
        self, shortener: Shortener, endpoint: Endpoint, text: str, options: Options
    ) -> None:
        self.dialect = endpoint.dialect
        self.request = parsed(text)
        self.history = History(self.dialect, self.request)
        self.streams = endpoint.streams or bool(self.request.get("stream"))
        signatures = self.dialect.signatures(self.dialect.items(self.request))
        self.is_bound = bool(signatures)  # then all that was sent before must be sent alike
        self.offer = Offer(shortener.ledger, f"{self.streams}{self.history.opening}", signatures)
        self.adds_tool = False
        self.fallback: bytes | None = None  # if even the original needs an edit to be valid
        self.new_keys: tuple[bytes, ...] = ()
        self._shortener = shortener
        self._endpoint = endpoint
        self._text = text
        self._options = options
        self._tools = list(self.dialect.tools(self.request))
        self._has_tool = self._agent_has_tool()
        self._blocks = self.history.blocks(protect_unknown=self._has_tool)
        self._splice = Splice(text)

    @property
    def keys(self) -> tuple[bytes, ...]:
        return tuple(block.key for block in self._blocks.values())

    def leave_whole(self, reason: str) -> None:
        self._answer_kept_reply()
        if self._endpoint.answers:
            self._shortener.decide(list(self._blocks.values()), reason)

    def apply(self, refusal: str = "") -> tuple[bytes | None, Decision]:
        """The new body, or None if nothing changes. With a `refusal`, nothing new is done."""
        if not self._endpoint.answers:
            return self._as_it_was_sent()
        blocks = list(self._blocks.values())
        is_offered = self._is_offered(may_start=not refusal)
        is_open = is_offered is None and self._may_start()
        if self.dialect.is_a_thread(self.request):
            refusal = refusal or "thread"
        elif not ((self._has_tool or is_offered or is_open) and self._may_choose()):
            refusal = refusal or ("began_without" if self._may_start() else "no_recovery")
        decision = self._shortener.decide(blocks, refusal, self._too_late(blocks) * is_open)
        self.new_keys = decision.new_keys
        if is_offered or (is_open and any(decision.forms)):
            self._add_tool()
            if not is_offered:
                self.offer.settle(True)
        return self._with(decision)

    def _as_it_was_sent(self) -> tuple[bytes | None, Decision]:
        """For counting or compacting, which check thinking blocks too."""
        sent = self._shortener.ledger.sent(self.keys)
        if self.is_bound and self._takes_tool() and self.offer.was_made():
            self._add_tool()
        return self._with(Decision(list(map(sent.get, self.keys)), "other_path"))

    def _is_offered(self, *, may_start: bool) -> bool | None:
        """None if the conversation began elsewhere."""
        is_continued = self._answer_kept_reply()
        if not self._takes_tool():
            return False
        if is_continued:
            return self._may_start()
        if self.dialect.continues(self.request):
            return None
        if len(self.history.turns) > 1:
            return self.offer.was_made()
        return bool(self._tools) and self.offer.settle(may_start and self._may_start())

    def _add_tool(self) -> None:
        path, tool = self.dialect.our_tool(self.request)
        self._splice.extend(path, [tool])
        self._restore_turns()
        self.adds_tool = self._endpoint.answers

    def _with(self, decision: Decision) -> tuple[bytes | None, Decision]:
        for path, form in zip(self._blocks, decision.forms, strict=True):
            if form:
                self._splice.replace(path, form.text)
        return self._splice.result() if self._splice else None, decision

    def _agent_has_tool(self) -> bool:
        if self._options.recovery == "mcp" or any(recovery.is_retrieve(n) for n, _ in self._tools):
            return True
        return self._options.recovery == "deferred" and any(
            _TOOL_SEARCH.search(name) or _LIST_OF_TOOLS in str(tool.get("description"))
            for name, tool in self._tools
        )

    def _may_choose(self) -> bool:
        return self.dialect.may_choose(self.request)

    def _takes_tool(self) -> bool:
        can_answer = self._endpoint.has_events or not self.streams
        return can_answer and not self._has_tool and self.dialect.takes_our_tool(self.request)

    def _may_start(self) -> bool:
        return self._takes_tool() and (self._options.recovery == "proxy" or not self.streams)

    def _too_late(self, blocks: list[Block]) -> str:
        """Why a conversation that began elsewhere must go on without our tool, if it must."""
        if self.is_bound:
            return "began_without"
        new = sum(len(block.text) for block in blocks if block.is_new)
        is_long = len(self._text) - new > max(new * _PREFIX_PER_RESULT, _SMALLEST_CACHE)
        is_under_way = len(self.history.turns) > 2
        return "cache" * bool(
            new and is_under_way and is_long and self.dialect.is_cached(self._text)
        )

    def _answer_kept_reply(self) -> bool:
        """Whether the provider holds a history that had our tool. It may await our answers."""
        previous = self.dialect.continues(self.request)
        kept = self._shortener.ledger.hidden([digest(previous)] if previous else [])
        for hidden in kept.values():
            self._insert_answers(self.history.turns[0], hidden)
            if hidden.kept_as != previous:
                self._splice.replace(("previous_response_id",), hidden.kept_as)
            self.fallback = self._splice.result() if self._splice else None
        return bool(kept)

    def _restore_turns(self) -> None:
        turns = enumerate(self.history.turns[1:])
        keyed = [(self.history.keys(before, turn.items), turn) for before, turn in turns]
        found = self._shortener.ledger.hidden(key for keys, _ in keyed for key in keys)
        for keys, turn in keyed:
            hidden = next((found[key] for key in keys if key in found), None)
            if hidden and (turn.results or not hidden.answers):
                self._splice.replace_run(turn.places[0], turn.places[-1], hidden.turn)
                self._insert_answers(turn, hidden)

    def _insert_answers(self, turn: Turn, hidden: Hidden) -> None:
        places: list[Path] = [result.path for result in turn.results]
        for position, answer in hidden.answers if places else ():
            if position < len(places):
                self._splice.insert_before(places[position], answer)
            else:
                self._splice.insert_after(places[-1], answer)
