"""What one element means to a reader: hidden or shown, its part of the page, its state."""

import re
from collections.abc import Mapping

from selectolax.lexbor import LexborNode

Attributes = Mapping[str, str | None]

NEVER_SHOWN = ["script", "style", "template", "iframe", "noembed", "noframes", "datalist", "rp"]
BLOCKS = frozenset(
    re.findall(
        r"\w+",
        "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
        "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav "
        "ol p pre section summary table tbody td tfoot th thead tr ul",
    )
)
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
_HIDING_CLASSES = frozenset({"hidden", "hide", "d-none", "is-hidden"})
_SHOWN_AT_A_WIDTH = re.compile(r":(?:block|flex|grid|inline|table|contents)|\bd-(?:sm|md|lg|x+l)-")
_PANEL = re.compile(
    r"accordion|collaps|expand|faq|read[-_]?more|(?<![a-z])tabs?[-_]*(?:pane|content)", re.I
)
_WAITING = re.compile(
    r"dialog|modal|popup|overlay|tooltip|menu|listbox|nav|alert|status|error|success|message", re.I
)
_ALERT_CLASS = re.compile(r"(?:^|\s)(?:alert|error|warning|invalid-feedback)(?:\s|$)")
_WARNING_CLASS = re.compile(r"warn|caution|danger|important|alert|admonition")
_ZONES = {
    **dict.fromkeys(("nav", "navigation", "menubar", "menu"), "nav"),
    **dict.fromkeys(("footer", "contentinfo", "banner"), "edge"),
    **dict.fromkeys(("aside", "complementary"), "aside"),
    **dict.fromkeys(("main", "article"), "main"),
    **dict.fromkeys(("alert", "alertdialog"), "alert"),
    "figcaption": "caption",
}
_NAMED_ZONES = (
    ("consent", re.compile(r"cookie[-_]?(?:banner|bar|consent|notice|law)|onetrust|cookiebot")),
    ("caption", re.compile(r"caption|(?:photo|image)[-_]*credit")),
    ("aside", re.compile(r"newsletter|(?<![a-z])(?:related|promo|advert)")),
    ("aside", re.compile(r"(?:share|sharing|social)[-_]*(?:b(?:utto|t)n|bar|link|icon|tool|shar)")),
    ("comments", re.compile(r"(?:^|\s)(?:comments?(?:[-_]?(?:list|area|form))?|respond)(?:\s|$)")),
    ("nav", re.compile(r"(?:^|\s)(?:main|site|top|mega|global)?[-_]?nav(?:bar|igation)?(?:\s|$)")),
    ("edge", re.compile(r"(?:^|\s)(?:site|page|global|main)?[-_]?footer(?:\s|$)")),
)
_STRUCK = re.compile(r"line-through|strike|(?:old|was)[-_]*price|price[-_]*(?:old|was)", re.I)
_NAMING = ("role", "itemprop", "id", "data-testid", "class")
_MAX_NAMES = 200
_MAX_OPTIONS = 30


def is_hidden(tag: str, attributes: Attributes) -> bool:
    """Closed tabs, and parts that React streams in, are hidden only for the moment."""
    if not attributes:
        return tag == "dialog"
    if attributes.get("role") == "tabpanel" or (attributes.get("id") or "").startswith("S:"):
        return False
    classes = attributes.get("class") or ""
    if "mathml" in classes or "katex-html" in classes:
        return "mathml" not in classes  # a formula comes twice, and only its MathML can be read
    return (
        ("hidden" in attributes and attributes["hidden"] != "until-found")
        or (tag == "dialog" and "open" not in attributes)
        or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
        or not (_HIDING_CLASSES.isdisjoint(classes.split()) or _SHOWN_AT_A_WIDTH.search(classes))
    )


def is_folded(hidden: LexborNode, attributes: Attributes) -> bool:
    """Whether a hidden element is a panel that a reader can open, not a message in waiting."""
    names = names_of(attributes)
    if hidden.tag == "dialog" or _WAITING.search(names):
        return False
    if "aria-labelledby" in attributes or _PANEL.search(names):
        return True
    if hidden.parent and _PANEL.search(hidden.parent.attributes.get("class") or ""):
        return hidden.tag in BLOCKS
    opener = hidden.prev
    if opener and opener.is_text_node:
        opener = opener.prev
    return bool(opener and opener.is_element_node and "aria-expanded" in opener.attributes)


def wraps_blocks(node: LexborNode, tag: str) -> bool:
    """A card is often one link, and a post a custom element."""
    may_wrap = tag in ("a", "span") or "-" in tag
    return may_wrap and any(child.tag in BLOCKS for child in node.iter())


def zone_of(tag: str, attributes: Attributes) -> str:
    """The part of the page that this element opens, or ""."""
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}".lower()
    if zone := _ZONES.get(attributes.get("role") or "") or _ZONES.get(tag):
        return "alert" if zone == "aside" and _WARNING_CLASS.search(names) else zone
    if len(names) < 2 or tag == "body":
        return ""
    if _ALERT_CLASS.search(names):
        return "alert"
    return next((zone for zone, pattern in _NAMED_ZONES if pattern.search(names)), "")


def is_struck(tag: str, attributes: Attributes) -> bool:
    """An old price must not pass for the current one."""
    styling = (attributes.get("style") or "") + (attributes.get("class") or "")
    return tag in ("s", "del", "strike") or _STRUCK.search(styling) is not None


def names_of(attributes: Attributes) -> str:
    """What the page's authors call an element."""
    return " ".join(filter(None, map(attributes.get, _NAMING)))[:_MAX_NAMES] if attributes else ""


def style_of(attributes: Attributes) -> str:
    return "".join((attributes.get("class") or "").split(maxsplit=1)[:1]).rstrip("0123456789")


def label_of(attributes: Attributes) -> str:
    return attributes.get("aria-label") or attributes.get("alt") or attributes.get("title") or ""


def field(node: LexborNode, attributes: Attributes) -> str:
    """A form control with its state. Hidden values and passwords are never shown."""
    kind = (attributes.get("type") or "text").lower() if node.tag == "input" else node.tag
    value = attributes.get("value") or ""
    label = label_of(attributes) or attributes.get("placeholder") or ""
    if kind == "hidden":
        return ""
    if kind in ("checkbox", "radio"):
        return ("[x] " if "checked" in attributes else "[ ] ") + label
    if kind in ("submit", "button", "reset", "image"):
        return value or label
    if kind == "select":
        value = _options(node)
    elif kind == "textarea":
        value = node.text()
    elif kind in ("progress", "meter") and value:
        value += f" of {attributes.get('max') or 1}"
    states = [state for state in ("required", "disabled") if state in attributes]
    states += ["invalid"] * (attributes.get("aria-invalid") == "true")
    shown = f": {value}" if value and kind != "password" else ""
    return "{" + ", ".join(filter(None, [label, kind, *states])) + shown + "}"


def _options(select: LexborNode) -> str:
    options = select.css("option")
    names = [
        option.text().strip() + " (selected)" * ("selected" in option.attributes)
        for at, option in enumerate(options)
        if at < _MAX_OPTIONS or "selected" in option.attributes
    ]
    more = [f"{len(options) - len(names)} more"] * (len(options) > len(names))
    return " / ".join([*filter(None, names), *more])
