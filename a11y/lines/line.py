"""The view as a tree of lines."""

from collections.abc import Iterator
from enum import Enum
from typing import Literal

from a11y.tree.node import Key, Node
from a11y.tree.roles import TRANSPARENT


class Bar(Enum):
    """The ` | ` between cells, or between blocks that share a line."""

    BAR = "|"


BAR = Bar.BAR
Part = str | Node | Bar  # a string is page text, not yet quoted
Kind = Literal["text", "heading", "row", "header", "code", "options", "container", "group"]


class Line:
    """A group prints nothing itself. A heading's children are its section, and are not indented."""

    __slots__ = ("children", "item", "kind", "level", "node", "parent", "parts", "size")

    def __init__(
        self, kind: Kind, node: Node, parts: list[Part], children: list["Line"] | None = None
    ) -> None:
        self.kind = kind
        self.node = node  # the block that it came from
        self.parts = parts
        self.children: list[Line] = children or []
        self.parent: Line | None = None
        self.level = 0
        self.item = False  # one of a list's items
        self.size = 0  # printed lines here and below; set by `link`

    def __repr__(self) -> str:
        return f"<{self.kind} {self.text()!r}>"

    @property
    def indents(self) -> bool:
        return self.kind not in ("heading", "group")

    def with_parts(self, parts: list[Part], children: list["Line"] | None = None) -> "Line":
        line = Line(self.kind, self.node, parts, children)
        line.level, line.item, line.parent = self.level, self.item, self.parent
        return line

    def copy(self) -> "Line":
        return self.with_parts(self.parts, self.children.copy())

    def walk(self) -> Iterator["Line"]:
        stack = [self]
        while stack:
            line = stack.pop()
            yield line
            if line.children:
                stack.extend(reversed(line.children))

    def ancestors(self) -> Iterator["Line"]:
        line = self.parent
        while line is not None:
            yield line
            line = line.parent

    def controls(self) -> list[Node]:
        return [part for part in self.parts if isinstance(part, Node) and part.control]

    def text(self) -> str:
        """Its words, with the names and values of its controls."""
        return " ".join(filter(None, map(words_of, self.parts)))

    def seen_text(self) -> str:
        """Without what is marked as transparent. The mark holds to the end of its block."""
        seen, is_marked = [], False
        for part in self.parts:
            if isinstance(part, str):
                seen.append("" if is_marked else part)
            else:
                is_marked = isinstance(part, Node) and (
                    part.role == TRANSPARENT or TRANSPARENT in part.states
                )
                seen.append("" if is_marked else words_of(part))
        return " ".join(filter(None, seen))

    def length(self) -> int:
        return sum(len(words_of(part)) + 1 for part in self.parts)


def words_of(part: Part) -> str:
    if isinstance(part, str):
        return part
    if isinstance(part, Bar):
        return ""
    if part.value or part.error or part.options:
        return " ".join(filter(None, (part.name, part.value, part.error, *part.options)))
    return part.name


def link(root: Line) -> Line:
    """Set parents and sizes."""
    lines = list(root.walk())
    for line in reversed(lines):
        line.size = bool(line.parts)
        for child in line.children:
            child.parent = line
            line.size += child.size
    return root


LineKey = tuple[Key, int]  # a line's block, and which of that block's lines it is


class LazyKeys(dict[Line, LineKey]):
    """`keys_of`, worked out when a key is first looked up: a view with no fold needs none."""

    def __init__(self, root: Line) -> None:
        self._root = root

    def __missing__(self, line: Line) -> LineKey:
        if self:
            raise KeyError(line)
        self.update(keys_of(self._root))
        return self[line]


def keys_of(root: Line) -> dict[Line, LineKey]:
    """Addresses that hold from one look at a page to the next."""
    seen: dict[Key, int] = {}
    keys = {}
    for line in root.walk():
        seen[line.node.key] = nth = seen.get(line.node.key, -1) + 1
        keys[line] = (line.node.key, nth)
    return keys
