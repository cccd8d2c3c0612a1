"""From a uid or a description to the node that it means now, or the reason why it means none."""

from a11y.identity import locator
from a11y.identity.identity import Identity, identities
from a11y.identity.names import WHOLE
from a11y.identity.uids import NO_UID, Draft, Fold, Uids
from a11y.identity.within import within
from a11y.page import Page
from a11y.render.printer import Printer
from a11y.tree import roles
from a11y.tree.node import Node
from browse.errors import ActionFailed
from cavebase.advice import Advice, Way
from cavebase.errors import CaveError
from cavebase.steps import Locator
from cavebase.text import quote, shorten

Target = int | Locator | Node  # a node is one that an action found for itself

_MOST_CANDIDATES = 6


class NotThere(ActionFailed):
    """A description matches nothing yet, which waiting may mend."""


def locate(
    page: Page,
    uids: Uids,
    target: Target,
    preferred: frozenset[str] = frozenset(),
    *,
    edits: bool = False,
) -> Node:
    if isinstance(target, int):
        return _by_uid(page, uids, target)
    if isinstance(target, Node):
        found = page.controls.get(target.key, target)
        if found.name != target.name:
            raise ActionFailed(f"{quote(target.name)} changed before it was reached", "try again")
        return found
    if target.uid:
        node = _by_uid(page, uids, target.uid)
        if node.role != target.role or not any(
            fits(target.name or "", node.name) for fits in WHOLE
        ):
            raise unknown_uid(f"[{target.uid}] is not {target}", "give one of the two")
        return node
    nodes = locator.matches(page, target, preferred, edits=edits)
    if len(nodes) > 1:
        cause = f"{target} matches {len(nodes)} elements: {candidates(page, uids, nodes)}"
        raise ActionFailed(cause, "use one of these, or its uid")
    if not nodes:
        raise NotThere(f"nothing matches {target}", "take a snapshot")
    return nodes[0]


def locate_any(page: Page, uids: Uids, target: int | Locator) -> Node:
    """For looking, where a uid may also be that of a plain element."""
    uid = target if isinstance(target, int) else target.uid
    if (key := uids.elements.get(uid)) is None:
        return locate(page, uids, target)
    if key[0] not in page.documents:
        raise _left_behind(uid)
    return Node("element", "", key)


def part(page: Page, uids: Uids, target: int | Locator) -> Node:
    """What `under` opens. A name means a section or block before it means a control."""
    if isinstance(target, Locator) and target.name and not (target.role or target.within):
        blocks = [line.node for line in page.lines.walk() if line.kind in ("heading", "container")]
        for fits in WHOLE:
            named = [b for b in blocks if fits(target.name, b.name or b.text()[:200])]
            if len(named := [b for b in named if b.role in roles.DIALOGS] or named) == 1:
                return named[0]
    try:
        return locate(page, uids, target)
    except NotThere:
        assert isinstance(target, Locator)
        raise unknown_uid(
            f"nothing matches {target}", *no_match(page, uids, target).advice
        ) from None


def no_match(page: Page, uids: Uids, target: Locator) -> NotThere:
    elsewhere = locator.matches(page, Locator(target.role, target.name)) if target.within else []
    alike = locator.look_alikes(page, target, 3) or elsewhere
    alike = alike or locator.look_alikes(page, Locator(target.role, target.name), 3)
    advice = f"the closest: {candidates(page, uids, alike)}" if alike else "see what is there"
    unsearched = f" ({', '.join(page.omissions)})" if page.omissions else ""
    return NotThere(f"nothing matches {target}{unsearched}", advice)


def meaning_of(uids: Uids, uid: int) -> Identity | Fold:
    if uid == NO_UID:
        raise unknown_uid(
            "[0] marks the controls of a stored page", "take a snapshot for live uids"
        )
    if uid > uids.last:
        raise unknown_uid(f"[{uid}] was never shown in this session", "take a snapshot")
    if uid in uids.elements:
        raise unknown_uid(f"[{uid}] is no control", "it serves inspect, screenshot and eval")
    if uid not in uids.meanings:
        raise _left_behind(uid)
    return uids.meanings[uid]


def mention(page: Page, uids: Uids, node: Node) -> str:
    """`[7] button "Save"`. It hands out a uid if the node has none."""
    short = Node(
        node.role, shorten(node.name.strip() or node.text(), locator.LONGEST_NAME), node.key
    )
    if node.role == "text":
        return quote(short.name)
    short.control = True
    return f"[{uid_for(page, uids, node)}] {Printer(None).node(short)}"


def uid_for(page: Page, uids: Uids, node: Node) -> int:
    draft = Draft(uids, page)
    uid = draft.control(node)
    draft.commit()
    return uid


def candidates(page: Page, uids: Uids, nodes: list[Node]) -> str:
    """Each can be pasted as a target, with or without its uid."""
    listed = []
    for node in nodes[:_MOST_CANDIDATES]:
        found = locator.locator_of(page, node, in_its_row=len(nodes) == 1)
        place = f" in {quote(found.within)}" if found and found.within else ""
        listed.append(mention(page, uids, node) + place)
    return ", ".join(listed) + (", …" if len(nodes) > _MOST_CANDIDATES else "")


def unknown_uid(cause: str, *advice: Advice) -> CaveError:
    return CaveError("cave_unknown_uid", cause, *advice)


def _by_uid(page: Page, uids: Uids, uid: int) -> Node:
    shown = meaning_of(uids, uid)
    if isinstance(shown, Fold):
        raise unknown_uid(f"[{uid}] is a fold", "open it with ", Way("under", str(uid)))
    if shown.key[0] not in page.documents:
        raise _left_behind(uid)
    if node := uids.places(page).nodes.get(uid):
        return node
    was = f"[{uid}] {shown.role} {quote(shorten(shown.name, locator.LONGEST_NAME))}"
    if shown.record and shown.record.label != shown.name:
        was += f" in {quote(shorten(shown.record.label, 40))}"
    if node := page.controls.get(shown.key):
        now = f"{mention(page, uids, node)} stands there now{_beside(page, node)}"
        raise unknown_uid(f"{was} has changed, and {now}", "check before you act")
    alike = [c for c in page.controls.values() if (c.role, c.name) == (shown.role, shown.name)]
    if shown.record and len(alike) > 1:
        alike = within(page, alike, shown.record.label)
    advice = f"the page now has {candidates(page, uids, alike)}" if alike else "take a snapshot"
    raise unknown_uid(f"{was} is gone or hidden", advice)


def _beside(page: Page, node: Node) -> str:
    now = identities(page).of(node)
    facts = (*now.record.facts.texts, *now.record.facts.values) if now.record else ()
    said = facts or (*list(now.context.values())[:1], *now.subject.title, *now.subject.details)
    return f", by {quote(shorten(' | '.join(said), 200))}" if said else ""


def _left_behind(uid: int) -> CaveError:
    return unknown_uid(f"[{uid}] belongs to an earlier page or another tab", "take a snapshot")
