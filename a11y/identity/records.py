"""Whether a row or card still shows the same record.

A record is known by all of its text. A part may change only where the rows beside it show that it
is a state and not a name: other rows have the same value, or its column has few values.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

from a11y.identity.facts import has_ticked, is_a_tally, lasting, phrases, pieces
from a11y.tree import roles
from a11y.tree.node import Key, Node

T = TypeVar("T")

_CODE = re.compile(r"(?:[^\W\d]{1,12}[ _-]?|#)#?\d[\w-]*|\d{3,}")
SERIAL = re.compile(r"(?:[A-Z]{2,8}-|#)\d{2,}")
_DATE = re.compile(r"\d+[./-]\d+[./-]\d+|\d:\d\d|\b\d\d?,? (?:\w+\.? )?\d{4}\b")
_MOST_FACTS = 64
_MOST_NAMES = 6
_FEW_VALUES = 0.75  # of a column's rows
_NAMING = roles.TOGGLES | set("text link img clickable draggable option treeitem gridcell".split())


class Facts(NamedTuple):
    texts: tuple[str, ...]
    blocks: tuple[int, ...]  # for each text, the number of the cell or paragraph that holds it
    buttons: tuple[str, ...]  # apart, since they come and go with the pointer
    values: tuple[str, ...]  # of its fields
    phrases: tuple[str, ...]  # the texts, not parted at commas, dashes and brackets

    @classmethod
    def of(cls, nodes: Iterable[Node]) -> "Facts":
        texts: list[str] = []
        blocks: list[int] = []
        numbers: dict[int, int] = {}
        buttons, values, whole = [], [], list[str]()
        for node in nodes:
            if node.role in _NAMING and len(texts) < _MOST_FACTS:
                found = pieces(node.name)
                texts += found
                whole += phrases(node.name)
                blocks += [numbers.setdefault(id(node.parent), len(numbers))] * len(found)
            elif node.role in ("button", "tab"):
                buttons.append(node.name)
            elif node.role in roles.FIELDS:
                values.append(node.value)
        return cls(tuple(texts), tuple(blocks), tuple(buttons), tuple(values), tuple(whole))

    def words(self) -> set[str]:
        return {*map(lasting, self.texts), *self.buttons, *self.values} - {""}

    def exactly(self) -> object:
        return self.texts, self.values


class Peers:
    """All the rows of one kind."""

    def __init__(self, rows: list[Facts], first: "Peers | None" = None) -> None:
        """`first` are those of an earlier look, many of which may be these very objects."""
        self.rows = rows
        self._first = first
        self._columns: dict[tuple[int, int], Counter[str]] = {}
        self._continued_by: dict[Peers, bool] = {}

    @cached_property
    def _by_id(self) -> dict[int, Facts]:
        return dict(zip(map(id, self.rows), self.rows, strict=True))

    @cached_property
    def _gone_and_come(self) -> list[list[Facts]]:
        was, now = (self._first or self)._by_id, self._by_id
        return [[a[each] for each in a.keys() - b.keys()] for a, b in ((was, now), (now, was))]

    def _tally(
        self, of_row: Callable[[Facts], Iterable[T]], of_peers: Callable[["Peers"], Counter[T]]
    ) -> Counter[T]:
        if self._first is None:
            return Counter(chain.from_iterable(map(of_row, self.rows)))
        gone, come = self._gone_and_come
        counts = of_peers(self._first).copy()
        counts.update(chain.from_iterable(map(of_row, come)))
        for each in chain.from_iterable(map(of_row, gone)):
            counts[each] -= 1
            if not counts[each]:
                del counts[each]
        return counts

    @cached_property
    def counts(self) -> Counter[str]:
        return self._tally(Facts.words, lambda peers: peers.counts)

    @cached_property
    def copies(self) -> Counter[object]:
        return self._tally(lambda row: [row.exactly()], lambda peers: peers.copies)

    def _column(self, width: int, at: int) -> Counter[str]:
        if (width, at) not in self._columns:
            self._columns[width, at] = self._tally(
                lambda row: [lasting(row.texts[at])] if len(row.texts) == width else [],
                lambda peers: peers._column(width, at),
            )
        return self._columns[width, at]

    @cached_property
    def _widths(self) -> Counter[int]:
        return self._tally(lambda row: [len(row.texts)], lambda peers: peers._widths)

    @cached_property
    def first_position(self) -> str:
        """The first row's number, if the rows are numbered in order."""
        leads = (row.texts[0].rstrip(".") if row.texts else "" for row in self.rows)
        if not ((first := next(leads, "")).isdecimal() and len(first) < 9):
            return ""
        return first if all(lead == str(n) for n, lead in enumerate(leads, int(first) + 1)) else ""

    def is_a_state(self, row: Facts, at: int) -> bool:
        """Like rows form columns. In an odd row, a value that others have too will do."""
        alike = self._widths[len(row.texts)]
        if alike < 2 or 2 * alike < len(self.rows):
            return self.counts[lasting(row.texts[at])] > 1
        return len(self._column(len(row.texts), at)) <= _FEW_VALUES * alike

    def is_a_name(self, row: Facts, at: int) -> bool:
        text = lasting(row.texts[at])
        is_a_position = at == 0 and self.first_position and is_a_tally(text.rstrip("."))
        if is_a_position or self.counts[text] > 1 or not any(map(str.isalnum, text)):
            return False
        return not self.is_a_state(row, at)

    def goes_on_as(self, later: "Peers") -> bool:
        """Whether it is the same list, and not another page of it."""
        is_of_its_line = later._first is (self._first or self)
        if is_of_its_line and 2 * len(later._gone_and_come[1]) < len(later.rows):
            return True
        if later not in self._continued_by:
            own = {word for word, count in self.counts.items() if count == 1}
            stayed = sum(not own.isdisjoint(row.words()) for row in later.rows)
            self._continued_by = {later: 2 * stayed >= min(len(self.rows), len(later.rows))}
        return self._continued_by[later]


