"""The ways in which a word or phrase can occur on a page. Each says how surely it does."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from a11y.search.index import Index
from cavebase.words import is_unspaced

INFLECTED = 0.92
_DERIVED = 0.6
_IN_COMPOUND = 0.7
_FRAGMENT = 0.6
_SHORTEST_ROOT = 4
_SHORTEST_SHARED = 6
LONG_WORD = 8
_PLURALS = frozenset(("es", "ies", "en", "er"))
_SPELLED = re.compile("[\u0e00-\u0eff]")  # in Thai and Lao, two letters mean nothing
_HAN = re.compile("[\u3400-\u9fff]")


class Match(NamedTuple):
    strength: float  # up to 1
    found: str  # what to look for in the passage's text
    length: int  # characters of it that the match accounts for


Matches = dict[int, Match]  # by the place of the passage


def merged(*weighted: tuple[float, Matches]) -> Matches:
    """Each passage's surest match."""
    best: Matches = {}
    for factor, matches in weighted:
        for at, (strength, found, length) in matches.items():
            if at not in best or best[at].strength < strength * factor:
                best[at] = Match(strength * factor, found, length)
    return best


def phrase(index: Index, words: Sequence[str]) -> Matches:
    """The words in a row, in any inflection."""
    if any(map(is_unspaced, words)):
        return substring(index, "".join(words))
    if len(words) == 1:
        inflected = occurrences(index, index.postings.inflections(words[0]))
        return merged((INFLECTED, inflected), (1, occurrences(index, words)))
    forms = [index.postings.inflections(word) for word in words]
    if not all(forms):
        return {}
    matches: Matches = {}
    for at in set.intersection(*(set(occurrences(index, each)) for each in forms)):
        there = index.passages[at].words
        for start in range(len(there) - len(words) + 1):
            if all(there[start + n] in each for n, each in enumerate(forms)):
                matches[at] = Match(1, there[start], len(" ".join(words)))
    return matches


def is_same_word(word: str, other: str) -> bool:
    """Whether two words of one stem differ only as a plural or a case does."""
    short, long = sorted((word, other), key=len)
    ending = long[Prefix.similarity(short, long) :]
    return len(ending) <= 1 or ending in _PLURALS


def occurrences(index: Index, words: Iterable[str]) -> Matches:
    matches: Matches = {}
    for word in sorted(words):
        matches.update(dict.fromkeys(index.postings.places(word), Match(1, word, len(word))))
    return matches


def substring(index: Index, text: str) -> Matches:
    if text not in index.text:
        return {}
    return {p.at: Match(1, text, len(text)) for p in index.passages if text in p.text}


def literal(index: Index, text: str) -> Matches:
    """An identifier as it was typed, and not as the start or end of a longer one."""
    alone = re.compile(rf"(?<![a-z0-9_-]){re.escape(text)}(?![a-z0-9_]|-[a-z0-9]|\.\d)")
    found = substring(index, text)
    return {at: match for at, match in found.items() if alone.search(index.passages[at].text)}


def negatable(index: Index, flag: str) -> Matches:
    """Manuals write --color and --no-color as one, --[no-]color."""
    if not flag.startswith("--"):
        return {}
    return literal(index, "--[no-]" + flag[2:].removeprefix("no-"))


def relatives(index: Index, word: str) -> Matches:
    """What stemmers miss: "config" in "configuration", "preis" in "Gesamtpreis"."""
    if len(word) < _SHORTEST_ROOT or not word.isalpha():
        return {}
    root = word[:_SHORTEST_ROOT]
    alike = [other for other in index.postings.vocabulary if root in other or other in word]
    derived = [other for other in alike if shares_root(word, other)]
    compounds = [other for other in alike if is_compound(word, other)]
    return merged(
        (_DERIVED, occurrences(index, derived)),
        (_IN_COMPOUND, occurrences(index, set(compounds) - index.stop_words)),
    )


def shares_root(word: str, other: str) -> bool:
    if word[:_SHORTEST_ROOT] != other[:_SHORTEST_ROOT]:
        return False
    shared = Prefix.similarity(word, other)
    if shared == len(word):
        return True
    return shared >= _SHORTEST_SHARED and shared >= 0.7 * min(len(word), len(other))


def is_compound(word: str, other: str) -> bool:
    """Whether one is a part of the other, and the rest is long enough to be a word too."""
    short, long = (word, other) if len(word) < len(other) else (other, word)
    if len(short) < _SHORTEST_ROOT or len(long) - len(short) < _SHORTEST_ROOT:
        return False
    return long.startswith(short) or long.endswith(short) or (len(short) > 5 and short in long)


def spaced_out(index: Index, word: str) -> Matches:
    """Finds "health check" for "healthcheck"."""
    halves = ((word[:at], word[at:]) for at in range(1, min(len(word), 20)))
    return merged(*((1, phrase(index, pair)) for pair in halves if pair[0] in index.postings))


def nearest(word: str, known: Collection[str]) -> list[str]:
    """The nearest words, one slip of the fingers away, or two for a long word."""
    if len(word) < _SHORTEST_ROOT or not word.isalpha():
        return []
    slips = 2 if len(word) >= LONG_WORD else 1
    near = process.extract(word, known, scorer=OSA.distance, score_cutoff=slips, limit=20)
    likely = [
        (distance, other)
        for other, distance, _ in near
        if other[0] == word[0] or (distance == 1 and len(word) > 5)
    ]
    return [other for distance, other in likely if distance == likely[0][0]]


def fragments(index: Index, word: str) -> Matches:
    """In Chinese and Japanese, a pair of a word's characters, or even one, shares its meaning."""
    size = _SHORTEST_ROOT if _SPELLED.match(word) else 2
    runs = [word[at : at + size] for at in range(len(word) - size + 1)] if len(word) > size else []
    pieces = [(run, 1 / len(runs)) for run in runs]
    pieces += [(char, 0.7 / len(word)) for char in _HAN.findall(word)]
    matches: Matches = {}
    for piece, share in pieces:
        for at in substring(index, piece):
            strength, found, length = matches.get(at, Match(0, piece, len(piece)))
            matches[at] = Match(min(_FRAGMENT, strength + share * _FRAGMENT), found, length)
    return matches
