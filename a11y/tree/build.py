"""Raw nodes become one tree: frames stitched in, wrappers dropped, controls marked."""

from collections.abc import Iterable

from a11y.tree import grids, prune, roles
from a11y.tree.blocks import LARGE, Entangled, Trace, with_ancestors
from a11y.tree.node import MAX_DEPTH, Node
from a11y.tree.overlay import Overlay
from a11y.tree.payload import Frame, RawNode
from a11y.tree.states import MASKED, Properties, properties_of, states_of, value_of
from cavebase.text import clean, visible

_OPAQUE = roles.FIELDS - {"combobox"}  # what is inside is the browser's own machinery
_NO_PROPERTIES: Properties = {}


def build(frames: list[Frame], trace: Trace) -> Node:
    used = {0}
    root = _Builder(frames, 0, used, trace).document(0)
    # A tree saved without its layout does not say where its frames belong.
    for number in range(len(frames)):
        if number not in used and not frames[0].layout.frames:
            frame = _Builder(frames, number, used, Trace()).document(1)
            frame.role = "iframe"
            root.adopt([*root.children, frame])
    return root


class _Builder:
    def __init__(self, frames: list[Frame], number: int, used: set[int], trace: Trace) -> None:
        used.add(number)
        self._frames, self._used, self._trace = frames, used, trace
        self._offered = trace.offered
        self._frame = frames[number]
        self._layout = self._frame.layout
        self._nodes = self._frame.nodes
        self._name = self._frame.document
        self._unvisited = (Overlay if trace.offered else Overlay.flattened)(self._nodes)
        self._unvisited.update(self._layout.grafts)
        self._unvisited.pop(self._frame.root, None)
        self._by_dom_id = trace.built
        self._tables: list[Node] = []
        self._relations: list[tuple[Node, Properties, str]] = []

    def document(self, depth: int) -> Node:
        raw = self._nodes.get(self._frame.root) or RawNode("")
        root = Node("page", clean(raw.name.value), (self._name, raw.dom_id), block=True)
        properties = properties_of(raw)
        root.url = str(properties.get("url", ""))
        root.adopt(self._children(raw, depth))
        if not properties.get("editable"):
            self._trace.large.add(raw.id)
        else:  # designMode, as in editors that live in a frame
            editor = Node("textbox", root.name, root.key, block=True)
            editor.control, editor.value = True, root.text()
            root.adopt([editor])
        grids.join_headers(self._tables, self._trace)
        self._relate()
        return root

    def _relate(self) -> None:
        trace = self._trace
        for control, properties, description in self._relations:
            related = prune.related_to(control, properties)
            trace.ties += [(control, dom_id) for dom_id in related]
            if related and trace.taken and any(map(self._meets_what_is_taken, related)):
                raise Entangled
            prune.absorb_relations(control, properties, description, self._by_dom_id)

    def _meets_what_is_taken(self, dom_id: int) -> bool:
        if node := self._by_dom_id.get(dom_id):
            names: Iterable[str] = (str(each.key[1]) for each in node.walk())
        else:
            names = with_ancestors(self._nodes, [str(dom_id)])
        return any(name in self._offered for name in names)

    def _children(self, raw: RawNode, depth: int) -> list[Node]:
        out: list[Node] = []
        if depth < MAX_DEPTH:
            offered = self._offered
            for child in self._unseen(raw):
                if offered and (block := offered.get(child.id)):
                    out.append(block)
                    self._trace.taken.append(block)
                else:
                    self._visit(child, depth + 1, out)
        elif depth == MAX_DEPTH:
            self._trace.is_flattened = True
            self._flatten(raw, out)
        for dom_id in self._layout.roleless_by_parent.get(raw.dom_id, ()):
            if raw.is_visible:
                out.append(self._roleless(dom_id, ""))
        if raw.dom_id in self._layout.grafts_last:
            self._graft(self._layout.grafts_last[raw.dom_id], depth + 1, out)
        if raw.dom_id in self._layout.unspoken_last:
            out += self._unspoken(raw, self._layout.unspoken_last[raw.dom_id])
        return out

    def _graft(self, ids: list[str], depth: int, out: list[Node]) -> None:
        for each in ids:
            nodes: list[Node] = []
            if raw := self._unvisited.pop(each, None):
                self._add(raw, depth, nodes)
            if nodes and not self._layout.joints.get(nodes[0].key[1]):
                space = Node("text", " ", nodes[0].key)  # or its digits could run into others
                nodes = [space, *nodes, space.bare_copy()] if not nodes[0].block else nodes
            out += nodes

    def _unspoken(self, beside: RawNode, texts: list[tuple[str, bool]]) -> list[Node]:
        key = (self._name, -beside.dom_id)  # no element stands for them
        nodes = []
        for text, is_block in texts:
            nodes.append(Node("generic" if is_block else "inline", "", key, block=is_block))
            nodes[-1].adopt([Node("text", f" {text} ", key)])
        return nodes

    def _unseen(self, raw: RawNode) -> list[RawNode]:
        """A child id may name no node, and a damaged tree may name one twice."""
        take = self._unvisited.pop
        return [node for child in raw.children if (node := take(child, None))]

    def _flatten(self, raw: RawNode, out: list[Node]) -> None:
        stack = self._unseen(raw)[::-1]
        while stack:
            child = stack.pop()
            leaves: list[Node] = []
            self._visit(child, MAX_DEPTH + 1, leaves)
            out += leaves or [Node("break", "", (self._name, child.dom_id))]
            role = roles.RENAMED.get(child.role.value, child.role.value)
            below = self._unseen(child)[::-1] if role not in _OPAQUE else []
            if leaves and leaves[-1].control and child.name.value:
                below = [each for each in below if each.role.value != "StaticText"]
            stack += below

    def _visit(self, raw: RawNode, depth: int, out: list[Node]) -> None:
        layout = self._layout
        if raw.dom_id in layout.grafts_before:
            self._graft(layout.grafts_before[raw.dom_id], depth, out)
        if raw.dom_id in layout.unspoken_before:
            out += self._unspoken(raw, layout.unspoken_before[raw.dom_id])
        if raw.dom_id in layout.unseen:
            if self._is_block(raw.role.value, raw.dom_id) and raw.role.value != "StaticText":
                out.append(Node("break", "", (self._name, raw.dom_id)))
        elif raw.dom_id in layout.glyphs:
            if element := layout.roleless_by_text.get(raw.dom_id):
                out.append(self._roleless(element, ""))
        else:
            self._add(raw, depth, out)

    def _add(self, raw: RawNode, depth: int, out: list[Node]) -> None:
        role = raw.role.value
        if role == "StaticText":
            self._text(raw, out)
        elif role == "LineBreak":
            out.append(Node("break", "", (self._name, raw.dom_id)))
        elif role == "ListMarker":
            if raw.name.value[:1].isalnum():
                out.append(Node("text", raw.name.value, (self._name, raw.dom_id)))
        elif raw.dom_id not in self._layout.decoys:
            self._element(raw, roles.RENAMED.get(role, role), depth, out)

    def _text(self, raw: RawNode, out: list[Node]) -> None:
        if raw.ignored or not (text := visible(raw.name.value)):
            return
        if element := self._layout.roleless_by_text.get(raw.dom_id):
            out.append(self._roleless(element, clean(text)))
        else:
            if (mark := self._layout.joints.get(raw.dom_id)) is not None:
                text = mark + text.lstrip() if mark else text.rstrip()
            elif raw.dom_id in self._layout.apart:
                text = " " + text
            out.append(Node("text", text, (self._name, raw.dom_id)))
            self._mark(out[-1])
            if raw.dom_id in self._layout.struck:
                prune.strike(out[-1:])

    def _roleless(self, dom_id: int, name: str) -> Node:
        role = self._layout.roleless.get(dom_id, "clickable")
        node = Node(role, name or self._layout.hints.get(dom_id, ""), (self._name, dom_id))
        node.control = True
        if dom_id in self._layout.chosen:
            prune.mark_chosen(node)
        self._mark(node)
        return node

    def _mark(self, node: Node) -> None:
        """The states that come of a node's looks."""
        dom_id, layout = node.key[1], self._layout
        if dom_id in layout.transparent:
            node.states += (roles.TRANSPARENT,)
        node.faint = dom_id in layout.transparent or dom_id in layout.dormant
        if node.control:
            node.states += ("struck",) * (dom_id in layout.struck_controls)
            node.states += ("hover",) * (dom_id in layout.hovers)
            node.side = layout.sides.get(dom_id, 0)
            node.options = node.options or layout.options.get(dom_id, ())

    def _element(self, raw: RawNode, role: str, depth: int, out: list[Node]) -> None:
        dom_id, layout = raw.dom_id, self._layout
        properties = properties_of(raw) if raw.properties else _NO_PROPERTIES
        if properties.get("editable") and properties.get("focusable") and role not in roles.FIELDS:
            role = role if role in roles.CONTROLS else "textbox"
        if dom_id in layout.preformatted and role in ("generic", "code", "group", "region"):
            role = "pre"
        is_modal = dom_id in layout.modals
        if (is_modal or dom_id in layout.windows) and role in ("generic", "region"):
            role = "dialog" if raw.is_visible else role
        if dom_id in layout.frames and self._is_pdf(layout.frames[dom_id]):
            role = "iframe"  # also for an <embed> or <object>
        name = "" if role in roles.CELLS else layout.names.get(dom_id) or clean(raw.name.value)
        node = Node(role, name, (self._name, dom_id), block=self._is_block(role, dom_id))
        node.covers = is_modal and role in roles.DIALOGS
        if role == "iframe":
            self._stitch(node, depth)
        elif role not in _OPAQUE and role not in roles.GAUGES:
            offered, unvisited = self._offered, len(self._unvisited)
            if offered and self._reworks_its_content(raw, role):
                self._offered = {}
            node.adopt(self._children(raw, depth))
            self._offered = offered
            if unvisited - len(self._unvisited) > LARGE:
                if not self._reworks_its_content(raw, role):
                    self._trace.large.add(raw.id)
        if role == "superscript" and out and prune.needs_a_caret(out[-1], node):
            out.append(Node("text", "^", node.key))
        if role in roles.CELLS and not node.children and (label := clean(raw.name.value)):
            if not raw.children:
                node.adopt([Node("text", label, node.key)])
        if role == "combobox" and any(n.role == role for c in node.children for n in c.walk()):
            node.role, node.name = "generic", ""  # the frame has the role of the field inside it
        elif role in roles.CONTROLS or (role != "pre" and roles.is_unknown(role)):
            self._control(node, raw, properties)
        else:
            self._structure(node, raw, properties)
        if dom_id in layout.chosen:
            prune.mark_chosen(node)
        for each in (
            (node,) if node.control else prune.controls_for(node, dom_id in layout.roleless)
        ):
            self._mark(each)
        if dom_id in layout.sorted_by and not raw.ignored:
            node.adopt([*node.children, Node("text", f" ({layout.sorted_by[dom_id]})", node.key)])
        self._by_dom_id[dom_id] = node
        prune.place(node, out, spaced=dom_id in layout.inline_block or role == "MathMLMath")

    def _reworks_its_content(self, raw: RawNode, role: str) -> bool:
        layout = self._layout
        if role in roles.TABLES and layout.places:
            return True
        if role == "deletion" or raw.role.value == "gridcell":
            return True
        facts = layout.chosen, layout.editors, layout.labels, layout.roleless
        is_a_control = role in roles.CONTROLS or (role != "pre" and roles.is_unknown(role))
        return (is_a_control and role != "listbox") or any(raw.dom_id in each for each in facts)

    def _is_block(self, role: str, dom_id: int) -> bool:
        if role.startswith("MathML") or (not dom_id and role == "generic"):  # as a <q>'s marks
            return False
        if self._layout.inline or self._layout.inline_block:
            return dom_id not in self._layout.inline and dom_id not in self._layout.inline_block
        return not (role in roles.INLINE or role in roles.CONTROLS or role == "img")

    def _is_pdf(self, frame: int) -> bool:
        return frame < len(self._frames) and self._frames[frame].layout.pdf_notes is not None

    def _stitch(self, node: Node, depth: int) -> None:
        number = self._layout.frames.get(node.key[1])
        if number is None or number in self._used or number >= len(self._frames):
            return
        builder = _Builder(self._frames, number, self._used, Trace())
        inner = builder.document(min(depth + 1, MAX_DEPTH))
        node.name = node.name or inner.name
        node.adopt(inner.children)

    def _control(self, node: Node, raw: RawNode, properties: Properties) -> None:
        dom_id = raw.dom_id
        if dom_id in self._layout.required_selects:
            properties = properties | {"invalid": "false", "required": True}
        node.control = True
        node.states = states_of(node.role, properties)
        node.value = value_of(raw, properties)
        if dom_id in self._layout.blank or not visible(node.value):
            node.value = ""
        if properties.get("editable") == "richtext":
            node.value = node.value.strip("\n")
            if any(
                self._nodes[c].role.value == "paragraph" for c in raw.children if c in self._nodes
            ):
                node.value = prune.one_line_a_paragraph(node.value)
        node.url = str(properties.get("url", "")) if node.role == "link" else ""
        if node.value and (dom_id in self._layout.passwords or not node.value.strip("•")):
            node.value = MASKED
        if node.role in roles.INPUTS:
            self._relations.append((node, properties, clean(raw.description.value)))
            node.name = node.name or self._layout.placeholders.get(dom_id, "")
        prune.reduce_control(node, editable="editable" in properties)
        if not node.name and (hint := self._layout.hints.get(dom_id)):
            prune.offer_hint(node, hint)
        placeholder = self._layout.placeholders.get(dom_id, "")
        if placeholder and not node.value:
            prune.show_placeholder(node, placeholder)

    def _structure(self, node: Node, raw: RawNode, properties: Properties) -> None:
        dom_id, layout = raw.dom_id, self._layout
        if node.role == "heading":
            node.level = min(6, int(properties.get("level") or 2))
        elif node.role in roles.GAUGES:
            node.value = value_of(raw, properties)
        elif node.role in roles.TABLES:
            self._tables.append(node)
            if layout.places:
                grids.put_in_order(node, layout.places)
        elif node.role in roles.DIALOGS and not node.name and raw.role.value not in roles.DIALOGS:
            node.name = next((clean(n.text()) for n in node.walk() if n.role == "heading"), "")
        elif node.role == "tooltip" and node.children:
            node.name = ""  # it repeats the content
        elif node.role == "deletion" and dom_id not in layout.struck_controls:
            prune.strike(node.children)
        elif node.role in roles.CELLS and dom_id in layout.spans:
            node.value = "{} {}".format(*layout.spans[dom_id])
        if dom_id in layout.editors and prune.reduce_editor(node, layout.editors[dom_id]):
            return
        if dom_id in layout.notices:
            node.states = ("notice",)
        if not raw.is_visible:
            return
        if hidden := layout.labels.get(dom_id):
            prune.make_control(node, hidden.role, hidden.states, layout.hints.get(dom_id, ""))
        elif dom_id in layout.scrollable:
            node.control = node.block = True
            node.states = ()
            node.role = node.role if node.role in roles.CONTAINERS else "scrollable"
            node.name = node.name or layout.hints.get(dom_id, "")
        elif role := layout.roleless.get(dom_id) or self._grid_role(raw, node, properties):
            if role != "clickable" or not prune.only_wraps_controls(node):
                states = states_of(role, properties)
                prune.make_control(node, role, states, layout.hints.get(dom_id, ""))

    def _grid_role(self, raw: RawNode, node: Node, properties: Properties) -> str:
        """A date picker's day is a cell that takes focus."""
        takes_focus = raw.role.value == "gridcell" and properties.get("focusable")
        return "gridcell" if takes_focus and not any(n.control for n in node.walk()) else ""
