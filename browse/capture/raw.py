"""The bytes to store for a frame: its tree as Chrome sent it, or that with the nodes sent since."""

import hashlib
import io
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cached_property
from typing import BinaryIO, NamedTuple

import zstandard
from msgspec import Struct, field, json

from a11y.tree import payload
from a11y.tree.payload import Text

_HEAD, _TAIL = b'{"nodes":[', b"]}"
_FIRST_KEY = b'{"nodeId":'
_PIECE = 2**19  # bytes


class Packed(NamedTuple):
    digest: str  # SHA-256
    frame: bytes  # zstd


class Raw:
    """A tree as Chrome sent it. A huge one is held packed."""

    def __init__(self, data: bytes) -> None:
        self.size, self._data = len(data), data
        if self.size >= payload.HUGE:
            self.packed, self._data = _packed(self.size, [data]), b""

    @cached_property
    def packed(self) -> Packed:
        return _packed(self.size, [self._data])

    def __bytes__(self) -> bytes:
        return self._data or zstandard.decompress(self.packed.frame)

    def open(self) -> BinaryIO:
        if self._data:
            return io.BytesIO(self._data)
        return zstandard.ZstdDecompressor().stream_reader(self.packed.frame)

    def decoded(self, document: str) -> payload.Frame:
        """A huge tree's bytes and its nodes are never held together."""
        if self._data:
            return payload.decode_frame(self._data, document)
        return payload.decode_compactly(_nodes(_respelled(self) or self), document)

    @cached_property
    def places(self) -> "_Places":
        return _Places(self)


class Edited(NamedTuple):
    """Stretches of a tree's bytes, in their order, and new bytes between them."""

    source: Raw
    parts: list[bytes | range]

    @property
    def is_unchanged(self) -> bool:
        return self.parts == [range(self.source.size)]

    def pieces(self) -> Iterator[bytes]:
        """A huge page's bytes are never held all at once."""
        with self.source.open() as source:
            for part in self.parts:
                if isinstance(part, bytes):
                    yield part
                    continue
                source.seek(part.start)
                for start in part[::_PIECE]:
                    yield source.read(min(_PIECE, part.stop - start))

    def digest(self) -> str:
        digest = hashlib.sha256()
        for piece in self.pieces():
            digest.update(piece)
        return digest.hexdigest()

    def packed(self) -> Packed:
        if self.is_unchanged:
            return self.source.packed
        return _packed(sum(map(len, self.parts)), self.pieces())


class Amended(NamedTuple):
    """Each node as Chrome last sent it."""

    first: Raw
    outdated: frozenset[str] = frozenset()
    sent: Mapping[str, bytes] = {}

    def then(self, sent: Mapping[str, bytes], gone: Set[str]) -> "Amended":
        nodes = {name: node for name, node in {**self.sent, **sent}.items() if name not in gone}
        return Amended(self.first, self.outdated.union(sent, gone), nodes)

    def edited(self) -> Edited:
        if not self.outdated:
            return Edited(self.first, [range(self.first.size)])
        places, sent = self.first.places, dict(self.sent)
        source = places.respelled or self.first
        parts: list[bytes | range] = []
        start = 0
        for span in sorted(places.of(self.outdated), key=lambda span: span.start):
            if span.start == len(_HEAD) - 1:  # the root stays first
                parts += [_HEAD, sent.pop(places.root)]
            else:
                parts.append(range(start, span.start))
            start = span.stop
        parts.append(range(start, source.size - len(_TAIL)))
        parts += [*(b"," + node for node in sent.values()), _TAIL]
        return Edited(source, [*filter(None, parts)])


def _packed(size: int, pieces: Iterable[bytes]) -> Packed:
    digest, frame = hashlib.sha256(), []
    packer = zstandard.ZstdCompressor(write_checksum=True).compressobj(size)
    for piece in pieces:
        digest.update(piece)
        frame.append(packer.compress(piece))
    return Packed(digest.hexdigest(), b"".join([*frame, packer.flush()]))


class _Head(Struct, gc=False):
    id: str = field(name="nodeId")
    parent: str = field(default="", name="parentId")
    role: Text = Text()


class _Places:
    """Where each node stands in a tree's bytes, with the bracket or comma before it."""

    def __init__(self, raw: Raw) -> None:
        self.respelled = _respelled(raw)  # holding `raw`, which holds this, would be a cycle
        self._edges, ids = array("q", [len(_HEAD) - 1]), array("q")
        for node in _nodes(self.respelled or raw):
            head = payload.decode(node, _Head)
            # A text's line boxes go when it does.
            ids.append(int(head.parent if head.role.value == "InlineTextBox" else head.id))
            self._edges.append(self._edges[-1] + len(node) + 1)
        self.root = str(ids[0])
        self._order = array("i", sorted(range(len(ids)), key=ids.__getitem__))
        self._ids = array("q", map(ids.__getitem__, self._order))

    def of(self, names: Iterable[str]) -> Iterator[range]:
        for name in map(int, names):
            for at in self._order[bisect_left(self._ids, name) : bisect_right(self._ids, name)]:
                yield range(self._edges[at], self._edges[at + 1])


def _nodes(raw: Raw) -> Iterator[bytes]:
    rest = b""
    for piece in Edited(raw, [range(len(_HEAD), raw.size - len(_TAIL))]).pieces():
        first, *others = (rest + piece).split(b"," + _FIRST_KEY)  # a string has no bare quote
        *nodes, rest = first, *(_FIRST_KEY + each for each in others)
        yield from nodes
    yield rest


def _respelled(raw: Raw) -> Raw | None:
    """As Chrome spells it, if a service in between has added spaces or sorted the keys."""
    with raw.open() as source:
        if source.read(len(_HEAD + _FIRST_KEY)) == _HEAD + _FIRST_KEY:
            return None
    nodes = payload.decode(bytes(raw), dict)["nodes"]
    return Raw(payload.tree_of(json.encode({"nodeId": each["nodeId"], **each}) for each in nodes))
