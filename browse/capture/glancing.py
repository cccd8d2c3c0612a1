"""The start of a huge page and of each of its long lists, for a first answer."""

from a11y.tree import payload
from browse.capture import hovering, listeners, skeleton, walking
from browse.capture.dom import ELEMENT, STYLES
from browse.capture.fingerprint import Fingerprint
from browse.capture.reading import Raw, Reading, with_layout
from browse.errors import ProtocolError
from browse.page.frames import Frame
from browse.redaction import Secrets


async def glance(frame: Frame, fingerprint: Fingerprint, secrets: Secrets) -> Reading:
    document, session = frame.document, frame.session
    if document not in fingerprint.frames or session not in fingerprint.processes:
        raise ProtocolError("a snapshot", "a frame navigated")
    now = fingerprint.frames[document]
    delegated, revealed = listeners.ask_delegated(frame), hovering.ask(frame)
    ids: list[int] = []
    told = await skeleton.ask(frame, ids, "beginning", [*STYLES, *now.extra_styles.split()])
    dom = skeleton.dom_of([*skeleton.items_as_told(told, ids)], told.frame)
    raw = await walking.tree(frame, dom, is_a_part=True)
    awaited = await listeners.delegated(frame, delegated)
    heard = listeners.read(fingerprint.processes[session].listeners, awaited)
    pairs = await hovering.pairs(frame, revealed)
    reading = Reading(frame, payload.decode_frame(raw, document), dom, Raw(raw), now, heard, pairs)
    reading = with_layout(reading, None, secrets)
    reading.tree.layout.unread_elements = max(1, fingerprint.elements - dom.types.count(ELEMENT))
    return reading
