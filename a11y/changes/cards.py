"""Cards share many lines, such as "Pending". So cards are paired first, and then their lines."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable
from itertools import islice

from a11y.lines.line import Line
from a11y.render.priority import first_printed, is_a_card

Signatures = dict[Line, Hashable]

_LEVELS_UP = 5
_SIBLINGS = 12


def card_of(line: Line) -> Line | None:
    """The outermost card of several lines that it stands in."""
    family = (line, *islice(line.ancestors(), _LEVELS_UP))
    blocks = (each for each in family[::-1] if each.size > 1 and is_a_card(each))
    return next((block for block in blocks if not _is_a_list(block)), None)


def _is_a_list(block: Line) -> bool:
    names = Counter(control.name for line in block.walk() for control in line.controls())
    return max(names.values(), default=0) > 2


def title_of(card: Line, but_for: Container[Line] = ()) -> Line:
    """Its first line with words that the cards beside it do not have."""
    siblings = card.parent.children[:_SIBLINGS] if card.parent else []
    common = {line.text() for each in siblings if each is not card for line in each.walk()}
    own = (line for line in card.walk() if line.parts and line.text() not in common)
    return next(
        (line for line in own if line not in but_for and not _is_mostly_digits(line)),
        first_printed(card),
    )


def _is_mostly_digits(line: Line) -> bool:
    return sum(map(str.isalpha, line.text())) <= sum(map(str.isdigit, line.text()))


def by_card(lines: Signatures) -> dict[Line, Signatures]:
    cards: defaultdict[Line, Signatures] = defaultdict(dict)
    for line, signature in lines.items():
        if card := card_of(line):
            cards[card][line] = signature
    return cards


def paired(old: dict[Line, Signatures], new: dict[Line, Signatures]) -> dict[Line, Line]:
    """For each new card, the old one that reads the same, or else that has most of its own text."""
    twins: defaultdict[Hashable, list[Line]] = defaultdict(list)
    for card in reversed(old):
        twins[tuple(old[card].values())].append(card)
    pairs = {
        card: alike.pop()
        for card, lines in new.items()
        if (alike := twins.get(tuple(lines.values())))
    }
    taken = set(pairs.values())
    holders: defaultdict[Hashable, set[Line]] = defaultdict(set)
    for card, lines in old.items():
        for signature in lines.values():
            holders[signature].add(card)
    for card, lines in new.items():
        votes: Counter[Line] = Counter()
        for line, signature in lines.items() if card not in pairs else ():
            if len(holders[signature]) == 1:
                votes.update(dict.fromkeys(holders[signature] - taken, line.length()))
        for was, _ in votes.most_common(1):
            known = set(old[was].values())
            shared = sum(line.length() for line, each in lines.items() if each in known)
            if 2 * shared >= min(sum(line.length() for line in one) for one in (lines, old[was])):
                pairs[card] = was
                taken.add(was)
    return pairs
