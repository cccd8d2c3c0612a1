"""Writes MathML on one line, as people type formulas: (a + b)/2, x^2, √(y)."""

import re

from selectolax.lexbor import LexborNode

_SILENT = frozenset({"annotation", "annotation-xml", "mphantom", "none"})
_TOKENS = frozenset({"mi", "mn", "mo", "mtext", "ms"})
_SCRIPTS = {
    **dict.fromkeys(("msub", "munder"), "_"),
    **dict.fromkeys(("msup", "mover"), "^"),
    **dict.fromkeys(("msubsup", "munderover"), "_^"),
}
_INVISIBLE_OPERATORS = re.compile("[\u2061-\u2064]")
_ONE_TERM = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d_]+|.?|\([^()]*\)")
_PADDING = re.compile(r"(?<=[(\[]) | (?=[)\],])")


def formula(math: LexborNode) -> str:
    texts: dict[int, str] = {}
    # Children come before their parents in this order, so depth costs no recursion.
    for node in reversed([each for each in math.traverse() if each.is_element_node]):
        children = [child for child in node.iter() if child.is_element_node]
        parts = [texts.pop(child.mem_id) for child in children]
        if node.tag in _SILENT:
            text = ""
        elif node.tag in _TOKENS or not children:
            text = _INVISIBLE_OPERATORS.sub("", node.text()).strip()
        else:
            text = _combined(node, children, parts)
        texts[node.mem_id] = text
    return _PADDING.sub("", texts[math.mem_id]) or math.attributes.get("alttext") or ""


def _combined(node: LexborNode, children: list[LexborNode], parts: list[str]) -> str:
    match node.tag or "", parts:
        case "mfrac", [above, below] if _has_no_bar(node):
            return f"{_term(above)} atop {_term(below)}"
        case "mfrac", [above, below]:
            return f"{_term(above)}/{_term(below)}"
        case "msqrt", _:
            return f"√({_row(children, parts)})"
        case "mroot", [base, degree]:
            return f"{_term(base)}^(1/{_term(degree)})"
        case tag, [base, *scripts] if len(scripts) == len(_SCRIPTS.get(tag, "")) > 0:
            marked = zip(_SCRIPTS[tag], scripts, strict=True)
            return _term(base) + "".join(mark + _term(script) for mark, script in marked if script)
        case "mmultiscripts", [base, *scripts]:
            tags = [child.tag for child in children[1:]]
            at = tags.index("mprescripts") if "mprescripts" in tags else len(tags)
            return f"{_pairs(scripts[at + 1 :])} {_term(base)}{_pairs(scripts[:at])}".strip()
        case "mfenced", _:
            given = node.attributes
            between = (given.get("separators", ",") or "").strip()[:1] + " "
            opening, closing = given.get("open", "(") or "", given.get("close", ")") or ""
            return opening + between.join(parts) + closing
        case "mtable", _:
            return f"[{'; '.join(parts)}]"
        case "mtr" | "mlabeledtr", _:
            return ", ".join(parts)
    return _row(children, parts)


def _row(children: list[LexborNode], parts: list[str]) -> str:
    """A fraction beside a factor gets brackets, or 1/2 x would read as 1/(2x)."""
    shown = [(child.tag, part) for child, part in zip(children, parts, strict=True) if part]
    tags = ["mo", *(tag for tag, _ in shown), "mo"]
    texts = []
    for at, (tag, part) in enumerate(shown):
        has_factor = tags[at] != "mo" or tags[at + 2] != "mo"
        texts.append(f"({part})" if has_factor and "/" in part and tag not in _TOKENS else part)
    return " ".join(texts)


def _pairs(scripts: list[str]) -> str:
    return "".join("_^"[at % 2] + _term(script) for at, script in enumerate(scripts) if script)


def _has_no_bar(fraction: LexborNode) -> bool:
    """As in a binomial coefficient."""
    return re.fullmatch(r"0[a-z]*", fraction.attributes.get("linethickness") or "") is not None


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
