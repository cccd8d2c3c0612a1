"""Whether a control is still the one that the agent was shown.

Frameworks reuse a row's nodes for another record, so the node alone proves nothing. A control is
known by its role, its name, the row or card around it, and the heading above it.
"""

import re
from collections import Counter
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from a11y.identity.subjects import subjects_before
from a11y.page import Page
from a11y.tree import roles
from a11y.tree.links import has_destination
from a11y.tree.node import Key, Node

Facts = tuple[str, ...]

_RECORDS = roles.DIALOGS | {"row", "layoutrow", "listitem", "article", "treeitem", "option"}
_NAMED_BLOCKS = roles.CONTAINERS_IF_NAMED | {"article"}
_SERIAL_NUMBER = re.compile(r"\d{3,}")
_MOST_FACTS = 16
_MOST_NODES = 150
_UNITS = r"(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?)"
_TICKING = (
    rf"\d+:\d\d:\d\d(?:\.\d+)?(?: ?[ap]m)?|(?:\d+|an?) ?{_UNITS} (?:ago|left|remaining)"
    r"|\b\d+ ?(?:s|secs?|seconds?)\b|just now"
)
_STATUSES = (
    "new|open|opened|closed|pending|queued|waiting|running|active|inactive|idle|paused|stopped"
    "|ready|done|complete|completed|finished|failed|passed|error|ok|draft|saved|saving|sent|read"
    "|unread|paid|unpaid|packed|shipped|delivered|cancelled|canceled|approved|rejected|online"
    "|offline|away|busy|loading|uploading|uploaded|processing|syncing|synced|enabled|disabled"
    "|in progress|on|off"
)
_VOLATILE = re.compile(
    rf"{_TICKING}|\d+:\d\d(?: ?[ap]m)?|\b\d+ ?{_UNITS}\b|\d[\d.,]* ?%|\(\d+\)|\d[\d,]*[.,]\d\d\b"
    r"|\b\d+ (?:item|result|time|click|message|comment|like|vote|point|view|selected)s?\b"
    r"|\b(?:count|counter|total|score|clicks|tick|quantity|qty)\W*\d+"
    rf"|\b(?:{_STATUSES})\b|~~"
)
_CLOCK = re.compile(_TICKING, re.IGNORECASE)
_WORD = re.compile(r"\w+")
_ORDINAL = re.compile(r"\d{1,3}")
# These move between records, so they outlive the record on show.
_PAGER = re.compile(r"(?:next|prev|previous|back|forward)\b.*|[<>‹›«»←→]+", re.IGNORECASE)


class Record(NamedTuple):
    key: Key
    facts: Facts
    peers: list[Facts]  # of all the rows like it, shared between them

    @property
    def label(self) -> str:
        """The words by which a person would call this row."""
        telling = (f for f in self.facts if stable(f) and not _ORDINAL.fullmatch(stable(f)))
        return " ".join(next(telling, self.facts[0]).lstrip("\0").split())


class Identity(NamedTuple):
    role: str
    name: str
    url: str
    record: Record | None
    heading: tuple[Key, str] | None
    context: dict[Key, str]  # what the blocks and headings further out are called


def identities(page: Page) -> "Identities":
    if "identities" not in page.derived:
        page.derived["identities"] = Identities(page)
    found: Identities = page.derived["identities"]
    return found


