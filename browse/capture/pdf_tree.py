"""A PDF as a tree like Chrome's own, so that views, queries and handles need know nothing of it."""

from itertools import groupby

import msgspec

from a11y.tree.payload import PDF_PAGE_IDS, Nodes, Property, RawNode, Text, Value
from cavebase.pdf.document import GAPS, Block, Page, Pdf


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
        self._first_id = PDF_PAGE_IDS

    def page(self, number: int, page: Page) -> list[str]:
        """Only a page's own heading has the first level, so no text can pass for one."""
        self._first_id = PDF_PAGE_IDS * number
        ids = [self._heading(f"Page {number}", 1)]
        if page.gap:
            ids.append(self._add("image", GAPS[page.gap]))
        for is_table, blocks in groupby(page.blocks, key=lambda block: block.kind == "row"):
            alike = list(blocks)
            is_headed = is_table and _names_columns(alike)
            parts = [self._block(each, is_headed and each is alike[0]) for each in alike]
            ids += [self._add("table", "", parts)] if is_table and len(parts) > 1 else parts
        return ids

    def holding(self, role: str, text: str) -> str:
        return self._add(role, "", [self._add("StaticText", text)] if text else [])

    def _block(self, block: Block, is_header: bool) -> str:
        if block.kind == "row":
            role = "columnheader" if is_header else "cell"
            return self._add("row", "", [self.holding(role, cell) for cell in block.cells])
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
        node = RawNode(str(number), role=Text(role), name=Text(name))
        node.dom_id, node.children = self._first_id + number, tuple(children or ())
        self.nodes.append(node)
        return node.id


def _names_columns(rows: list[Block]) -> bool:
    """A first row with no numbers, above rows that all have some."""
    has_digits = [any(map(str.isdigit, "".join(row.cells))) for row in rows[:4]]
    return len(rows) > 2 and not has_digits[0] and all(has_digits[1:])
