"""Packs each stored tree against its page's previous one, while no call would be slowed by it."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from time import monotonic

from cavebrowse.store import Store, StoreError
from cavebrowse.store.chains import repack

_MOST_PAGES = 256
_MOST_WAITING = 64  # or a caller that never pauses would fill the store
_LAST_SECONDS = 5


class Repacker:
    def __init__(self) -> None:
        self._last_trees: dict[tuple[Store, int], str] = {}
        self._waiting: deque[tuple[Store, str, str]] = deque()
        self._may_go_on: Callable[[], bool] = bool
        self._worker = Thread()

    def add(self, store: Store, handle: str, document: str, url: str) -> None:
        """The previous tree is that of the same load, or else of the same URL."""
        last, pages = self._last_trees, [(store, hash(document)), (store, hash(url))]
        if earlier := [last.pop(page) for page in pages if page in last]:
            self._waiting.append((store, handle, earlier[0]))
        last.update(dict.fromkeys(pages, handle))
        while len(last) > _MOST_PAGES:
            del last[next(iter(last))]

    def work_while(self, may_go_on: Callable[[], bool]) -> None:
        self._may_go_on = may_go_on
        if self._is_due() and not self._worker.is_alive():
            self._worker = Thread(target=self._work)
            self._worker.start()

    def finish(self) -> None:
        """As the service leaves. What is left after that stays whole."""
        deadline = monotonic() + _LAST_SECONDS
        self.work_while(lambda: monotonic() < deadline)

    def _is_due(self) -> bool:
        return len(self._waiting) > _MOST_WAITING or (bool(self._waiting) and self._may_go_on())

    def _work(self) -> None:
        with suppress(StoreError):  # that tree stays whole, and the rest wait for the next turn
            while self._is_due():
                repack(*self._waiting.popleft())


REPACKER = Repacker()
