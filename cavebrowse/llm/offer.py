"""Whether a conversation has our retrieve tool. That is decided once, and then never changes.

Tools open the prompt. A change to them costs the cache, and Anthropic refuses every thinking block
that was written before it.
"""

from cavebrowse.llm.blocks import digest
from cavebrowse.llm.ledger import Ledger
from cavebrowse.store import StoreError


class Offer:
    def __init__(self, ledger: Ledger, opening: str, signatures: list[str]) -> None:
        """A signature names one conversation exactly. Without any, its `opening` must do."""
        self._ledger = ledger
        self._opening = digest("opening", opening)
        self._signatures = signatures

    def was_made(self) -> bool | None:
        """None for a conversation that began elsewhere."""
        try:
            found = self._ledger.offers(_keys(self._signatures) or [self._opening])
        except StoreError:
            return False
        return any(found) if found else None

    def settle(self, is_made: bool) -> bool:
        """False if it cannot be noted, since later turns could then not keep to it."""
        try:
            self._ledger.note_offer([self._opening], is_made)
        except StoreError:
            return False
        return is_made

    def bind(self, signatures: list[str]) -> None:
        """These thinking blocks were written with our tool among the tools."""
        if signatures:
            self._ledger.note_offer(_keys(signatures), True)


def _keys(signatures: list[str]) -> list[bytes]:
    return [digest("signature", each) for each in signatures]
