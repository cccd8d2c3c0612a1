"""Whether a name that an agent gave fits an element's. Each rule is looser than the one before."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from cavebase.text import clean

Rule = Callable[[str, str], bool]  # of the wanted name and an element's

_COUNT = re.compile(r"\s*[(\[]\d[\d,.+]*[)\]]")
_LAST_NUMBER = re.compile(r" \d{1,4}\+?$")
# Icon fonts draw words such as "add" or "chevron_right" as pictures.
_ICON_WORD = re.compile(r"^[a-z][a-z_]+ (?=[^\Wa-z_])|\b[a-z]+(?:_[a-z]+)+\b")
_WORD = re.compile(r"\w+")
_LONGEST_ENDING = 3  # "Decline" fits "Declined", and "Add" does not fit "Address"
_SHORTEST_CUT = 30  # characters


def plain(name: str) -> str:
    return clean(name).casefold().strip(":：*… .")


@lru_cache(maxsize=2**14)
def bare(name: str) -> str:
    """Without icon words, emoji, arrows, direction marks and a count in brackets."""
    text = "".join(" " if _is_a_picture(c) else c for c in name if unicodedata.category(c) != "Cf")
    text = _COUNT.sub("", clean(text)).strip("+×<>‹›«»| ")
    return plain(_ICON_WORD.sub("", text)) or plain(text)


def without_count(name: str) -> str:
    return _COUNT.sub("", name)


def _is_a_picture(character: str) -> bool:
    is_symbol = unicodedata.category(character) in ("So", "Sm", "Sk") and character > "\xff"
    return is_symbol or character in "\ufe0e\ufe0f"


def has_words(wanted: str, text: str) -> bool:
    """As whole words, so that TK-20 is not found in TK-204. Some scripts have no spaces."""
    letter = r"[^\W\u0e00-\U0010ffff]"
    words = re.escape(plain(wanted))
    return bool(words and re.search(rf"(?<!{letter}){words}(?!{letter})", clean(text).casefold()))


def _is_bare(wanted: str, name: str) -> bool:
    return bool(bare(wanted)) and bare(name) in (bare(wanted), plain(wanted))


def _has_a_count(wanted: str, name: str) -> bool:
    return not re.search(r"\d", wanted) and _is_bare(wanted, _LAST_NUMBER.sub("", name))


def _was_cut(wanted: str, name: str) -> bool:
    """As a refusal prints a long name."""
    is_cut = wanted.endswith("…") and len(wanted) >= _SHORTEST_CUT
    return is_cut and plain(name).startswith(plain(wanted))


def is_loose(wanted: str | None) -> bool:
    """`Save~` is a guess, by which its writer asks for any name that has these words."""
    return bool(wanted and wanted.rstrip().endswith("~") and plain(wanted.rstrip("~ ")))


def fits_loosely(wanted: str, name: str) -> bool:
    """Its words are the name's, in order, but for endings. A word with a figure must be whole."""
    words = iter(_WORD.findall(plain(name)))
    given = _WORD.findall(plain(wanted))
    return bool(given) and all(
        any(word == each or _has_an_ending(word, each) for word in words) for each in given
    )


def _has_an_ending(word: str, stem: str) -> bool:
    return word.isalpha() and word.startswith(stem) and len(word) - len(stem) <= _LONGEST_ENDING


# All of these need the whole name, since "Delete" must never settle for "Delete all".
VERBATIM: tuple[Rule, ...] = (
    lambda wanted, name: wanted == name.strip(),
    lambda wanted, name: plain(wanted) == plain(name),
)
WHOLE = (*VERBATIM, _is_bare, _has_a_count, _was_cut)
