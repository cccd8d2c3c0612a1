"""Lays the tree out as lines: a paragraph, row or list item is one line, with controls inline."""

import re

from a11y.lines import sections, tables
from a11y.lines.inline import finish, join, merge_link_runs
from a11y.lines.line import BAR, Line, Part
from a11y.tree import roles
from a11y.tree.node import Node
from cavebase.text import repeats

_SHORT_BLOCK = 160  # characters
_LONGEST_ITEM = 600
_OPTIONS_A_LINE = 12
_PICTURES = frozenset(("iframe", "img", "canvas", "video", "audio", "math")) | roles.GAUGES
_MARKER = re.compile(r"\w{1,4}\.")  # of an ordered list
_INLINE = roles.INLINE | {"generic"}


def lay_out(root: Node) -> Line:
    """The lines are not linked yet. It changes no node and no line that an earlier look has."""
    return Line("group", root, [], sections.nest(flow(root)))


def flow(node: Node) -> list[Line]:
    """The lines of a node's content."""
    children = node.children
    if len(children) == 1 and children[0].role == "text" and "\n" not in children[0].name:
        if not children[0].states:
            text = " ".join(children[0].name.split())
            return [Line("text", node, [text])] if text else []
    state = _Flow(node)
    state.add(children)
    state.end_line()
    return merge_link_runs(state.lines)


class _Flow:
    def __init__(self, block: Node) -> None:
        self.lines: list[Line] = []
        self._block = block
        self._parts: list[Part] = []
        self._marked = False

    def add(self, nodes: list[Node]) -> None:
        for node in nodes:
            role = node.role
            if role == "text":
                self._mark(node)
                self._text(node.name)
            elif role == "break":
                self.end_line()
            elif node.control and node.block and node.lines is not None:
                self.end_line()
                node.lines = node.lines or _Flow(self._block).of_control(node)
                self.lines += node.lines
            elif node.control:
                self.of_control(node)
            elif role in _PICTURES and not node.children:
                self._parts.append(node)
            elif not node.block and role in _INLINE and not node.states:
                self.add(node.children)
            else:
                self.end_line()
                self.lines += _block(node)

    def end_line(self, children: list[Line] | None = None) -> None:
        if self._parts and (parts := finish(self._parts)):
            line = Line("text", self._block, parts, children)
            if isinstance(parts[0], Node) and parts[0].level and len(parts) == 1:
                line.kind, line.level = "heading", parts[0].level
            self.lines.append(line)
        self._parts, self._marked = [], False

    def _mark(self, text: Node) -> None:
        if roles.TRANSPARENT in text.states and text.name.strip() and not self._marked:
            self._parts.append(Node(roles.TRANSPARENT, "", text.key))
            self._marked = True

    def _text(self, text: str) -> None:
        first, *rest = text.split("\n")
        self._parts.append(first)
        for piece in rest:
            self.end_line()
            self._parts.append(piece)

    def of_control(self, control: Node) -> list[Line]:
        inside = flow(control) if control.children else []
        if len(control.listed or control.options) > _OPTIONS_A_LINE:
            inside = _option_lines(control)
        holds_lines = control.role in ("listbox", "scrollable") or control.role in roles.CONTAINERS
        holds_lines |= control.role == "treeitem" and "expanded" in control.states
        beside = [] if holds_lines else join(inside, _SHORT_BLOCK)
        if control.block or (inside and not beside) or control.level:
            self.end_line()
        self._parts.append(control)
        if beside:
            self._parts += [" ", *beside]
        elif inside:
            self.lines.append(Line("container", control, self._parts, sections.nest(inside)))
            self._parts = []
        if control.block or control.level:
            self.end_line()
        return self.lines


def _block(node: Node) -> list[Line]:
    if node.lines == []:
        node.lines = _lines_of(node)
    return _lines_of(node) if node.lines is None else node.lines


def _lines_of(node: Node) -> list[Line]:
    role = node.role
    if role == "pre":
        return _code(node)
    if role in ("row", "layoutrow"):
        return tables.rows([node], flow)
    if role in roles.TABLES:
        return _container(node, tables.table(node, flow, _block))
    lines = _definitions(node) if role == "definitions" else flow(node)
    if role == "heading":
        return _heading(node, lines)
    if role == "listitem":
        return _item(node, lines)
    if role in roles.CONTAINERS or (node.name and role in roles.CONTAINERS_IF_NAMED):
        return _container(node, lines)
    if node.name and role in ("img", "generic") and lines:
        lines = _with_label(node, lines)
    if role not in ("list", "definitions") and len(lines) > 1 and not _is_whole_body(node):
        limit = _LONGEST_ITEM if role == "paragraph" else _SHORT_BLOCK
        if parts := join(lines, limit, records_apart=role != "paragraph"):
            lines = [Line("text", node, parts)]
    return _group(node, lines)


def _is_whole_body(node: Node) -> bool:
    parent = node.parent
    return parent is not None and parent.role in ("page", "iframe") and len(parent.children) == 1


def _group(node: Node, lines: list[Line]) -> list[Line]:
    if len(lines) > 1 or (lines and node.states):
        return [Line("group", node, [], sections.nest(lines))]
    return lines


