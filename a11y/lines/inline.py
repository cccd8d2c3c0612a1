"""Putting the parts of one line together."""

import re

from a11y.lines.line import BAR, Line, Part
from a11y.tree import roles
from a11y.tree.links import has_destination
from a11y.tree.node import Node
from cavebase.text import letters, repeats

_LONGEST_RUN = 200  # characters of the names in one line of links
_LONGEST_STATUS = 12  # letters
_MOST = 0.8
_LONG_RECORD = 3  # parts
_ONLY_SEPARATORS = re.compile(r"[|·•/\[\]›»>–—\- ]+")
_BULLETS = "•◦▪‣● \u200c\u200d"
_CURRENCY = frozenset("$€£¥₹")
_RUN_ROLES = frozenset(("link", "button", "menuitem", "tab", "option"))


def finish(parts: list[Part]) -> list[Part]:
    """Merge runs of text into sentences, and drop what only repeats or separates controls."""
    merged: list[Part] = []
    run: list[str] = []
    for part in (*parts, None):
        if isinstance(part, str):
            run.append(part)
            continue
        if text := " ".join("".join(run).replace("~~~~", "").split()).lstrip(_BULLETS):
            merged.append(text)
        run = []
        if part is not None:
            merged.append(part)
    return without_echoes(merged) if len(merged) > 1 else merged


def without_echoes(parts: list[Part]) -> list[Part]:
    kept: list[Part] = []
    for at, part in enumerate(parts):
        before = kept[-1] if kept else None
        after = parts[at + 1] if at + 1 < len(parts) else None
        if isinstance(part, str):
            if is_separator(part, before, after) or is_label_of(part, before, after):
                continue
        elif isinstance(part, Node) and is_repeated(part, before, after):
            continue
        kept.append(part)
    return kept


def is_separator(text: str, before: Part | None, after: Part | None) -> bool:
    links = [part for part in (before, after) if isinstance(part, Node) and part.role == "link"]
    return bool(links and _ONLY_SEPARATORS.fullmatch(text))


def is_label_of(text: str, before: Part | None, after: Part | None) -> bool:
    words = text.rstrip(":") or text
    return any(
        isinstance(part, Node) and part.role in roles.INPUTS and _is_said_by(words, part.name)
        for part in (before, after)
    )


def _is_said_by(text: str, other: str) -> bool:
    """It is how the other begins, or most of it: "Mark as paid" does not say "Paid"."""
    words, said = letters(text), letters(other)
    return repeats(text, other) and (said.startswith(words) or len(words) >= len(said) * _MOST)


def is_repeated(node: Node, before: Part | None, after: Part | None) -> bool:
    """An image that a neighbour describes, or the first of two links to one place."""
    if node.role == "img":
        neighbours = (p.name if isinstance(p, Node) else p for p in (before, after))
        return any(isinstance(text, str) and _describes(text, node.name) for text in neighbours)
    return isinstance(after, Node) and leads_to_same_place(node, after)


def _describes(text: str, alt: str) -> bool:
    words = letters(alt)
    is_a_phrase = len(words) > _LONGEST_STATUS and words in letters(text)
    return is_a_phrase or words == letters(text) or _is_said_by(alt, text)


def leads_to_same_place(link: Node, other: Node) -> bool:
    return has_destination(link) and link.url == other.url and repeats(link.name, other.name)


def join(lines: list[Line], limit: int | None, *, records_apart: bool = False) -> list[Part]:
    """The parts of several lines as one, or nothing if they are too long or have structure."""
    if len(lines) == 1 and lines[0].kind == "text" and not lines[0].children:
        return lines[0].parts
    if limit is None:
        lines = [line for top in lines for line in top.walk() if line.parts]
    elif not _may_share_a_line(lines, limit, records_apart):
        return []
    parts: list[Part] = []
    for line in lines:
        if line.kind == "code" and not (line := line.with_parts(finish(line.parts))).parts:
            continue
        first = line.parts[0]
        if parts and isinstance(parts[-1], str) and isinstance(first, str):
            attached = parts[-1] in _CURRENCY or first == ":"
            if attached or parts[-1].endswith((":", "：")):
                parts[-1] += ("" if attached else " ") + first
                parts += line.parts[1:]
                continue
            parts.append(BAR)
        parts += line.parts
    return without_echoes(parts)


def _may_share_a_line(lines: list[Line], limit: int, records_apart: bool) -> bool:
    if any(line.kind != "text" or line.children for line in lines):
        return False
    if sum(line.length() for line in lines) > limit:
        return False
    if not records_apart:
        return True
    if any(line.item for line in lines):
        return False
    fields = sum(any(c.role in roles.INPUTS for c in line.controls()) for line in lines)
    return fields < 2 and sum(map(_is_record, lines)) < 2


def _is_record(line: Line) -> bool:
    """Two of these on one line would hide which control or value belongs to which text."""
    has_text = any(isinstance(part, str) for part in line.parts)
    return has_text and (len(line.parts) >= _LONG_RECORD or bool(line.controls()))


def merge_link_runs(lines: list[Line]) -> list[Line]:
    merged: list[Line] = []
    room = 0
    for line in lines:
        if not _only_links(line):
            merged.append(line)
            room = 0
        elif (length := line.length()) <= room:
            merged[-1] = merged[-1].with_parts(without_echoes(merged[-1].parts + line.parts))
            merged[-1].item = False
            room -= length
        else:
            merged.append(line)
            room = _LONGEST_RUN - length
    return merged


def _only_links(line: Line) -> bool:
    if line.kind != "text" or line.children:
        return False
    kinds = {part.role if isinstance(part, Node) else "text" for part in line.parts}
    # Several buttons on one line belong to one record, and must not run into the next.
    return kinds <= _RUN_ROLES and (len(line.parts) == 1 or kinds == {"link"})
