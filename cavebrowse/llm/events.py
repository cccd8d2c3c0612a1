"""Server-sent events, from chunks that may end anywhere."""

import json
import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from cavebrowse.llm.splice import dumped

_END = re.compile(rb"\r\n\r\n|\n\n|\r\r")


def is_stream(headers: Mapping[str, str]) -> bool:
    return headers.get("content-type", "").lower().startswith("text/event-stream")


class Framer:
    def __init__(self) -> None:
        self._held = bytearray()

    def feed(self, chunk: bytes) -> list[bytes]:
        """The events that are now whole, each with its blank line."""
        searched = max(0, len(self._held) - 3)
        self._held += chunk
        ends = [0, *(found.end() for found in _END.finditer(self._held, searched))]
        events = [bytes(self._held[start:end]) for start, end in pairwise(ends)]
        del self._held[: ends[-1]]
        return events

    def hold(self, chunk: bytes) -> None:
        self._held += chunk

    def rest(self) -> bytes:
        return bytes(self._held)


def data_of(event: bytes) -> dict[str, Any] | None:
    """None for comments, `[DONE]`, and whatever else is not a JSON object."""
    lines = [line[5:] for line in event.splitlines() if line.startswith(b"data:")]
    try:
        data = json.loads(b"\n".join(lines))
    except ValueError:
        return None
    return data if isinstance(data, dict) else None


def encoded(data: Mapping[str, Any]) -> bytes:
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {dumped(data)}\n\n".encode()
