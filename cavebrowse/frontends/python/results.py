"""What the browser's methods return. `str()` of each is the text to show a model."""

from dataclasses import dataclass

from cavebrowse.operations.results import Control, Event


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A view of the page. The counts are o200k_base, and so inferred."""

    text: str
    recovery_handle: str | None  # None if the store is full or a dialog holds up the page
    tokens_before: int  # of the raw accessibility tree
    view_tokens: int
    url: str = ""
    title: str = ""
    controls: tuple[Control, ...] = ()  # those that the text shows
    events: tuple[Event, ...] = ()

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Changes:
    """What an action changed."""

    text: str
    settled: bool  # true only if the page was seen to be quiet afterwards
    steps: int
    url: str = ""
    title: str = ""
    controls: tuple[Control, ...] = ()  # those that the text shows
    events: tuple[Event, ...] = ()

    def __str__(self) -> str:
        return self.text
