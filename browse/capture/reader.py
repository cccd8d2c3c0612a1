"""Reads a tab's frames, asking Chrome for as little as gives a true tree."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from a11y.tree import payload
from browse.capture import dom_changes, long_lists, skeleton, undrawn, walking
from browse.capture.dom import Dom, read_snapshot
from browse.capture.fingerprint import Fingerprint, FramePrint
from browse.capture.locked import without_old_boxes
from browse.capture.patch import patched
from browse.capture.raw import Amended, Raw
from browse.capture.reading import Reactions, Reading, focus_holders, with_layout
from browse.capture.skeleton import Mark
from browse.cdp.connection import CdpSession
from browse.errors import ProtocolError
from browse.page.frames import Frame
from browse.page.tab import Tab
from browse.redaction import Secrets

T = TypeVar("T")

_LARGE = 600  # nodes; a smaller tree comes whole as quickly as in parts
_BYTES_A_NODE = 400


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
        self.mark: Mark | None = None
        self.rehearsal: asyncio.Future[None] | None = None
        self._tab = tab
        self._fingerprint = fingerprint
        self._secrets = secrets
        self._earlier = earlier
        self._may_patch = may_patch
        self._doms: dict[CdpSession, dict[str, Dom]] = {}

    async def read(self, main: Reading | None = None) -> list[Reading]:
        readings = [main or await self._frame(self._tab.frames.main)]
        for parent in readings:  # grows as frames are found
            children = self._tab.frames.children(parent.frame)
            nodes = parent.tree.nodes.values() if children else ()
            shown = {node.dom_id for node in nodes if not node.ignored}
            shown -= parent.tree.layout.unseen
            for child in children:
                try:
                    if (owner := await child.owner_id()) not in shown:
                        continue
                    self.unread += 1
                    if not child.unreachable:
                        readings.append(await self._frame(child))
                        parent.tree.layout.frames[owner] = len(readings) - 1
                        self.unread -= 1
                        if child.is_pdf and parent.tree.layout.pdfs:
                            index = parent.dom.index_of[owner]
                            parent.tree.layout.pdfs -= undrawn.names_a_pdf(parent.dom, index)
                except ProtocolError:
                    continue
        return readings

    async def _frame(self, frame: Frame) -> Reading:
        document, session = frame.document, frame.session
        fingerprint = self._fingerprint.of(frame)
        old = None if frame.is_pdf else self._earlier.get(document)
        has_long_text = fingerprint.has_long_text
        if frame.parent is None and not (frame.is_pdf or fingerprint.opaque or has_long_text):
            self.mark = await long_lists.mark(self._tab, fingerprint.elements)
        snapshot, styles = None, fingerprint.styles
        if session not in self._doms:
            snapshot = session.send("DOMSnapshot.captureSnapshot", computedStyles=styles)
        reactions = Reactions(frame, self._fingerprint)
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
            if self.mark and frame.parent is None:
                self.rehearsal = asyncio.ensure_future(skeleton.rehearse(frame, self.mark, styles))
            await compute(len(dom.ids), dom.make_indexes)
        kept = await self._brought_up_to_date(old, dom, fingerprint) if old and may_reuse else None
        if kept:
            tree, raw = kept
        else:
            by_nodes = walking.tree(frame, dom) if has_long_text else None
            sent = await (asked or by_nodes or _ask_tree(frame))
            tree, raw = await compute(len(sent) // _BYTES_A_NODE, _decoded, sent, document)
            del sent, asked
        if frame.is_pdf:
            from browse.capture import pdfs

            root = tree.nodes[tree.root].dom_id
            tree, sent = await pdfs.tree(self._tab, frame, root, self._secrets)
            return Reading(frame, tree, dom, Raw(sent), fingerprint, {}, [])
        reading = Reading(frame, tree, dom, raw, fingerprint, *await reactions.read())
        return await compute(len(tree.nodes), with_layout, reading, old, self._secrets)

    def _may_reuse(self, old: Reading | None, fingerprint: FramePrint) -> bool:
        if old is None or len(old.tree.nodes) < _LARGE or fingerprint.opaque:
            return False
        if old.tree.document in self._secrets.fields:  # only a whole tree is cleared of them
            return False
        same = old.is_whole and fingerprint == old.fingerprint
        return fingerprint.setting == old.fingerprint.setting and (same or self._may_patch)

    async def _brought_up_to_date(
        self, old: Reading, dom: Dom, fingerprint: FramePrint
    ) -> tuple[payload.Frame, Raw | Amended | None] | None:
        if dom.has_closed_shadow_root():
            return None
        focus = await focus_holders(old, fingerprint)
        all_fields = fingerprint.hidden_state != old.fingerprint.hidden_state
        stale = await asyncio.to_thread(
            dom_changes.affected, old.dom, dom, focus, all_fields=all_fields
        )
        tree = old.tree
        if stale is not None and not stale:
            return payload.Frame(tree.document, tree.root, tree.nodes, tree.layout), old.raw
        if stale is None or not self._may_patch:
            return None
        sent: dict[str, bytes] = {}
        new = await patched(old.frame.session, tree, stale, self._secrets.hide_in_json, sent)
        return (new, old.source().then(tree.nodes, new.nodes, sent)) if new else None


async def compute(nodes: int, function: Callable[..., T], *args: Any) -> T:
    """A large page is worked on in a thread, so that other sessions are still served."""
    return function(*args) if nodes < _LARGE else await asyncio.to_thread(function, *args)


def _decoded(sent: bytes, document: str) -> tuple[payload.Frame, Raw]:
    return payload.decode_frame(sent, document), Raw(sent)


def _ask_tree(frame: Frame) -> asyncio.Future[bytes]:
    return frame.session.send("Accessibility.getFullAXTree", frameId=frame.id)
