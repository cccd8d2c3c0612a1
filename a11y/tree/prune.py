"""The rules that decide what of an element is worth keeping."""

import re
from collections.abc import Iterable

from a11y.tree import roles
from a11y.tree.node import Node
from a11y.tree.states import Properties
from cavebase.text import clean, repeats, shorten

HINT = "hint"  # the role of a child that holds a name of last resort
_LONGEST_TEXT_NAME = 120
_FILE_NAME = re.compile(r"\S+\.(png|jpe?g|gif|svg|webp|avif)", re.IGNORECASE)
_MEANINGLESS_ALT = frozenset(("image", "icon", "img", "photo", "picture", "spacer", "avatar"))
# These keep their place in the structure, and a control is put inside them.
_KEEPS_ROLE = roles.CELLS | roles.CONTAINERS | {"row", "layoutrow", "heading", "listitem", "term"}
_ICON_CHARACTERS = frozenset("•◦▪«»‹›×✕✖☰▾▼▴▲▸▶◂◀←→⋮…")


def place(node: Node, out: list[Node], *, spaced: bool) -> None:
    """Add the node, only its content, or nothing."""
    role = node.role
    if node.control or role in roles.CELLS:
        out.append(node)
    elif not node.children:
        out += _leaf(node)
    elif is_inline_wrapper(node):
        space = [Node("text", " ", node.key)] if spaced else []
        out += space + node.children + space
    elif role == "rowgroup" or is_block_wrapper(node):
        out += node.children
    else:
        out.append(node)


def is_inline_wrapper(node: Node) -> bool:
    inline = node.role in roles.INLINE or node.role.startswith("MathML")
    plain = node.role == "generic" or (inline and node.role != "label")
    return plain and not (node.block or node.name or node.states)


def is_block_wrapper(node: Node) -> bool:
    if node.role != "generic" or node.name or node.states or len(node.children) != 1:
        return False
    return node.children[0].block


def needs_a_caret(before: Node, raised: Node) -> bool:
    """10³ is not 103. Cents have their point already."""
    follows_a_digit = before.role == "text" and before.name[-1:].isdigit()
    return follows_a_digit and not raised.text().startswith((".", ","))


def controls_for(node: Node, is_offered: bool) -> list[Node]:
    """A row or an item that is offered has its control inside it."""
    return (
        [each for each in node.walk() if each.control and each.key == node.key]
        if is_offered
        else []
    )


def is_meaningless_image(name: str) -> bool:
    return name.casefold() in _MEANINGLESS_ALT or bool(_FILE_NAME.fullmatch(name))


def _leaf(node: Node) -> list[Node]:
    if node.role in roles.GAUGES:
        return [node]
    if node.name and not is_meaningless_image(node.name):
        if node.role in ("img", "svg", "canvas", "video", "audio", "math", "figure", "iframe"):
            node.role = "img" if node.role in ("svg", "figure") else node.role
            return [node]
        if node.role in roles.DIALOGS or node.role == "heading":
            return [node]
        if node.role == "generic" or node.role.startswith("graphics-"):  # as in star ratings
            node.role = "img"
            return [node]
    # An empty block still parts the text on either side of it.
    return [Node("break", "", node.key)] if node.block else []


def reduce_control(control: Node, *, editable: bool) -> None:
    """Leave inside a control only other controls, and text that its name does not say."""
    children = control.children
    control.name = without_doubling(control.name)
    if not children:
        return
    control.has_text = children[0].role == "text" and bool(children[0].name.strip())
    if len(children) == 1 and children[0].role == "text" and control.name:
        if repeats(children[0].name, control.name):
            control.children = []
            return
    below = list(control.walk())[1:]
    control.has_text = any(node.role == "text" and node.name.strip() for node in below)
    if control.role == "combobox" and (editable or children[0].role == "MenuListPopup"):
        control.options = tuple(_with_group(node) for node in below if node.role == "option")
        control.value = _which_twin(control.value, below)
        control.children = []
        return
    if control.role == "listbox":
        return
    if control.role == "combobox":
        absorb_display(control, below)
    elif control.role in ("menuitem", "tab"):
        absorb_link(control, below)
    elif control.role in roles.TOGGLES:  # a custom box may hold a native one
        twins = [n for n in below if n.role in roles.TOGGLES and n.name == control.name]
        withdraw(twins)
    control.level = next((node.level for node in below if node.level), 0)
    if not control.name and control.role != "combobox":
        name_from_content(control, below)
    mute_echoes(control, f"{control.name} {control.value}")
    if not any(node.control or (node.name and node.role in ("text", "img")) for node in below):
        control.children = []


