"""Telling options of one label apart, by group (`South > Newport`) or number (`Newport #2`)."""

import re
from typing import NamedTuple

from a11y.identity.names import plain
from browse.errors import ActionFailed
from cavebase.text import quote, shorten

_NUMBERED = re.compile(r"(.+) #([1-9]\d{0,3})", re.DOTALL)
_MOST_LISTED = 12


class Wanted(NamedTuple):
    label: str
    group: str = ""
    number: int = 0


def readings(value: str) -> list[Wanted]:
    """The text as it stands comes first, since a label may itself have a `>` or a `#`."""
    found = [Wanted(value)]
    if numbered := _NUMBERED.fullmatch(value):
        found.append(Wanted(numbered[1], number=int(numbered[2])))
    return found + [
        Wanted(each.label[mark.end() :], each.label[: mark.start()], each.number)
        for each in found
        for mark in re.finditer(" > ", each.label)
    ]


def narrow(name: str, wanted: Wanted, groups: list[str]) -> int | None:
    """Which of the options with the wanted label is meant, given the group of each."""
    places = [at for at, group in enumerate(groups) if plain(wanted.group) in ("", plain(group))]
    if wanted.number:
        places = places[wanted.number - 1 : wanted.number]
    if len(places) < 2:
        return places[0] if places else None
    ways = [
        with_group(groups[at], wanted.label)
        if groups[at] and groups.count(groups[at]) == 1
        else f"{wanted.label} #{at + 1}"
        for at in places
    ]
    raise ActionFailed(
        f"{name} has {len(places)} options {quote(wanted.label)}, so none was chosen",
        f"select one of {listed(ways, longest=200)}",
    )


def with_group(group: str, label: str) -> str:
    return f"{group} > {label}" if group else label


def no_option(name: str, value: str, labels: list[str]) -> ActionFailed:
    alike_first = sorted(labels, key=lambda label: plain(value)[:3] not in plain(label))
    advice = f"it offers {listed(alike_first)}" if labels else "it offers none; take a snapshot"
    return ActionFailed(f"{name} has no option {quote(value)}", f"{advice}")


def listed(labels: list[str], longest: int = 60) -> str:
    more = f" and {len(labels) - _MOST_LISTED} more" if len(labels) > _MOST_LISTED else ""
    return ", ".join(quote(shorten(label, longest)) for label in labels[:_MOST_LISTED]) + more
