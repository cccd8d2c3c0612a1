"""Scores passages against a query's terms."""

import math
import re
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, replace
from itertools import pairwise

from a11y.lines.line import Line
from a11y.search import spread
from a11y.search.index import Index
from a11y.search.likeness import likeness
from a11y.search.matching import INFLECTED, Match
from a11y.search.passages import Passage
from a11y.search.terms import Term
from a11y.tree import roles
from cavebase.words import fold

_PASSING_MENTION = 0.65  # the worth of a word in a long text, against a label that is just it
_WEAK_LABEL = 0.55
_LENT_TOO = 0.4  # how much a passage that has a word gains when its surroundings have it too
_TO_NEIGHBOURS = {"role": 0, "value": 0.6}  # of what a word lends
_STRAY_VALUE = 0.3  # the worth of a value that stands nowhere near the query's other words
_ON_SUBJECT = 0.6  # of the best score by those words; from there on, a value counts in full
_TOGETHER = 0.25
_NEAR_WORDS = 14  # characters between two words of a phrase
_NEAR_HEADLINE = 0.25
_VALUE_NEAR_HEADLINE = 0.4
_HEADLINE_REACH = 25  # passages
_OPENING = 1.15
_PICTURE = 0.7
_AROUND = 0.88
_FLOOR = 0.28  # of the best score
_NAMED = 0.3  # of a control's name
_FIRM = 0.7  # a match at least this strong settles its term
_OF_TERMS = 0.55  # their part in the order of sentences, beside `likeness`
_BARE = 0.25  # of a passage, from which it is a value and not a text that has one
_WITHOUT_VALUE = 0.35
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    score: float
    terms: frozenset[int]  # those that it has itself, by their place in the query
    coverage: float  # how much of a cell, name or sentence they make up
    naming: frozenset[int]  # the terms that are the name of one of its fields or buttons
    sureness: float  # the share of the query that it accounts for, from 0 to 1


def rank(
    index: Index,
    terms: list[Term],
    within: Container[Line] | None = None,
    question: list[str] | None = None,
) -> list[Hit]:
    """The passages worth showing, best first. `question` has the words of a query that is one."""
    own: dict[int, dict[int, Match]] = defaultdict(dict)
    for number, term in enumerate(terms):
        for at, match in term.matches.items():
            if within is None or index.passages[at].line in within:
                own[at][number] = match
    covered = {at: coverage(index.passages[at], list(each.values())) for at, each in own.items()}
    exact = all(term.kind == "identifier" for term in terms)
    amounts = []
    for number, term in enumerate(terms):
        sources = {at: each[number].strength for at, each in own.items() if number in each}
        amounts.append(evidence(index, term, sources, covered, exact=exact))
    whole = sum(term.weight for term in terms)
    hits = []
    for at, score in weighted_sum(terms, amounts).items():
        passage, matches = index.passages[at], own.get(at, {})
        if within is not None and passage.line not in within:
            continue
        if not matches and (says_nothing_alone(passage) or is_look_alike(passage, terms)):
            continue
        sureness = score / whole
        score *= 1 + _TOGETHER * togetherness(passage, terms, matches)
        score *= prominence(index, passage, any(terms[n].kind == "value" for n in matches))
        naming = frozenset(n for n, match in matches.items() if names_control(passage, match))
        hits.append(Hit(passage, score, frozenset(matches), covered.get(at, 0), naming, sureness))
    hits = by_likeness(index, hits, question) if question else values_first(hits, terms)
    return _above_the_floor(sorted(hits, key=lambda hit: (-hit.score, hit.passage.at)), terms)


def by_likeness(index: Index, hits: list[Hit], question: list[str]) -> list[Hit]:
    """Reorders the sentences among themselves. Rows, labels and controls keep their scores."""
    prose = [hit for hit in hits if hit.passage.at in index.sentences]
    best = max((hit.score for hit in prose), default=0)
    if not best:
        return hits
    alike = likeness(index, question)
    merits = {h.passage.at: _OF_TERMS * h.score / best + alike.get(h.passage.at, 0) for h in prose}
    top = max(merits.values())
    scores = {at: best * max(0, 1 - top + merit) for at, merit in merits.items()}
    return [replace(hit, score=scores.get(hit.passage.at, hit.score)) for hit in hits]


