"""Reads ticks and crosses that are drawn by a picture, a font or a style sheet."""

import re

from selectolax.lexbor import LexborNode

TICK, CROSS = "✓", "✗"
# In order, because "not-included" and "check-no" are crosses.
_MARKS = {
    CROSS: "cross times x xmark close cancel ban no not false unavailable unsupported unchecked",
    TICK: "check checkmark checked tick yes true done ok included available supported",
    "–": "minus dash",
}
_NAMING = ("class", "src", "href", "xlink:href", "name", "icon", "data-icon", "data-testid")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Utility classes and sizes such as no-wrap, space-x-2 and 16x16 name no icon.
_STYLING = re.compile(
    r"\bno-?(?:wrap|border|pad|margin|print|lazy|sort|gutter)|[\w]-x-|\dx|\bx-(?:small|large)", re.I
)
_DRAWINGS = "svg, img, i, [class*=icon]"


def mark_of(element: LexborNode) -> str:
    """What the names inside a wordless element say that it draws. The innermost name wins."""
    for node in reversed([each for each in element.traverse() if each.is_element_node]):
        values = [node.attributes.get(name) or "" for name in _NAMING if node.tag != "a"]
        names = " ".join(value.rpartition("/")[2] for value in values if value[:5] != "data:")
        words = {word.lower() for word in _WORD.findall(_STYLING.sub(" ", names))}
        for mark, its_words in _MARKS.items():
            if words.intersection(its_words.split()):
                return mark
    return ""


def drawing_in(element: LexborNode) -> str:
    """The markup of a picture that has no telling name, which is equal for equal pictures."""
    drawing = element.css_first(_DRAWINGS)
    if drawing is None:
        return ""
    return drawing.attributes.get("src") or drawing.html or ""
