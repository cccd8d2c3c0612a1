"""Finds which of a page's blocks a plain-text ground truth was copied from."""

from collections import defaultdict

from wcxb import words_of

_SEED = 3  # words that must agree before a match may cross blocks
_MAX_PLACES = 30


def shares_in(truth: str, texts: list[str]) -> list[float]:
    """For each text, the share of its words in the truth. A word of the truth is claimed once."""
    each = [words_of(text) for text in texts]
    page, wanted = [word for words in each for word in words], words_of(truth)
    found, claimed = [False] * len(page), [False] * len(wanted)
    for length, at, there in sorted(_common_runs(page, wanted), key=lambda run: -run[0]):
        free = [n for n in range(length) if not (found[at + n] or claimed[there + n])]
        for n in free if len(free) >= _SEED else []:
            found[at + n] = claimed[there + n] = True
    shares, at = [], 0
    for words in each:
        shares.append(sum(found[at : at + len(words)]) / max(len(words), 1))
        at += len(words)
    _claim_short(each, shares, wanted, claimed)
    return shares


def _common_runs(page: list[str], wanted: list[str]) -> list[tuple[int, int, int]]:
    places = defaultdict(list)
    for there in range(len(wanted) - _SEED + 1):
        places[tuple(wanted[there : there + _SEED])].append(there)
    runs = []
    for at in range(len(page) - _SEED + 1):
        for there in places.get(tuple(page[at : at + _SEED]), [])[:_MAX_PLACES]:
            if not (at and there and page[at - 1] == wanted[there - 1]):
                length, most = _SEED, min(len(page) - at, len(wanted) - there)
                while length < most and page[at + length] == wanted[there + length]:
                    length += 1
                runs.append((length, at, there))
    return runs


def _claim_short(
    each: list[list[str]], shares: list[float], wanted: list[str], claimed: list[bool]
) -> None:
    """Names and prices are too short to seed a match. Those near matched text choose first."""
    places = defaultdict(list)
    for there, word in enumerate(wanted):
        if not claimed[there]:
            places[word].append(there)
    short = [at for at, words in enumerate(each) if 0 < len(words) < _SEED and not shares[at]]
    for at in sorted(short, key=lambda at: -sum(shares[max(at - 4, 0) : at + 5])):
        for there in places[each[at][0]]:
            span = slice(there, there + len(each[at]))
            if wanted[span] == each[at] and not any(claimed[span]):
                claimed[span], shares[at] = [True] * len(each[at]), 1.0
                break
