"""What stays on any page whatever the model thinks, because a reader would be misled without it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from cavebrowse.engine.html.content.choice import FRAME, LABEL, SURROUNDINGS, Choice
from cavebrowse.engine.html.content.outline import Group, Running

_WARNING = re.compile(r"\W*(?:warning|caution|danger|important|attention)\s*(?:[:!]|$)|⚠", re.I)
_AMBIGUOUS = re.compile(r"^aside |social|shar(?:e|ing)", re.I)
_PROMOTION = re.compile(r"newsletter|related|promo|advert|subscri|author|sidebar|widget", re.I)
_LABELS = re.compile(r"social|shar(?:e|ing)|tags?\b|categor|meta|related|breadcrumb|\btoc\b", re.I)
_TELEPHONE = re.compile(r"(?<![\d.-])(?:\+\d[\d ()./-]{8,}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4})(?!\d)")
_BOX = 600  # bytes
_ADDRESS = 8  # blocks
_FORM = 5  # fields


def alerts(choice: Choice) -> Iterator[int]:
    """But not the dialogs about cookies and newsletters that call themselves alerts."""
    blocks = choice.outline.blocks
    for is_alert, group in groupby(range(len(blocks)), lambda at: "alert" in blocks[at].zones):
        run = list(group)
        is_long = sum(choice.outline.sizes[at] for at in run) > _BOX / 2
        asks = any(blocks[at].fields or "cookie" in blocks[at].text.lower() for at in run)
        if is_alert and not (is_long and asks):
            yield from (at for at in run if "consent" not in blocks[at].zones)


def warnings(choice: Choice) -> Iterator[int]:
    outline, size = choice.outline, Running(choice.outline.sizes)
    for at, block in choice.outside(FRAME):
        if _WARNING.match(block.text) and block.link_share < 0.7:
            box = outline.own[at].parent or outline.page
            is_label = outline.sizes[at] < LABEL / 3
            stop = box.stop if size.over(box) < _BOX else min(at + 1 + is_label, box.stop)
            yield from range(at, stop)


def insets(choice: Choice) -> Iterator[int]:
    """Plain sentences in the body are content, even in an aside or under a class like "share"."""
    outline, blocks = choice.outline, choice.outline.blocks
    prose, body = Running(block.is_prose for block in blocks), Running(choice.kept_prose())
    controls = Running(block.link_share > 0.5 or block.fields > 0 for block in blocks)
    frame = Running(bool(block.zones & FRAME) for block in blocks)
    inside = choice.within(_AMBIGUOUS)
    for holder in inside:
        box = outline.group_of[holder]
        if holder.parent in inside or box.parent is None or _PROMOTION.search(holder.names):
            continue
        rest = body.over(outline.page) - body.over(box)
        is_in_body = 2 * (body.over(box.parent) - body.over(box)) > rest
        if frame.over(box.parent) > 2:
            continue  # it stands beside the body, with the menus
        is_worded = prose.over(box) or blocks[box.stop - 1].text.endswith((".", "。"))
        if is_in_body and is_worded and not (controls.over(box) or box.pictures):
            yield from (at for at in range(box.start, box.stop) if not blocks[at].quoted)


def link_lists(choice: Choice) -> Iterator[int]:
    """A list that follows a paragraph of the body, with or without a label, is part of it."""
    outline, body = choice.outline, Running(choice.kept_prose())
    labels = choice.within(_LABELS)
    for holder in outline.holders:
        if holder.tag not in ("ul", "ol") or holder in labels:
            continue
        items = outline.group_of[holder]
        start = items.start
        above = outline.blocks[start - 1]
        start -= start > 0 and (above.kind == "heading" or above.text.endswith(":"))
        if items.parent and items.parent.start == start:
            around = items.parent.parent  # the heading and the list have a section to themselves
        else:
            around = items.parent
        if not around or start <= around.start or 4 * body.over(around) < body.over(outline.page):
            continue
        if start - 1 in choice.kept and not outline.blocks[start].zones & SURROUNDINGS:
            if not items.pictures and outline.blocks[start - 1].kind != "heading":
                yield from range(start, items.stop)


def whole_lists(choice: Choice) -> Iterator[int]:
    """Half a list would pass for all of it."""
    outline = choice.outline
    lists: dict[Group | None, list[int]] = defaultdict(list)
    for at, block in enumerate(outline.blocks):
        if block.bullet and block.holder.tag == "li":
            lists[outline.own[at].parent].append(at)
    for items in lists.values():
        if 2 * len(choice.kept.intersection(items)) >= len(items):
            yield from items


def whole_tables(choice: Choice) -> Iterator[int]:
    """A table stays whole if any row does, or if it has headers. A calendar has only digits."""
    grids = defaultdict(list)
    for at, block in enumerate(choice.outline.blocks):
        if block.kind == "row":
            grids[block.grid].append((at, block))
    for rows in grids.values():
        is_headed = any(row.level and not row.zones & SURROUNDINGS for _, row in rows)
        is_worded = any(not (row.level or row.text.replace(" ", "").isdigit()) for _, row in rows)
        if (is_headed and is_worded) or any(at in choice.kept for at, _ in rows):
            yield from (at for at, _ in rows)


def forms(choice: Choice) -> Iterator[int]:
    """The fields of a form that is more than a box for searching, commenting or signing up."""
    outline = choice.outline
    fields = {
        at for at, block in choice.outside(SURROUNDINGS) if block.fields and "{" in block.text
    }
    count = Running(at in fields for at in range(len(outline.blocks)))
    for holder in outline.holders:
        form = outline.group_of[holder]
        if holder.tag == "form" and count.over(form) >= _FORM and not choice.metadata.is_article:
            for at in fields.intersection(range(form.start, form.stop)):
                is_bare = outline.blocks[at].text.startswith("{") and at > form.start
                yield from range(at - (is_bare and outline.sizes[at - 1] < LABEL), at + 1)


def contact(choice: Choice) -> Iterator[int]:
    """The first telephone number of a business or an office, with the address around it."""
    if choice.metadata.is_article:
        return
    outline = choice.outline
    for at, block in enumerate(outline.blocks):
        if outline.sizes[at] < 3 * LABEL and _TELEPHONE.search(block.text):
            box = outline.own[at]
            if len(box) == 1 and box.parent:
                box = box.parent
            lines = range(box.start, box.stop) if len(box) <= _ADDRESS else range(0)
            yield at
            yield from (
                n for n in lines if outline.blocks[n].link_share < 0.5 and outline.sizes[n] < LABEL
            )
            return


def headings(choice: Choice) -> Iterator[int]:
    """The headline, and the heading right above what stays."""
    blocks = choice.outline.blocks
    for at, block in choice.outside(FRAME):
        if block.kind == "heading" and at + 1 in choice.kept:
            yield at
    if titles := [at for at, block in enumerate(blocks) if block.is_title]:
        yield max(titles, key=choice.chances.__getitem__)
