"""Whether a control is still the one that the agent was shown, and which control has replaced it.

Frameworks reuse a row's nodes for another record, and rebuild the nodes of the same one, so a node
proves nothing. A control is known by its role, its name, the row or text around it, and the
headings above it.
"""

import re
from collections.abc import Hashable
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple
from weakref import proxy

from a11y.identity.facts import reads_the_same, without_countdown
from a11y.identity.holders import ROWS, Holders, Kind, by_kind
from a11y.identity.records import Facts, Peers, Record, can_be_followed, same_record
from a11y.identity.subjects import Subject, subject_of
from a11y.page import Page
from a11y.tree import roles
from a11y.tree.links import has_destination
from a11y.tree.node import Key, Node

# What our own input has just done, which may excuse a change: nothing, something else on the page,
# the editing of a field, or something in the control's own row.
Excuse = Literal["", "acted", "edited", "in its row"]

_NAMED_BLOCKS = roles.CONTAINERS_IF_NAMED | roles.DIALOGS | roles.TABLES | {"article", "iframe"}
_HAS_A_SUBJECT = frozenset(("button", "link", "clickable", "menuitem"))
_NO_BLOCKS = roles.CONTROLS | {"clickable", "draggable"}
_NO_SUBJECT = Subject()
_DIGITS = re.compile(r"\d+")
# These move between records, so they outlive the record on show.
_PAGER = re.compile(
    r"[<>‹›«»←→]+|(?:[<‹«←] ?)?(?:next|prev|previous|weiter|nächste\w?|vorherige\w?|suivante?"
    r"|précédente?|siguiente|anterior|próxim[ao]|successiv[ao]|precedente|volgende|vorige|далее"
    r"|次へ|前へ|下一页|上一页|다음|이전)(?: \w+)?(?: ?[>›»→])?",
    re.IGNORECASE,
)


class Identity(NamedTuple):
    key: Key
    role: str
    name: str
    url: str  # where a link leads
    record: Record | None
    subject: Subject
    context: dict[Key, str]  # what the headings and blocks around it are called, nearest first
    address: str  # of the page
    is_unique: bool  # no other control on the page had this identity
    setting: Hashable  # of that page

    def moved_to(self, heir: "Identity") -> "Identity":
        """In the element that has replaced it. The texts stay those that the agent saw."""
        record = self.record and self.record._replace(key=(heir.record or self.record).key)
        return self._replace(key=heir.key, record=record, context=heir.context)


def identities(page: Page) -> "Identities":
    if "identities" not in page.derived:
        page.derived["identities"] = Identities(proxy(page))  # or only a collection frees it
    found: Identities = page.derived["identities"]
    return found


