"""Looking words up in the table of everyday synonyms."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from cavebase.words import entries_in, fold, is_unspaced, split, stems

Phrase = tuple[str, ...]
LONGEST_PHRASE = 4  # words


class Group(NamedTuple):
    meaning: str  # its first entry, by which `shapes` knows what it asks for
    same: tuple[Phrase, ...]
    related: tuple[Phrase, ...]  # these may answer it, and do not lead back to it
    asking: tuple[Phrase, ...]  # these lead to it, and are not looked for


def read_groups() -> list[Group]:
    files = (f"thesaurus/{name}.txt" for name in ("controls", "facts", "general"))
    return parse(entry for file in files for entry in entries_in("a11y.search", file))


def parse(table: Iterable[str]) -> list[Group]:
    """Each entry is `same, same, ?asking ~ related, related`."""
    groups = []
    for entry in table:
        same, _, related = entry.partition("~")
        names = [name.strip() for name in same.split(",")]
        asking = [name for name in names if name.startswith("?")]
        plain = [name for name in names if not name.startswith("?")]
        meaning = names[0].lstrip("?")
        groups.append(Group(meaning, *map(_phrases, (plain, related.split(","), asking))))
    return groups


def groups_of(words: Sequence[str], languages: Sequence[str]) -> list[Group]:
    """The groups that hold the phrase as it is, or else in its nearest inflection."""
    if found := entries().get(tuple(words)):
        return found
    for language in languages:
        if inflections := _by_stem(language).get(tuple(stems(words, language))):
            typed = " ".join(words)
            return entries()[min(inflections, key=lambda each: OSA.distance(typed, " ".join(each)))]
    return []


@cache
def entries() -> dict[Phrase, list[Group]]:
    found: dict[Phrase, list[Group]] = defaultdict(list)
    for group in read_groups():
        for phrase in (*group.same, *group.asking):
            found[phrase].append(group)
    return dict(found)


@cache
def single_words() -> list[str]:
    return [phrase[0] for phrase in entries() if len(phrase) == 1 and not is_unspaced(phrase[0])]


@cache
def _by_stem(language: str) -> dict[Phrase, list[Phrase]]:
    found: dict[Phrase, list[Phrase]] = defaultdict(list)
    for phrase in entries():
        found[tuple(stems(phrase, language))].append(phrase)
    return dict(found)


def _phrases(names: list[str]) -> tuple[Phrase, ...]:
    return tuple(dict.fromkeys(filter(None, (tuple(split(fold(name))) for name in names))))
