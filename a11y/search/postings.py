"""Where each word occurs, and which words share a stem."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import filterfalse

from a11y.search.passages import Passage
from cavebase.words import STOPS, is_unspaced, languages_of, stems

_ANY_STOPS = frozenset[str]().union(*STOPS.values())


class Postings:
    def __init__(self) -> None:
        self.vocabulary: set[str] = set()  # the words that can be stemmed or mistyped
        self.languages: tuple[str, ...] = ()
        self._passages: dict[str, list[Passage]] = {}
        self._by_stem: dict[tuple[str, str], list[str]] = defaultdict(list)

    def __contains__(self, word: str) -> bool:
        return word in self._passages

    def places(self, word: str) -> list[int]:
        return sorted([passage.at for passage in self._passages.get(word, ())])

    def inflections(self, word: str) -> set[str]:
        """The page's words that have this word's stem."""
        found = {word} if word in self else set()
        for language in self.languages:
            found.update(self._by_stem.get((language, stems([word], language)[0]), ()))
        return found

    def replace(self, gone: set[Passage], added: Iterable[Passage]) -> None:
        known = self._passages
        lost, new = {word for passage in gone for word in passage.words}, []
        for passage in added:
            for word in set(passage.words):
                if word in known:
                    known[word].append(passage)
                else:
                    known[word] = [passage]
                    new.append(word)
        for word in lost:
            known[word] = [*filterfalse(gone.__contains__, known[word])]
            if not known[word]:
                del known[word]
        self._forget([word for word in lost & self.vocabulary if word not in known])
        self._learn([word for word in new if not (word.isdigit() or is_unspaced(word))])

    def _forget(self, words: list[str]) -> None:
        self.vocabulary.difference_update(words)
        for language in self.languages:
            for word, stem in zip(words, stems(words, language), strict=True):
                self._by_stem[language, stem].remove(word)
                if not self._by_stem[language, stem]:
                    del self._by_stem[language, stem]

    def _learn(self, words: list[str]) -> None:
        self.vocabulary.update(words)
        counts = {word: len(self._passages[word]) for word in _ANY_STOPS if word in self._passages}
        if (languages := languages_of(counts)) != self.languages:
            self.languages, words = languages, [*self.vocabulary]
            self._by_stem.clear()
        for language in languages:
            for word, stem in zip(words, stems(words, language), strict=True):
                self._by_stem[language, stem].append(word)
