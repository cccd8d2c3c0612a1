"""Gathers the layout facts of one frame from its DOM snapshot."""

import re
from bisect import bisect
from collections.abc import Iterator

from a11y.tree.payload import Frame, HiddenInput, Layout, RawNode
from browse.capture import (
    aria_hidden,
    closed_lists,
    concealed,
    drawn_states,
    icons,
    overlays,
    roleless,
    sight,
    spelling,
    undrawn,
)
from browse.capture.dom import DISPLAY, OVERFLOW, Dom
from browse.capture.hovering import Pairs, Reveals
from browse.capture.markup_hints import hint_for, own_hint
from browse.capture.spoken import Spoken
from browse.capture.tally import Tally
from cavebase.text import visible

_NOTICE_CLASS = re.compile(
    r"(?:^|[\s_-])(?:alert|error[a-z]*|success|warning|toast|snackbar|flash|invalid-feedback)"
    r"(?:$|[\s_-])",
    re.IGNORECASE,
)
_HIDDEN_INPUT_ROLES = {"checkbox": "checkbox", "radio": "radio", "file": "button"}
_EDITORS = frozenset(("CodeMirror", "cm-editor", "monaco-editor", "ace_editor"))
_CODE_LINES = frozenset(("CodeMirror-line", "cm-line", "view-line", "ace_line"))
_NOT_CODE = frozenset(("CodeMirror-measure", "cm-placeholder"))
_SECRET_FIELDS = ("current-password", "new-password")
_ARIA_FACTS = frozenset(
    ("role", "aria-current", "aria-selected", "aria-rowindex", "aria-colindex", "aria-sort")
)
_LARGEST_NOTICE = 40  # nodes
_SMALLEST_PANE = 30  # pixels
_SMALLEST_GAP = 3
_NODES_AT_AN_EDGE = 4
_NODES_TO_A_LABEL = 16


def describe(
    dom: Dom, frame: Frame, listeners: roleless.Listeners, pairs: Pairs, tally: Tally
) -> Layout:
    spoken = Spoken(dom, frame)
    layout = _boxes(dom, spoken)
    _read_attributes(dom, layout)
    unseen = sight.unseen(dom, roleless.listening_to(dom, listeners, roleless.WHEELS))
    reveals = Reveals(dom, pairs, spoken)
    left_out = concealed.add_to(layout, dom, unseen, spoken, reveals)
    aria_hidden.add_to(layout, dom, spoken, unseen, tally)
    glyphs = spelling.add_to(layout, dom, spoken, left_out)
    present = {node.dom_id: node for node in spoken.nodes.values()}
    layout.blank = _blank_spinbuttons(dom, spoken.controls)
    layout.labels = _hidden_inputs(dom, present)
    offered = roleless.find(dom, listeners, set(spoken.controls))
    overlays.add_to(layout, dom, left_out)
    dialogs = {dom.index_of[dom_id] for dom_id in layout.modals | layout.windows}
    offered = {i: role for i, role in offered.items() if i not in left_out and i not in dialogs}
    reveals.offer(layout, offered, left_out, tally)
    for index, role in offered.items():
        _offer(dom, index, role, present, layout)
    drawn_states.add_to(layout, dom, offered)
    closed_lists.add_to(layout, dom, offered, tally)
    _add_hints(dom, layout, spoken, offered)
    icons.add_to(layout, dom, spoken, glyphs, left_out, tally)
    undrawn.add_to(layout, dom, left_out)
    layout.context_menus = bool(roleless.listening_to(dom, listeners, ["contextmenu"]) - left_out)
    return layout


def _boxes(dom: Dom, spoken: Spoken) -> Layout:
    ids = dom.ids
    inline_block = dom.styled(DISPLAY, "inline-")
    inline = set(dom.styled(DISPLAY, "inline", "ruby")).difference(inline_block)
    plain = inline.difference(spoken.controls)
    return Layout(
        inline={ids[i] for i in inline},
        inline_block={ids[i] for i in inline_block},
        apart={ids[text] for i in plain for text in _set_apart(dom, i)},
        preformatted={ids[i] for i in dom.tagged("pre")},
        scrollable={ids[i] for i in dom.styled(OVERFLOW, "auto", "scroll") if _overflows(dom, i)},
    )


