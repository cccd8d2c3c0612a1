"""The start of a huge page and of each of its long lists, for a first answer."""

from a11y.tree import payload
from browse.capture import skeleton, walking
from browse.capture.dom import ELEMENT
from browse.capture.fingerprint import Fingerprint
from browse.capture.raw import Raw
from browse.capture.reading import Reactions, Reading, with_layout
from browse.page.frames import Frame
from browse.redaction import Secrets


async def glance(frame: Frame, fingerprint: Fingerprint, secrets: Secrets) -> Reading:
    document, now = frame.document, fingerprint.of(frame)
    reactions = Reactions(frame, fingerprint, None)
    ids: list[int] = []
    told = await skeleton.ask(frame, ids, "beginning", now.styles)
    dom = skeleton.dom_of([*skeleton.items_as_told(told, ids)], told.frame)
    raw = await walking.tree(frame, dom, is_a_part=True)
    tree = payload.decode_frame(raw, document)
    reading = Reading(frame, tree, dom, Raw(raw), now, *await reactions.read())
    reading = with_layout(reading, None, secrets)
    reading.tree.layout.unread_elements = max(1, fingerprint.elements - dom.types.count(ELEMENT))
    return reading