def _with_group(option: Node) -> str:
    """As `select` takes it."""
    group = next((each.name for each in option.ancestors() if each.role == "group"), "")
    return f"{group} > {option.name}" if group else option.name


def _which_twin(value: str, below: list[Node]) -> str:
    twins = [node for node in below if node.role == "option" and node.name == value]
    chosen = [node for node in twins if "selected" in node.states]
    return _with_group(chosen[0]) if chosen and len(twins) > 1 else value


def absorb_display(combobox: Node, below: list[Node]) -> None:
    """A custom select is often named by its value, and holds a read-only field that shows it."""
    if combobox.name == combobox.value:
        combobox.name = ""
    for node in below:
        if node.role == "textbox" and "readonly" in node.states:
            combobox.name = combobox.name or (node.name if node.name != node.value else "")
            combobox.value = combobox.value or node.value
            withdraw([node])
        elif node.role == "clickable" and node.name and node.name == combobox.value:
            withdraw([node])


def absorb_link(item: Node, below: list[Node]) -> None:
    """An item that only wraps its link is one control, and it is the link that must be hit."""
    inner = [node for node in below if node.control]
    if len(inner) == 1 and inner[0].role == "link" and inner[0].name == item.name:
        if inner[0].children:
            return
        item.key, item.url = inner[0].key, inner[0].url
        item.states += tuple(state for state in inner[0].states if state not in item.states)
        withdraw(inner)


def without_doubling(name: str) -> str:
    """A picture's alt text and the caption beside it both go into a link's name."""
    half = len(name) // 2
    doubled = half > 3 and name[half] == " " and name[:half] == name[half + 1 :]
    return name[:half] if doubled else name


def name_from_content(control: Node, below: list[Node]) -> None:
    """All of a short text, or the first line of a long one."""
    texts = [node for node in _own_content(control) if node.role == "text"]
    if sum(node.block for node in below) > 1 or any(node.control for node in below):
        worded = (node for node in texts if any(map(str.isalnum, node.name)))  # not an emoji
        first = next(worded, None) or next((node for node in texts if node.name.strip()), None)
        icons = texts[: texts.index(first)] if first else []
        mute([node for node in icons if first and node.parent is not first.parent])
        texts = [node for node in texts if first and node.parent is first.parent]
    name = clean("".join(map(_apart_from_other_blocks, texts, [*texts[1:], None])))
    image = next((node.name for node in below if node.role == "img"), "")
    control.name = shorten(name or image, _LONGEST_TEXT_NAME)
    if control.name == name:
        mute(texts)


def _apart_from_other_blocks(text: Node, following: Node | None) -> str:
    def block_of(node: Node) -> Node | None:
        return next((each for each in node.ancestors() if each.block or each.control), None)

    return text.name + " " * bool(following and block_of(text) is not block_of(following))


def make_control(node: Node, role: str, states: tuple[str, ...], hint: str) -> None:
    """Offer an element that is a control by what it does, not by its role."""
    if node.role in _KEEPS_ROLE:
        control = Node(role, "", node.key)
        holder = next(
            (n.parent for n in _own_content(node) if n.role == "text" and n.name.strip()), node
        )
        holder = holder if holder is not None and node.role not in roles.CELLS else node
        if holder.role in ("row", "layoutrow") and holder.children:
            holder = holder.children[0]
        control.adopt(holder.children)
        holder.adopt([control])
    else:
        control = node
        control.role = role
    control.control, control.states = True, states
    reduce_control(control, editable=False)
    if not control.name and hint:
        offer_hint(control, hint)


def only_wraps_controls(node: Node) -> bool:
    """A field's frame listens too, but a click on it is a click on the field."""
    controls = [each for each in node.walk() if each.control]
    if node.role == "generic" and any(child.role == "row" for child in node.children):
        return True  # a piece of a grid
    if not controls:
        return False
    own = [each.name for each in _own_content(node) if each.role in ("text", "img")]
    said = [text for text in own if text.strip()]
    fields = [each for each in controls if each.role in roles.INPUTS]
    if not said or len(fields) != 1 or node.role in _KEEPS_ROLE:
        return not said
    shows_its_value = fields[0].role == "combobox" and not fields[0].options and len(said) <= 2
    return shows_its_value or all(repeats(text, fields[0].name) for text in said)


