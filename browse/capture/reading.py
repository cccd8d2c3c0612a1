"""One frame as it was read, and how its tree gets its layout facts and loses its secrets."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import msgspec

from a11y.tree import payload
from browse.capture import hovering, layout, listeners, roleless
from browse.capture.baseline import Baseline
from browse.capture.covering import without_values
from browse.capture.dom import Dom
from browse.capture.dom_changes import Fact
from browse.capture.fingerprint import Fingerprint, FramePrint
from browse.capture.raw import Amended, Raw
from browse.capture.tally import Tally
from browse.page.element import Element
from browse.page.frames import Frame, remote_object
from browse.redaction import Secrets


class Reading(NamedTuple):
    frame: Frame
    tree: payload.Frame
    dom: Dom  # as it was last read whole
    raw: Raw | Amended
    fingerprint: FramePrint
    listeners: roleless.Listeners
    revealed: hovering.Revealed
    baseline: Baseline | None = None  # if the page is noting what is touched
    revision: "Revision | None" = None

    @property
    def first(self) -> "Reading":
        """The one that its DOM snapshot was taken for."""
        return self.revision.first if self.revision else self

    @property
    def is_whole(self) -> bool:
        """Chrome sent all of it at once."""
        return isinstance(self.raw, Raw)

    def source(self) -> Amended:
        return Amended(self.raw) if isinstance(self.raw, Raw) else self.raw

    def dom_with(self, dom_id: int) -> Dom:
        """The newest that may have this node."""
        revision = self.revision
        if revision and any(dom_id in each.index_of for each in (revision.before, revision.after)):
            return revision.after
        return self.dom

    def drawn_fields(self) -> Iterator[tuple[Dom, int]]:
        for dom in (self.dom, self.revision.after) if self.revision else (self.dom,):
            drawn = filter(dom.box_of.__contains__, dom.values)
            yield from ((dom, index) for index in drawn if self.dom_with(dom.ids[index]) is dom)


class Revision(NamedTuple):
    """What has been read of a frame since its last DOM snapshot."""

    first: Reading
    before: Dom  # an excerpt of that snapshot
    after: Dom  # and the same as it is now
    differences: set[Fact]
    touched: set[int]  # the elements that have read differently at any time since


class Reactions:
    """What listens, and what the pointer reveals. It is asked for now, and read later."""

    def __init__(self, frame: Frame, fingerprint: Fingerprint, old: Reading | None) -> None:
        self._frame, self._known = frame, old.revealed if old else hovering.Revealed()
        self._own = fingerprint.processes[frame.session].listeners
        self._delegated = listeners.ask_delegated(frame)
        self._revealed = hovering.ask(frame, self._known)

    async def read(self) -> tuple[roleless.Listeners, hovering.Revealed]:
        awaited = await listeners.delegated(self._frame, self._delegated)
        heard = listeners.read(self._own, awaited)
        return heard, await hovering.revealed(self._frame, self._revealed, self._known)


def with_layout(reading: Reading, old: Reading | None, secrets: Secrets, mark: int = 0) -> Reading:
    tree, dom = reading.tree, reading.dom
    facts = layout.describe(dom, tree, reading.listeners, reading.revealed.pairs, tally := Tally())
    if old:  # a "show password" button makes it a plain field
        facts.passwords |= old.tree.layout.passwords
    filled = secrets.fields.get(tree.document, set())
    for password in layout.typed_passwords(dom, facts.passwords - filled):
        secrets.add_found(password)
    facts.passwords |= filled
    raw = (
        bytes(reading.raw) if isinstance(reading.raw, Raw) and (filled or secrets.pattern) else b""
    )
    if raw and filled:
        raw = without_values(raw, filled)
        tree = payload.decode_frame(raw, tree.document)
    if raw and (hidden := secrets.hide_in_json(raw)) != raw:
        tree, raw = payload.decode_frame(hidden, tree.document), hidden
    hide_secrets(facts, secrets)
    tree.layout = facts
    if tree is not reading.tree:
        reading = reading._replace(tree=tree, raw=Raw(raw))
    if mark and not dom.has_closed_shadow_root():
        reading = reading._replace(baseline=Baseline(mark, dom, facts, tally))
    dom.shrink()
    return reading


def hide_secrets(facts: payload.Layout, secrets: Secrets) -> None:
    facts.names = {dom_id: secrets.hide(name) for dom_id, name in facts.names.items()}
    if facts.grafts:
        grafts = secrets.hide_in_json(msgspec.json.encode(facts.grafts))
        facts.grafts = payload.decode(grafts, dict[str, payload.RawNode])


async def changed_in_state(old: Reading, now: FramePrint, *among: Iterable[int]) -> list[int]:
    """The document, if its address has, and the nodes that have lost or gained the focus.

    The one that had it is `among` these.
    """
    roots = [old.dom.ids[0]] * (now.fragment != old.fingerprint.fragment)
    if now.focus == old.fingerprint.focus:
        return roots
    frame = old.frame
    reply = frame.start("focusedNode", by_value=False, executionContextId=await frame.context())
    holders = [
        node.dom_id
        for node in filter(None, map(old.tree.nodes.get, map(str, chain(*among))))
        if node.properties and any(each.name == "focused" for each in node.properties)
    ]
    if object_id := (await remote_object(reply)).get("objectId"):
        holders.append(await Element(frame, object_id).dom_id())
        frame.session.send("Runtime.releaseObject", objectId=object_id)
    return roots + holders
