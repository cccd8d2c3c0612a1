"""What the accessibility tree says of a DOM snapshot's nodes, by their index."""

from bisect import bisect_left, insort

from a11y.tree import roles
from a11y.tree.payload import Frame, RawNode
from browse.capture.dom import Dom

_CONTROL_ROLES = roles.CONTROLS | {
    raw for raw, role in roles.RENAMED.items() if role in roles.CONTROLS
}
_HOLD_ITEMS = ("listbox", "treeitem")
_DEEPEST = 12  # levels within a control


class Spoken:
    def __init__(self, dom: Dom, frame: Frame) -> None:
        self._dom = dom
        index_of = dom.index_of
        self.nodes = {index_of[n.dom_id]: n for n in frame.nodes.values() if n.dom_id in index_of}
        self.controls = {
            index: node
            for index, node in self.nodes.items()
            if node.role.value in _CONTROL_ROLES and not node.ignored
        }
        self._in_order = sorted(self.controls)
        self.in_chromes_tree = sorted(self.nodes)

    def add(self, nodes: dict[int, RawNode]) -> None:
        self.nodes |= nodes
        for index, node in nodes.items():
            if node.role.value in _CONTROL_ROLES:
                self.controls[index] = node
                insort(self._in_order, index)

    def controls_in(self, index: int) -> list[int]:
        """The node too, if it is one."""
        order = self._in_order
        return order[bisect_left(order, index) : bisect_left(order, self._dom.below(index).stop)]

    def control_around(self, index: int) -> int | None:
        for each in self._dom.nearest_ancestors(index, _DEEPEST):
            if each in self.controls:
                return None if self.controls[each].role.value in _HOLD_ITEMS else each
        return None

    def is_in_a_control(self, index: int) -> bool:
        return self.control_around(index) is not None

    def is_exposed(self, index: int) -> bool:
        return index in self.nodes and not self.nodes[index].ignored

    def says_something(self, index: int) -> bool:
        is_named = self.is_exposed(index) and bool(self.nodes[index].name.value.strip())
        return is_named or index in self.controls
