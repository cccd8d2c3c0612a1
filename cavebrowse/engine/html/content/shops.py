"""What stays on a page that sells. The model's labels often leave these out."""

import re
from collections.abc import Iterator

from cavebrowse.engine.html.blocks import Block
from cavebrowse.engine.html.content.choice import FRAME, LABEL, Choice
from cavebrowse.engine.html.content.outline import Running

_SPECIFICATIONS = re.compile(
    r"^dl |(?<![a-z])(?:specs?(?![a-z])|sp[eé][cz]ifi[ck]a|especifica|techni\w+.d|dimensions)", re.I
)
_STOCK = re.compile(r"(?<![a-z])(?:(?:in|of)?stock(?![a-z])|availab|sold.out)", re.I)
_CARD = 12  # blocks


def prices(choice: Choice) -> Iterator[int]:
    """Each price stays with the name of what it buys."""
    outline, blocks = choice.outline, choice.outline.blocks
    names = Running(map(_may_name, blocks))
    priced = set(choice.prices)
    amounts = Running(at in priced for at in range(len(blocks)))
    for at in choice.prices if choice.sells else []:
        yield at
        beside = range(max(at - 1, 0), min(at + 2, len(blocks)))
        yield from (other for other in beside if len(blocks[other].text) <= 3)  # a sign, or cents
        card = outline.own[at]
        while card.parent and len(card.parent) <= _CARD:
            if names.over(card) and amounts.over(card.parent) > amounts.over(card):
                break  # the next card begins
            card = card.parent
        nearby = range(card.start, card.stop) if len(card) <= _CARD else range(0)
        if named := [other for other in nearby if _may_name(blocks[other])]:
            yield max(named, key=lambda n: (blocks[n].kind == "heading", outline.sizes[n]))


def stock(choice: Choice) -> Iterator[int]:
    """Whether the thing can be had, where that is said close to a price."""
    blocks = choice.outline.blocks
    for price in choice.prices if choice.sells else []:
        for at in range(max(price - 3, 0), min(price + 6, len(blocks))):
            said = f"{blocks[at].text} {blocks[at].holder.names} {blocks[at].inline_names}"
            if choice.outline.sizes[at] < 2 * LABEL and _STOCK.search(said):
                yield at


def specifications(choice: Choice) -> Iterator[int]:
    if not choice.sells:
        return
    outline, inside = choice.outline, choice.within(_SPECIFICATIONS)
    for at, block in choice.outside(FRAME):
        heading = outline.blocks[outline.headings[at]].text
        is_headed = len(heading) < LABEL and _SPECIFICATIONS.search(heading)
        if block.link_share < 0.7 and (block.kind == "row" or block.holder in inside or is_headed):
            yield at


def _may_name(block: Block) -> bool:
    is_label = len(block.text) < 3 * LABEL and not block.has_price and not block.fields
    return is_label and any(map(str.isalpha, block.text))