def _container(node: Node, lines: list[Line]) -> list[Line]:
    if not lines:
        return [Line("container", node, [node])] if node.role in roles.DIALOGS else []
    if len(lines) == 1 and lines[0].kind == "container" and lines[0].node.role == node.role:
        if not node.name or lines[0].node.name:
            return lines
    head = node
    first = next(line for line in lines[0].walk() if line.parts)
    if node.name and first.kind == "text" and first.parts == [node.name] and first is lines[0]:
        lines = lines[1:] + first.children  # a legend or caption
    elif node.name and first.kind == "heading" and repeats(node.name, first.text()):
        if node.role in roles.CONTAINERS_IF_NAMED:
            return _group(node, lines)
        if node.role not in roles.DIALOGS:
            head = Node(node.role, "", node.key)
    return [Line("container", node, [head], sections.nest(lines))]


def _with_label(node: Node, lines: list[Line]) -> list[Line]:
    """A picture made of text, such as a row of stars, says more in its label."""
    if len(lines) > 1 or lines[0].kind != "text" or repeats(node.name, lines[0].text()):
        return lines
    if node.role == "generic" and any(char.isalnum() for char in lines[0].text()):
        return lines
    label = Node("img", node.name, node.key)
    return [lines[0].with_parts([label, *lines[0].parts], lines[0].children)]


def _heading(node: Node, lines: list[Line]) -> list[Line]:
    parts: list[Part] = join(lines, None) if lines else [node.name] if node.name else []
    if not parts:
        return lines
    heading = Line("heading", node, parts)
    heading.level = node.level
    return [heading]


def _item(node: Node, lines: list[Line]) -> list[Line]:
    if not lines or (len(lines) == 1 and _is_only_a_marker(node, lines[0])):
        return []
    if len(lines) > 1 and _MARKER.fullmatch(lines[0].text()) and lines[1].kind == "group":
        lines[1:2] = lines[1].children
    if len(lines) > 1 and _MARKER.fullmatch(lines[0].text()) and lines[1].kind == "text":
        lines[:2] = [
            lines[1].with_parts(finish([*lines[0].parts, " ", *lines[1].parts]), lines[1].children)
        ]
    nested = len(lines) > 1 and any(each.role in ("list", "listitem") for each in _below(node))
    if not nested and (parts := join(lines, _LONGEST_ITEM)):
        lines = [Line("text", node, parts)]
    elif nested and lines[0].kind == "text" and not lines[0].children:
        lines = [Line("text", node, lines[0].parts, sections.nest(lines[1:]))]
    (item := _group(node, lines)[0].copy()).item = True
    return [item]


def _is_only_a_marker(item: Node, line: Line) -> bool:
    first = item.children[0].name  # Chrome ends a marker, unlike a short word, with a space
    return first.endswith(". ") and line.parts == [first.strip()] and bool(_MARKER.match(first))


def _below(node: Node) -> list[Node]:
    return [each for child in node.children for each in (child, *child.children)]


def _definitions(node: Node) -> list[Line]:
    """A term and its definition share a line, as a row's cells do."""
    lines: list[Line] = []
    term: Line | None = None
    wrapped = (c.children if c.role == "generic" and not c.control else [c] for c in node.children)
    for child in (each for group in wrapped for each in group):
        inside = flow(child if child.role in ("term", "definition") else child.inside("generic"))
        if child.role == "term" and (parts := join(inside, None)):
            lines.append(term := Line("text", child, parts))
        elif child.role != "definition" or term is None:
            lines += inside
        elif not term.children and (parts := join(inside, _LONGEST_ITEM)):
            term.parts = [*term.parts, BAR, *parts]
        else:
            term.children += sections.nest(inside)
    return lines


def _code(node: Node) -> list[Line]:
    rows: list[list[Part]] = [[]]
    _gather_code(node, rows)
    lines = []
    for row in rows:
        if all(isinstance(part, str) for part in row):
            lines.append(Line("code", node, ["".join(map(str, row)).rstrip()]))
        else:
            lines.append(Line("text", node, finish(row)))
    filled = [at for at, line in enumerate(lines) if line.parts not in ([], [""])]
    kept = [line for line in lines[filled[0] : filled[-1] + 1] if line.parts] if filled else []
    return [Line("group", node, [], kept)] if len(kept) > 1 else kept


def _gather_code(node: Node, rows: list[list[Part]]) -> None:
    for child in node.children:
        if child.role == "text":
            first, *rest = child.name.split("\n")
            rows[-1].append(first)
            rows += [[piece] for piece in rest]
        elif child.role == "break":
            rows.append([])
        else:
            if child.block and any(rows[-1]):
                rows.append([])
            if child.control:
                rows[-1].append(child)
            _gather_code(child, rows)
            if child.block and any(rows[-1]):
                rows.append([])


def _option_lines(select: Node) -> list[Line]:
    options = select.listed = select.listed or select.options
    select.options = ()
    lines = []
    for at in range(0, len(options), _OPTIONS_A_LINE):
        some = Node("options", "", select.key)
        some.options = options[at : at + _OPTIONS_A_LINE]
        lines.append(Line("options", select, [some]))
    return lines
