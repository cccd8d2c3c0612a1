"""Uids: handed out as elements are first shown, and never given to another."""

from collections.abc import Container
from itertools import filterfalse
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from a11y.identity.identity import Excuse, Identity, identities
from a11y.lines.line import LineKey
from a11y.page import Page
from a11y.tree.node import Key, Node

Mode = Literal["all", "interactive", "text"]
NO_UID = 0  # on the controls of a stored page, which cannot be acted on


class Fold(NamedTuple):
    """Sibling lines that were left out or, with `skip`, the rest of one line that was cut.

    A query's further `matches` may stand anywhere on the page, so each is listed.
    """

    first: LineKey
    last: LineKey
    mode: Mode
    skip: int = 0
    matches: tuple[LineKey, ...] = ()


class Input(NamedTuple):
    """What we last did to a page. The changes that it explains retire no uid."""

    page: Page
    node: Node | None
    edits: bool


class _Places:
    """Where the uids stand on one look at a page."""

    def __init__(self, page: Page, latest: "_Places | None") -> None:
        self.setting = page.setting
        self.nodes: dict[int, Node] = {}
        self.numbers: dict[Key, int] = {}
        self.last = 0  # the uids up to this one have been looked for
        self.loose: set[int] = set()  # must be looked for on each page
        if latest and latest.setting == page.setting:
            self._take_over(page, latest)

    def _take_over(self, page: Page, latest: "_Places") -> None:
        """The uids in the blocks that both looks have."""
        self.nodes, self.numbers = latest.nodes.copy(), latest.numbers.copy()
        relaid = (control for line in page.line_loan.own() for control in line.controls())
        in_doubt = (self.numbers.get(node.key) for node in (*page.lost_controls, *relaid))
        for uid in latest.loose.union(filter(None, in_doubt)):
            self.numbers.pop(self.nodes.pop(uid).key, None)

    def add(self, uid: int, node: Node, page: Page) -> None:
        self.nodes[uid] = node
        if (other := self.numbers.setdefault(node.key, uid)) != uid:
            self.numbers[node.key] = max(uid, other)
            self.loose.update((uid, other))
        elif page.lineage and not (page.is_firsts(node) and identities(page).is_firm(node)):
            self.loose.add(uid)


class Uids:
    def __init__(self, last: int = 0) -> None:
        self.last = last
        self.meanings: dict[int, Identity | Fold] = {}
        self.folds: dict[Fold, int] = {}
        self.elements: dict[int, Key] = {}  # that are no controls, and that `inspect` named
        self.printed: dict[int, Node] = {}  # in the result that is being made
        self.input: Input | None = None
        self._places: WeakKeyDictionary[Page, _Places] = WeakKeyDictionary()
        self._latest: _Places | None = None

    def current(self, page: Page, control: Node) -> int | None:
        """The control's uid, unless it has none or has become something else."""
        return self.places(page).numbers.get(control.key)

    def element(self, key: Key) -> int:
        if (uid := next((uid for uid, each in self.elements.items() if each == key), 0)) == 0:
            uid = self.last = self.last + 1
            self.elements[uid] = key
        return uid

    def places(self, page: Page) -> _Places:
        if (places := self._places.get(page)) is None:
            places = self._latest = self._places[page] = _Places(page, self._latest)
        if places.last < self.last:
            known, places.last = places.last, self.last
            for uid in [*filterfalse(places.nodes.__contains__, self.meanings)]:
                if uid > known and isinstance(meaning := self.meanings[uid], Identity):
                    if meaning.key[0] in page.documents:
                        with page.owning_its_blocks():
                            self._follow(uid, meaning, page, places)
        return places

    def _follow(self, uid: int, old: Identity, page: Page, places: _Places) -> None:
        known = identities(page)
        if node := known.heir(old):
            if node.key != old.key:
                self.meanings[uid] = old.moved_to(known.of(node))
        elif (excuse := self._excuse(uid, page)) and (node := known.heir(old, excuse)):
            self.meanings[uid] = known.of(node)
        if node:
            places.add(uid, node, page)

    def _excuse(self, uid: int, page: Page) -> Excuse:
        if self.input is None or self.input.page is page:
            return ""
        before, target, edits = self.input
        if (node := self.places(before).nodes.get(uid)) is None:
            return ""
        record = identities(before).of(node).record
        if record and target and any(a.key == record.key for a in (target, *target.ancestors())):
            return "in its row"
        return "edited" if edits else "acted"

    def keep_only(self, documents: Container[str]) -> None:
        self.elements = {uid: key for uid, key in self.elements.items() if key[0] in documents}
        for uid, meaning in list(self.meanings.items()):
            if isinstance(meaning, Fold) and meaning.first[0][0] not in documents:
                del self.meanings[uid], self.folds[meaning]
            elif isinstance(meaning, Identity) and meaning.key[0] not in documents:
                del self.meanings[uid]


class Draft:
    """The uids of one attempt at a view. Only the attempt that is printed is committed."""

    def __init__(self, uids: Uids | None, page: Page) -> None:
        self._uids = uids
        self._page = page
        self._last = uids.last if uids else 0
        self._controls: dict[Key, tuple[int, Node]] = {}
        self._folds: dict[Fold, int] = {}

    def control(self, node: Node) -> int:
        if self._uids is None:
            return NO_UID
        if node.key not in self._controls:
            self._controls[node.key] = self._uids.current(self._page, node) or self._next(), node
        return self._controls[node.key][0]

    def fold(self, fold: Fold) -> int:
        if self._uids is None:
            return NO_UID
        if fold not in self._folds:
            self._folds[fold] = self._uids.folds.get(fold) or self._next()
        return self._folds[fold]

    def commit(self) -> None:
        if self._uids is None:
            return
        known, places = identities(self._page), self._uids.places(self._page)
        self._uids.last = places.last = self._last
        for key, (uid, node) in self._controls.items():
            whole = self._uids.printed[uid] = self._page.controls.get(key, node)
            self._uids.meanings[uid] = known.of(whole)
            places.add(uid, whole, self._page)
        for fold, uid in self._folds.items():
            self._uids.folds[fold] = uid
            self._uids.meanings[uid] = fold

    def _next(self) -> int:
        self._last += 1
        return self._last
