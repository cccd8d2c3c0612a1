"""The words that hint at what a block is: in its markup, in its text and in its heading."""

import re

from cavebrowse.engine.html.blocks import Holder
from cavebrowse.engine.html.content.outline import Outline

SOURCES = ("element", "parent", "ancestors", "text", "heading")
Terms = tuple[frozenset[str], ...]  # a set for each source

_NAME_PART = re.compile(r"\bh[1-6]\b|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_WORD = re.compile(r"[^\W\d]+|\d|[©$€£%?|@»→]")
_DIGITS = re.compile(r"\d+")
_OPENING = 90  # characters; boilerplate gives itself away early
_MAX_INHERITED = 150


def terms_of(outline: Outline) -> list[Terms]:
    named: dict[object, frozenset[str]] = {}
    inherited: dict[Holder | None, frozenset[str]] = {None: frozenset()}
    for holder in outline.holders:
        own = _name_parts(f"{holder.tag} {holder.names}")
        group, above = outline.group_of[holder], inherited[holder.parent]
        is_everywhere = group is outline.page  # and so tells no block from another
        if not is_everywhere and len(named.get(group, ())) < _MAX_INHERITED:
            named[group] = named.get(group, frozenset()) | own
        inherited[holder] = above if is_everywhere or len(above) > _MAX_INHERITED else above | own
    words = [_words(block.text) for block in outline.blocks]
    return [
        (
            named.get(group, frozenset()) | _name_parts(block.inline_names),
            named.get(group.parent, frozenset()),
            inherited[block.holder],
            text,
            words[heading] if heading else frozenset(),
        )
        for block, group, text, heading in zip(
            outline.blocks, outline.own, words, outline.headings, strict=True
        )
    ]


def _name_parts(names: str) -> frozenset[str]:
    return frozenset(map(str.lower, _NAME_PART.findall(names)))


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(_DIGITS.sub("0", text[:_OPENING].lower())))
