"""Nodes in Chrome's own shape, made from the DOM for what its tree leaves out."""

from bisect import bisect_left

from a11y.tree import roles
from a11y.tree.payload import Layout, Property, RawNode, Text, Value
from a11y.tree.states import MASKED
from browse.capture.dom import DISPLAY, ELEMENT, Dom
from browse.capture.spoken import Spoken
from cavebase.text import clean

_BY_TAG = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    "button": "button",
    "select": "combobox",
    "textarea": "textbox",
    "label": "LabelText",
    "p": "paragraph",
    "ul": "list",
    "ol": "list",
    "li": "listitem",
    "dialog": "dialog",
    "table": "table",
    "tr": "row",
    "td": "cell",
    "th": "columnheader",
    "br": "LineBreak",
}
_BY_TYPE = {
    **dict.fromkeys(("button", "submit", "reset", "image", "file"), "button"),
    "checkbox": "checkbox",
    "radio": "radio",
    "range": "slider",
    "number": "spinbutton",
}
_TAKEN_AS_WRITTEN = roles.CONTROLS | roles.CONTAINERS | roles.CELLS | {"heading", "row", "gridcell"}
_TABLES = ("table", "thead", "tbody", "tfoot", "tr")
_ARIA_STATES = ("checked", "pressed")
_ARIA_FLAGS = ("disabled", "required", "readonly", "selected", "expanded")
_LONGEST_LABEL = 40  # nodes


def is_control(dom: Dom, index: int) -> bool:
    return dom.types[index] == ELEMENT and _role(dom, index) in roles.CONTROLS


def graft(layout: Layout, dom: Dom, spoken: Spoken, root: int, content: set[int]) -> None:
    """Of all that is in `root`, only the `content` and what holds it."""
    kept = set(content)
    for index in reversed(dom.below(root)):
        is_a_space = dom.raw_text(index).isspace() and dom.tag(dom.parents[index]) not in _TABLES
        is_a_gap = is_a_space or (index in dom.box_of and dom.tag(index) in ("br", "td"))
        if index in kept:
            kept.add(dom.parents[index])
        elif is_a_gap:
            kept.add(index)
    nodes = {index: _node(dom, index, content) for index in sorted(kept)}
    for index, node in nodes.items():
        node.children = tuple(nodes[each].id for each in dom.children(index) if each in nodes)
    attach(layout, dom, spoken, root, nodes)
    spoken.add(nodes)


def picture(dom: Dom, index: int, name: str) -> RawNode:
    return RawNode(f"g{dom.ids[index]}", role=Text("image"), name=Text(name), dom_id=dom.ids[index])


def attach(layout: Layout, dom: Dom, spoken: Spoken, root: int, nodes: dict[int, RawNode]) -> None:
    """Before the next node that the tree has in the same parent, or else at that parent's end."""
    parent = next((each for each in dom.ancestors(root) if each in spoken.nodes), 0)
    at = bisect_left(spoken.in_chromes_tree, dom.below(root).stop)
    later = spoken.in_chromes_tree[at : at + 1]
    layout.grafts |= {node.id: node for node in nodes.values()}
    if later and later[0] in dom.below(parent):
        layout.grafts_before.setdefault(dom.ids[later[0]], []).append(nodes[root].id)
    else:
        layout.grafts_last.setdefault(dom.ids[parent], []).append(nodes[root].id)


def _role(dom: Dom, index: int) -> str:
    tag, attributes = dom.tag(index), dom.attributes(index)
    if attributes.get("role") in _TAKEN_AS_WRITTEN:
        return attributes["role"]
    if tag == "input":
        return _BY_TYPE.get(attributes.get("type", "").lower(), "textbox")
    return "link" if tag == "a" and "href" in attributes else _BY_TAG.get(tag, "generic")


def _node(dom: Dom, index: int, content: set[int]) -> RawNode:
    node = RawNode(f"g{dom.ids[index]}", dom_id=dom.ids[index])
    if dom.types[index] != ELEMENT:
        text = dom.raw_text(index)
        words = " " * text[:1].isspace() + " ".join(text.split()) + " " * text[-1:].isspace()
        node.role, node.name = Text("StaticText"), Text(words)
        return node
    role, attributes = _role(dom, index), dom.attributes(index)
    node.role = Text(role if index in content or role not in roles.CONTROLS else "generic")
    facts: dict[str, object] = {}
    if role == "heading" and dom.tag(index)[1:].isdecimal():
        facts["level"] = int(dom.tag(index)[1:])
    if role in roles.DIALOGS:
        node.name = Text(attributes.get("aria-label", ""))
    if index in content:
        node.name = Text(_name(dom, index, role))
        facts |= {name: attributes.get(f"aria-{name}") for name in _ARIA_STATES}
        facts |= {
            n: True for n in _ARIA_FLAGS if n in attributes or attributes.get(f"aria-{n}") == "true"
        }
        if index in dom.checked:
            facts["checked"] = "true"
        if attributes.get("href", "").startswith("http"):
            facts["url"] = attributes["href"]
        if role in roles.FIELDS:
            node.value = Value(_value(dom, index))
    node.properties = tuple(Property(name, Value(each)) for name, each in facts.items() if each)
    return node


def _name(dom: Dom, index: int, role: str) -> str:
    attributes = dom.attributes(index)
    if name := attributes.get("aria-label"):
        return name
    holder: int | None = index
    if dom.tag(index) in ("input", "select", "textarea"):
        if role == "button":
            return attributes.get("value", "")
        around = (each for each in dom.ancestors(index) if dom.tag(each) == "label")
        holder = dom.labels.get(attributes.get("id", "")) or next(around, None)
    return _words(dom, holder) if holder else ""


def _words(dom: Dom, holder: int) -> str:
    def piece(index: int) -> str:
        if dom.types[index] != ELEMENT:
            return dom.raw_text(index)
        alt = dom.attributes(index).get("alt", "")
        return f" {alt} " if alt or dom.style(index, DISPLAY) != "inline" else ""

    return clean("".join(map(piece, dom.below(holder)[:_LONGEST_LABEL])))


def _value(dom: Dom, index: int) -> str:
    if dom.tag(index) == "select":
        chosen = (each for each in dom.below(index) if each in dom.checked and dom.below(each))
        return ", ".join(dom.strings[dom.nodes.node_value[each + 1]].strip() for each in chosen)
    value, attributes = dom.values.get(index, ""), dom.attributes(index)
    is_secret = (
        "password" in (attributes.get("type", "") + attributes.get("autocomplete", "")).lower()
    )
    return MASKED if value and is_secret else value
