"""Cleaning and quoting, so that nothing a page says can pass for structure."""

import json
import re
from itertools import accumulate

# Soft hyphens, zero-width spaces and icon-font glyphs say nothing to a reader.
_MUTE = re.compile("[\xad\u200b\u2060\ufeff\ue000-\uf8ff\U000f0000-\U0010ffff]")
# Controls, line separators, direction overrides, surrogates and invisible tag letters.
UNSAFE_CHARACTERS = (
    "\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f"
)
UNSAFE = re.compile(f"[{UNSAFE_CHARACTERS}]")
_NOT_WORD = re.compile(r"[\W_]+")
# Scripts from Thai onwards put no spaces between words.
_WITHIN_A_WORD = re.compile(r"\d\d|[^\W\d_\u0e00-\U0010ffff]{2}")
_json_string = json.JSONEncoder(ensure_ascii=False).encode


def visible(text: str) -> str:
    return text if text.isascii() else _MUTE.sub("", text)


def clean(text: str) -> str:
    return " ".join(visible(text).split())


def quote(text: str) -> str:
    """A JSON string, with other scripts left as they are."""
    quoted = _json_string(text)
    return quoted if quoted.isprintable() else escape_unsafe(quoted)


def escape_unsafe(text: str) -> str:
    return UNSAFE.sub(lambda match: json.dumps(match[0])[1:-1].replace("\x7f", r"\u007f"), text)


def printable(text: str) -> str:
    """For a terminal: line breaks and escapes are spelled out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def letters(text: str) -> str:
    """For asking whether one text repeats another."""
    return _NOT_WORD.sub("", text).casefold()


def repeats(text: str, other: str) -> bool:
    """Whether `other` already says all of `text`. "Unpaid" does not say "paid", nor "147" "4"."""
    if text == other:
        return True
    wanted, words = "".join(text.casefold().split()), other.casefold().split()
    said = "".join(words)
    at = said.find(wanted)
    if at < 0 or len(wanted) in (0, len(said)):
        return at >= 0
    gaps = {0, *accumulate(map(len, words))}

    def is_edge(place: int) -> bool:
        return place in gaps or not _WITHIN_A_WORD.fullmatch(said, place - 1, place + 1)

    while at >= 0 and not (is_edge(at) and is_edge(at + len(wanted))):
        at = said.find(wanted, at + 1)
    return at >= 0


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: max(0, length - 1)].rstrip() + "…"


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith("ch") else "s"
    return f"{number} {noun}{ending}"
