"""The headers that go on to the other side."""

from collections.abc import Iterable

from cavebrowse.llm.exchange import OPT_OUT, Exchange

Pairs = list[tuple[bytes, bytes]]

_HOP_BY_HOP = {
    *(b"connection", b"keep-alive", b"proxy-authenticate", b"proxy-authorization"),
    *(b"proxy-connection", b"te", b"trailer", b"transfer-encoding", b"upgrade"),
}
_OF_THE_BODY = (b"content-length", b"content-encoding")


def _without(headers: Iterable[tuple[bytes, bytes]], *unwanted: bytes) -> Pairs:
    pairs = list(headers)
    named = b",".join(value for name, value in pairs if name.lower() == b"connection")
    dropped = {*_HOP_BY_HOP, *unwanted, *named.lower().replace(b",", b" ").split()}
    return [(name, value) for name, value in pairs if name.lower() not in dropped]


def for_upstream(headers: Iterable[tuple[bytes, bytes]], exchange: Exchange | None) -> Pairs:
    pairs = _without(headers, b"host", b"content-length", b"expect", OPT_OUT.encode())
    if exchange is None:
        return pairs
    # With the same key, a provider could answer a later round with the first one's reply.
    stale = [*_OF_THE_BODY * exchange.is_changed, *[b"idempotency-key"] * exchange.has_rounds]
    # We read the reply's usage, and gzip would hold a stream's events back.
    return [*_without(pairs, b"accept-encoding", *stale), (b"accept-encoding", b"identity")]


def for_client(
    headers: Iterable[tuple[bytes, bytes]], exchange: Exchange | None, *, rewritten: bool = False
) -> Pairs:
    report = exchange.report().items() if exchange else ()
    ours = [(name.encode(), value.encode()) for name, value in report]
    return [*_without(headers, *_OF_THE_BODY * rewritten), *ours]
