"""What stands between a session and the person who watches it: a question, and control."""

from time import monotonic

from cavebase.advice import Way
from cavebase.errors import CaveError

_RETURN_SECONDS = 20  # a reload of the live view does not cost a person their control


class Person:
    def __init__(self) -> None:
        self.question: str | None = None
        self.is_answered = False
        self.viewers = 0
        self.address = ""  # of the last invitation
        self._holder = ""
        self._seen_at = 0.0

    @property
    def holder(self) -> str:
        """The key of the viewer who has control."""
        return self._holder if monotonic() - self._seen_at < _RETURN_SECONDS else ""

    def pose(self, question: str) -> None:
        """Asked again in the same words or in none, a question keeps an answer given meanwhile."""
        if self.question is None or question not in ("", self.question):
            self.question, self.is_answered = question, False

    def withdraw(self) -> None:
        self.question, self.is_answered = None, False

    def take_over(self, viewer: str) -> None:
        self._holder, self._seen_at = viewer, monotonic()

    def is_still_there(self, viewer: str) -> None:
        if viewer == self.holder:
            self._seen_at = monotonic()

    def finish(self) -> None:
        self._holder, self.is_answered = "", self.question is not None

    def refuse_if_in_control(self) -> None:
        if self.holder:
            raise CaveError(
                "cave_person_in_control",
                "a person has taken over in the live view, so nothing was done",
                "wait for them with ",
                Way("ask"),
            )
