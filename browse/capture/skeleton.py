"""A part of a document, as a script or a snapshot tells it."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from a11y.tree import payload
from browse.capture.dom import TEXT, Box, Boxes, Document, Dom, Nodes, TextBoxes
from browse.page.frames import Frame, members_of

_NOWHERE: Box = (0, 0, 0, 0)


class Unfit(Exception):
    """The page, or what has changed in it, can only be read whole."""


class Item(NamedTuple):
    """One node. Unlike a snapshot's, it names its parent by id, so lists of them can be joined."""

    id: int
    parent: int
    type: int
    name: str
    value: str
    attributes: tuple[str, ...]
    styles: tuple[str, ...] | None  # None if it is not laid out
    bounds: Box
    text: str | None
    lines: int
    held: str | None
    checked: bool

    def attributes_by_name(self) -> dict[str, str]:
        return dict(zip(self.attributes[::2], self.attributes[1::2], strict=True))


class ToldNode(Struct):
    number: int
    parent: int
    after_gap: bool = False  # some siblings before it are left out
    type: int = 0  # an element that is only measured has none
    name: str = ""
    value: str = ""
    attributes: tuple[str, ...] = ()
    styles: int | None = None
    bounds: Box | None = None
    text: str | None = None
    lines: int = 0
    held: str | None = None
    checked: bool = False
    pseudos: dict[str, tuple[int, str]] = {}


class Told(Struct):
    nodes: list[ToldNode]
    styles: list[str]
    frame: tuple[float, float, float]  # the content's width, and how far it is scrolled


async def ask(frame: Frame, ids: list[int], name: str, *args: object) -> Told:
    """Adds the DOM ids of the nodes that the script has not told of before."""
    reply = frame.start_listing(await frame.context(), name, *args, len(ids))
    if not (found := await members_of(frame.session, reply)):
        raise Unfit
    told, *nodes = (each["value"] for each in found)
    ids.extend(node["backendNodeId"] for node in nodes)
    return payload.decode(told.encode(), Told)


def item_of(dom: Dom, index: int) -> Item:
    text = dom.strings.__getitem__
    parent, box = dom.parents[index], dom.box_of.get(index)
    is_code = parent >= 0 and dom.tag(parent) in ("script", "style")
    is_field = dom.tag(index) in ("input", "textarea")
    return _plain(
        Item(
            dom.ids[index],
            dom.ids[parent] if parent >= 0 else 0,
            dom.types[index],
            text(dom.nodes.node_name[index]),
            "" if is_code else text(dom.nodes.node_value[index]),
            tuple(map(text, dom.nodes.attributes[index])),
            None if box is None else tuple(map(text, dom.boxes.styles[box])),
            dom.bounds(index),
            dom.drawn_text(index) or None,
            0 if box is None else dom.line_count(index),
            dom.values.get(index, "") if is_field else None,
            index in dom.checked,
        )
    )


def _plain(item: Item) -> Item:
    """A script cannot tell a space that takes no room from one that is not laid out."""
    if item.type == TEXT and item.styles and not (item.bounds[2] or item.value.strip()):
        return item._replace(styles=None, bounds=_NOWHERE, text=None, lines=0)
    return item


def items_as_told(told: Told, ids: list[int]) -> Iterator[Item]:
    styles = [tuple(each.split("\n")) for each in told.styles]
    for node in told.nodes:
        parent = ids[told.nodes[node.parent].number] if node.parent >= 0 else 0
        drawn = styles[node.styles] if node.styles is not None else None if parent else ()
        said = node.type, node.name, node.value, node.attributes, drawn, node.bounds or _NOWHERE
        rest = node.text, node.lines, node.held, node.checked
        yield _plain(Item(ids[node.number], parent, *said, *rest))


def dom_of(items: list[Item], frame: tuple[float, float, float]) -> Dom:
    numbers: dict[str, int] = {}

    def number(text: str) -> int:
        return numbers.setdefault(text, len(numbers))

    index_of = {item.id: index for index, item in enumerate(items)}
    nodes = Nodes(
        [index_of.get(item.parent, -1) for item in items],
        [item.type for item in items],
        [number(item.name) for item in items],
        [number(item.value) for item in items],
        [item.id for item in items],
        [tuple(map(number, item.attributes)) for item in items],
    )
    boxes, lines = Boxes([], [], [], []), TextBoxes([], [], [])
    styles = {each: tuple(map(number, each or ())) for each in {item.styles for item in items}}
    for index, item in enumerate(items):
        if item.held is not None:
            values = nodes.input_value if item.name.lower() == "input" else nodes.text_value
            values.index.append(index)
            values.value.append(number(item.held))
        if item.checked:
            is_a_field = item.held is not None
            (nodes.input_checked if is_a_field else nodes.option_selected).index.append(index)
        if item.styles is not None:
            # Its width stands for where its lines start and end, which tells of a space that went.
            lines.layout_index += [len(boxes.node_index)] * item.lines
            lines.start += range(item.lines)
            lines.length += [round(item.bounds[2])] * item.lines
            boxes.node_index.append(index)
            boxes.styles.append(styles[item.styles])
            boxes.bounds.append(item.bounds)
            boxes.text.append(-1 if item.text is None else number(item.text))
    return Dom(Document(0, nodes, boxes, lines, *frame), [*numbers, ""])
