"""Says on standard error how far a long run is. A short one stays silent."""

import sys
import time

_SECONDS_ON_A_TERMINAL = 0.5
_SECONDS_IN_A_LOG = 5.0


class Progress:
    def __init__(self, total: int) -> None:
        self.done = 0
        self._total = total
        self._is_terminal = sys.stderr.isatty()
        self._interval = _SECONDS_ON_A_TERMINAL if self._is_terminal else _SECONDS_IN_A_LOG
        self._due = time.monotonic() + self._interval
        self._events = 0

    def tick(self) -> None:
        self._events += 1
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + self._interval
            line = f"reading transcript {self.done + 1} of {self._total}; {self._events:,} events"
            print(line, end="\r" if self._is_terminal else "\n", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._is_terminal:
            print("\x1b[K", end="", file=sys.stderr, flush=True)
