"""A name for an unnamed control, from its markup: a tooltip, an icon's class, an id."""

import re

from browse.capture.dom import Dom

_SPOKEN = ("title", "aria-label", "alt", "data-tooltip", "data-title", "data-original-title")
_CODED = ("data-icon", "data-action", "name", "data-testid", "id")
_ICON_CLASS = re.compile(
    r"(?:icon|fa|bi|mdi|glyphicon|lucide|octicon|ti|ri)[-_]+([a-z][a-z-]+)|([a-z-]+)[-_]icon",
    re.IGNORECASE,
)
_NOT_MEANING = frozenset(
    "btn button icon icons svg img js ui el input field wrapper container solid regular light fw"
    " lg sm xs md small large primary secondary default active item link only ctl txt".split()
)
_ACTIONS = re.compile(
    r"\b(close|search|menu|delete|remove|trash|edit|add|next|prev|previous|back|share|like|star"
    r"|play|pause|copy|download|upload|settings|toggle|expand|collapse|cart|send|reply|forward"
    r"|more|retweet|repost|bookmark|print|refresh|undo|redo|filter|bold|italic|underline|slider"
    r"|expandable|collapsable|collapsible|resizable|backdrop|overlay|mask)\b"
)
_WORDS = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_GENERATED = re.compile(r"\d{3}|[a-z]\d+[a-z]|^:|^_r_")
_MOST_NODES = 8
_LONGEST = 60


def hint_for(dom: Dom, index: int) -> str:
    family = [dom.attributes(i) for i in (index, *dom.below(index)[:_MOST_NODES])]
    for attributes in family:
        for name in _SPOKEN:
            if text := " ".join(attributes.get(name, "").split()):
                return text[:_LONGEST]
    for source in (_icon, _coded, _action_class):
        for attributes in family:
            if text := source(attributes):
                return text[:_LONGEST]
    return ""


def _icon(attributes: dict[str, str]) -> str:
    for name in attributes.get("class", "").split():
        if (match := _ICON_CLASS.fullmatch(name)) and (text := _words(match[1] or match[2])):
            return text
    sprite = (attributes.get("href") or attributes.get("xlink:href", "")).partition("#")[2]
    source = attributes.get("src", "")
    file = "" if source.startswith("data:") else source.partition("?")[0].rpartition("/")[2]
    return _words(sprite) or _words(file.partition(".")[0])


def _coded(attributes: dict[str, str]) -> str:
    return next(filter(None, (_words(attributes.get(name, "")) for name in _CODED)), "")


def _action_class(attributes: dict[str, str]) -> str:
    match = _ACTIONS.search(" ".join(_WORDS.findall(attributes.get("class", ""))).lower())
    return match[1] if match else ""


def _words(code: str) -> str:
    if _GENERATED.search(code):
        return ""
    words = (word.lower() for word in _WORDS.findall(code))
    return " ".join([word for word in words if word not in _NOT_MEANING][:4])
