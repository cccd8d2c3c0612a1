"""One stream for the caller, out of as many of the provider's as retrievals take."""

from cavebrowse.llm import events
from cavebrowse.llm.exchange import Exchange
from cavebrowse.llm.joiners import JOINERS
from cavebrowse.llm.usage import Meter
from cavebrowse.store import StoreError


class Stream:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._joiner = JOINERS[type(exchange.dialect)]() if exchange.intercepts else None
        self._framer = events.Framer()
        self._meter = Meter(exchange.dialect)
        self._done = b""

    def feed(self, chunk: bytes) -> bytes:
        """What the caller gets now. Only our own calls and a reply's ending are held back."""
        self._meter.feed(chunk, True)
        if self._joiner is None:
            if chunk.rstrip().endswith(b"[DONE]"):  # after which an SDK need not read on
                self._count()
            return chunk
        return b"".join(map(self._passed, self._framer.feed(chunk)))

    def end(self) -> bytes | None:
        """The last events, or None if the exchange goes on with another request."""
        joiner, exchange = self._joiner, self._exchange
        if joiner is None:
            self._count()
            return b""
        rest = self._passed(self._framer.rest())
        reply = joiner.reply()
        if reply is None:  # it broke off, and so does ours
            return rest + self._done
        reply[exchange.dialect.usage_key] = self._meter.total()
        try:
            is_last = exchange.digest(reply, joiner.shown())
        except StoreError:
            is_last = True  # the answer has been shown, and only our note of it is missing
        if is_last:
            return (
                rest + b"".join(map(events.encoded, joiner.ending(exchange.usage()))) + self._done
            )
        joiner.next_round()
        self._framer, self._meter, self._done = events.Framer(), Meter(exchange.dialect), b""
        return None

    def error(self, body: bytes) -> bytes:
        """A later round failed after the status was given. The SDKs raise on this event."""
        data = events.data_of(b"data:" + b" ".join(body.splitlines())) or {}
        cause = data.get("error") or {"type": "api_error", "message": body.decode(errors="replace")}
        return events.encoded(self._exchange.dialect.error_event(cause))

    def _count(self) -> None:
        if not self._exchange.has_rounds:
            self._exchange.count(self._meter.total())

    def _passed(self, event: bytes) -> bytes:
        data = events.data_of(event)
        if data is None and b"[DONE]" in event:
            self._done = event
            return b""
        if data is None or self._joiner is None:
            return event
        try:
            shown = self._joiner.take(data)
        except (LookupError, TypeError, AttributeError, ValueError):
            return event  # not the documented format, so it is for the SDK to judge
        return b"".join(event if each == data else events.encoded(each) for each in shown)
