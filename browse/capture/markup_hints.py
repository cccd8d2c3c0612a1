"""A name for an unnamed control or icon, from its markup: a tooltip, a class, an id, a shape."""

import re
from collections.abc import Container

from browse.capture import shapes
from browse.capture.dom import BACKGROUND, Dom
from browse.capture.spelling import is_icon_word

_SPOKEN = ("title", "aria-label", "alt", "data-tooltip", "data-title", "data-original-title")
_CODED = ("data-icon", "data-action", "name", "data-testid", "id")
_ICON_CLASS = re.compile(
    r"(?:[a-z]*icon|fa|bi|mdi|lucide|ti|ri|pi|ph|bx|feather)[-_]+([a-z][a-z-]*)|([a-z-]+)[-_]icon",
    re.IGNORECASE,
)
_NOT_MEANING = frozenset(
    "btn button icon icons svg img js ui el input field wrapper container solid regular light fw"
    " lg sm xs md small large primary secondary default active item link only ctl txt"
    " fas far fab css flex inline block relative absolute pointer cursor center cell".split()
)
# Among many classes, most of which are about looks, only a common action is trusted.
_ACTIONS = re.compile(
    r"\b(close|search|menu|delete|remove|trash|edit|add|next|prev|previous|back|share|play|pause"
    r"|copy|download|upload|settings|toggle|expand|collapse|cart|send|more|print|refresh|undo"
    r"|redo|filter|bold|italic|underline|backdrop|overlay|mask)\b"
)
_WORDS = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_GENERATED = re.compile(r"\d{3}|[a-z]\d+[a-z]|^:|^_r_")
_PLAIN_CLASS = re.compile(r"(?!css-|sc-)[a-z]+(?:[-_]+[a-z]+)*")
_CROSS = re.compile(r"(?:icon-)?(?:x|xmark|times)(?:-|$)")
_FILE = re.compile(r"([\w-]+)\.\w+(?:[?#].*)?(?:\"\))?$")
_MOST_CLASSES = 3
_MOST_NODES = 8
_LONGEST = 60


def hint_for(dom: Dom, index: int, controls: Container[int]) -> str:
    """What is inside an element names it too, unless that is a control in its own right."""
    family, end = [index], 0
    for each in dom.below(index)[:_MOST_NODES]:
        if each in controls:
            end = max(end, dom.below(each).stop)
        elif each >= end:
            family.append(each)
    for source in (_tooltip, _glyph, _icon, _coded, _action_class, _shape):
        for each in family:
            if text := source(dom, each):
                return text[:_LONGEST]
    is_a_picture = not dom.has_text(index) and dom.tag(index) not in (
        "a",
        "input",
        "select",
        "textarea",
    )
    return class_word(dom, index) if is_a_picture else ""


def own_hint(dom: Dom, index: int) -> str:
    """For a container, which must not borrow the name of something inside it."""
    return (_tooltip(dom, index) or _coded(dom, index))[:_LONGEST]


def icon_word(dom: Dom, icon: int) -> str:
    """The element that wraps an icon, or whose `::before` it is, often says what it means."""
    family = [icon, *dom.below(icon)[:_MOST_NODES]]
    parent = dom.parents[icon]
    if dom.tag(icon).startswith("::") or not dom.has_text(parent):
        family.append(parent)
    for source in (_tooltip, _icon, _icon_name, background_word, _shape):
        for each in family:
            if text := source(dom, each):
                return text[:_LONGEST]
    return ""


def class_word(dom: Dom, index: int, outermost: int | None = None) -> str:
    """A few plain classes were written to say what a thing is: `<span class="dot failed">`."""
    for each in (index, *dom.ancestors(index)):
        names = dom.attributes(each).get("class", "").split()
        if len(names) <= _MOST_CLASSES and all(map(_PLAIN_CLASS.fullmatch, names)):
            if text := _words(" ".join(names)):
                return text
        if outermost is None or each == outermost:
            break
    return ""


def background_word(dom: Dom, index: int) -> str:
    picture = dom.style(index, BACKGROUND)
    return _file_word(picture) if picture.startswith("url(") else ""


def _tooltip(dom: Dom, index: int) -> str:
    if dom.tag(index) == "title" and dom.below(index):  # an SVG's
        return " ".join(dom.strings[dom.nodes.node_value[index + 1]].split())
    attributes = dom.attributes(index)
    texts = (" ".join(attributes[name].split()) for name in _SPOKEN if name in attributes)
    return next(filter(None, texts), "")


def _glyph(dom: Dom, index: int) -> str:
    return dom.drawn_text(index).strip() if is_icon_word(dom, index) else ""


def _icon(dom: Dom, index: int) -> str:
    attributes = dom.attributes(index)
    for name in attributes.get("class", "").split():
        if (match := _ICON_CLASS.fullmatch(name)) and (text := _icon_words(match[1] or match[2])):
            return text
    return _icon_words(_sprite(dom, index)) or _file_word(attributes.get("src", ""))


def _icon_words(code: str) -> str:
    words = _words(code)
    return "cross" if _CROSS.match(code) else words


def _icon_name(dom: Dom, index: int) -> str:
    attributes = dom.attributes(index)
    names = [attributes.get(name, "") for name in ("data-icon", "icon", "name", "data-testid")]
    return next(filter(None, map(_icon_words, filter(None, names))), "")


def _sprite(dom: Dom, index: int) -> str:
    attributes = dom.attributes(index)
    return (attributes.get("href") or attributes.get("xlink:href", "")).partition("#")[2]


def _file_word(address: str) -> str:
    found = None if "data:" in address[:10] else _FILE.search(address[-200:].rpartition("/")[2])
    return _words(found[1]) if found else ""


def _coded(dom: Dom, index: int) -> str:
    attributes = dom.attributes(index)
    return next(filter(None, (_words(attributes.get(name, "")) for name in _CODED)), "")


def _action_class(dom: Dom, index: int) -> str:
    match = _ACTIONS.search(
        " ".join(_WORDS.findall(dom.attributes(index).get("class", ""))).lower()
    )
    return match[1] if match else ""


def _shape(dom: Dom, index: int) -> str:
    drawing = dom.by_id.get(_sprite(dom, index)) if dom.tag(index) == "use" else None
    return shapes.word_for(dom, drawing or index) if drawing or dom.tag(index) == "svg" else ""


def _words(code: str) -> str:
    if not code or _GENERATED.search(code):
        return ""
    words = dict.fromkeys(word.lower() for word in _WORDS.findall(code))
    return " ".join([word for word in words if word not in _NOT_MEANING][:4])
