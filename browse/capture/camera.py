"""Looks at a tab: every frame's tree, stitched into a page. An unchanged page is not read twice."""

import asyncio
import gc
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from a11y.page import Page
from a11y.tree import payload
from a11y.tree.blocks import Entangled
from browse.capture.fingerprint import Fingerprint, FramePrint, take_fingerprint
from browse.capture.glancing import glance
from browse.capture.raw import Edited
from browse.capture.reader import LARGE_PAGE, Reader, compute
from browse.capture.reading import Reading
from browse.errors import ProtocolError
from browse.page.tab import Tab
from browse.redaction import Secrets
from cavebase.advice import EVAL, OPEN, TIMEOUT, Advice
from cavebase.errors import CaveError

Joined = Literal["large", "huge"] | None

MAX_ELEMENTS = 150_000
ALWAYS_READ_ELEMENTS = 80_000
_ELEMENTS_A_SECOND = 2_000
_CHARACTERS_AN_ELEMENT = 50  # take as long to read
_HUGE = 30_000  # elements
_ENOUGH_MS = 120_000
_ATTEMPTS = 5


@dataclass
class Look:
    page: Page
    readings: list[Reading]
    fingerprint: Fingerprint
    unread_frames: int
    handles: dict[object, str] = field(default_factory=dict)  # by the store that holds it

    @property
    def is_whole(self) -> bool:
        return all(reading.is_whole for reading in self.readings)

    def payload(self) -> bytes:
        """Each node as Chrome last sent it, one line a frame."""
        return b"".join(self.edited().pieces())

    def edited(self) -> Edited:
        """The payload, as it follows from the main frame's last whole tree."""
        main, *others = self.readings
        whole = main.source().edited()
        for reading in others:
            whole.parts.extend((b"\n", *reading.source().edited().pieces()))
        return whole

    def layouts(self) -> bytes:
        return payload.encode_layouts([reading.tree.layout for reading in self.readings])

    def reading(self, document: str) -> Reading | None:
        return next((each for each in self.readings if each.tree.document == document), None)


