"""A document without the untouched rows of its long lists, as a script or a snapshot tells it."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct

from a11y.lines.long_lists import Run
from a11y.tree import payload
from browse.capture.dom import TEXT, Box, Boxes, Document, Dom, Nodes, TextBoxes
from browse.cdp.connection import CdpSession
from browse.page.frames import Frame, members_of
from cavebase.errors import CaveError

PSEUDOS = ("::before", "::after", "::marker")
_MOST_PSEUDOS = 400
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


class _ToldNode(Struct):
    number: int
    parent: int
    type: int
    name: str
    value: str = ""
    attributes: tuple[str, ...] = ()
    styles: int | None = None
    bounds: Box = _NOWHERE
    text: str | None = None
    lines: int = 0
    held: str | None = None
    checked: bool = False
    pseudos: dict[str, tuple[int, str]] = {}


class Told(Struct):
    runs: list[Run]
    nodes: list[_ToldNode]
    styles: list[str]
    frame: tuple[float, float, float]  # the content's width, and how far it is scrolled


class Mark(NamedTuple):
    """Since when the page has been noting what touches its long lists."""

    number: int
    parents: list[int]  # DOM ids
    ids: list[int]  # the DOM id for each of the script's own numbers; it grows


async def ask(frame: Frame, ids: list[int], name: str, *args: object) -> Told:
    """Adds the DOM ids of the nodes that the script has not told of before."""
    reply = frame.start_listing(await frame.context(), name, *args, len(ids))
    if not (found := await members_of(frame.session, reply)):
        raise Unfit
    told, *nodes = (each["value"] for each in found)
    ids.extend(node["backendNodeId"] for node in nodes)
    return payload.decode(told.encode(), Told)


async def rehearse(frame: Frame, mark: Mark, styles: list[str]) -> None:
    """The first run takes several times as long as the next, mostly to learn the ids."""
    with suppress(Unfit, CaveError):
        await ask(frame, mark.ids, "likelySkeleton", mark.number, styles)


def items_of(dom: Dom, indexes: Iterable[int]) -> Iterator[Item]:
    text = dom.strings.__getitem__
    for index in indexes:
        parent, box = dom.parents[index], dom.box_of.get(index)
        is_code = parent >= 0 and dom.tag(parent) in ("script", "style")
        is_field = dom.tag(index) in ("input", "textarea")
        yield _plain(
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
        said = node.type, node.name, node.value, node.attributes, drawn, node.bounds, node.text
        yield _plain(Item(ids[node.number], parent, *said, node.lines, node.held, node.checked))


async def with_pseudos(
    session: CdpSession, told: Told, ids: list[int], before: list[Item]
) -> list[Item]:
    """Scripts cannot name a pseudo-element, so each must be one that was there before."""
    pseudos: defaultdict[int, list[Item]] = defaultdict(list)
    for item in before:
        if item.name in PSEUDOS:
            pseudos[item.parent].append(item)
    items = [before[0]]
    for node, item in [*zip(told.nodes, items_as_told(told, ids), strict=True)][1:]:
        items.append(item)
        if {each.name for each in pseudos[item.id]} != node.pseudos.keys():
            raise Unfit
        for pseudo in pseudos[item.id]:
            number, content = node.pseudos[pseudo.name]
            if pseudo.name != "::marker" and not _says(content, pseudo.text or ""):
                raise Unfit
            items.append(
                pseudo._replace(styles=pseudo.styles and (*told.styles[number].split("\n"),))
            )
    if [*_numbering(items)] != [*_numbering(before)]:
        raise Unfit
    places = [at for at, item in enumerate(items) if item.name in PSEUDOS and item.styles]
    if len(places) > _MOST_PSEUDOS:
        raise Unfit
    boxes = await asyncio.gather(*(_box(session, items[at].id, told) for at in places))
    for at, box in zip(places, boxes, strict=True):
        items[at] = items[at]._replace(bounds=box)
    return items


def _says(content: str, text: str) -> bool:
    """A counter's text is not known, and a picture has none."""
    with suppress(ValueError):
        return bool(json.loads(content.partition(" / ")[0]).casefold() == text.casefold())
    return content.startswith("url(") and not text


def _numbering(items: list[Item]) -> Iterator[object]:
    """What the numbers of ordered lists depend on."""
    for at, item in enumerate(items):
        if item.name == "::marker" and any(map(str.isalnum, item.text or "")):
            yield item.id, next(i.attributes for i in items[at::-1] if i.id == item.parent)


async def _box(session: CdpSession, dom_id: int, told: Told) -> Box:
    corners = (await session.call("DOM.getBoxModel", backendNodeId=dom_id))["model"]["border"]
    left, top = min(corners[::2]), min(corners[1::2])
    _, across, down = told.frame
    return left + across, top + down, max(corners[::2]) - left, max(corners[1::2]) - top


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
