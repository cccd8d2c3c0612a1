"""What operations return. `text` is for a reader, and `fields` is the same result as data."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from cavebase.advice import Advice
from cavebase.errors import CaveError, InternalError, UsageError, restored
from cavebase.text import escape_unsafe

Fields = dict[str, Any]


def dumps(value: object) -> str:
    return escape_unsafe(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


class Reply(NamedTuple):
    """The result of a command that runs in the caller's process."""

    output: str | bytes = ""  # text gets a final newline on a terminal; bytes are left exact
    note: str = ""  # for stderr
    status: int = 0
    fields: Fields | None = None


@dataclass(frozen=True, slots=True)
class Control:
    """An element that a result's text shows with a uid."""

    uid: int
    role: str
    name: str
    value: str
    states: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened beside the page, such as a dialog, a download or a failed request."""

    kind: str
    text: str
    detail: str = ""
    count: int = 1


class Result(Struct, tag=True):
    text: str

    def fields(self) -> Fields:
        """What `--json` prints and HTTP returns."""
        return {k: v for k, v in msgspec.to_builtins(self).items() if k not in ("text", "type")}


class Seen(Result):
    url: str = ""
    title: str = ""
    controls: tuple[Control, ...] = ()
    events: tuple[Event, ...] = ()

    def fields(self, *, page_data: bool = True) -> Fields:
        own = super().fields()
        data = {name: own.pop(name) for name in Seen.__struct_fields__[1:]}
        return self._envelope(own, data if page_data else {})

    def _envelope(self, own: Fields, data: Fields) -> Fields:
        return own | {"note": self.text} | data


class View(Seen):
    recovery_handle: str | None = None
    tokens_before: int = 0  # counted only for a request with `json`, since that is slow
    view_tokens: int = 0

    def _envelope(self, own: Fields, data: Fields) -> Fields:
        """`tokens_after` counts the object that holds it, so it is found by iteration."""
        from cavebrowse import tokens

        after = self.view_tokens
        for places in (4, 4, 4, 3, 3, 3, 2, 2, 2):  # a shorter ratio breaks a rare cycle
            ratio = round(tokens.ratio(self.tokens_before, after), places)
            counts = {"tokens_after": after, "ratio": ratio, "basis": tokens.BASIS}
            fields = {"uids": self.text} | own | counts | data
            if (counted := tokens.count(dumps(fields) + "\n")) == after:
                break
            after = counted
        return fields


class Changes(Seen):
    ok: bool = True
    uid: str | None = None  # of the last step that was tried
    settled: bool = False
    steps: int = 0


class Rows(Result):
    columns: list[str]
    rows: list[list[Any]]
    count: int
    complete: bool
    ending: str
    recovery_handle: str | None
    numbers: list[list[Any]] | msgspec.UnsetType = msgspec.UNSET  # the rows, with amounts read

    def fields(self) -> Fields:
        return super().fields() | {
            "rows": [dict(zip(self.columns, r, strict=True)) for r in self.rows]
        }


class Saved(Result):
    path: str = ""
    steps: int = 0
    params: list[str] = []

    def fields(self) -> Fields:
        return super().fields() | {"text": self.text}


class Ran(Result):
    ok: bool
    steps: int  # that were done
    rows: list[dict[str, str]]  # those that it took, with each row's outcome if there were several
    downloads: list[str]


class Value(Result):
    result: Any
    recovery_handle: str | msgspec.UnsetType | None = msgspec.UNSET  # set if `result` was cut


class Bytes(Result):
    """A stored original or a picture, which is handed on exactly."""

    data: bytes


class Screenshot(Result):
    path: str
    width: int
    height: int
    note: str


class Closed(Result):
    closed: int


class State(Result):
    path: str
    cookies: int
    origins: int
    cookies_refused: int


class Rules(Result):
    """`allow_domain` and `root` hold one list for each source, and all of them apply."""

    allow_domain: list[list[str]]
    deny_domain: list[str]
    read_only: bool
    deny_action: list[str]
    root: list[list[str]]
    files: list[str]


class Listing(Result):
    """Sessions, tabs, messages or requests, with their counts."""

    content: Fields

    def fields(self) -> Fields:
        return self.content


class Refusal(Struct):
    """A failure as data, with the result of any steps that ran before it."""

    code: str
    cause: str
    advice: tuple[Advice, ...]
    status: int
    result: Changes | Rows | Ran | None

    @classmethod
    def of(cls, error: CaveError) -> "Refusal":
        result = error.result if isinstance(error.result, Changes | Rows | Ran) else None
        return cls(error.code, error.cause, error.advice, error.status, result)

    def error(self) -> CaveError:
        by_status = {UsageError.status: UsageError, InternalError.status: InternalError}
        error = restored(by_status.get(self.status, CaveError), self.code, self.cause)
        error.result, error.output = self.result, self.result.text if self.result else ""
        return error.advising(*self.advice)


def encode(outcome: Result | Refusal) -> bytes:
    """With the standard library's JSON, which takes lone surrogates and any size of number."""
    return json.dumps([type(outcome).__name__, msgspec.to_builtins(outcome)]).encode()


def decode(data: bytes) -> Result | Refusal:
    name, fields = json.loads(data)
    outcome: Result | Refusal = msgspec.convert(fields, globals()[name])
    return outcome