def mark_chosen(node: Node) -> None:
    """Only a control shows states, so that of a row or an item goes to its control."""
    controls = [each for each in node.walk() if each.control]
    if node.role in ("row", "layoutrow"):
        controls = [each for each in controls if each.role in ("clickable", "gridcell")][:1]
    if controls and (node.control or len(controls) == 1) and controls[0].role not in roles.FIELDS:
        if {"selected", "checked", "pressed"}.isdisjoint(controls[0].states):
            controls[0].states = ("selected", *controls[0].states)


def reduce_editor(editor: Node, code: str) -> bool:
    """A code editor draws its text beside a hidden field; they are shown as that field alone."""
    field = next((node for node in editor.walk() if node.role == "textbox"), None)
    if field is None:
        return False
    field.name, field.value, field.children, field.block = field.name or "editor", code, [], True
    editor.adopt([field, *(node for node in editor.walk() if node.role == "listbox")])
    return True


def one_line_a_paragraph(text: str) -> str:
    """As `fill` takes it. Chrome parts paragraphs by two newlines, and an empty one adds three."""
    return re.sub(r"\n{2,}", lambda run: "\n" * ((len(run[0]) + 1) // 3), text)


def offer_hint(control: Node, hint: str) -> None:
    """A label beside a field is better than its markup, so there the hint waits its turn."""
    if control.role in roles.INPUTS:
        control.adopt([Node(HINT, hint, control.key), *control.children])
    else:
        control.name = hint


def show_placeholder(field: Node, placeholder: str) -> None:
    if not repeats(placeholder, field.name):
        field.adopt([*field.children, Node("text", f"({placeholder})", field.key)])


def strike(nodes: list[Node]) -> None:
    """An old price must not read as the current one."""
    for node in (each for top in nodes for each in top.walk()):
        if node.role == "text" and (text := node.name.strip()) and not text.startswith("~~"):
            node.name = node.name.replace(text, f"~~{text}~~")


def related_to(field: Node, properties: Properties) -> list[int]:
    """The elements that `absorb_relations` reads."""
    names = ["labelledby", *["errormessage", "describedby"] * ("invalid" in field.states)]
    return [dom_id for name in names for dom_id in _ids(properties, name)]


def _ids(properties: Properties, name: str) -> list[int]:
    links = properties.get(name)
    return [link.dom_id for link in links] if isinstance(links, tuple) else []


def absorb_relations(
    field: Node, properties: Properties, description: str, elements: dict[int, Node]
) -> None:
    """A label and an error are shown with their field, and not again on their own."""

    def related(name: str) -> list[Node]:
        return [elements[dom_id] for dom_id in _ids(properties, name) if dom_id in elements]

    for label in related("labelledby"):
        if label.role == "label":
            mute_echoes(label, field.name)
        elif label.role == "clickable" and not label.children and repeats(label.name, field.name):
            withdraw([label])
    if "invalid" in field.states:
        sources = related("errormessage") or related("describedby")
        field.error = " ".join(filter(None, (node.text() for node in sources))) or description
        for source in sources:
            if source.role not in roles.NOTICES:
                mute(node for node in _own_content(source) if node.role == "text")


def mute_echoes(holder: Node, said: str) -> None:
    """A block's text goes whole or not at all, so that no word drops out of a sentence."""
    blocks: dict[int, list[Node]] = {}
    for node in _own_content(holder):
        if node.role in ("text", "img"):
            blocks.setdefault(id(node.parent if node.role == "text" else node), []).append(node)
    for nodes in blocks.values():
        words = [word for node in nodes for word in node.name.split()]
        text = "".join(word for word in words if not (said.strip() and word in _ICON_CHARACTERS))
        if repeats(text, said) or (len(words) > 1 and all(repeats(n.name, said) for n in nodes)):
            mute(nodes)


def _own_content(node: Node) -> list[Node]:
    """What is below a node, short of the controls inside it."""
    found = []
    stack = node.children[::-1]
    while stack:
        child = stack.pop()
        if not child.control:
            found.append(child)
            stack += child.children[::-1]
    return found


def withdraw(controls: list[Node]) -> None:
    for control in controls:
        control.control = False
    mute(controls)


def mute(nodes: Iterable[Node]) -> None:
    for node in nodes:
        node.role, node.name = "text", ""