class Camera:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self.seconds = 0.0  # that the current call may take
        self.last: Look | None = None
        self._glanced_at = ""
        self._has_left_a_huge_page = False

    async def look(
        self, tab: Tab, *, whole: bool = False, early: bool = False, joined: Joined = None
    ) -> Look:
        """The page as it is now. With `whole`, the look can give its raw payload.

        With `early`, the first look at a huge page has only its start. The payload of a page of
        the size that is `joined` may be put together from its last whole one and the changes.
        """
        for attempt in range(1, _ATTEMPTS + 1):
            if tab.crashed:
                raise _failed("the tab crashed", "open the page again with ", OPEN)
            try:
                look = await self._look(tab, whole and not self._can_join(joined), early)
                if whole and self._secrets.pattern and not look.is_whole:  # it has found a password
                    self.last = look
                    look = await self._look(tab, whole, early)
            except ProtocolError as error:  # most often a navigation in between
                if attempt == _ATTEMPTS:
                    raise _failed(
                        f"the page would not hold still ({error.reason})", "try again"
                    ) from None
                await asyncio.sleep(0.02 * attempt)
            else:
                break
        look.page.take_its_blocks()
        if self.last and self.last.fingerprint.elements > _HUGE:
            self._has_left_a_huge_page |= self.last.page.lineage is not look.page.lineage
        self.last = None if look.page.is_partial else look
        return look

    def _can_join(self, joined: Joined) -> bool:
        """Not where a password has become known, which the earlier payload may show."""
        if self.last is None or joined is None or self._secrets.pattern:
            return False
        return self.last.fingerprint.elements >= (_HUGE if joined == "huge" else LARGE_PAGE)

    def free_what_is_gone(self) -> None:
        """A page's nodes refer to each other, and Python is slow to look for such garbage."""
        if self._has_left_a_huge_page:
            self._has_left_a_huge_page = False
            gc.collect()

    def _check_time(self, fingerprint: Fingerprint) -> None:
        """Chrome cannot be stopped while it makes a tree, so a late one is not begun."""
        if _weight(fingerprint) > max(ALWAYS_READ_ELEMENTS, self.seconds * _ELEMENTS_A_SECOND):
            raise _failed(
                f"the page has {_size(fingerprint)}, too many to read in {self.seconds:g} s",
                *("give ", TIMEOUT, f" {_ENOUGH_MS}, or read part of it with ", EVAL),
            )

    async def _look(self, tab: Tab, whole: bool, early: bool) -> Look:
        fingerprint = await take_fingerprint(tab)
        if _weight(fingerprint) > MAX_ELEMENTS:
            limit = f"{MAX_ELEMENTS} elements or {MAX_ELEMENTS * _CHARACTERS_AN_ELEMENT} characters"
            raise _failed(
                f"the page has {_size(fingerprint)}, over the limit of {limit}",
                *("read or remove part of it with ", EVAL, ", or open a URL that shows less"),
            )
        last = self.last
        if last is None or tab.frames.main.document not in last.fingerprint.frames:
            main = tab.frames.main
            if (
                early
                and fingerprint.frames.get(main.document, FramePrint()).elements > _HUGE
                and self._glanced_at != main.document
            ):
                readings = [await glance(main, fingerprint, self._secrets)]
                self._glanced_at = main.document
                return Look(await self._page(tab, readings), readings, fingerprint, 0)
            self._check_time(fingerprint)
            if fingerprint.elements > _HUGE:
                self.free_what_is_gone()
            # A document's first tree makes Chrome restyle it, which must not count as a change.
            await tab.session.send("Accessibility.getFullAXTree", depth=1)
            fingerprint = await take_fingerprint(tab)
        usable = last is not None and _is_transparent(last)
        usable &= not whole or bool(last and last.is_whole)
        if last and usable and fingerprint.proves_unchanged_since(last.fingerprint):
            return last
        earlier = {each.tree.document: each for each in last.readings} if last else {}
        if whole or (last and _weight(fingerprint) > 2 * _weight(last.fingerprint)):
            self._check_time(fingerprint)
        reader = Reader(tab, fingerprint, self._secrets, earlier, may_patch=not whole)
        readings = await reader.read()
        if last and _are_the_same(readings, last) and (last.is_whole or not whole):
            return Look(last.page, readings, fingerprint, reader.unread, last.handles)
        return Look(await self._page(tab, readings), readings, fingerprint, reader.unread)

    async def _page(self, tab: Tab, readings: list[Reading]) -> Page:
        trees, main = [reading.tree for reading in readings], readings[0]
        if any(tab.frames.holding(tree.document) is None for tree in trees):
            raise ProtocolError("a snapshot", "a frame navigated")
        request = tab.network.document(tab.frames.main.loader)
        make = partial(Page, trees, request.status if request else 0)
        page = None
        if main.revision and self.last and (lineage := self.last.page.lineage):
            lineage.withdraw(main.tree, main.revision.touched)
            with suppress(Entangled):
                page = make(after=lineage)  # not in a thread, since it takes the last one's blocks
        if page is None:
            size = sum(len(tree.nodes) for tree in trees)
            page = await compute(size, partial(make, lends=main.baseline is not None))
        page.url = self._secrets.hide(tab.url)
        return page


def _weight(fingerprint: Fingerprint) -> int:
    return max(fingerprint.elements, fingerprint.characters // _CHARACTERS_AN_ELEMENT)


def _size(fingerprint: Fingerprint) -> str:
    if _weight(fingerprint) > fingerprint.elements:
        return f"{fingerprint.characters} characters"
    return f"{fingerprint.elements} elements"


def _are_the_same(readings: list[Reading], look: Look) -> bool:
    return len(readings) == len(look.readings) and all(
        new.tree.nodes is old.tree.nodes and new.tree.layout == old.tree.layout
        for new, old in zip(readings, look.readings, strict=True)
    )


def _is_transparent(look: Look) -> bool:
    """No observer of ours sees into a closed shadow root."""
    return not any(reading.dom.has_closed_shadow_root() for reading in look.readings)


def _failed(cause: str, *advice: Advice) -> CaveError:
    return CaveError("cave_browser_snapshot_failed", cause, *advice)
