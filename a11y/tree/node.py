"""The pruned tree: text, controls, and the blocks that give them structure."""

from collections.abc import Iterator
from typing import Any

Key = tuple[str, int]  # the document, and the DOM node within it

MAX_DEPTH = 100  # deeper content is flattened, so that every later step may recurse


class Node:
    __slots__ = (
        *("block", "children", "control", "error", "has_text", "key", "level", "name", "options"),
        *("parent", "role", "states", "url", "value"),
        *("covers", "faint", "lines", "listed", "side"),
    )

    def __init__(self, role: str, name: str, key: Key, *, block: bool = False) -> None:
        self.role = role
        self.name = name  # of a text node, its text with the spaces at its ends
        self.key = key
        self.block = block
        self.control = False
        self.has_text = False  # of a control: its name is not only a picture's
        self.faint = False  # it does not show now, but may once it is scrolled to or pointed at
        self.covers = False  # of a dialog: the page behind it is out of reach
        self.side = 0  # of a control: whether the words level with it are before (-1) or after (1)
        self.children: list[Node] = []
        self.parent: Node | None = None
        self.value = ""
        self.states: tuple[str, ...] = ()
        self.options: tuple[str, ...] = ()
        self.listed: tuple[str, ...] = ()  # the options, once they have lines of their own
        self.lines: list[Any] | None = None  # of a block that later looks may take over
        self.error = ""
        self.url = ""
        self.level = 0  # of a heading, or of a control that holds one

    def __repr__(self) -> str:
        return f"<{self.role} {self.name!r}>"

    def adopt(self, children: list["Node"]) -> None:
        self.children = children
        for child in children:
            child.parent = self

    def inside(self, role: str) -> "Node":
        """A stand-in parent, for laying this node out alone. It keeps its true parent."""
        holder = Node(role, "", self.key)
        holder.children = [self]
        return holder

    def bare_copy(self) -> "Node":
        """The same element without its content, for printing it in a shorter form."""
        copy = Node(self.role, self.name, self.key)
        for slot in self.__slots__:
            setattr(copy, slot, getattr(self, slot))
        copy.children = []
        return copy

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in reading order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            if node.children:
                stack.extend(reversed(node.children))

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def text(self) -> str:
        """The visible words below this node."""
        pieces = (
            node.name if node.role == "text" else f" {node.name} " if node.control else " "
            for child in self.children
            for node in child.walk()
        )
        return " ".join("".join(pieces).split())
