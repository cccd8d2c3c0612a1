"""Names for controls that have none, from what stands beside them."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from a11y.tree import roles
from a11y.tree.blocks import Trace
from a11y.tree.node import Node
from a11y.tree.prune import HINT
from cavebase.text import clean, letters, shorten

_LONGEST_LABEL = 60
_LONGEST_NEAR = 30
_LEVELS_UP = 4
_SIBLINGS = 6
_BEFORE, _AFTER = -1, 1
_ROWS = roles.CONTAINERS | {"row", "layoutrow", "listitem"}


def name_the_unnamed(own: list[Node], controls: list[Node], trace: Trace) -> None:
    unnamed = [control for control in own if control.control and not control.name]
    if not unnamed:
        return
    around = _Surroundings(controls)
    for control in unnamed:
        markup = ""
        if control.children and control.children[0].role == HINT:
            markup = control.children.pop(0).name
        if control.role == "scrollable" or control.role in roles.CONTAINERS:
            continue
        label = around.label(control) if control.role in roles.INPUTS else ""
        control.name = (
            label
            or _holders_name(control)
            or markup
            or _destination(control)
            or around.near(control)
        )
        if reach := around.reach.get(control):
            trace.ties.append((control, reach[-1]))


def _holders_name(box: Node) -> str:
    """An item that is clicked as a whole names the one box in it."""
    holder = next((each for each in islice(box.ancestors(), 2) if each.control), None)
    if box.role not in roles.TOGGLES or holder is None or holder.role != "clickable":
        return ""
    inside = [each for each in islice(holder.walk(), 1, _SIBLINGS * 2) if each.control]
    return holder.name if inside == [box] else ""


def _destination(link: Node) -> str:
    address = link.url.partition("://")[2].partition("?")[0].rstrip("/")
    if "#" in address or not address:
        anchor = address.partition("#")[2]
        return shorten("#" + anchor, _LONGEST_NEAR) if len(anchor) > 1 else ""
    ending = address.rpartition("/")[2] if "/" in address else "home"
    return shorten(ending, _LONGEST_NEAR)


class _Surroundings:
    def __init__(self, controls: list[Node]) -> None:
        self.reach: dict[Node, list[Node]] = {}  # the blocks that were looked into, outward
        self._places: dict[int, dict[int, int]] = {}
        self._runs: dict[int, int] = {}
        self._fields = Counter(  # that each block holds
            id(holder)
            for control in controls
            if control.role in roles.INPUTS
            for holder in (control, *islice(control.ancestors(), _SIBLINGS * 2))
        )

    def label(self, field: Node) -> str:
        """The words of its own row. A field's stand before it as a rule, and a checkbox's after."""
        is_toggle = field.role in roles.TOGGLES
        usual = _AFTER if is_toggle else _BEFORE
        unit = ""
        for node, parent in self._levels(field):
            texts = {step: self._beside(node, parent, step) for step in (_BEFORE, _AFTER)}
            if not any(texts.values()):
                if None in texts.values() and self._fields[id(parent)] > 1:
                    break
                continue
            if unit and self._is_one_of_like_rows(node, parent):
                break
            if self._fields[id(parent)] > 1:
                level = field.side if is_toggle or field.side == _BEFORE else 0
                step = level or self._run_direction(parent) or usual
            elif all(texts.values()):
                step = (is_toggle and field.side) or usual
            else:
                step = _BEFORE if texts[_BEFORE] else _AFTER
                if step != usual and not is_toggle:  # "EUR", if a label is found further out
                    unit = unit or texts[step] or ""
                    continue
            text = texts[step] or ""
            if is_toggle and step == _BEFORE and self._fields[id(parent)] == 1:
                text = self._title_before(node, parent) or text
            return _if_short(text or unit)
        return _if_short(unit) if self._has_like_rows(field) else ""

    def _is_one_of_like_rows(self, row: Node, parent: Node) -> bool:
        """Whether the next block, too, holds a field and then its words."""
        beside = (
            each for step in (_BEFORE, _AFTER) for each in self._siblings(row, parent, step)[:1]
        )
        return any(
            each.children and self._fields[id(each.children[0])] and _edge_text(each, _BEFORE)
            for each in beside
        )

    def near(self, control: Node) -> str:
        usual = _AFTER if control.role in roles.TOGGLES else _BEFORE
        first = control.side or usual
        for node, parent in self._levels(control):
            for step in (first, -first):
                if text := self._beside(node, parent, step, past_controls=True):
                    return "near " + shorten(text, _LONGEST_NEAR)
        return ""

    def _has_like_rows(self, field: Node) -> bool:
        return any(self._fields[id(parent)] > 1 for _, parent in self._levels(field))

    def _levels(self, node: Node) -> Iterator[tuple[Node, Node]]:
        """Outward, to the edge of its row."""
        reach = self.reach.setdefault(node, [])
        for level, parent in enumerate(islice(node.ancestors(), _LEVELS_UP)):
            reach[level : level + 1] = [parent]
            yield node, parent
            if parent.role in _ROWS:
                return
            node = parent

    def _siblings(self, node: Node, parent: Node, step: int) -> list[Node]:
        if id(parent) not in self._places:
            self._places[id(parent)] = {id(child): at for at, child in enumerate(parent.children)}
        at = self._places[id(parent)].get(id(node), 0)
        if step == _AFTER:
            return parent.children[at + 1 : at + 1 + _SIBLINGS]
        return parent.children[max(0, at - _SIBLINGS) : at][::-1]

    def _beside(
        self, node: Node, parent: Node, step: int, *, past_controls: bool = False
    ) -> str | None:
        """None if a control comes first. The words in another field's block are that field's."""
        for sibling in self._siblings(node, parent, step):
            text = None if self._fields[id(sibling)] else _edge_text(sibling, step, past_controls)
            if text or (text is None and not past_controls):
                return text
        return ""

    def _title_before(self, node: Node, parent: Node) -> str:
        """A setting's title comes before its description."""
        blocks = (each for each in self._siblings(node, parent, _BEFORE) if each.children)
        block = next(blocks, None)
        is_nearest = block and _edge_text(block, _BEFORE) == self._beside(node, parent, _BEFORE)
        return (_edge_text(block, _AFTER) or "") if block and is_nearest else ""

    def _run_direction(self, parent: Node) -> int:
        """Where words and fields take turns, the end that has a field tells which come first."""
        if id(parent) not in self._runs:
            marks = "".join(map(self._mark, parent.children))
            self._runs[id(parent)] = marks.startswith("FT") - marks.endswith("TF")
        return self._runs[id(parent)]

    def _mark(self, node: Node) -> str:
        if self._fields[id(node)]:
            return "F"
        return "T" if node.role != "heading" and _edge_text(node, _AFTER) else ""


def _if_short(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else ""


def _edge_text(node: Node, step: int, past_controls: bool = False) -> str | None:
    """The text at the nearer end of a neighbour, or None if a control stands there."""
    if node.control:
        is_a_rows_title = node.role == "clickable" and node.has_text and past_controls
        return node.name if is_a_rows_title else None
    if node.role == "text":
        return clean(node.name) if letters(node.name) else ""
    for child in node.children[::step][:_SIBLINGS]:
        if (text := _edge_text(child, step, past_controls)) != "":
            return text
    return ""
