"""A large tree's nodes, for work that must not cost a copy of them all."""

from collections.abc import Iterator, Mapping, MutableMapping
from itertools import chain, filterfalse
from typing import Any

from a11y.tree.payload import RawNode


class Overlay(MutableMapping[str, RawNode]):
    """Edits of the nodes leave the mapping that it was made from as it is."""

    def __init__(self, nodes: Mapping[str, RawNode]) -> None:
        self._first: Mapping[str, RawNode] = nodes
        self._edits: dict[str, RawNode | None] = {}
        self._size = len(nodes)
        if isinstance(nodes, Overlay):
            self._first, self._edits = nodes._first, nodes._edits.copy()

    def get(self, name: str, default: Any = None) -> Any:
        return (self._edits if name in self._edits else self._first).get(name) or default

    def pop(self, name: str, default: Any = None) -> Any:
        if (node := self.get(name)) is None:
            return default
        self._edits[name] = None
        self._size -= 1
        return node

    def __contains__(self, name: Any) -> bool:
        return self.get(name) is not None

    def __getitem__(self, name: str) -> RawNode:
        node: RawNode | None = self.get(name)
        if node is None:
            raise KeyError(name)
        return node

    def __setitem__(self, name: str, node: RawNode) -> None:
        self._size += name not in self
        self._edits[name] = node

    def __delitem__(self, name: str) -> None:
        if self.pop(name) is None:
            raise KeyError(name)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[str]:
        unedited = filterfalse(self._edits.__contains__, self._first)
        return chain(unedited, filter(self._edits.get, self._edits))

    @staticmethod
    def flattened(nodes: Mapping[str, RawNode]) -> dict[str, RawNode]:
        """A copy that is quick to read."""
        if not isinstance(nodes, Overlay):
            return dict(nodes)
        flat = dict(nodes._first)
        for name, node in nodes._edits.items():
            if node:
                flat[name] = node
            else:
                flat.pop(name, None)
        return flat
