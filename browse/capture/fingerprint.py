"""A cheap reading that is equal only if nothing that the view depends on has changed.

Scripts see the DOM, the fields and the focus. Chrome's own counters cover what they cannot: any
change of style or layout, whether it came from a stylesheet, a hover or an animation.
"""

import asyncio
from typing import NamedTuple

from browse.capture.dom import STYLES
from browse.cdp.connection import CdpSession, result
from browse.errors import ProtocolError
from browse.page.frames import Frame
from browse.page.tab import Tab

_FRAME_SECONDS = 3.0
_LONG_TEXT = 40_000  # characters
_COUNTERS = ("LayoutCount", "RecalcStyleCount")


class FramePrint(NamedTuple):
    setting: str = ""  # its address, its players' states and more that calls for a whole tree
    mutations: int = 0
    values: str = ""  # of fields; a DOM snapshot has these too
    hidden_state: str = ""  # validity, mixed boxes and the like, which it has not
    focus: int = 0
    elements: int = 0
    characters: int = 0
    longest_text: int = 0
    opaque: bool = True  # it has state that we cannot watch: ElementInternals, or a player in use
    extra_styles: str = ""  # that this browser knows and that bear on the tree
    fragment: str = ""  # of its address, on which no link's depends

    @property
    def styles(self) -> list[str]:
        return [*STYLES, *self.extra_styles.split()]

    @property
    def has_long_text(self) -> bool:
        return self.longest_text > _LONG_TEXT


class ProcessPrint(NamedTuple):
    counters: tuple[float, ...]
    listeners: bytes


class Fingerprint(NamedTuple):
    frames: dict[str, FramePrint]  # by document
    processes: dict[CdpSession, ProcessPrint]

    @property
    def elements(self) -> int:
        return sum(frame.elements for frame in self.frames.values())

    @property
    def characters(self) -> int:
        return sum(frame.characters for frame in self.frames.values())

    def of(self, frame: Frame) -> FramePrint:
        if frame.document not in self.frames or frame.session not in self.processes:
            raise ProtocolError("a snapshot", "a frame navigated")
        return self.frames[frame.document]

    def proves_unchanged_since(self, earlier: "Fingerprint") -> bool:
        return self == earlier and not any(frame.opaque for frame in self.frames.values())


async def take_fingerprint(tab: Tab) -> Fingerprint:
    frames = list(tab.frames)
    documents = [frame.document for frame in frames]
    # In this order, since the scripts bring the counters up to date.
    if len(frames) == 1 and (main := frames[0]).world is not None:  # so both can be sent at once
        own, process = await asyncio.gather(_of_frame(main, main.session), _of_process(main))
        return Fingerprint({documents[0]: own or FramePrint()}, {main.session: process})
    prints = await asyncio.gather(*(_of_frame(frame, tab.session) for frame in frames))
    roots = [f for f, taken in zip(frames, prints, strict=True) if taken and f.is_local_root]
    processes = await asyncio.gather(*map(_of_process, roots))
    return Fingerprint(
        {name: taken or FramePrint() for name, taken in zip(documents, prints, strict=True)},
        {root.session: taken for root, taken in zip(roots, processes, strict=True)},
    )


async def _of_frame(frame: Frame, main: CdpSession) -> FramePrint | None:
    """None for a frame of another process that does not answer, as a frozen advertisement."""
    try:
        async with asyncio.timeout(None if frame.session is main else _FRAME_SECONDS):
            return FramePrint(*await frame.run("fingerprint"))
    except TimeoutError:
        return None
    except ProtocolError:
        if frame.parent is None:
            raise
        return FramePrint()


async def _of_process(root: Frame) -> ProcessPrint:
    session = root.session
    try:
        if not root.document_object:
            # From an isolated world, the next call leaves wrappers that later crash the renderer.
            found = await session.call("Runtime.evaluate", expression="document")
            root.document_object = found["result"]["objectId"]
        listeners = session.send(
            "DOMDebugger.getEventListeners", objectId=root.document_object, depth=-1, pierce=True
        )
        metrics = (await result(session.send("Performance.getMetrics")))["metrics"]
        counters = tuple(metric["value"] for metric in metrics if metric["name"] in _COUNTERS)
        return ProcessPrint(counters, await listeners)
    except ProtocolError:
        root.document_object = ""
        if root.parent is None:
            raise
        return ProcessPrint((), b'{"listeners":[]}')