class Record(NamedTuple):
    key: Key
    facts: Facts
    peers: Peers

    @property
    def label(self) -> str:
        """The words by which a person would call this row."""
        facts = self.facts
        return next(
            iter([*self.names(), *filter(None, (*facts.values, *facts.texts, *facts.buttons))]), ""
        )

    def names(self) -> list[str]:
        """The texts that set it apart. A code comes first, and a date or a figure last."""
        facts, peers = self.facts, self.peers
        own = [text for at, text in enumerate(facts.texts) if peers.is_a_name(facts, at)]
        own += [
            text
            for text in (*facts.buttons, *facts.values)
            if peers.counts[text] == 1 < len(peers.rows)
        ]
        return sorted(
            own,
            key=lambda t: (
                t != lasting(t) or bool(_DATE.search(t)),
                not _CODE.fullmatch(t),
                len(t) < 9,
            ),
        )

    def lasting_names(self, but: str) -> list[list[str]]:
        """Sets of texts that will still name it on another day, the best first.

        Without a code there is no telling a name from a status that is rare today, so all count.
        """
        names = [text for text in self.names() if text != but]
        stable = [text for text in names if text == lasting(text) and not _DATE.search(text)]
        codes = [text for text in stable if _CODE.fullmatch(text)]
        serials = [text for text in codes if not text.isdecimal()]
        around = {piece: each for each in self.facts.phrases[::-1] for piece in pieces(each)}
        found = []
        for texts in (serials[:1] or codes, stable or names[:1]):
            whole = [*dict.fromkeys(around.get(text, text) for text in texts)]
            lasts = [text for text in whole if text == lasting(text) and not _DATE.search(text)]
            found += [lasts] * (lasts == whole) + [texts, lasts]
        return [each[:_MOST_NAMES] for each in found if each]

    def has_a_code(self, name: str) -> bool:
        return bool(_CODE.fullmatch(name)) and name in self.names()

    def rarest_words(self) -> list[str]:
        counts, words = self.peers.counts, self.facts.words()
        least = min((counts[word] for word in words), default=0)
        return [word for word in words if counts[word] == least]


def same_record(old: Record, new: Record, *, acted_on: bool = False) -> bool:
    """In a row that we have just `acted_on`, fields and figures may have changed as they like."""
    was, now = old.facts, new.facts
    if _is_replaced(old, was.buttons, new, now.buttons):
        return False
    if was.values != now.values:
        moved_up = now.exactly() in old.peers.copies and new.peers.copies[now.exactly()] == 1
        has_a_name = _has_own_text(old, new, _pairs(was.texts, now.texts))
        if not (has_a_name or (acted_on and not moved_up)):
            return False
    return was.texts == now.texts or _only_states_changed(old, new, acted_on)


