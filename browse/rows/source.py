"""One table, grid or list of cards on a page, and finding it again on the next."""

import asyncio
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from a11y.records.pagers import Around
from a11y.records.reading import Row
from a11y.tree.node import Node
from browse import scripts
from browse.errors import ProtocolError
from browse.page.element import Element
from browse.page.frames import Frame, remote_object
from browse.page.tab import Tab

_FRAME_SECONDS = 3
_MOST_SOURCES = 12
_SCRIPTS = ("records", "record_cells", "record_cards", "record_parts", "record_reading", "pagers")


class About(Struct, rename="camel"):
    is_cards: bool
    rows: int
    width: float  # filled cells in a row
    weight: float
    is_around: bool  # in a menu, sidebar or footer
    heads: str
    place: str
    # Of cards, so that they are known and read alike on the next page:
    kind: str
    shape: list[str]
    tags: list[str]


class State(Struct, rename="camel"):
    count: int
    first: str
    last: str
    language: str
    row_count: int  # aria-rowcount
    column_count: int
    is_virtual: bool


class Source:
    def __init__(self, element: Element, about: About) -> None:
        self.element = element
        self.about = about

    async def read(self, most: int, *, anew: bool = False) -> list[Row]:
        return await self._ask(list[Row], "readRecords", anew, most)  # type: ignore[no-any-return]

    async def around(self) -> Around:
        return await self._ask(Around, "aroundRecords")  # type: ignore[no-any-return]

    async def scroll(self, way: str) -> bool:
        return bool(await self.element.run("scrollRecords", way))

    async def state(self, tab: Tab) -> State | None:
        """None if the page has no such list now. One that was drawn anew is found again."""
        with suppress(ProtocolError):
            if state := await self._ask(State | None, "recordsState"):
                return state  # type: ignore[no-any-return]
        with suppress(ProtocolError):
            old = self.about
            alike = [
                s
                for s in await find_all(tab, old)
                if (s.about.is_cards, s.about.is_around) == (old.is_cards, old.is_around)
            ]
            same = [s for s in alike if (s.about.heads, s.about.place) == (old.heads, old.place)]
            if found := same or [s for s in alike if old.heads and s.about.heads == old.heads]:
                self.element = found[0].element
                return await self._ask(State | None, "recordsState")  # type: ignore[no-any-return]
        return None

    async def _ask(self, shape: Any, name: str, *args: Any) -> Any:
        return msgspec.convert(await self.element.run(name, *args), shape)


async def find_all(tab: Tab, earlier: About | None = None) -> list[Source]:
    """Those of every frame, the weightiest first. Where a list stood earlier, one card will do."""
    hint = msgspec.to_builtins(earlier) if earlier and earlier.shape else None
    found: list[tuple[About, Frame, int]] = []
    for frame in tab.frames:
        with suppress(*(ProtocolError, TimeoutError) if frame.parent else ()):
            async with asyncio.timeout(
                _FRAME_SECONDS if frame.session is not tab.session else None
            ):
                await _load_scripts(frame)
                abouts = msgspec.convert(await frame.run("findRecords", hint), list[About])
                found += [(about, frame, at) for at, about in enumerate(abouts)]
    found.sort(
        key=lambda each: (hint is not None and each[0].kind != hint["kind"], -each[0].weight)
    )
    sources = []
    for about, frame, at in found[:_MOST_SOURCES]:
        reply = frame.start("recordsAt", at, by_value=False, executionContextId=frame.world)
        sources.append(Source(Element(frame, (await remote_object(reply))["objectId"]), about))
    return sources


async def find_for(tab: Tab, node: Node) -> Source | None:
    """The list that a node is, holds, stands in or is the title of. `find_all` comes first."""
    frame = tab.frames.holding(node.key[0])
    if frame and (root := await (await Element.resolve(frame, node.key[1])).find("recordsFor")):
        return Source(root, msgspec.convert(await root.run("describeRecords"), About))
    return None


async def _load_scripts(frame: Frame) -> None:
    code = "\n".join(map(scripts.source, _SCRIPTS))
    expression = f"if (!cave.findRecords) {{\n{code}\n}}"
    await frame.session.call(
        "Runtime.evaluate", expression=expression, contextId=await frame.context()
    )
