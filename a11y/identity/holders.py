"""Finds the row or card that a control belongs to, and the others of its kind."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import count, islice

from a11y.identity.records import Facts, Peers, Record
from a11y.page import Page
from a11y.tree.node import Key, Node

ROWS = frozenset(("row", "layoutrow", "listitem", "article", "treeitem", "option"))
MOST_NODES = 300
_FEW = 2
_LONGEST_RUN = 16  # siblings

Kind = tuple[str, str]  # a control's role and name


class _OfSealedRows:
    """What has been worked out about the rows that the looks of a lineage share."""

    def __init__(self, controls: dict[Key, Node]) -> None:
        self.first = controls  # those of the first look
        self.by_kind = by_kind(controls.values())
        self.facts: dict[Node, Facts] = {}
        self.holders: dict[Node, Node] = {}
        self.peers: dict[object, Peers] = {}  # the first of each kind


class Holders:
    def __init__(self, page: Page) -> None:
        self._page = page
        shared = page.lineage.derived if page.lineage else {}
        if "holders" not in shared:
            first = page.lineage.first if page.lineage else page
            shared["holders"] = _OfSealedRows(first.controls)
        self._kept: _OfSealedRows = shared["holders"]
        self._twins: dict[Kind, list[Node]] = {}
        self._facts: dict[Node, Facts] = {}
        self._peers: dict[object, Peers] = {}
        self._twins_below: dict[Kind, Counter[int]] = {}
        self._places: dict[Node, dict[Node, int]] = {}

    def twins(self, control: Node) -> list[Node]:
        """The controls of its role and name, itself among them."""
        kind = control.role, control.name
        if self._kept.first is self._page.controls or kind not in self._changed_kinds:
            return self._kept.by_kind.get(kind, [])
        if kind not in self._twins:
            self._twins[kind] = self._find_twins(kind)
        return self._twins[kind]

    def _find_twins(self, kind: Kind) -> list[Node]:
        controls, first = self._page.controls, self._kept.by_kind.get(kind, [])
        if len(first) > _FEW:  # of many, the order counts
            return [each for each in controls.values() if (each.role, each.name) == kind]
        kept = [each for each in first if controls.get(each.key) is each]
        return [*dict.fromkeys([*kept, *self._own_by_kind.get(kind, ())])]

    def record(self, control: Node) -> Record | None:
        if (holder := self._holder(control)) is None:
            return None
        twins = self.twins(control)
        around = holder.parent.key if holder.parent else None
        group = (control.role, control.name) if len(twins) > 1 else around, holder.role
        if group not in self._peers:
            self._peers[group] = Peers(self._rows(twins, holder), self._kept.peers.get(group))
            self._kept.peers.setdefault(group, self._peers[group])
        return Record(holder.key, self.facts_of(holder), self._peers[group])

    def _rows(self, twins: list[Node], like: Node) -> list[Facts]:
        holder_of, facts_of = self._kept.holders.get, self._kept.facts.get
        rows = [*filter(None, [holder_of(twin) or self._holder(twin) for twin in twins])]
        # A row that lacks this control is still evidence of what rows look like.
        for parent in dict.fromkeys([row.parent for row in rows if row.role in ROWS]):
            rows += [each for each in parent.children if each.role == like.role] if parent else []
        return [
            facts or self.facts_of(row)
            for row in dict.fromkeys(rows)
            if (facts := facts_of(row)) or not _is_header(row)
        ]

    def has_a_sealed_record(self, control: Node) -> bool:
        return self._kept.holders.get(control) in self._kept.facts

    def facts_of(self, holder: Node) -> Facts:
        if (facts := self._kept.facts.get(holder) or self._facts.get(holder)) is None:
            facts = Facts.of(_without_choices(holder))
            if holder.role not in ROWS and not self._says_more(facts, holder):
                self._facts[holder] = facts = Facts.of(self._run_beside(holder))
            elif self._page.is_sealed(holder) and not _is_header(holder):
                self._kept.facts[holder] = facts
            else:
                self._facts[holder] = facts
        return facts

    def _says_more(self, facts: Facts, holder: Node) -> bool:
        """Than the names of controls that every row has."""
        common = (n for n in islice(holder.walk(), MOST_NODES) if len(self.twins(n)) > 1)
        shared = {word for node in common for word in Facts.of([node]).words()} - set(facts.values)
        return bool(facts.words() - shared)

    def _holder(self, control: Node) -> Node | None:
        if (holder := self._find_holder(control)) and self._page.is_sealed(holder):
            self._kept.holders[control] = holder
        return holder

    def _find_holder(self, control: Node) -> Node | None:
        """The nearest row with text, or else the largest block that holds none of its twins."""
        counts = self._count_twins(control)
        own = Facts.of([control]).words() - {control.value}
        alone: Node | None = control if counts else None
        for ancestor in control.ancestors():
            if alone is not None and counts[id(ancestor)] > 1:
                if self.facts_of(alone).words() - own:
                    return alone if self._is_one_of_several(alone, control) else None
                alone = None
            elif alone is not None:
                alone = ancestor
            if ancestor.role in ROWS and self.facts_of(ancestor).words() - own:
                return ancestor
        return None

    def _is_one_of_several(self, block: Node, control: Node) -> bool:
        """Cards are built alike, and a form that repeats its Save button in a header is not."""
        twins = self.twins(control)
        if len(twins) > 2:
            return True
        sizes = [sum(1 for _ in islice(each.walk(), MOST_NODES)) for each in self._tops(twins)]
        return max(sizes) < MOST_NODES and max(sizes) <= 3 * min(sizes)

    def _tops(self, twins: list[Node]) -> list[Node]:
        counts = self._count_twins(twins[0])
        return [[twin, *(a for a in twin.ancestors() if counts[id(a)] == 1)][-1] for twin in twins]

    def _count_twins(self, control: Node) -> Counter[int]:
        kind, twins = (control.role, control.name), self.twins(control)
        if len(twins) < 2:
            return Counter()
        if kind not in self._twins_below:
            self._twins_below[kind] = Counter(id(a) for twin in twins for a in twin.ancestors())
        return self._twins_below[kind]

    def _run_beside(self, node: Node) -> list[Node]:
        """A CSS grid's row has no wrapper: it is the text since the last row's controls.

        If text also follows the last control, either side may be the row's, so both count.
        """
        siblings = node.parent.children if node.parent else []
        at = self.place(node)
        before = self._run(siblings[max(0, at - _LONGEST_RUN) : at][::-1])[::-1]
        ends_in_text = siblings and Facts.of(self._run(siblings[-1:])).texts
        after = self._run(siblings[at + 1 : at + 1 + _LONGEST_RUN]) if ends_in_text else []
        return [*before, *after]

    def _run(self, siblings: list[Node]) -> list[Node]:
        run: list[Node] = []
        for sibling in siblings:
            nodes = list(islice(sibling.walk(), MOST_NODES))
            if not any(len(self.twins(node)) > 1 and node.role != "link" for node in nodes):
                run += nodes
            elif Facts.of(run).words():
                break
        return run

    @cached_property
    def _changed_kinds(self) -> set[Kind]:
        return {*by_kind(self._page.lost_controls), *self._own_by_kind}

    @cached_property
    def _own_by_kind(self) -> dict[Kind, list[Node]]:
        return by_kind(self._page.own_controls())

    def place(self, node: Node) -> int:
        """Its index among its siblings."""
        if node.parent and node.parent not in self._places:
            self._places[node.parent] = dict(zip(node.parent.children, count(), strict=False))
        return self._places[node.parent].get(node, 0) if node.parent else 0


def by_kind(
    controls: Iterable[Node], reading: Callable[[str], str] = str
) -> dict[Kind, list[Node]]:
    kinds: dict[Kind, list[Node]] = {}
    for control in controls:
        kinds.setdefault((control.role, reading(control.name)), []).append(control)
    return kinds


def _without_choices(holder: Node) -> list[Node]:
    """A list that is open in a row says nothing of the record, and changes as it scrolls."""
    nodes = list(islice(holder.walk(), MOST_NODES))
    lists = [node for node in nodes[1:] if _is_a_list_of_choices(node)]
    inside = {id(each) for node in lists for each in islice(node.walk(), MOST_NODES)}
    return [node for node in nodes if id(node) not in inside] if inside else nodes


def _is_a_list_of_choices(node: Node) -> bool:
    if node.role == "scrollable":
        return all(child.role in ("clickable", "option", "break") for child in node.children)
    return node.role in ("listbox", "menu")


def _is_header(row: Node) -> bool:
    return any(cell.role == "columnheader" for cell in row.children[:3])
