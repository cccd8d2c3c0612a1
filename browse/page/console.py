"""A tab's console, with repeats counted."""

import re
from typing import NamedTuple

from browse.cdp.connection import CdpSession, Json
from browse.events import Journal

MOST_MESSAGES = 1000
_LONGEST_MESSAGE = 10_000
_NOT_IN_A_NAME = re.compile(r"[^\w./-]")
_STACK_LINE = re.compile(
    r"^    at (?:async )?(?:([^\n(]{1,200}) \()?(\S+):(\d{1,9}):(\d{1,9})\)?$", re.M
)
_FORMAT = re.compile(r"%[sdifoOc]")
_MOST_FRAMES = 30
_LEVELS = {"error": "error", "assert": "error", "warning": "warning"}


class StackFrame(NamedTuple):
    function: str
    url: str
    line: int  # from 0, as is the column
    column: int


class Message(NamedTuple):
    level: str  # error, warning or log
    text: str
    place: str
    frames: tuple[StackFrame, ...] = ()


class Console:
    def __init__(self, journal: Journal) -> None:
        self.messages: dict[Message, int] = {}
        self.of_this_page: set[Message] = set()
        self.dropped = 0
        self._journal = journal

    def follow(self, session: CdpSession) -> None:
        session.on("Runtime.consoleAPICalled", self._called)
        session.on("Runtime.exceptionThrown", self._thrown)
        session.on("Log.entryAdded", self._logged)
        session.on("Page.frameNavigated", self._navigated)

    def _navigated(self, event: Json) -> None:
        if "parentId" not in event["frame"]:
            self.of_this_page.clear()

    def _called(self, event: Json) -> None:
        if event["type"] not in ("endGroup", "clear"):
            caller: Json = next(iter(event.get("stackTrace", {}).get("callFrames", ())), {})
            level, args = _LEVELS.get(event["type"], "log"), event["args"]
            frames = _frames(args, event)[: None if level == "error" else 1]
            self._add(level, _formatted(args), caller, frames, news=True)

    def _thrown(self, event: Json) -> None:
        details = event["exceptionDetails"]
        frames = _frames([details.get("exception", {})], details)
        self._add("error", describe_exception(details), details, frames, news=True)

    def _logged(self, event: Json) -> None:
        entry = event["entry"]
        if entry["source"] != "network" and entry["level"] in _LEVELS:
            self._add(entry["level"], entry["text"], entry, (), news=False)

    def _add(
        self, level: str, text: str, source: Json, frames: tuple[StackFrame, ...], *, news: bool
    ) -> None:
        file = plain_name(source.get("url", "").partition("?")[0].rpartition("/")[2])
        place = f"{file}:{source.get('lineNumber', 0) + 1}" if file else ""
        message = Message(level, text[:_LONGEST_MESSAGE], place, frames)
        self.of_this_page.add(message)
        self.messages[message] = self.messages.get(message, 0) + 1
        if len(self.messages) > MOST_MESSAGES:
            chatter = (each for each in self.messages if each.level != "error")
            oldest = next(chatter, next(iter(self.messages)))
            self.dropped += self.messages.pop(oldest)
            self.of_this_page.discard(oldest)
        if news and level == "error":
            self._journal.add("console", message.text, "error")


def plain_name(path: str) -> str:
    """A script can name itself anything."""
    return _NOT_IN_A_NAME.sub("_", path[-80:])


def _frames(values: list[Json], event: Json) -> tuple[StackFrame, ...]:
    """An error's own stack says where it arose, and the event's only where it was reported."""
    errors = (each for each in values if each.get("subtype") == "error")
    stack = next(errors, {}).get("description", "")[: 2 * _LONGEST_MESSAGE]
    own = [
        StackFrame(name, url, int(line) - 1, int(column) - 1)
        for name, url, line, column in _STACK_LINE.findall(stack)
    ]
    told = [
        StackFrame(each["functionName"], each["url"], each["lineNumber"], each["columnNumber"])
        for each in event.get("stackTrace", {}).get("callFrames", ())
    ]
    frames = (each for each in own or told if "/" in each.url and len(each.url) < 2000)
    return tuple(frames)[:_MOST_FRAMES]


def _formatted(args: list[Json]) -> str:
    """The first of them may have a place such as %s for each of the others."""
    first, *rest = [*map(describe, args)] or [""]

    def filled(mark: re.Match[str]) -> str:
        return rest.pop(0) * (mark[0] != "%c") if rest else mark[0]

    is_a_format = args and args[0]["type"] == "string"
    return " ".join([_FORMAT.sub(filled, first) if is_a_format else first, *rest])


def describe_exception(details: Json) -> str:
    thrown = details.get("exception")
    return describe(thrown) if thrown else str(details["text"])


def describe(remote: Json) -> str:
    """A short form of a Runtime.RemoteObject."""
    if remote["type"] == "string":
        return str(remote["value"])
    if remote.get("subtype") == "error":
        return str(remote.get("description", "Error")).partition("\n    at ")[0]
    if (preview := remote.get("preview")) and remote.get("subtype") in (None, "array"):
        array = remote.get("subtype") == "array"
        items = [
            ("" if array else each["name"] + ": ") + each.get("value", "…")
            for each in preview["properties"]
        ]
        inside = ", ".join(items + ["…"] * preview["overflow"])
        return f"[{inside}]" if array else f"{{{inside}}}"
    if remote["type"] == "boolean":
        return "true" if remote["value"] else "false"
    return str(remote.get("description") or remote.get("subtype") or remote["type"])
