"""One request, as far as Chrome has told us of it."""

from collections import deque
from dataclasses import dataclass, field
from time import monotonic, time
from typing import NamedTuple

from browse.cdp.connection import CdpSession

MOST_STREAMED = 50  # messages that are kept of each stream
_CALLS = frozenset(("XHR", "Fetch", "EventSource", "WebSocket", "Ping"))


class Streamed(NamedTuple):
    is_sent: bool
    text: str
    at: float  # seconds since the epoch


@dataclass(slots=True)
class Request:
    number: int
    id: str
    session: CdpSession
    method: str
    url: str
    type: str
    frame: str
    loader: str
    headers: dict[str, str]
    background: bool
    started: float = field(default_factory=monotonic)
    dated: float = field(default_factory=time)
    answered: float = 0.0
    heard: float = 0.0
    status: int = 0
    status_text: str = ""
    protocol: str = ""
    failure: str = ""
    mime: str = ""
    size: int = 0
    response_headers: dict[str, str] = field(default_factory=dict)
    done: bool = False
    has_body: bool = False
    sent: str | None = None  # its body, if that was small enough to come with the event
    received: str | None = None  # kept only where it tells why the request failed
    cors: tuple[str, str] | None = None  # Chrome's name for the fault, and what it objects to
    withheld_status: int = 0  # which CORS kept from the page
    graphql_errors: int = 0
    is_mocked: bool = False
    messages: deque[Streamed] | None = None
    message_count: int = 0

    @property
    def failed(self) -> bool:
        broke = self.failure not in ("", "ERR_ABORTED")
        return self.status >= 400 or broke or self.graphql_errors > 0

    @property
    def is_a_call(self) -> bool:
        """It carries the application's data, and no part of the page."""
        return self.type in _CALLS or self.has_body

    @property
    def is_a_redirect(self) -> bool:
        return 300 <= self.status < 400 and self.status != 304
