"""What stays of a discussion: every reply, and who wrote it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from zlib import crc32

from cavebrowse.engine.html.blocks import Block, Holder
from cavebrowse.engine.html.content.choice import FRAME, LABEL, Choice
from cavebrowse.engine.html.content.outline import Group, Running

_REPLY = re.compile(r"(?<![a-z])(?:comments?|reply|replies|answers?)(?![a-z])", re.I)
_AUTHOR = re.compile(r"author|user|creator|poster|member|(?<![a-z])by(?![a-z])", re.I)
_LONGEST_QUESTION = 1200
_POST_HEAD = 12  # blocks


def replies(choice: Choice) -> Iterator[int]:
    """Replies that outweigh a short opening make a thread, whatever Open Graph calls the page."""
    if choice.metadata.is_article or choice.sells:
        return
    inside, sizes = choice.within(_REPLY), choice.outline.sizes
    said = [at for at, block in choice.outside(FRAME) if block.holder in inside and _is_said(block)]
    opening = sum(sizes[at] for at in choice.kept.difference(said))
    is_thread = opening < min(sum(sizes[at] for at in said), _LONGEST_QUESTION)
    if is_thread or "discussion" in choice.metadata.claims:
        yield from said


def like_posts(choice: Choice) -> Iterator[int]:
    """Text that stands where other posts have theirs: "That fixed it" is a reply too."""
    outline, prose = choice.outline, choice.kept_prose()
    whole = sum(prose)
    paths: dict[Holder | None, int] = {None: 0}
    for holder in outline.holders:
        paths[holder] = crc32(f"{holder.tag} {holder.style}".encode(), paths[holder.parent])
    shapes = defaultdict(list)
    for at, block in choice.outside(FRAME):
        if block.kind == "text" and block.link_share < 0.5:
            shapes[paths[block.holder]].append(at)
    for members in shapes.values():
        kept = choice.kept.intersection(members)
        posts = {outline.blocks[at].holder.parent for at in kept if prose[at]}
        if len(posts) >= 2 and 2 * len(kept) >= len(members):
            yield from members
        elif 2 * sum(prose[at] for at in kept) > whole and not choice.metadata.is_article:
            yield from (at for at in members if outline.blocks[at].holder.parent not in posts)


def authors(choice: Choice) -> Iterator[int]:
    """In a run of posts that holds most of the text, a label in each says who is speaking."""
    if choice.metadata.is_article:
        return
    outline, said = choice.outline, Running(choice.kept_prose())
    kept = Running(at in choice.kept for at in range(len(outline.blocks)))
    runs: dict[int, list[Group]] = defaultdict(list)
    for group in set(outline.group_of.values()):
        if len(group) > 1 and group.twins > 1 and kept.over(group):
            runs[group.shape].append(group)
    for run in runs.values():
        for post in run if 2 * sum(map(said.over, run)) > said.over(outline.page) else []:
            head = range(post.start, min(post.stop, post.start + _POST_HEAD))
            labels = [at for at in head if 1 < outline.sizes[at] < LABEL]
            yield from ([at for at in labels if _names_author(outline.blocks[at])] or labels)[:1]


def _is_said(block: Block) -> bool:
    is_text = block.is_prose or block.holder.tag == "p" or block.kind == "code"
    return is_text and block.link_share < 0.5 and not block.fields


def _names_author(block: Block) -> bool:
    return _AUTHOR.search(f"{block.holder.names} {block.inline_names}") is not None