def can_be_followed(old: Record, new: Record) -> bool:
    """Into another element. No row that looked like it may have changed meanwhile."""
    rarest = old.rarest_words()
    if not rarest:
        return False
    if old.peers.counts[rarest[0]] <= 1:
        return True
    alike = (row.exactly() for row in old.peers.rows if min(rarest) in row.words())
    return old.peers.copies[old.facts.exactly()] == 1 and all(
        new.peers.copies[row] == old.peers.copies[row] for row in alike
    )


def _is_replaced(old: Record, was: tuple[str, ...], new: Record, now: tuple[str, ...]) -> bool:
    gone, come = set(was).difference(now), set(now).difference(was)
    if not (gone and come):
        return False
    lost = {lasting(name) for name in gone if old.peers.counts[name] <= 1}
    return bool(lost - set(map(lasting, come)))


def _pairs(was: tuple[str, ...], now: tuple[str, ...]) -> list[tuple[int | None, int | None]]:
    """The places of each text before and after. None is for one that came or went."""
    if len(was) == len(now):
        return [(at, at) for at in range(len(was))]
    pairs: list[tuple[int | None, int | None]] = []
    matcher = SequenceMatcher(None, [*map(lasting, was)], [*map(lasting, now)], autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        if end - start == new_end - new_start:
            pairs += zip(range(start, end), range(new_start, new_end), strict=True)
        else:
            pairs += [(at, None) for at in range(start, end)]
            pairs += [(None, at) for at in range(new_start, new_end)]
    return pairs


def _only_states_changed(old: Record, new: Record, acted_on: bool) -> bool:
    was, now = old.facts, new.facts
    pairs = _pairs(was.texts, now.texts)
    if len(old.peers.rows) > 1 and old.peers.first_position == new.peers.first_position != "":
        pairs = pairs[1:]
    kept_blocks = {now.blocks[b] for a, b in pairs if a is not None and b is not None}

    def may_differ(a: int | None, b: int | None) -> bool:
        if a is not None and b is not None and lasting(was.texts[a]) == lasting(now.texts[b]):
            return acted_on or _has_counted(old, was.texts[a], now.texts[b])
        if (a is not None and old.peers.is_a_state(was, a)) or (
            b is not None and new.peers.is_a_state(now, b)
        ):
            return True
        if a is None:  # as when a row opens to show more
            return b is not None and now.blocks[b] not in kept_blocks
        return b is not None and a > 0 and is_a_tally(was.texts[a]) and is_a_tally(now.texts[b])

    has_a_name = _has_own_text(old, new, pairs) or any(
        old.peers.counts[word] == new.peers.counts[word] == 1 < len(old.peers.rows)
        for word in {*was.values, *was.buttons} & {*now.values, *now.buttons}
    )
    unexplained = [pair for pair in pairs if not may_differ(*pair)]
    if len(unexplained) == 1 and _keeps_its_number(old, new, *unexplained[0]):
        unexplained = []
    return has_a_name and not unexplained and old.peers.goes_on_as(new.peers)


def _keeps_its_number(old: Record, new: Record, a: int | None, b: int | None) -> bool:
    """Beside a serial number such as ORD-173, one word or two with no digit is a status."""
    changed = [row.facts.texts[at] for row, at in ((old, a), (new, b)) if at is not None]
    if any(len(text.split()) > 2 or any(map(str.isdigit, text)) for text in changed):
        return False
    return any(SERIAL.fullmatch(name) and name in new.names() for name in old.names())


def _has_counted(old: Record, was: str, now: str) -> bool:
    """A count such as "3 Kommentare" is in other rows too, and "12 Mill Lane" is not."""
    first_letter = next(filter(str.isalpha, was), "")
    is_a_name = was[:1].isdigit() and first_letter.isupper() and old.peers.counts[lasting(was)] <= 1
    return was == now or (has_ticked(was, now) and not is_a_name)


def _has_own_text(old: Record, new: Record, pairs: list[tuple[int | None, int | None]]) -> bool:
    """Whether a text that sets the row apart is still there, and still does."""
    return any(
        lasting(old.facts.texts[a]) == lasting(new.facts.texts[b])
        and old.peers.is_a_name(old.facts, a)
        and new.peers.is_a_name(new.facts, b)
        for a, b in pairs
        if a is not None and b is not None
    )