def _add_hints(dom: Dom, layout: Layout, spoken: Spoken, offered: dict[int, str]) -> None:
    unnamed = [i for i, node in spoken.controls.items() if not visible(node.name.value).strip()]
    controls = {*spoken.controls, *offered}
    for index in (*unnamed, *offered, *(dom.index_of[i] for i in layout.labels)):
        if hint := hint_for(dom, index, controls):
            layout.hints[dom.ids[index]] = hint
    for dom_id in layout.scrollable:
        layout.hints[dom_id] = own_hint(dom, dom.index_of[dom_id])
    for index in unnamed:
        if side := _side_of_words(dom, index):
            layout.sides[dom.ids[index]] = side


def _side_of_words(dom: Dom, control: int) -> int:
    """-1 if only the text before it is level with it, 1 if only the text after, else 0."""
    _, top, _, bottom = dom.rect(control)
    end = dom.below(control).stop

    def is_level(near: range) -> bool:
        text = next((each for each in near if any(map(str.isalnum, dom.text(each)))), None)
        return text is not None and dom.rect(text)[1] < bottom and dom.rect(text)[3] > top

    after = is_level(range(end, min(end + _NODES_TO_A_LABEL, len(dom.ids))))
    return after - is_level(range(control - 1, max(0, control - _NODES_TO_A_LABEL), -1))


def typed_passwords(dom: Dom, fields: set[int]) -> list[str]:
    values = dom.nodes.input_value
    pairs = zip(values.index, values.value, strict=True)
    return [dom.strings[value] for index, value in pairs if dom.ids[index] in fields]


def _read_attributes(dom: Dom, layout: Layout) -> None:
    for index, attributes in dom.with_attributes.items():
        dom_id = dom.ids[index]
        if "rowspan" in attributes or "colspan" in attributes:
            layout.spans[dom_id] = _span(attributes, "rowspan"), _span(attributes, "colspan")
        if placeholder := attributes.get("placeholder"):
            layout.placeholders[dom_id] = " ".join(placeholder.split())
        if "required" in attributes and "aria-invalid" not in attributes:
            if dom.tag(index) == "select":
                layout.required_selects.add(dom_id)
        kind = attributes.get("type", "").lower()
        is_secret = attributes.get("autocomplete", "").endswith(_SECRET_FIELDS)
        # A select's search box says "new-password" only to keep the browser's autofill away.
        if kind == "password" or (is_secret and attributes.get("role") != "combobox"):
            layout.passwords.add(dom_id)
        if "class" in attributes and not _EDITORS.isdisjoint(attributes["class"].split()):
            layout.editors[dom_id] = _code_in(dom, index)
        if not _ARIA_FACTS.isdisjoint(attributes):
            _read_aria(dom, index, attributes, layout)
        live = attributes.get("aria-live", "off") != "off"
        if live or ("class" in attributes and _NOTICE_CLASS.search(attributes["class"])):
            if len(dom.below(index)) <= _LARGEST_NOTICE:
                layout.notices.add(dom_id)


def _read_aria(dom: Dom, index: int, attributes: dict[str, str], layout: Layout) -> None:
    """What the protocol leaves out of the tree."""
    dom_id = dom.ids[index]
    is_row = attributes.get("role", dom.tag(index)) in ("row", "tr")
    is_current = attributes.get("aria-current") in ("true", "page", "step", "location")
    has_no_such_state = is_row or "role" not in attributes
    if is_current or (has_no_such_state and attributes.get("aria-selected") == "true"):
        layout.chosen.add(dom_id)
    place = attributes.get("aria-rowindex" if is_row else "aria-colindex", "")
    if place.isdecimal() and len(place) < 10:
        layout.places[dom_id] = int(place)
    if (direction := attributes.get("aria-sort")) in ("ascending", "descending"):
        layout.sorted_by[dom_id] = direction
    if attributes.get("role") == "listbox" and dom.style(index, OVERFLOW) == "hidden":
        if max(dom.bounds(index)[2:]) == 0:
            layout.decoys.add(dom_id)


def _blank_spinbuttons(dom: Dom, controls: dict[int, RawNode]) -> set[int]:
    values = dom.nodes.input_value
    return {
        dom.ids[index]
        for index, value in zip(values.index, values.value, strict=True)
        if not dom.strings[value] and index in controls
        if controls[index].role.value == "spinbutton"
    }


