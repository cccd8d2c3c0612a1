"""Text as comparable words: without case or accents, split, and stemmed."""

import pkgutil
import re
import unicodedata
from collections.abc import Iterable, Mapping

import Stemmer

# Thai, Lao, kana, Han and Hangul: words are not set apart, or carry their particles.
UNSPACED = "\u0e00-\u0eff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
INDIC = "\u0900-\u0963\u0970-\u0dff"  # their vowel signs are not letters to `re`
_WORD = re.compile(rf"\d+|[{UNSPACED}]+|[{INDIC}]+|[^\W\d_{UNSPACED}]+")
_ASCII_WORD = re.compile(r"[0-9]+|[a-z]+")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f]")
_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "‑": "-", "–": "-"}
)
_HAS_NO_SPACES = re.compile(f"[{UNSPACED}]")
_RIVAL_LANGUAGE = 0.25  # of the leading language's stop words


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_LETTERS)


def split(folded: str) -> list[str]:
    """Digits stand apart from letters, so that "40cm" and "40 cm" are the same."""
    return (_ASCII_WORD if folded.isascii() else _WORD).findall(folded)


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _HAS_NO_SPACES.match(word) is not None


def entries_in(package: str, name: str) -> list[str]:
    """The entries of a data file, one to a line. An indented line continues the one before."""
    lines = (pkgutil.get_data(package, name) or b"").decode().replace("\n ", " ").split("\n")
    return [line for line in lines if line and not line.startswith("#")]


def _lists(name: str) -> dict[str, str]:
    return dict(entry.split(":") for entry in entries_in("cavebase", f"word_lists/{name}.txt"))


STOPS = {name: frozenset(fold(words).split()) for name, words in _lists("stop_words").items()}
SPECIAL = {name: frozenset(words.split()) for name, words in _lists("special_words").items()}


def languages_of(counts: Mapping[str, int]) -> tuple[str, ...]:
    """English, which agents ask in, and the page's own language if its stop words tell."""
    english = STOPS["english"]
    votes = {
        language: sum(counts.get(word, 0) for word in stops - english if len(word) > 1)
        for language, stops in STOPS.items()
    }
    best = max(votes, key=votes.__getitem__)
    if votes[best] <= _RIVAL_LANGUAGE * sum(counts.get(word, 0) for word in english):
        return ("english",)
    return ("english", best)


def stems(words: Iterable[str], language: str) -> list[str]:
    """A stemmer must not be shared between threads, and a new one costs a microsecond."""
    found: list[str] = Stemmer.Stemmer(language, 0).stemWords(list(words))
    return found
