"""A payload as the formats see it, and the interface that each of them implements."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from cavebrowse.engine.decoding import Decoded, decode
from cavebrowse.engine.output import Draft

_SAMPLE_LINES = 200
_SAMPLE_WIDTH = 1000


@dataclass
class Source:
    data: bytes
    filename: str = ""
    forced: bool = False  # the caller named the format, so it need not be convinced

    @cached_property
    def decoded(self) -> Decoded:
        return decode(self.data)

    @cached_property
    def text(self) -> str:
        """With plain line ends and no BOM. Empty for bytes that are not text."""
        text = self.decoded.text
        line_end = "\r\n" if "\n" in text or "\x1b" in text else "\r"
        return "" if "\0" in text else text.replace(line_end, "\n")

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    @cached_property
    def sample(self) -> list[str]:
        """Lines from all over the payload, few and short enough for any test of its format."""
        spread = self.lines[:: len(self.lines) // _SAMPLE_LINES + 1]
        return [line[:_SAMPLE_WIDTH] for line in spread if line.strip()]


class Document(Protocol):
    """What a format's `read(source)` returns, unless the payload is not in that format."""

    def shorten(self, query: str) -> Draft | None:
        """A shorter form that has whatever matches `query`, or None if there is none."""

    def records(self) -> list[str]:
        """The whole units that a query chooses among."""