def _code_in(dom: Dom, editor: int) -> str:
    def has_class(index: int, names: frozenset[str]) -> bool:
        return not names.isdisjoint(dom.attributes(index).get("class", "").split())

    measuring = {i for e in dom.below(editor) if has_class(e, _NOT_CODE) for i in dom.below(e)}
    lines = [i for i in dom.below(editor) if has_class(i, _CODE_LINES) and i not in measuring]
    lines.sort(key=lambda index: dom.bounds(index)[1])  # Monaco keeps them in any order
    texts = ("".join(dom.raw_text(i) for i in dom.below(n) if i not in measuring) for n in lines)
    return visible("\n".join(texts)).replace("\xa0", " ")


def _set_apart(dom: Dom, inline: int) -> Iterator[int]:
    """The texts at either end of an element that follow a word with a gap but no space."""
    for edge in (inline, dom.below(inline).stop):
        earlier = range(edge - 1, max(0, edge - _NODES_AT_AN_EDGE), -1)
        before = next(filter(dom.raw_text, earlier), None)
        if before is None or dom.raw_text(before)[-1].isspace():
            continue
        later = range(edge, min(edge + _NODES_AT_AN_EDGE, len(dom.ids)))
        after = next(filter(dom.raw_text, later), None)
        if after is not None and dom.raw_text(after)[0].isalnum():
            left, _, width, _ = dom.bounds(before)
            if dom.bounds(after)[0] - left - width >= _SMALLEST_GAP:
                yield after


def _span(attributes: dict[str, str], name: str) -> int:
    text = attributes.get(name, "").strip()
    return max(1, int(text)) if text.isdecimal() and len(text) < 6 else 1


def _overflows(dom: Dom, index: int) -> bool:
    if dom.tag(index) in ("html", "body", "textarea", "select", "pre"):
        return False
    _, top, width, height = dom.bounds(index)
    if min(width, height) < _SMALLEST_PANE:
        return False
    below = dom.below(index)
    for each in (*below[:20], *below[-20:], *dom.children(index)):
        _, y, _, tall = dom.bounds(each)
        if tall and (y < top - 4 or y + tall > top + height + 4):
            return True
    return False


def _hidden_inputs(dom: Dom, present: dict[int, RawNode]) -> dict[int, HiddenInput]:
    """The labels that stand in for a checkbox, radio button or file input that is not shown."""
    hidden = {
        index: _HIDDEN_INPUT_ROLES[kind]
        for index in dom.tagged("input")
        if (kind := dom.attributes(index).get("type", "").lower()) in _HIDDEN_INPUT_ROLES
        and (dom.ids[index] not in present or present[dom.ids[index]].ignored)
    }
    if not hidden:
        return {}
    by_id: dict[str, list[int]] = {}
    for index in hidden:
        by_id.setdefault(dom.attributes(index).get("id", ""), []).append(index)
    checked = set(dom.nodes.input_checked.index)
    labels = {}
    for label in dom.tagged("label"):
        target = dom.attributes(label).get("for")
        inner = (index for index in dom.below(label) if index in hidden)
        field = _nearest(dom, label, by_id.get(target, [])) if target else next(inner, None)
        if field is not None:
            states = ["checked"] * (field in checked)
            states += [name for name in ("disabled", "required") if name in dom.attributes(field)]
            labels[dom.ids[label]] = HiddenInput(hidden[field], tuple(states))
    return labels


def _nearest(dom: Dom, label: int, fields: list[int]) -> int | None:
    """Each copy of a component has the same ids in a shadow root of its own."""
    for ancestor in dom.ancestors(label) if fields else ():
        at = bisect(fields, ancestor)
        if at < len(fields) and fields[at] in dom.below(ancestor):
            return fields[at]
    return None


def _offer(dom: Dom, index: int, role: str, present: dict[int, RawNode], layout: Layout) -> None:
    dom_id = dom.ids[index]
    layout.roleless[dom_id] = role
    if dom_id in present:
        return
    texts = [each for each in dom.below(index) if dom.text(each)]
    words = (each for each in texts if dom.ids[each] not in layout.glyphs)
    if text := next(words, None) or next(iter(texts), None):
        layout.roleless_by_text[dom.ids[text]] = dom_id
        return
    for each in (index, *dom.ancestors(index)):
        attributes = dom.attributes(each)
        if attributes.get("aria-hidden") == "true" or "inert" in attributes:
            return
        if dom.ids[each] in present:
            layout.roleless_by_parent.setdefault(dom.ids[each], []).append(dom_id)
            return
