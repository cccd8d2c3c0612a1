"""One frame as it was read, and how its tree gets its layout facts and loses its secrets."""

from typing import NamedTuple

import msgspec

from a11y.tree import payload
from browse.capture import hovering, layout, listeners, roleless
from browse.capture.covering import without_values
from browse.capture.dom import Dom
from browse.capture.fingerprint import Fingerprint, FramePrint
from browse.capture.raw import Amended, Raw
from browse.page.element import Element
from browse.page.frames import Frame, remote_object
from browse.redaction import Secrets


class Reading(NamedTuple):
    frame: Frame
    tree: payload.Frame
    dom: Dom
    raw: Raw | Amended | None  # None for a part of the tree
    fingerprint: FramePrint
    listeners: roleless.Listeners
    pairs: hovering.Pairs

    @property
    def is_whole(self) -> bool:
        """Chrome sent all of it at once."""
        return isinstance(self.raw, Raw)

    def source(self) -> Amended:
        assert self.raw is not None
        return Amended(self.raw) if isinstance(self.raw, Raw) else self.raw


class Reactions:
    """What listens, and what the pointer reveals. It is asked for now, and read later."""

    def __init__(self, frame: Frame, fingerprint: Fingerprint) -> None:
        self._frame = frame
        self._own = fingerprint.processes[frame.session].listeners
        self._delegated, self._revealed = listeners.ask_delegated(frame), hovering.ask(frame)

    async def read(self) -> tuple[roleless.Listeners, hovering.Pairs]:
        awaited = await listeners.delegated(self._frame, self._delegated)
        heard = listeners.read(self._own, awaited)
        return heard, await hovering.pairs(self._frame, self._revealed)


def with_layout(reading: Reading, old: Reading | None, secrets: Secrets) -> Reading:
    tree = reading.tree
    facts = layout.describe(reading.dom, tree, reading.listeners, reading.pairs)
    if old:  # a "show password" button makes it a plain field
        facts.passwords |= old.tree.layout.passwords
    filled = secrets.fields.get(tree.document, set())
    for password in layout.typed_passwords(reading.dom, facts.passwords - filled):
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
    facts.names = {dom_id: secrets.hide(name) for dom_id, name in facts.names.items()}
    if facts.grafts:
        grafts = secrets.hide_in_json(msgspec.json.encode(facts.grafts))
        facts.grafts = payload.decode(grafts, dict[str, payload.RawNode])
    tree.layout = facts
    if tree is not reading.tree:
        reading = reading._replace(tree=tree, raw=Raw(raw))
    reading.dom.forget_styles()
    return reading


async def focus_holders(old: Reading, now: FramePrint) -> list[int]:
    """If the focus has moved, the node that had it and the one that has it."""
    if now.focus == old.fingerprint.focus:
        return []
    frame = old.frame
    reply = frame.start("focusedNode", by_value=False, executionContextId=await frame.context())
    holders = [
        node.dom_id
        for node in old.tree.nodes.values()
        if node.properties and any(each.name == "focused" for each in node.properties)
    ]
    if object_id := (await remote_object(reply)).get("objectId"):
        holders.append(await Element(frame, object_id).dom_id())
        frame.session.send("Runtime.releaseObject", objectId=object_id)
    return holders
