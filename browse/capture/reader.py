"""Reads a tab's frames, asking Chrome for as little as gives a true tree."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from msgspec import structs

from a11y.tree import payload
from a11y.tree.overlay import Overlay
from browse.capture import baseline, dom_changes, undrawn, walking
from browse.capture.dom import Dom, read_snapshot
from browse.capture.fingerprint import Fingerprint, FramePrint
from browse.capture.hovering import Revealed
from browse.capture.locked import without_old_boxes
from browse.capture.patch import patched
from browse.capture.raw import Amended, Raw
from browse.capture.reading import Reactions, Reading, changed_in_state, with_layout
from browse.capture.rereading import reread
from browse.capture.skeleton import Unfit
from browse.cdp.connection import CdpSession
from browse.errors import ProtocolError
from browse.page.frames import Frame
from browse.page.tab import Tab
from browse.redaction import Secrets

T = TypeVar("T")

LARGE_PAGE = 400  # elements; a smaller one is always read whole
_LARGE = 600  # nodes; a smaller tree comes whole as quickly as in parts
_BYTES_A_NODE = 400
_WORTH_A_THREAD = 2**18  # bytes


class Reader:
    def __init__(
        self,
        tab: Tab,
        fingerprint: Fingerprint,
        secrets: Secrets,
        earlier: dict[str, Reading],
        *,
        may_patch: bool,
    ) -> None:
        self.unread = 0  # frames on show that failed to load, are loading, or do not answer
        self._tab = tab
        self._fingerprint = fingerprint
        self._secrets = secrets
        self._earlier = earlier
        self._may_patch = may_patch
        self._marks: dict[str, int] = {}  # by document
        self._reread: set[str] = set()
        self._doms: dict[CdpSession, dict[str, Dom]] = {}

    async def read(self) -> list[Reading]:
        readings = [await self._frame(self._tab.frames.main)]
        for parent in readings:  # grows as frames are found
            for child in self._tab.frames.children(parent.frame):
                try:
                    if not _is_shown(parent.tree, owner := await child.owner_id()):
                        continue
                    self.unread += 1
                    if not child.unreachable:
                        readings.append(await self._frame(child))
                        parent.tree.layout.frames[owner] = len(readings) - 1
                        self.unread -= 1
                        if child.is_pdf and parent.tree.layout.pdfs:
                            dom = parent.dom_with(owner)
                            parent.tree.layout.pdfs -= undrawn.names_a_pdf(dom, dom.index_of[owner])
                except ProtocolError:
                    continue
        return readings

    async def _frame(self, frame: Frame) -> Reading:
        old = None if frame.is_pdf else self._earlier.get(frame.document)
        now = self._fingerprint.of(frame)
        may_serve = old and (self._may_patch or (old.is_whole and now == old.fingerprint))
        if old and may_serve and frame.document not in self._marks:
            with suppress(Unfit, ProtocolError):
                new = await reread(old, self._fingerprint, self._secrets, may_patch=self._may_patch)
                self._reread.add(new.tree.document)
                return new
        if old and old.revision:
            old.first.tree.layout.passwords = old.tree.layout.passwords
        return await self._from_a_snapshot(frame, old and old.first, now)

    async def _from_a_snapshot(
        self, frame: Frame, old: Reading | None, fingerprint: FramePrint
    ) -> Reading:
        document, session, has_long_text = frame.document, frame.session, fingerprint.has_long_text
        snapshot, styles = None, fingerprint.styles
        if session not in self._doms:
            await self._mark_the_unread(session)
            snapshot = session.send("DOMSnapshot.captureSnapshot", computedStyles=styles)
        mark = self._marks.get(document, 0)
        reactions = Reactions(frame, self._fingerprint, old)
        may_reuse = not has_long_text and self._may_reuse(old, fingerprint)
        asked = None if may_reuse or has_long_text else _ask_tree(frame)
        if snapshot:  # read while Chrome makes the tree
            data = await snapshot
            self._doms[session] = await compute(len(data) // 100, read_snapshot, data)
            del data, snapshot  # tens of megabytes, of a large page
        if (dom := self._doms[session].get(frame.id)) is None:
            raise ProtocolError("a snapshot", "a frame is not laid out")
        dom = await compute(len(dom.ids), without_old_boxes, dom)
        if asked:  # Chrome and we are each idle while the other works on the tree
            await compute(len(dom.ids), dom.make_indexes, bool(mark))
        kept = await self._brought_up_to_date(old, dom, fingerprint) if old and may_reuse else None
        if kept:
            tree, raw = kept
        else:
            by_nodes = walking.tree(frame, dom) if has_long_text else None
            sent = await (asked or by_nodes or _ask_tree(frame))
            raw = Raw(sent) if len(sent) < payload.HUGE else await asyncio.to_thread(Raw, sent)
            del sent, asked
            if raw.size > _WORTH_A_THREAD and not self._may_patch:  # it is about to be stored
                asyncio.get_running_loop().run_in_executor(None, getattr, raw, "packed")
            tree = await compute(raw.size // _BYTES_A_NODE, raw.decoded, document)
        if frame.is_pdf:
            from browse.capture import pdfs

            root = tree.nodes[tree.root].dom_id
            tree, sent = await pdfs.tree(self._tab, frame, root, self._secrets)
            return Reading(frame, tree, dom, Raw(sent), fingerprint, {}, Revealed())
        reading = Reading(frame, tree, dom, raw, fingerprint, *await reactions.read())
        return await compute(len(tree.nodes), with_layout, reading, old, self._secrets, mark)

    async def _mark_the_unread(self, session: CdpSession) -> None:
        """One snapshot serves the frames of a process, and each must be noting before it."""
        if self._fingerprint.elements < LARGE_PAGE:
            return
        for frame in [each for each in self._tab.frames if each.session is session]:
            now = self._fingerprint.frames.get(document := frame.document, FramePrint())
            if not (frame.is_pdf or now.opaque or now.has_long_text or document in self._reread):
                with suppress(ProtocolError):
                    self._marks[document] = await baseline.mark(self._tab, frame, now.elements)

    def _may_reuse(self, old: Reading | None, fingerprint: FramePrint) -> bool:
        if old is None or len(old.tree.nodes) < _LARGE or fingerprint.opaque:
            return False
        if old.tree.document in self._secrets.fields:  # only a whole tree is cleared of them
            return False
        same = old.is_whole and fingerprint == old.fingerprint
        return fingerprint.setting == old.fingerprint.setting and (same or self._may_patch)

    async def _brought_up_to_date(
        self, old: Reading, dom: Dom, fingerprint: FramePrint
    ) -> tuple[payload.Frame, Raw | Amended] | None:
        if dom.has_closed_shadow_root():
            return None
        focus = await changed_in_state(old, fingerprint, old.dom.ids)
        all_fields = fingerprint.hidden_state != old.fingerprint.hidden_state

        def affected() -> set[int] | None:
            facts = dom_changes.differences(old.dom, dom)
            return dom_changes.affected([old.dom], dom, facts, focus, all_fields=all_fields)

        stale, tree = await asyncio.to_thread(affected), old.tree
        if stale is not None and not stale:
            return structs.replace(tree), old.raw
        if stale is None or not self._may_patch:
            return None
        generated, censor = dom_changes.generated(dom), self._secrets.hide_in_json
        if (patch := await patched(old.frame.session, tree, stale, generated, censor)) is None:
            return None
        nodes = Overlay.flattened(patch.nodes) if patch.changed else tree.nodes
        return structs.replace(tree, nodes=nodes), old.source().then(patch.sent, patch.gone)


def _is_shown(tree: payload.Frame, owner: int) -> bool:
    own = tree.nodes.get(str(owner))
    if tree.root != str(tree.nodes[tree.root].dom_id):  # an older Chrome has numbers of its own
        own = next((node for node in tree.nodes.values() if node.dom_id == owner), None)
    return own is not None and not own.ignored and owner not in tree.layout.unseen


async def compute(nodes: int, function: Callable[..., T], *args: Any) -> T:
    """A large page is worked on in a thread, so that other sessions are still served."""
    return function(*args) if nodes < _LARGE else await asyncio.to_thread(function, *args)


def _ask_tree(frame: Frame) -> asyncio.Future[bytes]:
    return frame.session.send("Accessibility.getFullAXTree", frameId=frame.id)