class Identities:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._holders = Holders(page)
        self._known: dict[Key, Identity] = {}
        self._by_word: dict[tuple[Kind, bool], dict[str, list[Node]]] = {}

    def of(self, control: Node) -> Identity:
        if (known := self._known.get(control.key)) is None:
            node = self._page.controls.get(control.key, control)  # not a shortened copy
            with self._page.owning_its_blocks():
                self._known[control.key] = known = self._identity(node)
        return known

    def _identity(self, node: Node) -> Identity:
        record = self._holders.record(node)
        is_unique = not self.has_twins(node) or bool(
            record and record.peers.copies[record.facts.exactly()] <= 1
        )
        return Identity(
            node.key,
            node.role,
            node.name,
            node.url if has_destination(node) else "",
            record,
            _NO_SUBJECT if record else self._subject(node),
            self._context(node, record),
            self._page.url,
            is_unique and not self._page.is_partial,
            self._page.setting,
        )

    def is_firm(self, control: Node) -> bool:
        """Whether nothing beside the sealed block that it is in can change what it means."""
        return bool(self.of(control).url) or self._holders.has_a_sealed_record(control)

    def has_twins(self, control: Node) -> bool:
        return len(self._holders.twins(control)) > 1

    def twins(self, control: Node) -> list[Node]:
        return self._holders.twins(control)

    def record_around(self, control: Node) -> Record | None:
        """A button that only one card has is in the record of a button that they all have."""
        if (own := self.of(control).record) or self.has_twins(control):
            return own
        line, above = self._page.line_of.get(control.key), {a.key for a in control.ancestors()}
        records = (self.of(each).record for each in (line.controls()[:8] if line else ()))
        return next((r for r in records if r and r.key in above and len(r.peers.rows) > 2), None)

    def heir(self, old: Identity, excuse: Excuse = "") -> Node | None:
        """The same element if it has kept its identity, or else the only one that has it now."""
        page = self._page
        same = page.controls.get(old.key) or page.own_nodes.get(old.key)
        if not (same or old.role in _NO_BLOCKS):
            same = page.elements.get(old.key)
        if same and self.is_same(old, same, excuse):
            return same
        alike = [c for c in self._candidates(old) if self.is_same(old, c, excuse)]
        if old.url:
            return next(iter(alike), None)  # links to one place are all one
        if len(alike) != 1 or not self._was_alone(old):
            return None
        record = self._record_now(old.record, alike[0]) if old.record else None
        return (
            alike[0] if not (old.record and record) or can_be_followed(old.record, record) else None
        )

    def is_same(self, old: Identity, control: Node, excuse: Excuse = "") -> bool:
        if old is (new := self.of(control)):
            return True
        if old.role != new.role or without_countdown(old.name) != without_countdown(new.name):
            return False
        if old.url and (old.url == new.url or old.key != new.key):
            return old.url == new.url
        if _PAGER.fullmatch(new.name) and not self._is_in_each_row(control):
            return True
        if old.record:
            if not self._same_record(old, old.record, control, excuse):
                return False
        elif excuse not in ("edited", "in its row") and any(old.subject):
            subject = self._subject(control)
            if not old.subject.is_kept_in(subject, but_for_details=bool(excuse)):
                return False
        if old.role == "searchbox" or (old.role in roles.FIELDS and "focused" in control.states):
            if old.key == new.key or excuse:
                return True  # a heading may be echoing what is being typed
        return self._same_context(old, new) and not self._names_another(old, control)

    def _is_in_each_row(self, control: Node) -> bool:
        """A true pager stands once, or above and below its list."""
        twins, record = len(self._holders.twins(control)), self.of(control).record
        in_a_row = any(block.role in ROWS for block in islice(control.ancestors(), 4))
        return record is not None and (twins > 2 or (twins == 2 and in_a_row))

    def _same_record(self, old: Identity, was: Record, control: Node, excuse: Excuse) -> bool:
        now = self._record_now(was, control)
        if now is None:
            return False
        if old.role in roles.INPUTS and old.key == control.key and not was.facts.texts:
            return True  # a field among nothing but fields has only its place to go by
        if old.is_unique and was.facts.texts and old.role not in roles.INPUTS:
            if self.has_twins(control) and now.peers.copies[now.facts.exactly()] > 1:
                return False  # it has been doubled, and either may be the old one
        return same_record(was, now, acted_on=excuse == "in its row")

    def _record_now(self, old: Record, control: Node) -> Record | None:
        if (record := self.of(control).record) and (
            record.key == old.key or len(record.peers.rows) > 1
        ):
            return record
        # A card that has lost its siblings no longer looks like one, but it is still there.
        for block in (control, *islice(control.ancestors(), 8)):
            facts = self._holders.facts_of(block)
            if block.key == old.key or facts.exactly() == old.facts.exactly():
                return Record(block.key, facts, Peers([facts]))
        return record

    def _same_context(self, old: Identity, new: Identity) -> bool:
        if old.context == new.context:
            return True
        if old.key != new.key:
            was, now = old.context.values(), new.context.values()
            return len(was) == len(now) and all(map(reads_the_same, was, now))
        come = [text for key, text in new.context.items() if key not in old.context]
        for key, text in old.context.items():
            if now_text := new.context.get(key) or self._headings.get(key):
                if not reads_the_same(text, now_text):
                    return False
            elif come and not any(reads_the_same(text, each) for each in come):
                return False
        return True

    def _names_another(self, old: Identity, control: Node) -> bool:
        """Whether the address has gone from one record to another, as /orders/7 to /orders/8."""
        was, now = (address.partition("?")[0] for address in (old.address, self._page.url))
        is_lone = old.record is None and control.role == "button" and not _is_around(control)
        return is_lone and was != now and _DIGITS.sub("#", was) == _DIGITS.sub("#", now)

    def _was_alone(self, old: Identity) -> bool:
        return old.is_unique or bool(old.record is None and (any(old.subject) or old.context))

    def _candidates(self, old: Identity) -> list[Node]:
        kind = (old.role, without_countdown(old.name))
        stood_beside = old.setting == self._page.setting  # what is borrowed, which is no heir
        controls = (self._own_by_kind if stood_beside else self._by_kind).get(kind, [])
        if len(controls) > 8 and old.record:
            index = self._by_word.setdefault((kind, stood_beside), {})
            if not index:
                for control in controls:
                    record = self._holders.record(control)
                    for word in record.facts.words() if record else ():
                        index.setdefault(word, []).append(control)
            words = old.record.rarest_words() if old.is_unique else []
            found = (control for word in words for control in index.get(word, ()))
            controls = list({id(control): control for control in found}.values())
        return [control for control in controls if control.key[0] == old.key[0]]

    @cached_property
    def _by_kind(self) -> dict[Kind, list[Node]]:
        return by_kind(self._page.controls.values(), without_countdown)

    @cached_property
    def _own_by_kind(self) -> dict[Kind, list[Node]]:
        page = self._page
        return by_kind(page.own_controls(), without_countdown) if page.borrows else self._by_kind

    def _subject(self, control: Node) -> Subject:
        if control.role not in _HAS_A_SUBJECT or has_destination(control) or _is_around(control):
            return _NO_SUBJECT
        return subject_of(control, self._holders.place)

    def _context(self, control: Node, record: Record | None) -> dict[Key, str]:
        context = {}
        line = self._page.line_of.get(control.key)
        for above in line.ancestors() if line else ():
            if above.kind == "heading":
                context[above.node.key] = above.text()
            elif (
                above.kind == "container" and above.node.role in roles.SURROUNDINGS | roles.DIALOGS
            ):
                break
        for block in control.ancestors():
            if record and block.key == record.key:
                continue
            if block.role in _NAMED_BLOCKS and block.name:
                context[block.key] = block.name
            elif block.role in ROWS and self.has_twins(control):
                context[block.key] = _leading_text(block)
            if block.role in roles.DIALOGS:
                break
        return context

    @cached_property
    def _headings(self) -> dict[Key, str]:
        lines = self._page.lines.walk()
        return {line.node.key: line.text() for line in lines if line.kind == "heading"}


def _is_around(control: Node) -> bool:
    return any(
        block.role in ("banner", "navigation", "contentinfo") for block in control.ancestors()
    )


def _leading_text(block: Node) -> str:
    """A card's first words, unless they belong to a row inside it."""
    for node in islice(block.walk(), 1, 16):
        if node.role in ROWS:
            break
        if texts := Facts.of([node]).texts:
            return texts[0]
    return ""