def values_first(hits: list[Hit], terms: list[Term]) -> list[Hit]:
    """Asked only for prices on a page that lists them, talk about prices counts for little."""
    bare = bare_values(hits, terms)
    if len(bare) < 2:
        return hits
    words = [term.matches for term in terms if term.kind == "word"]
    firm = {at for matches in words for at, match in matches.items() if match.strength >= _FIRM}
    labels = firm & {hit.passage.at for hit in hits if hit.coverage >= _FIRM}
    kept = bare | labels | {at + 1 for at in labels}
    having = {at for term in terms if term.kind == "value" for at in term.matches}

    def is_talk(hit: Hit) -> bool:
        at = hit.passage.at
        return not (at in kept or hit.naming or (at in having and not hit.passage.is_prose))

    return [replace(h, score=h.score * _WITHOUT_VALUE) if is_talk(h) else h for h in hits]


def bare_values(hits: list[Hit], terms: list[Term]) -> set[int]:
    """The places that hold little but a value, if that kind of value is all that was asked for."""
    asking = {term.text for term in terms if term.kind == "value"}
    if any(term.text not in asking for term in terms):
        return set()
    return {
        hit.passage.at
        for term in terms
        if term.kind == "value"
        for hit in hits
        if (match := term.matches.get(hit.passage.at))
        and match.length >= _BARE * len(hit.passage.text)
    }


def _above_the_floor(hits: list[Hit], terms: list[Term]) -> list[Hit]:
    """A term's best hit, and a control that a word names, stay however low they score."""
    firsts = {hit.passage.at for hit in best_for_each_term(hits, terms)}
    floor = _FLOOR * hits[0].score if hits else 0
    named = not any(term.kind == "identifier" for term in terms)
    return [h for h in hits if h.score >= floor or h.passage.at in firsts or (named and h.naming)]


def weighted_sum(terms: list[Term], amounts: list[dict[int, float]]) -> dict[int, float]:
    """Asked for the price of one thing, the prices of other things count for little."""
    asking = {term.text for term in terms if term.kind == "value"}
    subject: dict[int, float] = defaultdict(float)
    values: dict[int, float] = defaultdict(float)
    for term, found in zip(terms, amounts, strict=True):
        scores = values if term.text in asking else subject
        for at, amount in found.items():
            scores[at] += term.weight * amount
    best = max(subject.values(), default=0)
    for at, score in values.items():
        about = min(1, subject[at] / best / _ON_SUBJECT) if best else 1
        subject[at] += score * (_STRAY_VALUE + (1 - _STRAY_VALUE) * about)
    return subject


def evidence(
    index: Index, term: Term, sources: dict[int, float], covered: dict[int, float], *, exact: bool
) -> dict[int, float]:
    """How far each passage is about the term, from 0 to 1: by its own words or those around it."""
    labels = (spread.under_heading,) if exact or term.kind != "word" else spread.FROM_LABELS
    neighbours = (spread.in_card,) if exact else spread.FROM_NEIGHBOURS
    lent: dict[int, float] = defaultdict(float)
    for source, strength in sources.items():
        passage = index.passages[source]
        as_label = strength * (_WEAK_LABEL + (1 - _WEAK_LABEL) * covered[source])
        as_neighbour = strength * _TO_NEIGHBOURS.get(term.kind, 1)
        if exact and _is_mention(index, passage):
            as_neighbour = 0
        near = spread.reach(index, passage)
        for rules, amount in ((labels, as_label), (neighbours, as_neighbour)):
            for rule in rules if amount else ():
                for at, share in rule(index, passage):
                    reached = at in near or rule is spread.in_column
                    if reached and at != source and share * amount > lent[at]:
                        lent[at] = share * amount
    for at, strength in sources.items():
        mine = strength * (_PASSING_MENTION + (1 - _PASSING_MENTION) * covered[at])
        high, low = max(mine, lent[at]), min(mine, lent[at])
        lent[at] = high + _LENT_TOO * low * (1 - high)
    return lent


