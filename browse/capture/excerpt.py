"""As much of a document around its changes as the layout facts there depend on, then and now."""

from collections.abc import Iterable, Iterator
from itertools import chain, takewhile

from browse.capture import dom_changes, skeleton
from browse.capture.dom import ELEMENT, OVERFLOW
from browse.capture.patchwork import Patchwork
from browse.capture.skeleton import Item, Unfit
from browse.capture.tally import LAYERS

_SMALL = 220  # nodes. A block this small is taken whole, since rules look at all of it.
_NEAR = 16  # nodes on either side of it, whose facts may follow from its own
_MARGIN = 64  # and those that their facts follow from
_END = 20
_NAMED = 40  # nodes of an element that another names


class Excerpt:
    def __init__(self, work: Patchwork, sites: set[int], most: int) -> None:
        self._work, self._most = work, most
        self._places: set[int] = {*work.starts}
        near: set[int] = set()
        for span in self._spans(sites):
            near.update(self._within(span.start - _NEAR, span.stop + _NEAR))
            self._include(self._within(span.start - _MARGIN, span.stop + _MARGIN))
        self._include_the_ends_of_panes()
        replaced = [*work.replaced()]
        if sum(map(len, replaced)) > most:
            raise Unfit
        self._include_what_is_named(map(work.baseline.item, chain(*replaced)))
        places = sorted(self._places)
        self.now = [*map(work.item, places)]
        indexes = chain(filter(None, map(work.index_at, places)), *replaced)
        self.then = [*map(work.baseline.item, sorted(indexes))]
        self.after = skeleton.dom_of(self.now, work.frame)
        dom = work.baseline.dom
        self.before = skeleton.dom_of(self.then, (dom.width, *dom.viewport[:2]))
        # Those that the excerpt has whole, with all that bears on them, and those that have gone.
        self.core = {
            self.now[index].id
            for index, place in enumerate(places)
            if place in near and len(self.after.family(index)) == len(work.family(place))
        }.union(self.before.index_of.keys() - self.after.index_of.keys())

    def _spans(self, sites: set[int]) -> Iterator[range]:
        work, stop = self._work, 0
        for site in sorted(sites):
            if site >= stop:
                blocks = map(work.family, (site, *work.ancestors(site)))
                small = [*takewhile(lambda block: len(block) <= _SMALL, blocks)]
                yield (span := small[-1] if small else range(site, site + 1))
                stop = span.stop

    def _within(self, start: int, stop: int) -> range:
        return range(max(0, start), min(stop, self._work.size))

    def _include(self, places: range) -> None:
        self._places.update(places, self._work.ancestors(places.start))
        if len(self._places) > self._most:
            raise Unfit

    def _include_the_ends_of_panes(self) -> None:
        """They tell whether it overflows."""
        for item in self._work.told.values():
            if item.type == ELEMENT and item.styles and item.styles[OVERFLOW] in ("auto", "scroll"):
                family = self._work.family(self._work.places[item.id])
                self._include(family[: _END + 1])
                self._include(family[-_END:])

    def _include_what_is_named(self, replaced: Iterable[Item]) -> None:
        """Labels and their fields, an icon's drawing, and the layers that may cover anything."""
        work, baseline = self._work, self._work.baseline
        layers = (dom_id for dom_id, kind in baseline.tally.here if kind == (LAYERS, dom_id))
        found, seen = [*map(baseline.dom.index_of.__getitem__, layers)], set[int]()
        found += self._related(replaced)
        for _ in range(2):  # a label may hold a node that has a label
            new, seen = self._places - seen, self._places.copy()
            for index in (*found, *self._related(map(work.item, new))):
                if (place := work.place_of(index)) is not None:
                    self._include(work.family(place)[:_NAMED])
            found = []

    def _related(self, items: Iterable[Item]) -> Iterator[int]:
        baseline = self._work.baseline
        for item in items:
            if not (attributes := item.attributes_by_name()):
                continue
            names = [*dom_changes.references(attributes)]
            if item.name == "use":
                names.append((attributes.get("href") or attributes.get("xlink:href", ""))[1:])
            if names:
                yield from filter(None, map(baseline.dom.by_id.get, names))
            if "id" in attributes:
                yield from baseline.referrers.get(attributes["id"], ())
