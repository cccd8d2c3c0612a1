"""Which nodes of a document may look different in the accessibility tree than they did."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import islice

from browse.capture.dom import DISPLAY, Dom

MOST_NODES = 400  # past this, asking for the whole tree is as quick

# These act through styles alone, and the snapshot has every node's styles.
_COSMETIC = ("class", "style", "data-")
_REFERENCES = ("aria-labelledby", "aria-describedby", "aria-errormessage", "aria-owns", "for")
# A change to one of these reaches nodes far from it.
_FAR_REACHING_TAGS = frozenset(("dialog", "base", "map", "area", "legend", "slot"))
_FAR_REACHING_ATTRIBUTES = frozenset(("aria-modal", "aria-owns", "popover", "popovertarget"))
_HOLD_UNSTYLED_NODES = ("select", "canvas")  # the snapshot has no styles for what is in these
_NEAR = 5  # nodes
_GENERATED = ("::before", "::after")
_FIELDS = ("input", "textarea", "select")

Fact = tuple[int, *tuple[Hashable, ...]]  # it starts with its node's id


def differences(old: Dom, new: Dom) -> set[Fact]:
    return _facts(old) ^ _facts(new)


def affected(
    olds: list[Dom], new: Dom, facts: set[Fact], focused: list[int], *, all_fields: bool
) -> set[int] | None:
    """DOM node ids, with their ancestors and whatever they label. None if that cannot be told.

    Between them, `olds` have what each node was before these `facts` came or went.
    """
    changed = {fact[0] for fact in facts}
    changed.update(focused)
    if any(_is_muted(new, new.index_of[each]) for each in focused if each in new.index_of):
        return None  # Chrome disregards an aria-hidden that holds the focus
    if all_fields:
        changed.update(new.ids[index] for index in new.tagged(*_FIELDS))
    if not changed or len(changed) > MOST_NODES:
        return None if changed else set()
    found: set[int] = set()
    for dom, other in (pair for old in olds for pair in ((old, new), (new, old))):
        indexes = {dom.index_of[dom_id] for dom_id in changed if dom_id in dom.index_of}
        if any(_reaches_far(dom, index) for index in indexes):
            return None
        for index in [each for each in indexes if _is_inherited(dom, other, each)]:
            indexes.update(dom.below(index)[: MOST_NODES + 1])
        indexes.update(*[_texts_beside(dom, each) for each in indexes if each])
        # Chrome decides anew whether a table is only layout, from the styles of its cells.
        indexes = _with_ancestors(dom, indexes.union(dom.tagged("table")))
        for _ in range(2):  # a label may hold a node that has a label
            if (related := _related(dom, indexes)) is None:
                return None
            indexes = _with_ancestors(dom, indexes | related)
        found.update(dom.ids[index] for index in indexes)
    return found if len(found) <= MOST_NODES else None


def generated(dom: Dom) -> set[int]:
    return {dom.ids[index] for index in dom.tagged(*_GENERATED)}


def references(attributes: Mapping[str, str]) -> Iterator[str]:
    """The ids of the elements that an element names."""
    for name in attributes.keys() & (*_REFERENCES, "aria-activedescendant"):
        yield from attributes[name].split()


def _facts(dom: Dom) -> set[Fact]:
    """Strings are spelled out, as each snapshot numbers its own."""
    if dom.facts is None:
        ids, text, nodes, boxes = dom.ids, dom.strings.__getitem__, dom.nodes, dom.boxes
        parents = [0, *map(ids.__getitem__, dom.parents[1:])]
        boxed = list(map(ids.__getitem__, boxes.node_index))
        styles = {each: tuple(map(text, each)) for each in set(boxes.styles)}
        lines = dom.text_boxes
        dom.facts = {
            *zip(ids, parents, [0, *ids], map(text, nodes.node_value), strict=False),
            *zip(boxed, map(styles.get, boxes.styles), map(text, boxes.text), strict=True),
            *zip(
                map(boxed.__getitem__, lines.layout_index), lines.start, lines.length, strict=True
            ),
            *((ids[i], *each.items()) for i, each in dom.with_attributes.items()),
            *(
                (ids[i], "chosen")
                for i in (*nodes.input_checked.index, *nodes.option_selected.index)
            ),
            *(
                (ids[index], "holds", text(value))
                for rare in (nodes.input_value, nodes.text_value)
                for index, value in zip(rare.index, rare.value, strict=True)
            ),
        }
    return dom.facts


def _texts_beside(dom: Dom, index: int) -> Iterator[int]:
    """Whether they keep the space at their end depends on what follows it."""
    end = dom.below(index).stop
    before = range(index - 1, max(0, index - _NEAR), -1)
    for near in (before, range(end, min(end + _NEAR, len(dom.ids)))):
        for text in islice(filter(dom.raw_text, near), 1):
            if _block_around(dom, text) == _block_around(dom, index):
                yield text


def _block_around(dom: Dom, index: int) -> int:
    above = dom.ancestors(index)
    return next((i for i in above if dom.style(i, DISPLAY) not in ("", "inline", "ruby")), 0)


def _reaches_far(dom: Dom, index: int) -> bool:
    tag = dom.tag(index)
    if tag in _FAR_REACHING_TAGS or (tag.startswith("::") and tag not in (*_GENERATED, "::marker")):
        return True
    return not _FAR_REACHING_ATTRIBUTES.isdisjoint(dom.attributes(index))


def _is_muted(dom: Dom, index: int) -> bool:
    around = (index, *dom.ancestors(index))
    return any(dom.attributes(each).get("aria-hidden", "").lower() == "true" for each in around)


def _is_inherited(dom: Dom, other: Dom, index: int) -> bool:
    """Whether the node has moved, or has changed an attribute that those below it may feel."""
    if dom.tag(index) in _HOLD_UNSTYLED_NODES:
        return True
    there = other.index_of.get(dom.ids[index])
    if there is None or index == 0:
        return False
    if dom.ids[dom.parents[index]] != other.ids[other.parents[there]]:
        return True
    differing = dom.attributes(index).items() ^ other.attributes(there).items()
    return any(not name.startswith(_COSMETIC) for name, _ in differing)


def _with_ancestors(dom: Dom, indexes: set[int]) -> set[int]:
    found = set(indexes)
    for index in indexes:
        for ancestor in dom.ancestors(index):
            if ancestor in found:
                break
            found.add(ancestor)
    return found


def _related(dom: Dom, indexes: set[int]) -> set[int] | None:
    """What these nodes name or describe, and the labels that name them."""
    names = {dom.attributes(index).get("id") for index in indexes} - {None}
    labels = {index for index in indexes if dom.tag(index) == "label"}
    labelled = {dom.attributes(index).get("for") for index in labels} - {None}
    related: set[int] = set()
    for index, attributes in dom.with_attributes.items() if names or labelled else ():
        if attributes.get("id") in labelled:
            related.add(index)
        for name in _REFERENCES:
            if name in attributes and not names.isdisjoint(attributes[name].split()):
                if name == "aria-owns":
                    return None
                (labels if name == "for" else related).add(index)
    # Chrome decides late whether a label's text is ignored, and may do so when another changes.
    for label in dom.tagged("label") if labels else ():
        related.update((label, *dom.below(label)[: MOST_NODES + 1]))
    related |= labels
    return related
