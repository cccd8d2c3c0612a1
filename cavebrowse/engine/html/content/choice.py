"""A page while its blocks are being chosen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from cavebrowse.engine.html.blocks import Block, Holder
from cavebrowse.engine.html.content.outline import Outline
from cavebrowse.engine.html.metadata import Metadata

FRAME = frozenset({"nav", "edge", "consent"})
SURROUNDINGS = FRAME | {"aside", "comments"}
LABEL = 60  # bytes, as all sizes are
_LONG_ARTICLE = 3000


@dataclass
class Choice:
    outline: Outline
    metadata: Metadata
    chances: list[float]
    kept: set[int]

    def outside(self, zones: frozenset[str]) -> Iterator[tuple[int, Block]]:
        return ((at, b) for at, b in enumerate(self.outline.blocks) if not b.zones & zones)

    def within(self, names: re.Pattern[str]) -> set[Holder]:
        """The elements with such a tag or name, and all in them, but not the page's wrappers."""
        outline, inside = self.outline, set[Holder]()
        for holder in outline.holders:
            if holder.parent in inside or (
                names.search(f"{holder.tag} {holder.names}")
                and len(outline.group_of[holder]) < len(outline.page)
            ):
                inside.add(holder)
        return inside

    def kept_prose(self) -> list[int]:
        blocks = self.outline.blocks
        return [b.weight * (b.is_prose and at in self.kept) for at, b in enumerate(blocks)]

    @cached_property
    def prices(self) -> list[int]:
        """Amounts that stand as a label, and not in a sentence. A card may have a footer."""
        return [
            at
            for at, block in enumerate(self.outline.blocks)
            if not block.zones & (FRAME - {"edge"} if "main" in block.zones else FRAME)
            if block.weight < 2 * LABEL and (block.has_price or _is_called_price(block))
        ]

    @cached_property
    def sells(self) -> bool:
        claims = self.metadata.claims
        if self.metadata.is_article and sum(self.kept_prose()) > _LONG_ARTICLE:
            return False
        least = 3 if claims & {"article", "shared article"} else 1
        return bool(claims & {"product", "offer"}) or len(self.prices) >= least


def _is_called_price(block: Block) -> bool:
    """Its currency may be drawn, or stand in an element of its own."""
    names = f"{block.holder.names} {block.inline_names}".lower()
    return "price" in names and any(map(str.isdigit, block.text))
