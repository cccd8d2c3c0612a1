"""Reads a query as terms, each with its weight and the passages in which it occurs."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from a11y.lines.line import Line
from a11y.search import matching, shapes, synonyms
from a11y.search.index import Index
from a11y.search.matching import Match, Matches, merged
from a11y.search.synonyms import Group, Phrase
from cavebase.words import SPECIAL, fold, is_unspaced, split

_MOST_TERMS = 32
_LONGEST_UNSPACED = 8
_QUESTION_MARKS = "?", "？", "؟", ";", "\u037e"  # the last two are Greek
_SHORTEST_QUESTION = 3  # telling words
_LONGEST_LIST = 8
_SYNONYM = 0.8
_RELATED = 0.55
_TYPO = 0.85
_PART_OF_PHRASE = 0.75
_LIGHT = 0.4
_QUALIFIER = 0.45  # "button" in "save button"
_IN_TITLE = 0.7
_SHAPE = 0.7  # of the weight of the word that asks for it
_LIGHT_WORDS = SPECIAL["light"]
_PARTICLES = SPECIAL["particles"]
_IDENTIFIER = re.compile(r"--?[a-z][\w-]*|(?=.*\d)(?=.*\D)[#\w][\w./:#@-]*|\w+(?:[_.@/:]+\w+)+")
_SCRIPT_RUN = re.compile("[\u30a1-\u30fc]+|[^\u30a1-\u30fc]+")  # katakana words stand out
_HIRAGANA = re.compile("[\u3041-\u309f]{1,2}")
_LOOSE_EDGE = re.compile("^[的了是をはがにの]|[的了是吗嗎呢をはがにのでと은는을를의]$")

Kind = Literal["word", "identifier", "value", "role"]


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    kind: Kind
    weight: float
    matches: Matches
    light: bool = False  # not a target of its own, so its absence is not worth a word
    meant: str = ""  # the word that a typo was read as


def question_in(index: Index, query: str) -> list[str]:
    """The telling words of a query that is a sentence, and none for a list of things to find."""
    words = split(fold(query))
    telling = [w for w in words if w not in index.stop_words and w not in _LIGHT_WORDS]
    size = sum(len(list(segments(index, word))) for word in telling)
    if query.rstrip().endswith(_QUESTION_MARKS):
        return telling if size > 1 else []
    is_worded = any(word in index.stop_words or is_unspaced(word) for word in words)
    return telling if size >= (_SHORTEST_QUESTION if is_worded else _LONGEST_LIST + 1) else []


def exact_first(index: Index, terms: list[Term], within: Container[Line] | None) -> list[Term]:
    """Where a passage has every word as typed, "settings" no longer finds "set"."""
    words = [term for term in terms if term.kind == "word"]
    exact = [{at for at, match in t.matches.items() if match.strength == 1} for t in words]
    whole = set.intersection(*exact) if exact else set()
    if not any(within is None or index.passages[at].line in within for at in whole):
        return terms
    return [_without_stemmed(index, term) if term.kind == "word" else term for term in terms]


def _without_stemmed(index: Index, term: Term) -> Term:
    others = {
        w for w in index.postings.inflections(term.text) if not matching.is_same_word(term.text, w)
    }
    kept = {at: match for at, match in term.matches.items() if match.found not in others}
    return replace(term, matches=kept)


def read(index: Index, query: str) -> list[Term]:
    terms: list[Term] = []
    words: list[str] = []
    for chunk in fold(query).split():
        if term := identifier(index, chunk.strip("\"'`,;?!()[]“”").rstrip(".:")):
            terms.append(term)
        else:
            words += [each for word in split(chunk) for each in segments(index, word)]
    phrases = list(dict.fromkeys(phrases_of(index, words)))
    telling = [phrase for phrase in phrases if not _says_nothing(index, phrase)]
    alone = len(telling) + len(terms) < 2
    in_sentence = bool(question_in(index, query))
    for phrase in (telling if telling or terms else phrases)[:_MOST_TERMS]:
        terms += _terms(index, phrase, alone=alone, in_sentence=in_sentence)
    if not terms and (signs := fold(query.strip())):
        terms.append(Term(signs, "word", 1, matching.substring(index, signs)))
    return terms[: 2 * _MOST_TERMS]


def identifier(index: Index, text: str) -> Term | None:
    """An order number or a flag matches whole: ORD-0174 is no answer to ORD-0173."""
    if not (text.isascii() and _IDENTIFIER.fullmatch(text)):
        return None
    words = split(text)
    matches = matching.literal(index, text) | matching.negatable(index, text)
    if not matches:
        if not any(len(word) > 1 and word.isdigit() for word in words):
            return None
        matches = matching.phrase(index, words)
    return Term(text, "identifier", index.rarity(len(matches)) * 1.2, matches)


def segments(index: Index, word: str) -> Iterator[str]:
    """Splits text without spaces into the longest pieces that the page or the synonyms know."""
    if not is_unspaced(word) or (word,) in synonyms.entries():
        yield word
        return
    for run in _SCRIPT_RUN.findall(word):
        while run:
            piece = _first_word(index, run)
            run = run[len(piece) :]
            if piece not in _PARTICLES and not _HIRAGANA.fullmatch(piece):
                yield piece


def _first_word(index: Index, text: str) -> str:
    starts = [text[:size] for size in range(min(len(text), _LONGEST_UNSPACED), 1, -1)]
    for start in starts:
        if start in _PARTICLES or (start,) in synonyms.entries():
            return start
    for start in starts:
        if start in index.text and not _LOOSE_EDGE.search(start):
            return start
    return text if "\u30a1" <= text[0] <= "\u30fc" else text[0]


def phrases_of(index: Index, words: list[str]) -> Iterator[Phrase]:
    """Words that mean one thing together, such as "sign in", stay together."""
    at = 0
    while at < len(words):
        sizes = range(min(synonyms.LONGEST_PHRASE, len(words) - at), 1, -1)
        size = next((n for n in sizes if _is_one_term(index, words[at : at + n])), 1)
        yield tuple(words[at : at + size])
        at += size


def _is_one_term(index: Index, words: list[str]) -> bool:
    if synonyms.groups_of(words, index.languages):
        return True
    plain = all(word.isalpha() and word not in index.stop_words for word in words)
    return plain and "".join(words) in index.postings


def _says_nothing(index: Index, phrase: Phrase) -> bool:
    """A stop word, unless it asks for a value as "when" does. German "die" is not about death."""
    if len(phrase) > 1 or phrase[0] not in index.stop_words:
        return False
    return not any(phrase in group.asking for group in synonyms.entries().get(phrase, ()))


def _terms(index: Index, phrase: Phrase, *, alone: bool, in_sentence: bool) -> Iterator[Term]:
    """The phrase itself, and the kind of value or element that it asks for."""
    groups = synonyms.groups_of(phrase, index.languages)
    only_asks = any(phrase in group.asking for group in groups)
    direct = {} if only_asks else as_written(index, phrase)
    partly = {} if only_asks else in_part(index, phrase)
    is_known = direct or groups or (in_sentence and partly)
    meant = [] if is_known else corrections(index, phrase[0], of_page=in_sentence)
    if meant:
        direct, groups = as_corrected(index, meant)
    weight = index.rarity(len(direct) or 2)
    matches = merged(
        (1, direct),
        (1, partly),
        *in_other_words(index, groups, phrase, weight),
    )
    text = " ".join(phrase)
    if light := text in _LIGHT_WORDS or (len(text) == 1 and is_unspaced(text)):
        weight *= _LIGHT
    elif is_topic(index, phrase):
        weight *= _IN_TITLE
    if not alone and groups and all(shapes.is_role(group.meaning) for group in groups):
        weight *= _QUALIFIER
    shaped = {group.meaning: shapes.shaped(index, group.meaning) for group in groups}
    if found := merged(*((1, each) for each in shaped.values())):
        kind: Kind = "value" if any(map(shapes.is_value, shaped)) else "role"
        share = _SHAPE * min(weight, index.rarity(len(found)) + 1.5)
        yield Term(text, kind, share, found, light=True)
        weight *= _LIGHT if only_asks else _SHAPE
    read_as = meant[0] if meant and (matches or found) else ""
    yield Term(text, "word", weight, matches, light or only_asks or bool(found), read_as)


def as_written(index: Index, phrase: Phrase) -> Matches:
    """In any inflection, and with or without its spaces."""
    if len(phrase) > 1:
        other = matching.phrase(index, ["".join(phrase)])
    else:
        other = matching.spaced_out(index, phrase[0]) if phrase[0].isalpha() else {}
    return merged((1, matching.phrase(index, phrase)), (matching.INFLECTED, other))


def corrections(index: Index, word: str, *, of_page: bool = False) -> list[str]:
    """What an unknown word was meant to be. A long one inside a compound is no typo.

    A sentence often has a sound word that the page lacks, so only the page's words correct it.
    """
    if is_unspaced(word) or (len(word) >= matching.LONG_WORD and word in index.text):
        return []
    postings = index.postings
    near = matching.nearest(
        word, [*sorted(postings.vocabulary), *([] if of_page else synonyms.single_words())]
    )
    near.sort(key=lambda each: postings.places(each)[:1] or [len(index.passages)])
    return [each for each in dict.fromkeys(near) if each not in index.stop_words]


def as_corrected(index: Index, meant: list[str]) -> tuple[Matches, list[Group]]:
    groups = [group for each in meant for group in synonyms.groups_of([each], index.languages)]
    return merged(*((_TYPO, matching.phrase(index, [each])) for each in meant)), groups


def in_part(index: Index, phrase: Phrase) -> Matches:
    """Some of a phrase's words, or a piece of a word."""
    if len(phrase) == 1:
        pieces = matching.fragments if is_unspaced(phrase[0]) else matching.relatives
        return pieces(index, phrase[0])
    found: Matches = {}
    share = _PART_OF_PHRASE / len(phrase)
    for word in (word for word in phrase if word not in index.stop_words):
        for at, match in matching.phrase(index, [word]).items():
            strength, _, length = found.get(at, Match(0, "", 0))
            found[at] = Match(strength + share, match.found, length + match.length)
    return found


def in_other_words(
    index: Index, groups: list[Group], phrase: Phrase, rarity: float
) -> Iterator[tuple[float, Matches]]:
    """A synonym that is all over the page tells less than the rare word that it stands for."""
    for group in groups:
        for strength, others in ((_SYNONYM, group.same), (_RELATED, group.related)):
            for other in others:
                if other == phrase or (len(other) == 1 and other[0] in index.stop_words):
                    continue
                if found := matching.phrase(index, other):
                    yield strength * min(1, index.rarity(len(found)) / rarity) ** 0.5, found


def is_topic(index: Index, phrase: Phrase) -> bool:
    """The whole page is about the words of its title, so they single out little."""
    if is_unspaced(phrase[0]):
        return phrase[0] in index.title
    title = split(index.title)
    return all(not index.postings.inflections(word).isdisjoint(title) for word in phrase)
