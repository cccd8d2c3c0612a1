"""Decides once how each block is sent, and keeps to it."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from cavebrowse.engine.compression import Job, as_bytes
from cavebrowse.engine.source import Source
from cavebrowse.llm import recovery
from cavebrowse.llm.blocks import Block
from cavebrowse.llm.journal import COMPRESSED, Journal
from cavebrowse.llm.ledger import Ledger, Short, open_ledger, path_of
from cavebrowse.store import Store, StoreError, open_store

_LEAST_SAVING = 0.1
_RENEW_SECONDS = 600


class Decision(NamedTuple):
    forms: list[Short | None]  # for each block; None sends it whole
    outcome: str
    new_keys: tuple[bytes, ...] = ()  # of the blocks that were shortened just now

    def counts(self) -> dict[str, int]:
        shorts = list(filter(None, self.forms))
        return {
            self.outcome: 1,
            "tokens_before": sum(short.tokens_before for short in shorts),
            "tokens_after": sum(short.tokens_after for short in shorts),
        }


@dataclass
class Shortener:
    store: Store
    ledger: Ledger
    journal: Journal
    env: Mapping[str, str]
    # Blocks that went whole while the ledger could not be told.
    _unnoted: set[bytes] = field(default_factory=set)

    @classmethod
    def of(cls, env: Mapping[str, str], cwd: str = "") -> "Shortener":
        path = path_of(env, cwd)
        return cls(open_store(env, cwd), open_ledger(path), Journal(path), env)

    def decide(self, blocks: Sequence[Block], refusal: str = "", if_first: str = "") -> Decision:
        """Replay what was sent before, and shorten what is new.

        `refusal` is a reason to shorten nothing new. `if_first` is one that holds unless the
        conversation already has a short form.
        """
        keys = [block.key for block in blocks]
        forms: dict[bytes, Short | None] = {}
        try:
            forms = self.ledger.sent(keys)
            refusal = refusal or ("" if any(forms.values()) else if_first)
            unsent = {key: b for key, b in zip(keys, blocks, strict=True) if key not in forms}
            tried = {key: refusal or self._shortened(key, b) for key, b in unsent.items()}
            shorts = {key: form if isinstance(form, Short) else None for key, form in tried.items()}
            forms |= self.ledger.settle(shorts) if shorts else {}
        except StoreError:
            self._unnoted.update(keys)
            return Decision([forms.get(key) for key in keys], "store")
        chosen = [forms[key] for key in keys]
        if any(chosen):
            self._keep_originals(blocks, chosen)
            return Decision(chosen, COMPRESSED, tuple(key for key in shorts if shorts[key]))
        reasons = [form for form in tried.values() if isinstance(form, str)]
        reason = reasons[-1] if reasons else refusal or "sent_before"
        return Decision(chosen, reason if blocks else "nothing_large")

    def _shortened(self, key: bytes, block: Block) -> Short | str:
        """The short form, or the reason why there is none."""
        # An older block may have reached the provider's cache without passing through us.
        if not block.is_new or key in self._unnoted:
            return "sent_before"
        output, addition = block.parts()
        job = Job(self.store, self.env, pointer=recovery.POINTER, least_saving=_LEAST_SAVING)
        try:
            if block.must_stay_whole():
                return "protected"
            result = job.run(Source(as_bytes(output)))
        except Exception:  # noqa: BLE001 - one block's failure must not undo the earlier ones
            return "failure"
        if result.recovery_handle is None:
            return "store" if result.error else "not_smaller"
        counts = result.tokens_before, result.tokens_after
        text = result.compressed + addition
        return Short(text, result.recovery_handle, result.content_type, *counts)

    def _keep_originals(self, blocks: Sequence[Block], forms: Sequence[Short | None]) -> None:
        """The request holds the originals, so a handle outlives `gc` while it is in use."""
        pairs = {form.handle: (b, form) for b, form in zip(blocks, forms, strict=True) if form}
        with suppress(StoreError):
            recent = self.store.used_since(time.time() - _RENEW_SECONDS, pairs)
            for handle in pairs.keys() - recent:
                block, form = pairs[handle]
                self.store.put(as_bytes(block.parts()[0]), form.content_type)
