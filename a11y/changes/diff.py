"""What changed between two looks at a page."""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, groupby
from typing import Literal, NamedTuple

from a11y.changes import cards
from a11y.identity.identity import identities
from a11y.identity.uids import Uids
from a11y.lines.line import Line, Part
from a11y.lines.loans import walk_but
from a11y.page import Page
from a11y.tree import roles
from a11y.tree.node import Key, Node

Signature = tuple[Hashable, ...]  # it starts with the line's owner
Signed = list[tuple[Line, Signature]]

_A_STATE = 24  # characters; a line this short may be all that sets its card apart just now
_LARGEST_EDGE = 20  # lines
_FIGURES = re.compile(r"\d[\d.,]*")


class Change(NamedTuple):
    sign: Literal["+", "-", "~"]
    line: Line


def changes(old: Page, new: Page, uids: Uids) -> list[Change]:
    """Additions and edits in the new page's order, then removals in the old page's."""
    if old is new:
        return []
    if old.setting == new.setting:
        skipped = _beyond_doubt(old, new, uids)
        before, after = (_signed(page, walk_but(page.lines, skipped)) for page in (old, new))
    else:
        before, after = _printed(old), _printed(new)
    after = _without_new_owners(before, after)
    start = _same_at_start(before, after)
    end = _same_at_start(before[start:][::-1], after[start:][::-1])
    old_lines, new_lines, fresh = _with_their_cards(
        dict(before[start : len(before) - end]), dict(after[start : len(after) - end])
    )

    places: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for at, (_, signature) in enumerate(old_lines):
        places[signature].append(at)
    kept = {line: places[s].popleft() for line, s in new_lines if places.get(s)}
    in_order = _longest_rising(list(kept.values()))
    used = set(kept.values())
    gone = [line for at, (line, _) in enumerate(old_lines) if at not in used]

    signs: dict[Line, Literal["+", "~"]] = {}
    successors = _Successors(gone)
    for line, _ in new_lines:
        if line not in kept:
            is_edited = line not in fresh and successors.claim(line)
            signs[line] = "~" if is_edited else "+"
        elif kept[line] not in in_order:
            signs[line] = "~"
    around = [
        *zip(after[:start], before, strict=False),
        *zip(after[::-1][:end], before[::-1], strict=False),
    ]
    twins = {now[0]: was[0] for now, was in around} | {
        n: old_lines[at][0] for n, at in kept.items()
    }
    for line, twin in twins.items() if old_lines or new_lines else ():
        if _is_another_record(twin, old, line, new, uids):
            signs[line] = "~"
    for card in {cards.card_of(line) for line in signs}:
        if card:
            states = {line for line in card.walk() if line in signs and line.length() < _A_STATE}
            signs.setdefault(cards.title_of(card, but_for=states), "~")
    found = [Change(signs[line], line) for line, _ in after if line in signs]
    return found + [Change("-", line) for line in gone if line not in successors.claimed]


def _beyond_doubt(old: Page, new: Page, uids: Uids) -> set[Line]:
    """The lines that both have, but for those that show what has moved or that lose a uid."""
    skipped = set(old.lines_shared_with(new))
    before, after = ([*chain(*_runs(page.lines, skipped))] for page in (old, new))
    if before != after:
        places = {line: at for at, line in enumerate(before)}
        in_order = _longest_rising([places[line] for line in after])
        skipped = {before[at] for at in in_order}
    runs = (run for page in (old, new) for run in _runs(page.lines, skipped))
    edges = [edge for run in runs for edge in (run[0], run[-1])]
    for line in edges:  # grows
        if line in skipped:
            skipped.remove(line)
            if line.size > _LARGEST_EDGE:
                skipped.update(line.children)
                edges += line.children[:1]
    was, now = uids.places(old).nodes, uids.places(new).nodes
    with new.owning_its_blocks():
        for line in filter(None, (new.line_of.get(was[uid].key) for uid in was.keys() - now)):
            skipped.difference_update((line, *line.ancestors()))
    return skipped


def _runs(root: Line, skipped: set[Line]) -> Iterator[list[Line]]:
    """Of skipped siblings."""
    for line in walk_but(root, skipped):
        groups = groupby(line.children, skipped.__contains__)
        yield from ([*members] for is_skipped, members in groups if is_skipped)


def _with_their_cards(
    old: cards.Signatures, new: cards.Signatures
) -> tuple[list[tuple[Line, Hashable]], list[tuple[Line, Hashable]], set[Line]]:
    """Each signature gains its card. The lines of a card that is new are all new."""
    old_cards, new_cards = cards.by_card(old), cards.by_card(new)
    pairs = cards.paired(old_cards, new_cards)
    for now, was in pairs.items():
        old |= {line: (was, signature) for line, signature in old_cards[was].items()}
        new |= {line: (was, signature) for line, signature in new_cards[now].items()}
    # A block may count as a card only now that it has company.
    loose = set(old.values())
    blocks = {line.node.key for card, lines in old_cards.items() for line in lines}
    fresh = {
        line
        for card, lines in new_cards.items()
        if card not in pairs and not loose.issuperset(lines.values())
        if not _is_edited_in_place(lines, blocks)
        for line in lines
    }
    new |= {line: line for line in fresh}
    return [*old.items()], [*new.items()], fresh


