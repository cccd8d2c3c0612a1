"""From a uid or a description to the node that it means now, or the reason why it means none."""

from a11y.identity import locator
from a11y.identity.uids import NO_UID, Draft, Fold, Shown, Uids
from a11y.page import Page
from a11y.render.printer import Printer
from a11y.tree.node import Node
from browse.errors import ActionFailed
from cavebase.advice import Advice, Way
from cavebase.errors import CaveError
from cavebase.steps import Locator, read_target
from cavebase.text import quote, shorten

Target = int | Locator | Node  # a node is one that an action found for itself

_MOST_CANDIDATES = 6
_LONGEST_NAME = 60


class NotThere(ActionFailed):
    """A description matches nothing yet, which waiting may mend."""


def read_uid(text: str) -> int:
    if not (text.strip() and isinstance(uid := read_target(text), int)):
        raise unknown_uid(f"{text[:40]!r} is not a uid", "use a number from the last snapshot")
    return uid


def locate(page: Page, uids: Uids, target: Target, preferred: frozenset[str] = frozenset()) -> Node:
    if isinstance(target, int):
        return _by_uid(page, uids, target)
    if isinstance(target, Node):
        found = page.controls.get(target.key, target)
        if found.name != target.name:
            raise ActionFailed(f"{quote(target.name)} changed before it was reached", "try again")
        return found
    nodes = locator.matches(page, target, preferred)
    if len(nodes) > 1:
        raise ActionFailed(
            f"{target} matches {len(nodes)} elements: {candidates(page, uids, nodes)}",
            'use a uid, or add in "TEXT OF ITS ROW"',
        )
    if not nodes:
        raise NotThere(f"nothing matches {target}", "take a snapshot")
    return nodes[0]


def no_match(page: Page, uids: Uids, target: Locator) -> ActionFailed:
    alike = locator.look_alikes(page, target, 3)
    advice = f"the closest: {candidates(page, uids, alike)}" if alike else "take a snapshot"
    return ActionFailed(f"nothing matches {target}", f"{advice}")


def meaning_of(uids: Uids, uid: int) -> Shown | Fold:
    if uid == NO_UID:
        raise unknown_uid(
            "[0] marks the controls of a stored page", "take a snapshot for live uids"
        )
    if uid > uids.last:
        raise unknown_uid(f"[{uid}] was never shown in this session", "take a snapshot")
    if uid not in uids.meanings:
        raise _left_behind(uid)
    return uids.meanings[uid]


def mention(page: Page, uids: Uids, node: Node) -> str:
    """`[7] button "Save"`. It hands out a uid if the node has none."""
    short = Node(node.role, shorten(node.name.strip() or node.text(), _LONGEST_NAME), node.key)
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
    listed = []
    for node in nodes[:_MOST_CANDIDATES]:
        around = locator.surroundings(page, node)
        place = f" in {quote(shorten(around, 40))}" if around and around != node.name else ""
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
    was = f"[{uid}] {shown.identity.role} {quote(shorten(shown.identity.name, _LONGEST_NAME))}"
    if (record := shown.identity.record) and record.label != shown.identity.name:
        was += f" in {quote(shorten(record.label, 40))}"
    node = page.controls.get(shown.key) or page.elements.get(shown.key)
    if node is None:
        raise unknown_uid(f"{was} is gone or hidden", f"{_successors(page, uids, shown)}")
    if uids.current(page, node) != uid:
        now = candidates(page, uids, [node])
        raise unknown_uid(f"{was} has changed, and {now} stands there now", "check before you act")
    return node


def _successors(page: Page, uids: Uids, shown: Shown) -> str:
    old = shown.identity
    alike = [c for c in page.controls.values() if (c.role, c.name) == (old.role, old.name)]
    if old.record and len(alike) > 1:
        alike = [c for c in alike if locator.surroundings(page, c) == old.record.label]
    return f"the page now has {candidates(page, uids, alike)}" if alike else "take a snapshot"


def _left_behind(uid: int) -> CaveError:
    return unknown_uid(f"[{uid}] belongs to an earlier page or another tab", "take a snapshot")
