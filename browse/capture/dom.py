"""A DOM snapshot, read for what the accessibility tree leaves out. It is never stored."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, cast

import msgspec
from msgspec import Struct

from a11y.tree.payload import decode
from browse.capture import compact
from browse.capture.clipping import Rect

STYLES = (
    *("display", "cursor", "overflow-y", "text-decoration-line", "visibility", "opacity"),
    *("overflow-x", "position", "clip", "clip-path", "filter", "color", "background-image"),
    *("font-family", "background-color", "content-visibility"),
)
DISPLAY, CURSOR, OVERFLOW, DECORATION, VISIBILITY, OPACITY = range(6)
OVERFLOW_X, POSITION, CLIP, CLIP_PATH, FILTER, COLOR, BACKGROUND = range(6, 13)
FONT, FILL, CONTENT = range(13, len(STYLES))
FLOATING = ("absolute", "fixed")
ELEMENT, TEXT = 1, 3
_HUGE = 50_000  # nodes
_SPARSEST = 8

Box = tuple[float, float, float, float]  # x, y, width, height


class _Rare(Struct):
    index: list[int] = []
    value: list[int] = []


class Nodes(Struct, rename="camel"):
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


class Boxes(Struct, rename="camel"):
    node_index: list[int]
    styles: list[tuple[int, ...]]
    bounds: list[Box]
    text: list[int]


class TextBoxes(Struct, rename="camel"):
    layout_index: list[int]
    start: list[int]
    length: list[int]


class Document(Struct, rename="camel"):
    frame_id: int
    nodes: Nodes
    layout: Boxes
    text_boxes: TextBoxes
    content_width: float = 0
    scroll_offset_x: float = 0
    scroll_offset_y: float = 0


class _Snapshot(Struct):
    documents: list[Document]
    strings: list[str]


def read_snapshot(data: bytes) -> dict[str, "Dom"]:
    """The documents of one process, by frame id."""
    snapshot = decode(data, _Snapshot)
    strings = [*snapshot.strings, ""]  # index -1 stands for no string
    for each in snapshot.documents:
        if len(each.nodes.parent_index) > _HUGE:
            _compact(each)
    return {strings[each.frame_id]: Dom(each, strings) for each in snapshot.documents}


def _compact(document: Document) -> None:
    boxes = document.layout
    alike: dict[tuple[int, ...], tuple[int, ...]] = {}
    boxes.styles = [alike.setdefault(each, each) for each in boxes.styles]
    boxes.bounds = cast(list[Box], compact.Boxes(boxes.bounds))
    for columns in (document.nodes, boxes, document.text_boxes):
        for name in columns.__struct_fields__:
            if (
                isinstance(column := getattr(columns, name), list)
                and type(next(iter(column), None)) is int
            ):
                setattr(columns, name, array("i", column))


class Dom:
    """Nodes are numbered in the order of the flat tree, so a subtree is a range."""

    def __init__(self, document: Document, strings: list[str]) -> None:
        self.strings = strings
        self.nodes = document.nodes
        self.boxes = document.layout
        self.text_boxes = document.text_boxes
        self.parents = self.nodes.parent_index
        self.ids = self.nodes.backend_node_id
        self.types = self.nodes.node_type
        self.facts: set[Any] | None = None  # see dom_changes
        self._edges: dict[int, tuple[Sequence[float], Sequence[int]]] = {}
        # A node with several boxes keeps its first.
        numbers = range(len(self.boxes.node_index) - 1, -1, -1)
        self.box_of: Mapping[int, int] = dict(
            zip(reversed(self.boxes.node_index), numbers, strict=True)
        )
        _, _, width, height = self.bounds(0)
        left, top = document.scroll_offset_x, document.scroll_offset_y
        self.width = document.content_width
        self.viewport: Rect = left, top, left + width, top + height

    @cached_property
    def index_of(self) -> Mapping[int, int]:
        return {dom_id: index for index, dom_id in enumerate(self.ids)}

    @cached_property
    def _ends(self) -> Sequence[int]:
        ends = array("i", range(1, len(self.parents) + 1))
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

    @cached_property
    def by_id(self) -> dict[str, int]:
        return {each["id"]: i for i, each in self.with_attributes.items() if each.get("id")}

    @cached_property
    def labels(self) -> dict[str, int]:
        """By the id of their field."""
        return {each["for"]: i for i, each in self.with_attributes.items() if each.get("for")}

    @cached_property
    def checked(self) -> set[int]:
        return {*self.nodes.input_checked.index, *self.nodes.option_selected.index}

    @cached_property
    def values(self) -> dict[int, str]:
        return {
            index: self.strings[value]
            for rare in (self.nodes.input_value, self.nodes.text_value)
            for index, value in zip(rare.index, rare.value, strict=True)
        }

    def make_indexes(self, is_a_baseline: bool) -> None:
        for name in ("index_of", "_ends", "with_attributes", "_texts", "_by_style", "_drawn_texts"):
            getattr(self, name)
        for side in (1, 3) if is_a_baseline else ():
            self.with_an_edge_between(side, 0, 0)
        for name in ("_line_counts", "by_id") if is_a_baseline else ():
            getattr(self, name)

    def shrink(self) -> None:
        """For when it has been described, and only a few more nodes will be looked up."""
        for name in ("_by_style", "_texts"):
            vars(self).pop(name, None)
        if len(self.ids) > _HUGE:
            self.box_of = compact.Numbers(self.box_of)
            if max(self.ids) - min(self.ids) < len(self.ids) * _SPARSEST:
                self.index_of = compact.Numbers(self.index_of)

    def role(self, index: int) -> str:
        """As it is written, or else the tag."""
        return self.attributes(index).get("role") or self.tag(index)

    def tag(self, index: int) -> str:
        return self.strings[self.nodes.node_name[index]].lower()

    def attributes(self, index: int) -> dict[str, str]:
        return self.with_attributes.get(index, {})

    def style(self, index: int, which: int) -> str:
        styles = self.boxes.styles[self.box_of[index]] if index in self.box_of else ()
        return self.strings[styles[which]] if styles else ""

    def bounds(self, index: int) -> Box:
        """From the document's top left corner; all zero for a node that is not laid out."""
        return self.boxes.bounds[self.box_of[index]] if index in self.box_of else (0, 0, 0, 0)

    def rect(self, index: int) -> Rect:
        x, y, width, height = self.bounds(index)
        return x, y, x + width, y + height

    def with_an_edge_between(self, side: int, one: float, other: float) -> Sequence[int]:
        """The nodes whose left, top, right or bottom edge, by its number, lies there."""
        if side not in self._edges:
            axis, is_far, boxes = side % 2, side // 2, self.boxes
            edges = [box[axis] + is_far * box[axis + 2] for box in boxes.bounds]
            drawn = (at for at, box in enumerate(boxes.bounds) if box[2] and box[3])
            order = sorted(drawn, key=edges.__getitem__)
            nodes = array("i", map(boxes.node_index.__getitem__, order))
            self._edges[side] = array("f", map(edges.__getitem__, order)), nodes
        places, indexes = self._edges[side]
        return indexes[bisect_left(places, min(one, other)) : bisect_right(places, max(one, other))]

    def below(self, index: int) -> range:
        return range(index + 1, self._ends[index])

    def family(self, index: int) -> range:
        return range(index, self._ends[index])

    def children(self, index: int) -> Iterator[int]:
        child = index + 1
        while child < self._ends[index]:
            yield child
            child = self._ends[child]

    def ancestors(self, index: int) -> Iterator[int]:
        while (index := self.parents[index]) >= 0:
            yield index

    def nearest_ancestors(self, index: int, levels: int) -> Iterator[int]:
        return islice(self.ancestors(index), levels)

    def has_text(self, index: int) -> bool:
        return any(map(self.text, self.family(index)))

    def drawn_text(self, index: int) -> str:
        """Of a text node, or the content of a `::before` or `::after`."""
        return self.strings[self._drawn_texts[index]]

    @cached_property
    def _drawn_texts(self) -> Sequence[int]:
        texts = array("i", [-1]) * len(self.ids)
        for index, text in zip(self.boxes.node_index, self.boxes.text, strict=True):
            if text >= 0:
                texts[index] = text
        return texts

    def is_one_line(self, text: int) -> bool:
        return self.line_count(text) <= 1

    def line_count(self, index: int) -> int:
        return self._line_counts[self.box_of[index]]

    @cached_property
    def _line_counts(self) -> Sequence[int]:
        counts = array("i", [0]) * len(self.boxes.text)
        for box in self.text_boxes.layout_index:
            counts[box] += 1
        return counts

    def text(self, index: int) -> str:
        return self._texts[index].strip()

    def raw_text(self, index: int) -> str:
        """Of a laid-out text, or any space: no script can tell if one that ends a line is."""
        return self._texts[index]

    @cached_property
    def _texts(self) -> list[str]:
        strings, boxed, parents = self.strings, self.box_of, self.parents
        return [
            strings[text]
            if kind == TEXT and (i in boxed or (parents[i] in boxed and strings[text].isspace()))
            else ""
            for i, (kind, text) in enumerate(zip(self.types, self.nodes.node_value, strict=True))
        ]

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

    def style_values(self, which: int) -> set[str]:
        return {self.strings[styles[which]] for styles in self._by_style}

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
