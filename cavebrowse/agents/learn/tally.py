"""Adds up the events of sessions into sinks: the places where tokens went."""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from cavebrowse import tokens
from cavebrowse.agents.hooks.noisy import program_of
from cavebrowse.agents.learn import kinds, measuring
from cavebrowse.agents.learn.events import (
    Catalog,
    Compaction,
    Conversation,
    Directory,
    Event,
    Memory,
    Result,
    Turn,
)
from cavebrowse.agents.learn.kinds import Kind
from cavebrowse.agents.learn.measuring import Measure

LARGE_TOKENS = 500
_LEAST_REPEAT_TOKENS = 50  # under this, it is a note that the file is unchanged or missing
_EVIDENCE = 3


@dataclass
class Sink:
    kind: Kind
    subject: str
    count: int = 0
    tokens: int = 0
    saved: int = 0
    evidence: list[tuple[int, str, str]] = field(default_factory=list)  # tokens, host, what
    # What the engine saves on each of Claude Code's noisy commands, by command and directory.
    hookable: Counter[tuple[str, str]] = field(default_factory=Counter)

    @property
    def id(self) -> str:
        return f"{self.kind.name}-{_digest(self.subject).hex()[:6]}"

    @property
    def title(self) -> str:
        return self.kind.title.format(self.subject)

    def add(self, measure: Measure, host: str, what: str) -> None:
        self.count += 1
        self.tokens += measure.tokens
        self.saved += measure.saved
        examples = {*self.evidence, (measure.tokens, host, what[:200])}
        self.evidence = sorted(examples, reverse=True)[:_EVIDENCE]


@dataclass
class _Context:
    """What one session's model has before it."""

    host: str
    directory: str = ""
    reads: set[tuple[str, bytes]] = field(default_factory=set)
    records_memory: bool = False


class Tally:
    def __init__(self, since: float, memory_files: Callable[[str, str], list[Memory]]) -> None:
        self.sessions: Counter[str] = Counter()
        self.turns = 0
        self.other_tokens = 0  # in results too small to be worth a fix
        self.first, self.last = float("inf"), 0.0
        self._since = since
        self._memory_files = memory_files
        self._sinks: dict[tuple[Kind, str], Sink] = {}
        self._measures: dict[bytes, Measure] = {}
        self._seen: set[bytes] = set()

    def ranked(self) -> list[Sink]:
        return sorted(self._sinks.values(), key=lambda sink: (-sink.tokens, sink.title))

    def add(self, session: Conversation, tick: Callable[[], None]) -> None:
        context = _Context(session.host)
        is_counted = False
        for moment, event in session.events:
            tick()
            if isinstance(event, Directory):
                context.directory = context.directory or event.path
            elif moment >= self._since and self._is_new(session.host, event):
                is_counted = True
                self.first, self.last = min(self.first, moment), max(self.last, moment)
                self._take(event, context)
        if is_counted and not session.is_subagent:
            self.sessions[session.host] += 1
            if not context.records_memory:
                for memory in self._memory_files(session.host, context.directory):
                    self._take(memory, context)

    def _is_new(self, host: str, event: Event) -> bool:
        """A resumed or forked session repeats the records of the one that it came from."""
        if not isinstance(event, Result | Turn) or not event.id:
            return True
        key = _digest(host, *event)
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _take(self, event: Event, context: _Context) -> None:
        match event:
            case Turn():
                self.turns += 1
            case Compaction():
                context.reads.clear()
            case Catalog(text):
                sink = self._sink(kinds.CATALOG, context.host)
                sink.add(self._measure(text), context.host, "the session's tools")
            case Memory(path, text):
                context.records_memory = True
                self._sink(kinds.MEMORY, path).add(measuring.by_rules(text), context.host, path)
            case Result():
                self._take_result(event, context)

    def _take_result(self, result: Result, context: _Context) -> None:
        kind, subject = kinds.classify(result)
        if file := kinds.file_read_by(result):
            read = file, _digest(result.text)
            kind, subject = (kinds.REPEAT, file) if read in context.reads else (kind, subject)
            context.reads.add(read)
        least = _LEAST_REPEAT_TOKENS if kind is kinds.REPEAT else LARGE_TOKENS
        if tokens.fits(result.text, least - 1):
            self.other_tokens += tokens.count(result.text)
            return
        measure = self._measure(result.text)
        if measure.content_type == "toolschema" and not file:
            kind, subject = kinds.CATALOG, context.host
        sink = self._sink(kind, subject[:200])
        sink.add(measure, context.host, result.command or result.target or result.tool)
        if context.host == "claude-code" and program_of(result.command):
            sink.hookable[result.command, context.directory] += measure.saved

    def _measure(self, text: str) -> Measure:
        key = _digest(text)
        if key not in self._measures:
            self._measures[key] = measuring.by_engine(text)
        return self._measures[key]

    def _sink(self, kind: Kind, subject: str) -> Sink:
        return self._sinks.setdefault((kind, subject), Sink(kind, subject))


def _digest(*texts: str) -> bytes:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).digest()[:16]
