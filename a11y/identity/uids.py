"""Uids: handed out as elements are first shown, and never used twice."""

from collections.abc import Container
from typing import Literal, NamedTuple

from a11y.identity.identity import Identity, identities
from a11y.lines.line import LineKey
from a11y.page import Page
from a11y.tree.node import Key, Node

Mode = Literal["all", "interactive", "text"]
NO_UID = 0  # on the controls of a stored page, which cannot be acted on


class Fold(NamedTuple):
    """Sibling lines that were left out or, with `skip`, the rest of one line that was cut."""

    first: LineKey
    last: LineKey
    mode: Mode
    skip: int = 0


class Shown(NamedTuple):
    key: Key
    identity: Identity


class Uids:
    def __init__(self, last: int = 0) -> None:
        self.last = last
        self.meanings: dict[int, Shown | Fold] = {}
        self.numbers: dict[Key | Fold, int] = {}
        self.printed: dict[int, Node] = {}  # in the result that is being made

    def current(self, page: Page, control: Node) -> int | None:
        """The control's uid, unless it has none or has become something else."""
        uid = self.numbers.get(control.key)
        shown = self.meanings.get(uid) if uid else None
        if isinstance(shown, Shown) and identities(page).is_same(shown.identity, control):
            return uid
        return None

    def keep_only(self, documents: Container[str]) -> None:
        for uid, meaning in list(self.meanings.items()):
            key = meaning.key if isinstance(meaning, Shown) else meaning.first[0]
            if key[0] not in documents:
                del self.meanings[uid]
                self.numbers.pop(meaning if isinstance(meaning, Fold) else key, None)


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
            self._folds[fold] = self._uids.numbers.get(fold) or self._next()
        return self._folds[fold]

    def commit(self) -> None:
        if self._uids is None:
            return
        self._uids.last = self._last
        known = identities(self._page)
        for key, (uid, node) in self._controls.items():
            self._uids.numbers[key] = uid
            self._uids.printed[uid] = self._page.controls.get(key, node)
            self._uids.meanings[uid] = Shown(key, known.of(node))
        for fold, uid in self._folds.items():
            self._uids.numbers[fold] = uid
            self._uids.meanings[uid] = fold

    def _next(self) -> int:
        self._last += 1
        return self._last
