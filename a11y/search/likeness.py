"""How much of a question's spelling a sentence shares. It needs no stemmer and no word breaks."""

import re
from collections import defaultdict

from a11y.lines.line import Line
from a11y.search.index import Index

_MOST_RUNS = 200
_RUN = 4  # characters
_HAN_RUN = 2
_HAN = re.compile("[\u3400-\u9fff]")
_LENGTH_COUNTS = 0.4  # how much of a sentence's score depends on its length, as in BM25
_OF_SENTENCE = 0.22
_OF_PARAGRAPH = 0.43


def likeness(index: Index, words: list[str]) -> dict[int, float]:
    """For each sentence of prose, the rare runs of letters that it and its paragraph share."""
    texts = index.sentences
    lines = {at: index.passages[at].line for at in texts}
    own: dict[int, float] = defaultdict(float)
    around: dict[Line, float] = defaultdict(float)
    for run in _runs(words):
        holders = [at for at, text in texts.items() if run in text]
        weight = index.rarity(len(holders))
        for at in holders:
            own[at] += weight
        for line in {lines[at] for at in holders}:
            around[line] += weight
    if not own:
        return {}
    usual = sum(map(len, texts.values())) / len(texts)
    for at in own:
        own[at] /= 1 + _LENGTH_COUNTS * (len(texts[at]) / usual - 1)
    best, best_around = max(own.values()), max(around.values())
    return {
        at: _OF_SENTENCE * own[at] / best + _OF_PARAGRAPH * around[line] / best_around
        for at, line in lines.items()
        if line in around
    }


def _runs(words: list[str]) -> list[str]:
    text = f" {' '.join(words)} "
    size = _HAN_RUN if _HAN.search(text) else _RUN
    runs = dict.fromkeys(text[at : at + size] for at in range(len(text) - size + 1))
    return list(runs)[:_MOST_RUNS]
