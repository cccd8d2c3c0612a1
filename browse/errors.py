"""The browser's usual failures, with their codes filled in."""

from cavebase.advice import Advice
from cavebase.errors import PageError, UnavailableError


class Unavailable(UnavailableError):
    def __init__(self, cause: str, *advice: Advice) -> None:
        super().__init__("cave_browser_unavailable", cause, *advice)


class ActionFailed(PageError):
    def __init__(self, cause: str, *advice: Advice) -> None:
        super().__init__("cave_browser_action_failed", cause, *advice)


class ProtocolError(PageError):
    """Chrome refused a command, most often because the page moved on meanwhile."""

    def __init__(self, method: str, reason: str) -> None:
        cause = f"{method} failed ({reason})"
        super().__init__("cave_browser_action_failed", cause, "take a new snapshot")
        self.reason = reason
