"""A PDF as a tree like Chrome's own, so that views, queries and handles need know nothing of it."""

from itertools import groupby

import msgspec

from a11y.tree.payload import Nodes, Property, RawNode, Text, Value
from cavebase.pdf.document import GAPS, Block, Page, Pdf

FIRST_ID = 2**30  # of nodes for which no element stands


def tree_of(content: Pdf | str, root_id: int, title: str, url: str) -> bytes:
    """`content` is the document, or the reason why there is none."""
    tree = _Tree()
    if isinstance(content, str):
        children = [tree.holding("alert", content)]
    else:
        children = [each for n, page in enumerate(content.pages, 1) for each in tree.page(n, page)]
    root = RawNode(
        "root",
        role=Text("RootWebArea"),
        name=Text(title),
        properties=(Property("url", Value(url)),),
        children=tuple(children),
        dom_id=root_id,
    )
    return msgspec.json.encode(Nodes([root, *tree.nodes]))


class _Tree:
    def __init__(self) -> None:
        self.nodes: list[RawNode] = []

    def page(self, number: int, page: Page) -> list[str]:
        """Only a page's own heading has the first level, so no text can pass for one."""
        ids = [self._heading(f"Page {number}", 1)]
        if page.gap:
            ids.append(self._add("image", GAPS[page.gap]))
        for is_table, blocks in groupby(page.blocks, key=lambda block: block.kind == "row"):
            parts = list(map(self._block, blocks))
            ids += [self._add("table", "", parts)] if is_table and len(parts) > 1 else parts
        return ids

    def holding(self, role: str, text: str) -> str:
        return self._add(role, "", [self._add("StaticText", text)] if text else [])

    def _block(self, block: Block) -> str:
        if block.kind == "row":
            return self._add("row", "", [self.holding("cell", cell) for cell in block.cells])
        if block.kind == "heading":
            return self._heading(block.cells[0], 2)
        return self.holding("paragraph", block.cells[0])

    def _heading(self, text: str, level: int) -> str:
        made = self.holding("heading", text)
        self.nodes[-1].name = Text(text)
        self.nodes[-1].properties = (Property("level", Value(level)),)
        return made

    def _add(self, role: str, name: str, children: list[str] | None = None) -> str:
        number = len(self.nodes)
        node = RawNode(str(number), role=Text(role), name=Text(name), dom_id=FIRST_ID + number)
        node.children = tuple(children or ())
        self.nodes.append(node)
        return node.id
