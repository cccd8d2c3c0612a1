"""Reads a page again but for the untouched rows of its long lists, or finds that it cannot."""

from collections.abc import Iterator
from math import isclose
from typing import NamedTuple

from msgspec import structs

from a11y.lines.long_lists import Run
from browse.capture import dom_changes, skeleton
from browse.capture.dom import FILL, Dom
from browse.capture.fingerprint import Fingerprint
from browse.capture.long_lists import LongLists
from browse.capture.patch import patched
from browse.capture.reading import Reactions, Reading, focus_holders, with_layout
from browse.capture.skeleton import Item, Unfit
from browse.redaction import Secrets

_SLACK = 0.5  # pixels; far down a page, positions are rounded


class Rest(NamedTuple):
    """All of the main frame but some runs of rows."""

    lists: LongLists
    runs: list[Run]
    items: list[Item]
    reading: Reading
    sent: dict[str, bytes]  # the nodes that Chrome has been asked for since
    is_patched: bool = False  # in the last reading

    @classmethod
    def first(cls, lists: LongLists) -> "Rest":
        return cls(lists, lists.runs, lists.items, lists.rest, {})


async def reread(last: Rest, fingerprint: Fingerprint, secrets: Secrets) -> Rest:
    lists, whole, frame = last.lists, last.lists.whole, last.reading.frame
    now, first = fingerprint.frames.get(whole.tree.document), whole.fingerprint
    if not now or now.opaque or now.has_long_text or now.setting != first.setting:
        raise Unfit
    if whole.tree.document in secrets.fields:  # only a whole tree is cleared of them
        raise Unfit
    reactions = Reactions(frame, fingerprint)
    fields_changed = (now.values, now.hidden_state) != (first.values, first.hidden_state)
    mark, _, ids = lists.mark
    told = await skeleton.ask(frame, ids, "skeleton", mark, last.runs, fields_changed, now.styles)
    before, old = _with_opened_rows(last, told.runs)
    items = await skeleton.with_pseudos(frame.session, told, ids, before)
    dom = skeleton.dom_of(items, told.frame)
    new = Reading(frame, structs.replace(old.tree), dom, None, now, *await reactions.read())
    if _reaches_the_rows(lists, told.runs, new):
        raise Unfit
    all_fields = now.hidden_state != old.fingerprint.hidden_state
    focus = await focus_holders(old, now)
    if (stale := dom_changes.affected(old.dom, dom, focus, all_fields=all_fields)) is None:
        raise Unfit
    sent = last.sent.copy()
    if stale:
        if not (tree := await patched(frame.session, old.tree, stale, secrets.hide_in_json, sent)):
            raise Unfit
        new = new._replace(tree=tree)
    new = with_layout(new, old, secrets)
    if lists.has_muted and new.tree.layout.modals != whole.tree.layout.modals:
        raise Unfit
    new.tree.layout = lists.with_counts(new, told.runs)
    return Rest(lists, told.runs, items, new, sent, bool(stale))


def _with_opened_rows(last: Rest, runs: list[Run]) -> tuple[list[Item], Reading]:
    """The last reading, with the rows that have been touched since, as they were at first."""
    lists, old = last.lists, last.reading
    if runs == last.runs:
        return last.items, old
    ids = lists.whole.dom.ids
    opened = {ids[lists.edges(run)[1]]: lists.opened(run, runs) for run in last.runs}
    items = [each for item in last.items for each in (*opened.get(item.id, ()), item)]
    nodes = lists.nodes_of([item for each in opened.values() for item in each]) | old.tree.nodes
    dom = skeleton.dom_of(items, (old.dom.width, *old.dom.viewport[:2]))
    return items, old._replace(dom=dom, tree=structs.replace(old.tree, nodes=nodes))


def _reaches_the_rows(lists: LongLists, runs: list[Run], new: Reading) -> bool:
    """Whether something has changed that rows can feel without being touched."""
    first, dom = lists.whole.dom, new.dom
    for dom_id in _listened_to_anew(lists.whole, new):
        if dom_id in lists.above or lists.is_in(runs, first.index_of.get(dom_id)):
            return True
    if any(lists.is_in(runs, first.by_id.get(name)) for _, name in dom_changes.references(dom)):
        return True
    if any(_styles(first, dom_id) != _styles(dom, dom_id) for dom_id in lists.above):
        return True
    for run in runs:
        edges = [first.ids[index] for index in lists.edges(run)]
        if not all(each in dom.index_of for each in edges):
            return True
        was, now = ([*_measures(each, edges, across=lists.clips)] for each in (first, dom))
        same = (isclose(one, other, abs_tol=_SLACK) for one, other in zip(was, now, strict=False))
        if len(was) != len(now) or not all(same):
            return True
    return False


def _listened_to_anew(first: Reading, new: Reading) -> Iterator[int]:
    if first.listeners != new.listeners:
        every = first.listeners.keys() | new.listeners.keys()
        yield from (i for i in every if first.listeners.get(i) != new.listeners.get(i))
    yield from (target for _, target in {*first.pairs} ^ {*new.pairs})


def _styles(dom: Dom, dom_id: int) -> list[str] | None:
    if (index := dom.index_of.get(dom_id)) is None:
        return None
    count = len(dom.boxes.styles[dom.box_of[index]]) if index in dom.box_of else 0
    return [dom.style(index, which) for which in range(count) if which != FILL]


def _measures(dom: Dom, edges: list[int], *, across: bool) -> Iterator[float]:
    """The height of the rows between two others, and if need be where those two's parts stand."""
    above, below = (dom.index_of[each] for each in edges)
    yield dom.bounds(below)[1] - dom.bounds(above)[1]
    for index in (*dom.family(above), *dom.family(below)) if across else ():
        if not dom.tag(index).startswith(("#", "::")):
            yield from dom.bounds(index)[::2]
