"""A store that was told how long to keep things, and runs `gc` by itself."""

import time

from cavebrowse.store import chains, gc
from cavebrowse.store.ccr import Store
from cavebrowse.store.database import StoreError

_SWEEP_SECONDS = 3600
_SWEEP_SECONDS_WHEN_FULL = 60


class ExpiringStore(Store):
    """It sweeps when a saving is recorded, which the service does after its answer."""

    def __init__(self, path: str, max_bytes: int, retention: float, home: str) -> None:
        super().__init__(path, max_bytes)
        self._retention, self._home = retention, home

    def put_packed(self, digest: str, packed: bytes, content_type: str, notes: bytes = b"") -> str:
        try:
            return super().put_packed(digest, packed, content_type, notes)
        except StoreError as error:
            if error.code != "cave_ccr_budget_exceeded":
                raise
        self._sweep(_SWEEP_SECONDS_WHEN_FULL)
        return super().put_packed(digest, packed, content_type, notes)

    def record(self, content_type: str, tokens_before: int, tokens_after: int) -> None:
        super().record(content_type, tokens_before, tokens_after)
        self._sweep(_SWEEP_SECONDS)

    def record_uncounted(self, content_type: str, handle: str, shown: str) -> None:
        self._sweep(_SWEEP_SECONDS)
        super().record_uncounted(content_type, handle, shown)

    def _sweep(self, unless_within: float) -> None:
        with self.database.writing() as db:
            chains.prepare(self, db)
            claim = "UPDATE cavebrowse_swept SET at = ?1 WHERE abs(?1 - at) > ?2"
            is_due = db.execute(claim, (time.time(), unless_within)).rowcount
        if is_due:
            gc.collect(self, self._retention, counting_seconds=0)
            gc.collect_screenshots(self._home, self._retention)
