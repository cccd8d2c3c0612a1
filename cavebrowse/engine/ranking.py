"""Search terms in any script, and BM25 over a list of texts."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from cavebase.words import INDIC, SPECIAL, STOPS, UNSPACED, fold, stems

MOST_MATCHES = 20
_K1, _B = 1.2, 0.75
_UNSPACED = UNSPACED + "\u1000-\u109f\u1780-\u17ff\U00020000-\U0002fa1f"  # Myanmar, Khmer, rare Han
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[{INDIC}])"
_RUN = re.compile(rf"([{_UNSPACED}]+)|({_LETTER}+(?:[-_.]+{_LETTER}+)*)")
_JOINT = re.compile(r"[-_.]+")
_HUMP = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\D)(?=\d)|(?<=\d)(?=\D)",
)
_STOP_WORDS = STOPS["english"] - SPECIAL["technical"]


def terms(text: str) -> list[str]:
    """Stemmed, caseless words. An identifier gives its parts and itself, CJK gives bigrams."""
    found: list[str] = []
    for unspaced, word in _RUN.findall(unicodedata.normalize("NFKC", text)):
        if word:
            found += _word_terms(word)
        else:
            found += _bigrams(unspaced)
    return found


def _query_terms(query: str) -> list[str]:
    """The distinct terms of a query, without its stop words unless it has nothing else."""
    telling = _RUN.sub(lambda run: "" if run[0].lower() in _STOP_WORDS else run[0], query)
    return list(dict.fromkeys(terms(telling) or terms(query)))


def scores(query: str, texts: Sequence[str]) -> list[float]:
    """The BM25 score of each text, which is 0 exactly when it has no term of the query."""
    wanted = set(_query_terms(query))
    # One character has no bigram, and is a word all the same.
    characters = [term for term in wanted if len(term) == 1 and _RUN.findall(term)[0][0]]
    lengths, hits = [], {}
    for index, text in enumerate(texts):
        own = terms(text)
        lengths.append(len(own))
        matched = [term for term in own if term in wanted]
        matched += [character for character in characters if character in text]
        if matched:
            hits[index] = Counter(matched)
    holders = Counter(term for counts in hits.values() for term in counts)
    rarity = {term: math.log1p((len(texts) - n + 0.5) / (n + 0.5)) for term, n in holders.items()}
    average = max(sum(lengths), 1) / max(len(texts), 1)
    result = [0.0] * len(texts)
    for index, counts in hits.items():
        norm = _K1 * (1 - _B + _B * lengths[index] / average)
        result[index] = sum(rarity[t] * n * (_K1 + 1) / (n + norm) for t, n in counts.items())
    return result


def matches(query: str, texts: Sequence[str]) -> list[int]:
    """The best texts for a query. Those that hold it whole come before any partial match."""
    phrase = query.strip().casefold()
    if not phrase:
        return []
    whole = [index for index, text in enumerate(texts) if phrase in text.casefold()]
    # A term that nearly every text has, such as the prefix of an identifier, says nothing.
    found = scores(query, [texts[index] for index in whole] if whole else texts)
    floor = 0 if whole else max(max(found, default=0) / 3, math.ulp(0))
    ranked = sorted((-score, at) for at, score in enumerate(found) if score >= floor)
    return [whole[at] if whole else at for _, at in ranked[:MOST_MATCHES]]


def _bigrams(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(max(len(run) - 1, 1))]


@lru_cache(maxsize=2**16)
def _word_terms(word: str) -> tuple[str, ...]:
    pieces = _JOINT.split(word)
    parts = [part for piece in pieces for part in _HUMP.split(piece)]
    # The joined forms let `getUser`, `get_user` and `getuser` find each other.
    spellings = [*parts, *pieces, "".join(pieces)] if len(parts) > 1 else parts
    return tuple(dict.fromkeys(stems(map(fold, spellings), "english")))