class Identities:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._known: dict[Key, Identity] = {}
        self._facts: dict[int, Facts] = {}
        self._questions: dict[Key, str] = {}
        self._peers: dict[object, list[Facts]] = {}
        self._twin_counts: dict[tuple[str, str], Counter[int]] = {}

    def of(self, control: Node) -> Identity:
        if (known := self._known.get(control.key)) is None:
            node = self._page.controls.get(control.key, control)  # not a shortened copy
            url = node.url if has_destination(node) else ""
            record = self._record(node)
            context = self._context(node, record)
            known = Identity(node.role, node.name, url, record, self._heading(node), context)
            self._known[control.key] = known
        return known

    def has_twins(self, control: Node) -> bool:
        return len(self._twins.get((control.role, control.name), ())) > 1

    def is_same(self, old: Identity, control: Node) -> bool:
        new = self.of(control)
        if old is new:
            return True
        if old.role != new.role or not same_name(old.name, new.name):
            return False
        if old.url and old.url == new.url:
            return True
        if _PAGER.fullmatch(new.name):
            return True
        if old.record and not same_record(old.record, self._record_now(old.record, control)):
            return False
        if old.record and new.record and control.role not in roles.INPUTS:
            if has_other_values(old.record, new.record):
                return False
        if control.role == "searchbox" or (
            control.role in roles.FIELDS and "focused" in control.states
        ):
            return True  # a heading may be echoing what is being typed
        renamed = any(new.context.get(key, text) != text for key, text in old.context.items())
        return not renamed and self._same_heading(old, new)

    def _context(self, control: Node, record: Record | None) -> dict[Key, str]:
        context = {}
        inner = record.key if record else None
        for block in control.ancestors():
            if block.role in roles.DIALOGS:
                context[block.key] = self._question(block)
                return context
            if block.role in _NAMED_BLOCKS and block.name:
                context[block.key] = stable(block.name)
            elif block.role in _RECORDS and block.key != inner and self.has_twins(control):
                context[block.key] = stable(_leading_text(block))
        if record is None and control.role not in roles.INPUTS and not has_destination(control):
            context = subjects_before(control, self._places) | context
        line = self._page.line_of.get(control.key)
        for above in line.ancestors() if line else ():
            if above.kind == "container" and above.node.role in roles.SURROUNDINGS:
                break
            if above.kind == "heading":
                context[above.node.key] = _serial_numbers(self._headings[above.node.key])
        return context

    def _question(self, dialog: Node) -> str:
        """One dialog often asks about each record in turn, in the same few words."""
        if dialog.key not in self._questions:
            nodes = list(islice(dialog.walk(), _MOST_NODES))
            asks = len(nodes) < _MOST_NODES and not any(n.role in roles.INPUTS for n in nodes)
            blocks = (n for n in nodes if n.role == "text" and n.name.rstrip().endswith("?"))
            question = next(blocks, None) if asks else None
            holder = question.parent if question else None
            words = (n.name for n in holder.children if n.role == "text") if holder else ()
            self._questions[dialog.key] = stable(" ".join(words))
        return self._questions[dialog.key]

    def _record_now(self, old: Record, control: Node) -> Record:
        if (record := self.of(control).record) and record.key == old.key:
            return record
        # A row that has lost its siblings no longer looks like one, but it is still there.
        for ancestor in control.ancestors():
            if ancestor.key == old.key:
                return Record(old.key, self._facts_of(ancestor), [])
        return record or Record(old.key, self._facts_before(control), [])

    def _same_heading(self, old: Identity, new: Identity) -> bool:
        if old.heading is None or old.heading == new.heading:
            return True
        key, text = old.heading
        if key in self._headings:
            return stable(self._headings[key]) == stable(text)
        return new.heading is None or stable(text) in self._heading_texts

    @cached_property
    def _headings(self) -> dict[Key, str]:
        lines = self._page.lines.walk()
        return {line.node.key: line.text() for line in lines if line.kind == "heading"}

    @cached_property
    def _heading_texts(self) -> set[str]:
        return set(map(stable, self._headings.values()))

    def _heading(self, control: Node) -> tuple[Key, str] | None:
        line = self._page.line_of.get(control.key)
        for above in line.ancestors() if line else ():
            if above.kind == "heading":
                return above.node.key, self._headings[above.node.key]
            if above.kind == "container" and above.node.role in roles.SURROUNDINGS | roles.DIALOGS:
                break
        return None

    @cached_property
    def _twins(self) -> dict[tuple[str, str], list[Node]]:
        twins: dict[tuple[str, str], list[Node]] = {}
        for control in self._page.controls.values():
            twins.setdefault((control.role, control.name), []).append(control)
        return twins

    def _record(self, control: Node) -> Record | None:
        holder = self._holder(control)
        if holder is None:
            return None
        kind = (control.role, control.name)
        twins = self._twins.get(kind, [])
        group = kind if len(twins) > 1 else id(holder.parent)
        if group not in self._peers:
            if len(twins) > 1:
                rows = [self._holder(twin) for twin in twins]
            else:
                siblings = holder.parent.children if holder.parent else []
                rows = [sibling for sibling in siblings if sibling.role == holder.role]
            self._peers[group] = [self._holder_facts(row) for row in rows if row]
        return Record(holder.key, self._holder_facts(holder), self._peers[group])

    def _holder(self, control: Node) -> Node | None:
        """The nearest row with text, or else the largest block that holds none of its twins."""
        counts = self._count_twins(control)
        alone: Node | None = control if counts else None
        for ancestor in control.ancestors():
            if alone is not None and counts[id(ancestor)] > 1:
                if self._holder_facts(alone):
                    return alone
                alone = None
            elif alone is not None:
                alone = ancestor
            if ancestor.role in _RECORDS and self._facts_of(ancestor):
                return ancestor
        return None

    def _count_twins(self, control: Node) -> Counter[int]:
        kind = (control.role, control.name)
        twins = self._twins.get(kind, [])
        if len(twins) < 2:
            return _NO_TWINS
        if kind not in self._twin_counts:
            self._twin_counts[kind] = Counter(id(a) for twin in twins for a in twin.ancestors())
        return self._twin_counts[kind]

    def _holder_facts(self, holder: Node) -> Facts:
        inside = () if holder.control and not holder.children else self._facts_of(holder)
        return inside or self._facts_before(holder) or self._lone_buttons(holder)

    def _lone_buttons(self, holder: Node) -> Facts:
        """A row of nothing but buttons is known by those that no other row has."""
        buttons = (n for n in islice(holder.walk(), _MOST_NODES) if n.role in ("button", "tab"))
        return tuple(n.name for n in buttons if n.name and not self.has_twins(n))[:_MOST_FACTS]

    def _facts_of(self, holder: Node) -> Facts:
        if (facts := self._facts.get(id(holder))) is None:
            facts = self._facts[id(holder)] = _facts_in(list(islice(holder.walk(), _MOST_NODES)))
        return facts

    def _facts_before(self, node: Node) -> Facts:
        """Rows of a CSS grid have no wrapper: theirs is the text since the control before."""
        siblings = node.parent.children if node.parent else []
        at = self._places.get(id(node), 0)
        run: list[Node] = []
        for sibling in reversed(siblings[max(0, at - _MOST_FACTS) : at]):
            nodes = list(islice(sibling.walk(), _MOST_NODES))
            if run and any(each.control for each in nodes):
                break
            if _facts_in(nodes):
                run[:0] = nodes
        return _facts_in(run)

    @cached_property
    def _places(self) -> dict[int, int]:
        nodes = self._page.root.walk()
        return {id(child): at for node in nodes for at, child in enumerate(node.children)}


