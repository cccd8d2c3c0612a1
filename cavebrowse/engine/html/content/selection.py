"""Chooses the blocks of a page to show."""

import re

from cavebrowse.engine.html.blocks import Block
from cavebrowse.engine.html.content import model, rescues, shops, threads
from cavebrowse.engine.html.content.choice import Choice
from cavebrowse.engine.html.content.outline import Outline
from cavebrowse.engine.html.metadata import Metadata

MAX_BLOCKS = 10_000  # the model has seen no such page, and would take seconds over it
_LITTLE = 200  # bytes
_LABEL = 20
_MAIN = re.compile(r"^main |^\S+ main(?: |$)")  # the tag, or the role
_LEAST_ARTICLE = 500
_SMALL_PAGE = 1500
# Losing a fact costs more than keeping a line, so a block needs well under an even chance. Only
# around an article, which the model finds with ease, is a doubtful block most likely clutter.
_LEAST_CHANCE = 0.12
_LEAST_CHANCE_IN_CLEAR_PAGE = 0.25
_LEAST_CHANCE_IN_ARTICLE = 0.5
_CLEAR = 0.85
_CLEAR_ARTICLE = 0.6
# Each rule sees what those before it kept, and yields more blocks to keep.
_RULES = (
    threads.replies,
    threads.like_posts,
    threads.authors,
    rescues.insets,
    rescues.link_lists,
    rescues.whole_lists,
    shops.prices,
    shops.stock,
    shops.specifications,
    rescues.forms,
    rescues.contact,
    rescues.alerts,
    rescues.warnings,
    rescues.whole_tables,
    rescues.headings,
)


def content_of(blocks: list[Block], metadata: Metadata) -> list[Block]:
    if len(blocks) > MAX_BLOCKS:
        return without_furniture(blocks)
    outline = Outline(blocks)
    return chosen(outline, metadata, model.trained().chances(outline, metadata))


def chosen(outline: Outline, metadata: Metadata, chances: list[float]) -> list[Block]:
    if metadata.is_article:
        chances = _doubting_comments(outline.blocks, chances)
    least = _least_chance(outline, metadata, chances)
    kept = {at for at, chance in enumerate(chances) if chance >= least}
    if least > _LEAST_CHANCE:
        kept -= _interruptions(outline.blocks, kept)
    choice = Choice(outline, metadata, chances, kept)
    if _has_no_body(choice):
        kept -= {at for at in kept if _is_furniture(outline.blocks[at])}
        kept.update(_main_part(choice))
    for rule in _RULES:
        kept.update(list(rule(choice)))
    return [outline.blocks[at] for at in sorted(kept)]


def _doubting_comments(blocks: list[Block], chances: list[float]) -> list[float]:
    """Under a short article, the model takes long comments for a thread."""
    pairs = list(zip(blocks, chances, strict=True))
    body = (b for b, chance in pairs if chance > 0.5 and b.is_prose and "comments" not in b.zones)
    if sum(block.weight for block in body) <= _LEAST_ARTICLE:
        return chances
    return [chance / 5 if "comments" in block.zones else chance for block, chance in pairs]


def _least_chance(outline: Outline, metadata: Metadata, chances: list[float]) -> float:
    likely = [size * chance for size, chance in zip(outline.sizes, chances, strict=True)]
    certainty = sum(a * chance for a, chance in zip(likely, chances, strict=True)) / sum(likely)
    claims = metadata.claims
    says_article = claims & {"article", "shared article"} and "discussion" not in claims
    if says_article and certainty > (_CLEAR_ARTICLE if "article" in claims else _CLEAR):
        return _LEAST_CHANCE_IN_ARTICLE
    return _LEAST_CHANCE_IN_CLEAR_PAGE if certainty > _CLEAR else _LEAST_CHANCE


def _interruptions(blocks: list[Block], kept: set[int]) -> set[int]:
    """Captions of the pictures that we leave out, and lines like "Read more: another story"."""
    found = {
        at
        for at in kept
        if (block := blocks[at]).kind == "text" and not block.depth
        if "caption" in block.zones or (block.link_share > 0.7 and ": " in block.text[:_LABEL])
    }
    # Where they are much of the text, as in a gallery, they are the content.
    is_little = 4 * sum(len(blocks[at].text) for at in found) < sum(
        len(blocks[at].text) for at in kept
    )
    return found if is_little else set()


def _has_no_body(choice: Choice) -> bool:
    """On a dashboard, a form or a small page anything may matter, and there is little to save."""
    blocks = choice.outline.blocks
    size = sum(len(block.text.encode()) for block in blocks if not _is_furniture(block))
    prose = sum(choice.kept_prose())
    if size < _SMALL_PAGE and 2 * prose < size:
        return True
    is_shop = choice.sells and size > 2 * _SMALL_PAGE
    return prose < _LITTLE and not is_shop


def _main_part(choice: Choice) -> list[int]:
    """All but the furniture, and only from <main> if there is much around it."""
    blocks, main = choice.outline.blocks, choice.within(_MAIN)
    shown = set(without_furniture(blocks))
    around = [block for block in shown if block.holder not in main]
    if len(around) < len(shown) and sum(len(block.text) for block in around) > _LITTLE:
        shown.difference_update(around)
    return [at for at, block in enumerate(blocks) if block in shown]


def without_furniture(blocks: list[Block]) -> list[Block]:
    shown = [block for block in blocks if not _is_furniture(block)]
    if sum(len(block.text) for block in shown) < _LITTLE <= len(blocks) * 5:
        return blocks  # a directory of links, where the menu is the content
    return shown or blocks


def _is_furniture(block: Block) -> bool:
    """Menus and cookie banners. A footer's address or a sidebar's text is neither."""
    if "consent" in block.zones:
        return True
    if block.has_price or block.fields or block.kind == "row" or "alert" in block.zones:
        return False
    is_link = block.link_share > 0.7
    if "nav" in block.zones:
        return is_link or block.depth > 1
    return is_link and "edge" in block.zones and "main" not in block.zones
