"""A DOM snapshot, read for what the accessibility tree leaves out. It is never stored."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct

from a11y.tree.payload import decode

STYLES = ("display", "cursor", "overflow-y", "text-decoration-line", "visibility", "opacity")
DISPLAY, CURSOR, OVERFLOW, DECORATION, VISIBILITY, OPACITY = range(len(STYLES))
ELEMENT, TEXT = 1, 3
_ROOTS = ("html", "body")


class _Rare(Struct):
    index: list[int] = []
    value: list[int] = []


class _Nodes(Struct, rename="camel"):
    parent_index: list[int]
    node_type: list[int]
    node_name: list[int]
    node_value: list[int]
    backend_node_id: list[int]
    attributes: list[tuple[int, ...]]
    shadow_root_type: _Rare = msgspec.field(default_factory=_Rare)
    input_value: _Rare = msgspec.field(default_factory=_Rare)
    text_value: _Rare = msgspec.field(default_factory=_Rare)
    input_checked: _Rare = msgspec.field(default_factory=_Rare)
    option_selected: _Rare = msgspec.field(default_factory=_Rare)
    pseudo_type: _Rare = msgspec.field(default_factory=_Rare)


class _Boxes(Struct, rename="camel"):
    node_index: list[int]
    styles: list[tuple[int, ...]]
    bounds: list[msgspec.Raw]
    text: list[int]


class _TextBoxes(Struct, rename="camel"):
    layout_index: list[int]
    start: list[int]
    length: list[int]


class _Document(Struct, rename="camel"):
    frame_id: int
    nodes: _Nodes
    layout: _Boxes
    text_boxes: _TextBoxes


class _Snapshot(Struct):
    documents: list[_Document]
    strings: list[str]


def read_snapshot(data: bytes) -> dict[str, "Dom"]:
    """The documents of one process, by frame id."""
    snapshot = decode(data, _Snapshot)
    strings = [*snapshot.strings, ""]  # index -1 stands for no string
    return {strings[each.frame_id]: Dom(each, strings) for each in snapshot.documents}


class Dom:
    """Nodes are numbered in the order of the flat tree, so a subtree is a range."""

    def __init__(self, document: _Document, strings: list[str]) -> None:
        self.strings = strings
        self.nodes = document.nodes
        self.boxes = document.layout
        self.text_boxes = document.text_boxes
        self.parents = self.nodes.parent_index
        self.ids = self.nodes.backend_node_id
        self.types = self.nodes.node_type
        self.facts: set[Any] | None = None  # see dom_changes
        # A node with several boxes keeps its first.
        numbers = range(len(self.boxes.node_index) - 1, -1, -1)
        self.box_of = dict(zip(reversed(self.boxes.node_index), numbers, strict=True))

    @cached_property
    def index_of(self) -> dict[int, int]:
        return {dom_id: index for index, dom_id in enumerate(self.ids)}

    @cached_property
    def _ends(self) -> list[int]:
        ends = list(range(1, len(self.parents) + 1))
        for index in range(len(ends) - 1, 0, -1):
            if ends[index] > ends[parent := self.parents[index]]:
                ends[parent] = ends[index]
        return ends

    @cached_property
    def with_attributes(self) -> dict[int, dict[str, str]]:
        text = self.strings.__getitem__
        return {
            index: dict(zip(map(text, pairs[::2]), map(text, pairs[1::2]), strict=True))
            for index, pairs in enumerate(self.nodes.attributes)
            if pairs
        }

    def tag(self, index: int) -> str:
        return self.strings[self.nodes.node_name[index]].lower()

    def attributes(self, index: int) -> dict[str, str]:
        return self.with_attributes.get(index, {})

    def style(self, index: int, which: int) -> str:
        styles = self.boxes.styles[self.box_of[index]] if index in self.box_of else ()
        return self.strings[styles[which]] if styles else ""

    def bounds(self, index: int) -> list[float]:
        """x, y, width and height; all zero for a node that is not laid out."""
        if index not in self.box_of:
            return [0.0] * 4
        return msgspec.json.decode(self.boxes.bounds[self.box_of[index]], type=list[float])

    def holds_point(self, index: int, x: float, y: float) -> bool:
        """False if the element clips its content, and the point lies outside it."""
        if self.style(index, OVERFLOW) not in ("hidden", "clip") or self.tag(index) in _ROOTS:
            return True
        left, top, width, height = self.bounds(index)
        return left - 1 <= x < left + width - 1 and top <= y < top + height

    def below(self, index: int) -> range:
        return range(index + 1, self._ends[index])

    def children(self, index: int) -> Iterator[int]:
        child = index + 1
        while child < self._ends[index]:
            yield child
            child = self._ends[child]

    def ancestors(self, index: int) -> Iterator[int]:
        while (index := self.parents[index]) >= 0:
            yield index

    def text(self, index: int) -> str:
        return self.raw_text(index).strip()

    def raw_text(self, index: int) -> str:
        """The text of a text node that is laid out."""
        shown = self.types[index] == TEXT and index in self.box_of
        return self.strings[self.nodes.node_value[index]] if shown else ""

    def tagged(self, *tags: str) -> list[int]:
        names = {name for name in set(self.nodes.node_name) if self.strings[name].lower() in tags}
        return [i for i, name in enumerate(self.nodes.node_name) if name in names] if names else []

    def styled(self, which: int, *starts: str) -> list[int]:
        """The elements whose style starts with one of `starts`."""
        return [
            index
            for styles, indexes in self._by_style.items()
            if self.strings[styles[which]].startswith(starts)
            for index in indexes
        ]

    @cached_property
    def _by_style(self) -> dict[tuple[int, ...], list[int]]:
        groups: dict[tuple[int, ...], list[int]] = {}
        for index, styles in zip(self.boxes.node_index, self.boxes.styles, strict=True):
            if styles and self.types[index] == ELEMENT:
                groups.setdefault(styles, []).append(index)
        return groups

    def has_closed_shadow_root(self) -> bool:
        return any(
            self.strings[kind] == "closed" for kind in set(self.nodes.shadow_root_type.value)
        )
