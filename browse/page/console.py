"""A tab's console, with repeats counted."""

import re
from typing import NamedTuple

from browse.cdp.connection import CdpSession, Json
from browse.events import Journal

MOST_MESSAGES = 1000
_LONGEST_MESSAGE = 10_000
_NOT_IN_A_NAME = re.compile(r"[^\w.-]")
_LEVELS = {"error": "error", "assert": "error", "warning": "warning"}


class Message(NamedTuple):
    level: str  # error, warning or log
    text: str
    place: str


class Console:
    def __init__(self, journal: Journal) -> None:
        self.messages: dict[Message, int] = {}
        self.dropped = 0
        self._journal = journal

    def follow(self, session: CdpSession) -> None:
        session.on("Runtime.consoleAPICalled", self._called)
        session.on("Runtime.exceptionThrown", self._thrown)
        session.on("Log.entryAdded", self._logged)

    def _called(self, event: Json) -> None:
        if event["type"] not in ("endGroup", "clear"):
            caller: Json = next(iter(event.get("stackTrace", {}).get("callFrames", ())), {})
            text = " ".join(map(describe, event["args"]))
            self._add(_LEVELS.get(event["type"], "log"), text, caller, news=True)

    def _thrown(self, event: Json) -> None:
        details = event["exceptionDetails"]
        self._add("error", describe_exception(details), details, news=True)

    def _logged(self, event: Json) -> None:
        entry = event["entry"]
        if entry["source"] != "network" and entry["level"] in _LEVELS:
            self._add(entry["level"], entry["text"], entry, news=False)

    def _add(self, level: str, text: str, source: Json, *, news: bool) -> None:
        name = source.get("url", "").partition("?")[0].rpartition("/")[2][:60]
        file = _NOT_IN_A_NAME.sub("_", name)  # a script can name itself anything
        place = f"{file}:{source.get('lineNumber', 0) + 1}" if file else ""
        message = Message(level, text[:_LONGEST_MESSAGE], place)
        self.messages[message] = self.messages.get(message, 0) + 1
        if len(self.messages) > MOST_MESSAGES:
            chatter = (each for each in self.messages if each.level != "error")
            self.dropped += self.messages.pop(next(chatter, next(iter(self.messages))))
        if news and level == "error":
            self._journal.add("console", message.text, "error")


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
