"""What the framework adapters share. There the retrieve tool is an ordinary tool of the agent."""

import os
from collections.abc import Mapping
from typing import TypeVar

from cavebrowse import tokens
from cavebrowse.llm import recovery
from cavebrowse.llm.blocks import LEAST_CHARACTERS, Block
from cavebrowse.llm.rewrite import Options
from cavebrowse.llm.shortener import Shortener
from cavebrowse.llm.splice import dumped

Place = TypeVar("Place")

_DEFINITION = dumped([recovery.NAME, recovery.DESCRIPTION, recovery.SCHEMA])


class Adapter:
    def __init__(self) -> None:
        self._shortener = Shortener.of(os.environ)
        self._refusal = "record" if Options.of(os.environ).record else ""

    def shortened(self, results: Mapping[Place, Block], can_retrieve: bool) -> dict[Place, str]:
        """The texts that go in the place of some of these results."""
        large = {at: block for at, block in results.items() if len(block.text) >= LEAST_CHARACTERS}
        refusal = self._refusal or ("" if can_retrieve else "no_recovery")
        try:
            decision = self._shortener.decide(list(large.values()), refusal)
        except Exception:  # noqa: BLE001 - whatever goes wrong, the originals are sent
            self._shortener.journal.add({"failure": 1})
            return {}
        if self._refusal:
            self._shortener.journal.add({self._refusal: 1})
            return {}
        retrieved = [each.text for each in results.values() if recovery.is_retrieve(each.tool)]
        added = sum(tokens.count_each([_DEFINITION, *retrieved]))
        self._shortener.journal.add(decision.counts() | {"tokens_added": added})
        return {at: form.text for at, form in zip(large, decision.forms, strict=True) if form}

    def retrieve(self, handle: str, query: str = "", lines: str = "") -> str:
        self._shortener.journal.add({"retrievals": 1})
        arguments = {"handle": handle, "query": query, "lines": lines}
        return recovery.answer(arguments, self._shortener.store)
