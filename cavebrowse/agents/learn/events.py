"""What a transcript says, in the same terms for every host."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Result(NamedTuple):
    id: str
    tool: str
    text: str
    command: str = ""  # if the tool is a shell
    target: str = ""  # the file or URL that it was given


class Memory(NamedTuple):
    path: str
    text: str


class Catalog(NamedTuple):
    text: str


class Turn(NamedTuple):
    """One request to the model."""

    id: str


class Directory(NamedTuple):
    path: str


class Compaction:
    """The model no longer has what it read before."""


Event = Result | Memory | Catalog | Turn | Directory | Compaction
Timed = tuple[float, Event]


class Conversation(NamedTuple):
    host: str
    events: Iterable[Timed]
    is_subagent: bool = False


@dataclass
class Damage:
    broken_lines: int = 0
    unreadable_files: int = 0