_NO_TWINS: Counter[int] = Counter()
_NAMES_A_RECORD = frozenset("text link img clickable draggable option treeitem gridcell".split())


def _facts_in(nodes: list[Node]) -> Facts:
    names = (n.name.strip() for n in nodes if n.role in _NAMES_A_RECORD or n.role in roles.TOGGLES)
    facts = tuple(islice(filter(None, names), _MOST_FACTS))
    # A row of nothing but fields is known by what they hold, marked because it may be edited.
    return facts or tuple(f"\0{n.value}" for n in nodes if n.control and n.value)[:_MOST_FACTS]


def _leading_text(block: Node) -> str:
    """A card's first words, unless they belong to a row inside it."""
    for node in islice(block.walk(), 1, _MOST_FACTS):
        if node.role in _RECORDS:
            break
        if node.role in _NAMES_A_RECORD and node.name.strip():
            return node.name
    return ""


def _serial_numbers(text: str) -> str:
    return " ".join(_SERIAL_NUMBER.findall(stable(text)))


@lru_cache(maxsize=2**16)
def stable(text: str) -> str:
    """What is left of a text without clocks, counts, amounts and status words."""
    return " ".join(_WORD.findall(_VOLATILE.sub(" ", text.casefold())))


def same_name(old: str, new: str) -> bool:
    if old == new:
        return True
    rest = _CLOCK.sub("", old)
    return rest == _CLOCK.sub("", new) and bool(_WORD.search(rest))


def same_record(old: Record, new: Record) -> bool:
    if old.facts == new.facts:
        return True
    if has_moved(old, new):
        return False
    if old.facts[0].startswith("\0"):
        return True
    now = {*new.facts, *map(stable, new.facts)}
    return now.issuperset(record_key(old)) and not lost_most_of_what_set_it_apart(old, new)


def has_other_values(old: Record, new: Record) -> bool:
    """Rows of fields get edited, but seldom all at once, or into the very row that was beside."""
    if not old.facts[0].startswith("\0") or new.facts == old.facts:
        return False
    moved_up = new.facts in old.peers and new.peers.count(new.facts) <= old.peers.count(new.facts)
    return moved_up or (len(old.peers) > 1 and set(old.peers).isdisjoint(new.peers))


def record_key(record: Record) -> list[str]:
    """The fewest leading facts that tell this row from its peers."""
    rivals = [set(map(stable, peer)) for peer in record.peers if peer is not record.facts]
    key = []
    for fact in map(stable, record.facts):
        if fact and not _ORDINAL.fullmatch(fact):
            key.append(fact)
            rivals = [rival for rival in rivals if fact in rival]
            if not rivals:
                return key
    # Rows that differ only in a time or a number are known by just that.
    numbered = not key and _ORDINAL.fullmatch(stable(record.facts[0]))
    return key + _own_facts(record)[:1] if rivals or numbered else key


def has_moved(old: Record, new: Record) -> bool:
    """Whether another row now looks more like the old record than this one does."""
    facts = set(old.facts)
    here = len(facts.intersection(new.facts))
    before = sum(len(facts.intersection(peer)) > here for peer in old.peers) - 1
    return sum(len(facts.intersection(peer)) > here for peer in new.peers) > max(0, before)


def lost_most_of_what_set_it_apart(old: Record, new: Record) -> bool:
    own = [fact for fact in map(stable, _own_facts(old)) if fact]
    lost = set(own).difference(map(stable, new.facts))
    return len(old.peers) > 1 and len(lost) > 1 and len(lost) * 2 > len(own)


def _own_facts(record: Record) -> list[str]:
    others = {fact for peer in record.peers if peer is not record.facts for fact in peer}
    return [fact for fact in record.facts if fact not in others]
