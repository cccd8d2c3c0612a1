"""What every view shares: the first line, the last line, and the budget between them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice

from a11y.identity.uids import Draft, Uids
from a11y.lines.line import Line
from a11y.page import Page
from a11y.render.printer import Printer
from cavebase.text import escape_unsafe, quote, shorten

Counter = Callable[[str], int]
Attempt = Callable[[int, Printer], tuple[list[str], str]]  # the lines, and what was left out

_LONGEST_TITLE = 200
_LONGEST_URL = 300
_USER_INFO = re.compile(r"(?<=://)[^/@]*@")


@dataclass
class Canvas:
    page: Page
    uids: Uids | None  # None for a stored page
    count: Counter
    budget: int | None
    trailer: str = ""  # ends the last line: the handle, or why there is none
    urls: bool = False
    lead: tuple[str, ...] = ()  # events, printed first and never left out
    headed: bool = True
    printer: type[Printer] = Printer
    ceiling: int = 0  # to which a default budget may grow, so that a dialog or form comes whole

    def with_room_for(self, lines: Iterable[Line]) -> "Canvas":
        if self.budget is None or self.ceiling <= self.budget:
            return self
        printer = self.trial_printer()
        text = "\n+ ".join(printer.line(line) for line in islice(lines, self.ceiling // 5))
        if len(text.encode(errors="replace")) <= self.budget // 2:  # a token is at least a byte
            return self
        needed = self.count(text)
        return replace(self, budget=max(self.budget, min(self.ceiling, needed + self.budget // 2)))

    def fit(self, most: int, attempt: Attempt, least: int = 0) -> str:
        """Print the largest attempt from `least` to `most` that is within the budget."""
        draft, text = self._try(most, attempt)
        if not self.within(text):
            low, high = least, most - 1
            draft, text = self._try(low, attempt)
            while low < high:
                middle = (low + high + 1) // 2
                candidate = self._try(middle, attempt)
                if self.within(candidate[1]):
                    low, (draft, text) = middle, candidate
                else:
                    high = middle - 1
        if self.headed and not self.within(text):  # at the smallest budgets, the title gives way
            return replace(self, headed=False).fit(most, attempt, least)
        draft.commit()
        return text

    def draft(self, attempt: Attempt) -> str:
        """What an attempt would print, without handing out its uids."""
        return self._try(0, attempt)[1]

    def within(self, text: str) -> bool:
        if self.budget is None or len(text.encode(errors="replace")) < self.budget:
            return True
        return self.count(text + "\n") <= self.budget

    def trial_printer(self) -> Printer:
        return self._printer(Draft(self.uids, self.page))

    def room(self) -> int:
        """The tokens that are left for lines, with the longest last line."""
        assert self.budget is not None
        return self.budget - self.count(self._frame([], "00000 of 00000 matches") + "\n")

    def head(self) -> str:
        page = self.page
        title, url = shorten(page.title, _LONGEST_TITLE), shown_url(page.url, _LONGEST_URL)
        status = f" {{HTTP {page.status}}}" if page.status >= 400 else ""
        while True:
            text = f"page {quote(title)} {url}".rstrip() + status
            if self.budget is None or len(text.encode()) * 3 <= self.budget or not (title or url):
                return text
            if self.count(text) * 3 <= self.budget:
                return text
            if len(url) > len(title):
                url = shorten(url, len(url) * 2 // 3) if len(url) > 8 else ""
            else:
                title = shorten(title, len(title) * 2 // 3) if len(title) > 4 else ""

    def _printer(self, draft: Draft) -> Printer:
        return self.printer(draft, urls_from=self.page.url if self.urls else None)

    def _try(self, amount: int, attempt: Attempt) -> tuple[Draft, str]:
        draft = Draft(self.uids, self.page)
        printer = self._printer(draft)
        lines, left_out = attempt(amount, printer)
        return draft, self._frame(printer.finish(lines), left_out)

    def _frame(self, lines: list[str], left_out: str) -> str:
        last = "; ".join(filter(None, (left_out, self.trailer)))
        head = [self.head()] if self.headed else []
        return "\n".join([*head, *self.lead, *lines, *([f"({last})"] if last else [])])


def shown_url(url: str, length: int) -> str:
    """Without credentials, and with nothing in it that could pass for the rest of a line."""
    if url.startswith("data:"):
        return "data:"
    text = shorten(_USER_INFO.sub("", url, count=1), length)
    return escape_unsafe(text).replace(" ", "%20").replace('"', "%22")
