"""On a page of many links, those that repeat another are printed as text."""

import re
from collections import Counter

from a11y.lines.inline import finish
from a11y.lines.line import BAR, Line, Part, link
from a11y.tree import roles
from a11y.tree.links import has_destination
from a11y.tree.node import Node

_MANY_LINKS = 100  # on a smaller page every link keeps its uid
_MANY_NOTES = 10
_FOOTNOTE = re.compile(r"\[(\w{1,4}(?: \d{1,3})?)\]")
_MARK = re.compile(r"[\^↑↩¶#§]\W?|[a-z]{1,2}", re.IGNORECASE)


def without_repeats(root: Line, page_url: str) -> tuple[Line, int]:
    """The lines with repeated links and footnote marks as text, and how many those are.

    Each destination keeps one uid, in the main content if it is there. Queries show them all.
    """
    links = [
        (line, part)
        for line in root.walk()
        for part in line.parts
        if type(part) is Node and part.role == "link" and part.url
    ]
    if len(links) < _MANY_LINKS:
        return root, 0
    here = page_url.partition("#")[0] + "#"
    ways_back = _ways_back(links, here)
    seen: set[tuple[str, str]] = set()
    texts: dict[int, str] = {}
    for line, node in sorted(links, key=lambda pair: _is_surrounding(pair[0])):
        if not has_destination(node) or node.states or line.kind == "container":
            continue
        if id(node) in ways_back:
            texts[id(node)] = ""
        elif node.url.startswith(here) and (text := _anchor_text(node, line)) is not None:
            texts[id(node)] = text
        elif (node.url, node.name.casefold()) in seen:
            texts[id(node)] = node.name
        else:
            seen.add((node.url, node.name.casefold()))
    return link(_rewritten(root, texts)), len(texts)


def _ways_back(links: list[tuple[Line, Node]], here: str) -> set[int]:
    """Each note of a long list starts with a link, named alike, to where the page cites it."""
    leading = [
        (node, node.name)
        for line, node in links
        if node.url.startswith(here) and line.item and line.parts[1:]
        if node is next(part for part in line.parts if not isinstance(part, str) or part[1:])
    ]
    counts = Counter(name for _, name in {(node.url, name) for node, name in leading})
    return {id(node) for node, name in leading if counts[name] >= _MANY_NOTES}


def _anchor_text(node: Node, line: Line) -> str | None:
    """Footnote marks and permalinks only move about in the page that is being shown."""
    if footnote := _FOOTNOTE.fullmatch(node.name):
        return "^" + footnote[1].replace(" ", "")
    if _MARK.fullmatch(node.name) and any(isinstance(part, str) for part in line.parts):
        return ""
    return node.name if line.kind == "heading" and len(line.parts) == 1 else None


def _is_surrounding(line: Line) -> bool:
    return any(
        e.kind == "container" and e.node.role in roles.SURROUNDINGS for e in line.ancestors()
    )


def _rewritten(line: Line, texts: dict[int, str]) -> Line:
    below = [_rewritten(child, texts) for child in line.children]
    parts = line.parts
    if any(id(part) in texts for part in parts):
        parts = _with_texts(parts, texts) or parts  # no line goes, so both trees have one shape
    return line.with_parts(parts, below)


def _with_texts(parts: list[Part], texts: dict[int, str]) -> list[Part]:
    out: list[Part] = []
    previous: Part = BAR
    for part in parts:
        text = texts.get(id(part))
        if text is None:
            closes = not isinstance(part, str) or part[0] in ",.;:!?)"
            out += [part] if closes else [" ", part]
        elif text.startswith("^") or not text:
            out.append(text)
            continue
        else:
            listed = id(previous) in texts
            opened = isinstance(previous, str) and previous.endswith("(")
            out += [", " if listed else "" if opened else " ", text]
        previous = part
    return finish(out)