def _is_edited_in_place(lines: cards.Signatures, blocks: set[Key]) -> bool:
    return all(line.node.key in blocks for line in lines) and any(
        control.role in roles.INPUTS for line in lines for control in line.controls()
    )


class _Successors:
    """Pairs a new line with the old line that it replaces: the same block, control or words."""

    def __init__(self, gone: list[Line]) -> None:
        self.claimed: set[Line] = set()
        self._by_trait: defaultdict[Hashable, deque[Line]] = defaultdict(deque)
        for line in gone:
            for trait in self._traits(line):
                self._by_trait[trait].append(line)

    def claim(self, line: Line) -> bool:
        for trait in self._traits(line):
            candidates = self._by_trait.get(trait)
            while candidates:
                if (old := candidates.popleft()) not in self.claimed:
                    self.claimed.add(old)
                    return True
        return False

    def _traits(self, line: Line) -> list[Hashable]:
        controls = [control.key for control in line.controls()]
        counting = line.kind, _FIGURES.sub("", line.text()).strip() or line
        return [line.text(), *controls, (line.kind, line.node.key, bool(controls)), counting]


def _printed(page: Page) -> Signed:
    if "signatures" not in page.derived:
        page.derived["signatures"] = _signed(page, page.lines.walk())
    found: Signed = page.derived["signatures"]
    return found


def _signed(page: Page, lines: Iterable[Line]) -> Signed:
    def signature(line: Line) -> Signature:
        parts = [part if type(part) is str else _signature(part) for part in line.parts]
        return _owner(page, line), line.level, *parts

    return [(line, signature(line)) for line in lines if line.parts]


def _owner(page: Page, line: Line) -> str:
    """Every card may have a line of the same buttons, which only its card tells from the others."""
    if not (type(first := line.parts[0]) is Node and first.control) or str in map(type, line.parts):
        return ""
    if cards.card_of(line):
        return ""  # it is paired with its card
    known = identities(page)
    record = known.of(first).record if all(map(known.has_twins, line.controls())) else None
    return record.label if record else ""


def _without_new_owners(before: Signed, after: Signed) -> Signed:
    """A control that only gains or loses a twin elsewhere, as in a dialog, has not changed."""

    def place(line: Line) -> Hashable:
        return line.parts[0].key if isinstance(line.parts[0], Node) else None

    was = {place(line): signature for line, signature in before}

    def lasting(line: Line, now: Signature) -> Signature:
        old = was.get(place(line), now)
        has_an_owner_once = bool(old[0]) != bool(now[0])
        return old if has_an_owner_once and old[1:] == now[1:] else now

    return [(line, lasting(line, signature)) for line, signature in after]


def _signature(part: Part) -> Hashable:
    if not isinstance(part, Node):
        return None
    # Every click moves the focus, so that is not reported as a change.
    states = part.states and tuple(state for state in part.states if state != "focused")
    is_a_pane = part.control and part.role in roles.CONTAINERS  # only while it overflows
    return (
        part.control and not is_a_pane,
        part.role,
        "" if is_a_pane and part.role == "main" else part.name,
        part.value,
        states,
        part.error,
        part.options,
    )


def _same_at_start(old: Signed, new: Signed) -> int:
    """How many lines, short of any card that differs further on."""
    pairs = enumerate(zip(old, new, strict=False))
    count = next((at for at, (a, b) in pairs if a[1] != b[1]), min(len(old), len(new)))

    def cuts_a_card(lines: Signed) -> bool:
        card = cards.card_of(lines[count][0]) if 0 < count < len(lines) else None
        return card is not None and card is cards.card_of(lines[count - 1][0])

    while cuts_a_card(old) or cuts_a_card(new):
        count -= 1
    return count


def _is_another_record(was: Line, old: Page, line: Line, new: Page, uids: Uids) -> bool:
    """A line that reads the same may now act on something else, and then its uids are new."""
    for before, now in zip(was.controls(), line.controls(), strict=False):
        if uids.current(old, before) and not uids.current(new, now):
            if not identities(new).is_same(identities(old).of(before), now):
                return True
    return False


def _longest_rising(numbers: list[int]) -> set[int]:
    """The lines that kept their order; the others have moved."""
    tails: list[int] = []
    previous: dict[int, int | None] = {}
    for number in numbers:
        at = bisect_left(tails, number)
        previous[number] = tails[at - 1] if at else None
        tails[at : at + 1] = [number]
    chain = set()
    link = tails[-1] if tails else None
    while link is not None:
        chain.add(link)
        link = previous[link]
    return chain
