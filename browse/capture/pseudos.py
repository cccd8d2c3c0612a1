"""The generated content of the elements that a script has told of. It cannot name or measure it."""

import asyncio
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress

from browse.capture.baseline import Baseline
from browse.capture.dom import ELEMENT, Box
from browse.capture.skeleton import Item, Told, ToldNode, Unfit
from browse.cdp.connection import CdpSession

_MOST_HOLDERS = 300
_BULLETS = {"disc": "• ", "circle": "◦ ", "square": "■ "}
_BULLETS |= {"disclosure-closed": "▸ ", "disclosure-open": "▾ "}


async def of(session: CdpSession, told: Told, baseline: Baseline) -> dict[int, list[Item]]:
    """By the id of their element."""
    holders = [node for node in told.nodes if node.pseudos]
    if len(holders) > _MOST_HOLDERS:
        raise Unfit
    found = await asyncio.gather(*(_in(session, each, told, baseline) for each in holders))
    return {baseline.ids[each.number]: items for each, items in zip(holders, found, strict=True)}


def numbering(items: Iterable[Item]) -> Iterator[object]:
    """What the numbers of ordered lists depend on."""
    by_id = {}
    for item in items:
        by_id[item.id] = item
        if item.name == "::marker" and any(map(str.isalnum, item.text or "")):
            yield item.id, by_id[item.parent].attributes_by_name().get("value")


async def _in(session: CdpSession, node: ToldNode, told: Told, baseline: Baseline) -> list[Item]:
    parent, items = baseline.ids[node.number], []
    described = await session.call("DOM.describeNode", backendNodeId=parent, depth=0)
    for each in described["node"].get("pseudoElements", ()):
        name, dom_id = each["nodeName"], each["backendNodeId"]
        if name not in node.pseudos:
            raise Unfit
        styles, content = node.pseudos[name]
        if (text := _text(content)) is not None:
            content = ""
        elif (index := baseline.dom.index_of.get(dom_id)) is None:
            raise Unfit
        else:  # as of a counter. With its `content` for a value, Chrome is asked when that changes.
            text = baseline.dom.drawn_text(index)
        looks = (*told.styles[styles].split("\n"),), await _box(session, dom_id, told)
        items.append(
            Item(dom_id, parent, ELEMENT, name, content, (), *looks, text or None, 0, None, False)
        )
    return items


def _text(content: str) -> str | None:
    with suppress(ValueError):
        return str(json.loads(content.partition('" / ')[0].removesuffix('"') + '"'))
    return "" if content.startswith("url(") and content.endswith(")") else _BULLETS.get(content)


async def _box(session: CdpSession, dom_id: int, told: Told) -> Box:
    corners = (await session.call("DOM.getBoxModel", backendNodeId=dom_id))["model"]["border"]
    left, top = min(corners[::2]), min(corners[1::2])
    _, across, down = told.frame
    return left + across, top + down, max(corners[::2]) - left, max(corners[1::2]) - top
