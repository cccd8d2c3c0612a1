"""Finds a page's long lists when it is read whole, and the rows that need not be read again."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from msgspec import structs

from a11y.changes import splicing
from a11y.lines.long_lists import LongList, Run
from a11y.page import Page
from a11y.tree import payload
from a11y.tree.node import Key
from browse.capture import dom_changes, layout, skeleton
from browse.capture.dom import ELEMENT, OVERFLOW_X
from browse.capture.reading import Reading
from browse.capture.skeleton import Item, Mark
from browse.errors import ProtocolError
from browse.page.frames import members_of
from browse.page.tab import Tab

_FEWEST_ELEMENTS = 400
_MOST_SHEETS = 20
_LARGEST_REST = 10_000  # nodes
_FLAGS = ("hover_rows", "context_menus")
_COUNTS = ("unseen_parts", "unspoken_regions", "nameless_icons", *_FLAGS)
_CLIPS = ("hidden", "clip")


async def mark(tab: Tab, elements: int) -> Mark | None:
    """Has the page note what touches its long lists from now on."""
    frame = tab.frames.main
    if elements < _FEWEST_ELEMENTS or (unread := await frame.run("findLists")) is None:
        return None
    failed = {
        each.url for each in tab.network.requests.values() if each.failure or each.status >= 400
    }
    texts = dict.fromkeys(failed.intersection(unread), "")
    for address in [*{*unread} - failed][:_MOST_SHEETS]:
        with suppress(ProtocolError):
            sheet = await frame.session.call(
                "Page.getResourceContent", frameId=frame.id, url=address
            )
            texts |= {} if sheet["base64Encoded"] else {address: sheet["content"]}
    reply = frame.start_listing(await frame.context(), "markLists", texts)
    if not (found := await members_of(frame.session, reply)):
        return None
    number, *parents = (each["value"] for each in found)
    return Mark(number, [each["backendNodeId"] for each in parents], [])


class LongLists:
    """The main frame as it was last read whole, seen as lists of rows and the rest."""

    def __init__(self, readings: list[Reading], page: Page, mark: Mark) -> None:
        self.mark, parents = mark, mark.parents
        self.whole, dom = readings[0], readings[0].dom
        if dom.has_closed_shadow_root() or not all(each in dom.index_of for each in parents):
            raise skeleton.Unfit
        tops = [dom.index_of[each] for each in parents]
        self.above = {dom.ids[each] for top in tops for each in (top, *dom.ancestors(top))}
        self._spans = [dom.below(top) for top in tops]
        self._rows = [
            [i for i in dom.children(top) if dom.types[i] == ELEMENT and dom.tag(i)[:2] != "::"]
            for top in tops
        ]
        self.lists = [self._list(page, number) for number in range(len(tops))]
        self.runs = [
            run
            for number, rows in enumerate(self.lists)
            for run in splicing.runs_of(number, rows, {*self._unfit(number)})
        ]
        kept = sum(len(self.indexes(run)) for run in self.runs)
        if len(dom.ids) - kept > min(kept, _LARGEST_REST):
            raise skeleton.Unfit
        self.clips = self._may_clip()
        self.has_muted = any("aria-hidden" in each for each in dom.with_attributes.values())
        self.items = self.items_without(self.runs)
        self.rest = self._reading_of(self.items)
        self._surpluses = {tuple(self.runs): self._surplus(self.rest)}
        tree = structs.replace(self.rest.tree, layout=self.with_counts(self.rest, self.runs))
        rest = Page([tree, *(each.tree for each in readings[1:])])
        rest.url = page.url
        pseudos = {item.name for item in self.items if item.name.startswith("::")}
        if pseudos.difference(skeleton.PSEUDOS):
            raise skeleton.Unfit
        if not splicing.reads_as(rest, page, self.lists, self.runs):
            raise skeleton.Unfit
        self.lineage = splicing.begin_lineage(page, self.lists, self.runs)
        dom.shrink_if_huge()

    def indexes(self, run: Run) -> range:
        return range(self._rows[run.number][run.start], self._rows[run.number][run.stop])

    def edges(self, run: Run) -> tuple[int, int]:
        """The indexes of the rows on either side."""
        return self._rows[run.number][run.start - 1], self._rows[run.number][run.stop]

    def is_in(self, runs: list[Run], index: int | None) -> bool:
        return any(index in self.indexes(run) for run in runs if index is not None)

    def items_without(self, runs: list[Run]) -> list[Item]:
        dom = self.whole.dom
        return [*skeleton.items_of(dom, self._between(range(len(dom.ids)), runs))]

    def opened(self, was: Run, runs: list[Run]) -> list[Item]:
        """Those of the rows that were in a run and are in none now."""
        return [*skeleton.items_of(self.whole.dom, self._between(self.indexes(was), runs))]

    def nodes_of(self, items: list[Item]) -> dict[str, payload.RawNode]:
        """Theirs in the tree, with those below them that no element stands for."""
        nodes, dom = self.whole.tree.nodes, self.whole.dom
        found = [node for item in items if (node := nodes.get(str(item.id)))]
        for node in found:  # grows
            if node.dom_id not in self.above:
                below = filter(None, map(nodes.get, node.children))
                found += [each for each in below if each.dom_id not in dom.index_of]
        return {node.id: node for node in found}

    def with_counts(self, rest: Reading, runs: list[Run]) -> payload.Layout:
        """Its layout, with what the rows that it lacks add to the page's last line."""
        if (key := tuple(runs)) not in self._surpluses:
            first = self._surpluses[tuple(self.runs)]
            now = self._surplus(self._reading_of(self.items_without(runs))) if first else {}
            self._surpluses = {tuple(self.runs): first, key: now}
        facts = rest.tree.layout
        counts = {name: getattr(facts, name) + more for name, more in self._surpluses[key].items()}
        flags = {name: counts[name] > 0 for name in _FLAGS if name in counts}
        return structs.replace(facts, **counts | flags)

    def _surplus(self, rest: Reading) -> dict[str, int]:
        whole, own = self.whole.tree.layout, rest.tree.layout
        counts = {name: getattr(whole, name) - getattr(own, name) for name in _COUNTS}
        return {name: count for name, count in counts.items() if count}

    def _reading_of(self, items: list[Item]) -> Reading:
        whole = self.whole
        dom = skeleton.dom_of(items, (whole.dom.width, *whole.dom.viewport[:2]))
        tree = structs.replace(whole.tree, nodes=self.nodes_of(items))
        tree.layout = layout.describe(dom, tree, whole.listeners, whole.pairs)
        for name in ("passwords", "frames", "pdfs"):  # which are not all from the snapshot
            setattr(tree.layout, name, getattr(whole.tree.layout, name))
        return whole._replace(tree=tree, dom=dom, raw=None)

    def _between(self, indexes: range, runs: list[Run]) -> Iterator[int]:
        start = indexes.start
        for gap in sorted(map(self.indexes, runs), key=lambda each: each.start):
            if gap.start in indexes:
                yield from range(start, gap.start)
                start = gap.stop
        yield from range(start, indexes.stop)

    def _place(self, number: int, index: int | None) -> int | None:
        if index is None or index not in self._spans[number] or index < self._rows[number][0]:
            return None
        return bisect_right(self._rows[number], index) - 1

    def _list(self, page: Page, number: int) -> LongList:
        document, index_of = self.whole.tree.document, self.whole.dom.index_of

        def place(key: Key) -> int | None:
            return self._place(number, index_of.get(key[1])) if key[0] == document else None

        return splicing.long_list(page, len(self._rows[number]), place)

    def _unfit(self, number: int) -> Iterator[int | None]:
        """The rows whose view can change while nothing touches them."""
        dom, tree, rows = self.whole.dom, self.whole.tree, self._rows[number]
        facts, span = tree.layout, self._spans[number]
        if any(high > 1 and dom.index_of[i] in span for i, (high, _) in facts.spans.items()):
            yield from range(len(rows))
        restless = map(dom.index_of.get, chain(facts.transparent, facts.editors, facts.modals))
        for index in (*restless, *dom.tagged("iframe", "embed", "object")):
            yield self._place(number, index)
        for index, name in dom_changes.references(dom):
            places = {self._place(number, each) for each in (index, dom.by_id.get(name, index))}
            yield from places if len(places) > 1 else ()
        yield from (at for at, row in enumerate(rows) if str(dom.ids[row]) not in tree.nodes)

    def _may_clip(self) -> bool:
        """Whether a change of the columns' widths can cut something in a row off."""
        dom = self.whole.dom
        return any(
            any(index in span for span in self._spans)
            or (dom.ids[index] in self.above and dom.style(index, OVERFLOW_X) in _CLIPS)
            for index in dom.styled(OVERFLOW_X, *_CLIPS, "auto", "scroll")
        )
