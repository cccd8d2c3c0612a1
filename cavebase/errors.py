"""The exception tree, and the one line in which a failure reaches the user."""

from typing import Self

from cavebase.advice import Advice, Frontend, worded
from cavebase.text import printable


class CaveError(Exception):
    """A refusal or failure. `code` is stable; `message` names the cause and the next step."""

    status = 1
    output = ""  # what a failed `act` printed about the steps that did run
    result: object = None  # the same, as data

    def __new__(cls, *args: object, **_: object) -> "CaveError":
        """The code chooses the subclass, as an errno does for OSError."""
        chosen = _CLASSES.get(str(args[0]), cls) if cls is CaveError and args else cls
        return Exception.__new__(chosen, *args)

    def __init__(self, code: str, message: str, *advice: Advice) -> None:
        self.code, self.cause, self.advice = code, message, advice
        self.worded_for("cli")

    def worded_for(self, frontend: Frontend) -> Self:
        self.message = "; ".join(filter(None, (self.cause, worded(self.advice, frontend))))
        self.args = self.code, self.message
        return self

    def advising(self, *advice: Advice) -> Self:
        self.advice = advice
        return self.worded_for("cli")

    def after(self, context: str) -> Self:
        """The same failure, with what came before it put in front of its cause."""
        self.cause = context + self.cause
        return self.worded_for("cli")

    def __str__(self) -> str:
        # Messages quote pages and users, whose line breaks and escapes must stay inert.
        return f"{self.code}: {printable(self.message)}"

    def __reduce__(self) -> tuple[object, ...]:
        return restored, (type(self), self.code, self.message), self.__dict__


class UsageError(CaveError):
    """The call itself is wrong, and nothing was done."""

    status = 2

    def __init__(self, message: str, code: str = "cave_invalid_arguments") -> None:
        super().__init__(code, message)


class DeniedError(CaveError):
    """A policy forbids it."""


class NotFoundError(CaveError):
    """A uid, handle, tab or id names nothing, or no longer names what it did."""


class PageError(CaveError):
    """The page could not be loaded, acted on or evaluated, or did not answer in time."""


class UnavailableError(CaveError):
    """There is no open page, browser or service."""


class InternalError(CaveError):
    """A bug of ours."""

    status = 70

    def __init__(self, cause: BaseException) -> None:
        what = f"{type(cause).__name__}: {str(cause)[:200]}"
        super().__init__("cave_internal_error", f"{what}; this is a bug, please report it")


_CLASSES: dict[str, type[CaveError]] = {
    "cave_policy_denied": DeniedError,
    "cave_browser_url_denied": DeniedError,
    "cave_unknown_uid": NotFoundError,
    "cave_unknown_handle": NotFoundError,
    "cave_unknown_tab": NotFoundError,
    "cave_unknown_request": NotFoundError,
    "cave_unknown_memory": NotFoundError,
    "cave_unknown_secret": NotFoundError,
    "cave_unknown_login": NotFoundError,
    "cave_secret_denied": DeniedError,
    "cave_browser_snapshot_failed": PageError,
    "cave_browser_action_failed": PageError,
    "cave_browser_eval_failed": PageError,
    "cave_browser_timeout": PageError,
    "cave_browser_unavailable": UnavailableError,
    "cave_service_unavailable": UnavailableError,
}


def restored(kind: type[CaveError], code: str, message: str) -> CaveError:
    error = CaveError.__new__(kind, code)
    CaveError.__init__(error, code, message)
    return error