def _is_mention(index: Index, passage: Passage) -> bool:
    """An identifier in prose, unlike one in a card's title, says nothing of the lines around."""
    return passage.is_long or not (passage.is_whole or passage.line in index.runs)


def coverage(passage: Passage, matches: list[Match]) -> float:
    """How much of a passage, and of its best cell or name, the matches make up."""
    text = passage.text
    by_part: dict[str, int] = defaultdict(int)
    parts = text.split("\n")
    for match in matches:
        holders = [part for part in parts if match.found in part]
        by_part[min(holders, key=len) if holders else text] += match.length + 1
    best = max(min(1, length / (len(part.strip(" :*")) + 1)) for part, length in by_part.items())
    whole = min(1, sum(by_part.values()) / (len(text) + 1))
    return (best + whole) / 2 if passage.line.kind == "text" else (3 * best + whole) / 4


def togetherness(passage: Passage, terms: list[Term], matches: dict[int, Match]) -> float:
    """The share of the query's neighbouring words that are neighbours here too, in either order."""
    if len(matches) < 2:
        return 0
    pairs = list(pairwise(n for n, term in enumerate(terms) if term.kind in ("word", "identifier")))
    near = 0
    for first, second in pairs:
        if first in matches and second in matches:
            one, other = re.escape(matches[first].found), re.escape(matches[second].found)
            gap = f".{{0,{_NEAR_WORDS}}}"
            near += re.search(f"{one}{gap}{other}|{other}{gap}{one}", passage.text) is not None
    return near / max(1, len(pairs))


def names_control(passage: Passage, match: Match) -> bool:
    return match.strength >= INFLECTED and any(
        control.role != "link"
        and match.length >= _NAMED * len(control.name) > 0
        and match.found in fold(control.name)
        for control in passage.controls
    )


def prominence(index: Index, passage: Passage, holds_value: bool) -> float:
    """Content counts for more than what surrounds it, and most just after the headline."""
    distance = passage.at - index.headline
    nearness = math.exp(-(distance if distance >= 0 else -4 * distance) / _HEADLINE_REACH)
    factor = 1 + (_VALUE_NEAR_HEADLINE if holds_value else _NEAR_HEADLINE) * nearness
    if passage.line is index.opening:
        factor *= _OPENING
    nodes = passage.nodes
    if len(nodes) == len(passage.parts) and all(node.role == "img" for node in nodes):
        factor *= _PICTURE
    if is_around_content(passage.line) and not any(node.role in roles.INPUTS for node in nodes):
        factor *= _AROUND
    return factor


def is_around_content(line: Line) -> bool:
    containers = (above.node.role for above in line.ancestors() if above.kind == "container")
    return not roles.SURROUNDINGS.isdisjoint(containers)


def says_nothing_alone(passage: Passage) -> bool:
    """A landmark or a bare list marker is not worth showing for its neighbour's sake."""
    if passage.line.kind == "container":
        return not passage.controls
    return not passage.words and not passage.nodes


def is_look_alike(passage: Passage, terms: list[Term]) -> bool:
    """Whether it is about another identifier of the same form as one that was asked for."""
    forms = [_DIGITS.sub("0", term.text) for term in terms if term.kind == "identifier"]
    return any("0" in form and form in _DIGITS.sub("0", passage.text) for form in forms)


def best_for_each_term(hits: list[Hit], terms: list[Term]) -> list[Hit]:
    """In a query with several targets, none is crowded out by the others."""
    chosen = hits[:1]
    for number, term in enumerate(terms):
        if term.light and term.kind == "word" and not _asks_for_shape(term, terms):
            continue
        if not any(_has(hit, number, term) for hit in chosen):
            having = [hit for hit in hits if number in hit.terms]
            strengths = term.matches
            chosen += sorted(having, key=lambda h: -h.score * strengths[h.passage.at].strength)[:1]
    return list(dict.fromkeys(chosen))


def _has(hit: Hit, number: int, term: Term) -> bool:
    return number in hit.terms and term.matches[hit.passage.at].strength >= _FIRM


def _asks_for_shape(term: Term, terms: list[Term]) -> bool:
    return any(other.text == term.text and other is not term for other in terms)
