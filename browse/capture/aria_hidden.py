"""What a person sees although `aria-hidden` keeps it out of the tree, as a table's ticks."""

import re

from a11y.tree.payload import Layout, Property
from browse.capture import clipping, grafting
from browse.capture.dom import FLOATING, POSITION, VISIBILITY, Dom
from browse.capture.sight import Why
from browse.capture.spelling import is_icon_word
from browse.capture.spoken import Spoken
from browse.capture.tally import LAYERS, Tally
from cavebase.text import clean, letters, repeats

_SMALL = 40  # nodes
_SHORTEST_REGION = 100  # characters
_SHORTEST_COPY = 20
_LEVELS_UP = 3
_MOSTLY = 0.9
_DIALOGS = ("dialog", "alertdialog")
_POPUPS = (*_DIALOGS, "menu", "listbox")
_DECORATION = re.compile(r"[\s|·•/\\:,.*()\[\]<>«»‹›…#¶§←→↑↓↗▾▼▴▲▸▶◂◀⋮☰—–_-]*")
_ICON_CLASS = re.compile(r"icon", re.IGNORECASE)


def add_to(layout: Layout, dom: Dom, spoken: Spoken, unseen: dict[int, Why], tally: Tally) -> None:
    marked = dom.with_attributes.items()
    muted = [i for i, each in marked if each.get("aria-hidden") == "true" and i in dom.box_of]
    muted = [i for i in muted if dom.below(i) or grafting.is_control(dom, i)]
    finder = _Finder(dom, spoken, {each for root in unseen for each in dom.family(root)})
    for index in finder.layers:
        tally.note(dom.ids[index], LAYERS, dom.ids[index])
    end = 0
    for index in muted:
        if index < end:
            continue
        end = dom.below(index).stop
        texts, controls = finder.content(index)
        layout.inline.update(dom.ids[each] for each in dom.below(index) if dom.raw_text(each))
        if not (texts or controls) or not finder.stands_alone(index):
            continue
        tally.note(dom.ids[index], LAYERS)
        if finder.is_behind_a_popup(index):
            continue
        if finder.is_a_shut_popup(index):
            layout.unspoken_regions += 1
        elif finder.is_covered(index):
            layout.unspoken_regions += sum(len(dom.text(each)) for each in texts) > _SHORTEST_REGION
        elif finder.is_news(index, texts, controls):
            grafting.graft(layout, dom, spoken, index, {*texts, *controls})


class _Finder:
    def __init__(self, dom: Dom, spoken: Spoken, unseen: set[int]) -> None:
        self._dom = dom
        self._spoken = spoken
        self._unseen = unseen
        popups = [i for i, each in dom.with_attributes.items() if each.get("role") in _POPUPS]
        popups = [i for i in (*popups, *dom.tagged("dialog")) if self._is_open(i)]
        # A library hides the page from its dialog by marking the siblings of all that holds it.
        self._around_popups = {above for i in popups for above in dom.ancestors(i)}
        screen = clipping.area(dom.viewport)
        self._covers = [
            index
            for index in dom.styled(POSITION, "fixed")
            if clipping.area(dom.rect(index)) >= _MOSTLY * screen and self._is_seen(index)
            if not dom.tag(index).startswith("::")
        ][:_SMALL]
        self.layers = [*popups, *self._covers]

    def _is_seen(self, index: int) -> bool:
        return index not in self._unseen and self._dom.style(index, VISIBILITY) == "visible"

    def _is_open(self, popup: int) -> bool:
        dom = self._dom
        if not self._spoken.is_exposed(popup) or popup not in dom.box_of:
            return False
        return dom.role(popup) in _DIALOGS or self._floats(popup)

    def _floats(self, index: int) -> bool:
        dom = self._dom
        around = (index, *dom.ancestors(index), *dom.children(index))
        return any(dom.style(each, POSITION) in FLOATING for each in around)

    def content(self, index: int) -> tuple[list[int], list[int]]:
        """The texts and the controls that show."""
        dom = self._dom
        texts, controls, end = [], [], 0
        for each in dom.family(index):
            if each < end or self._spoken.is_exposed(each):  # Chrome gives up what has the focus
                continue
            attributes = dom.attributes(each)
            if "inert" in attributes or (dom.tag(each) == "details" and "open" not in attributes):
                end = dom.below(each).stop
            elif dom.text(each) and self._is_seen(each):
                texts.append(each)
            elif grafting.is_control(dom, each) and self._is_seen(each):
                # Arrows and twins that only help the pointer are kept from the keyboard too.
                if attributes.get("tabindex") != "-1" or dom.has_text(each):
                    controls.append(each)
        return [each for each in texts if controls or not self._is_a_picture(each)], controls

    def _is_a_picture(self, text: int) -> bool:
        dom = self._dom
        classes = dom.attributes(dom.parents[text]).get("class", "")
        is_a_name = re.fullmatch("[a-z_]+", dom.text(text)) and _ICON_CLASS.search(classes)
        return bool(is_a_name) or is_icon_word(dom, text)

    def stands_alone(self, index: int) -> bool:
        """A control or a picture has a name already."""
        for above in self._dom.ancestors(index):
            attributes = self._dom.attributes(above)
            if above in self._spoken.controls or attributes.get("role") == "img":
                return False
            if "inert" in attributes or attributes.get("aria-hidden") == "true":
                return False
            if above in self._spoken.nodes and _is_shut_out(self._spoken.nodes[above].reasons):
                return False
        return True

    def is_behind_a_popup(self, index: int) -> bool:
        has_no_popup = index not in self._around_popups
        is_marked = "data-aria-hidden" in self._dom.attributes(index)
        return is_marked or (has_no_popup and self._dom.parents[index] in self._around_popups)

    def is_covered(self, index: int) -> bool:
        """A layer that fills the window and has controls covers the page and earlier layers."""
        dom, own = self._dom, self._dom.family(index)
        others = [each for each in self._covers if each not in own and index not in dom.below(each)]
        later = [each for each in others if each > index]
        if dom.style(index, POSITION) in FLOATING or any(each in own for each in self._covers):
            return any(map(self._spoken.controls_in, later))
        return any(map(self._spoken.controls_in, others)) or bool(later and len(own) > _SMALL)

    def is_a_shut_popup(self, index: int) -> bool:
        """One that is open floats. This one lies in the page, as when its styles did not load."""
        return self._dom.role(index) in _POPUPS and not self._floats(index)

    def is_news(self, index: int, texts: list[int], controls: list[int]) -> bool:
        dom = self._dom
        if not all(self._has_a_twin(index, each) for each in controls):
            return True
        in_links = {each for link in controls for each in dom.below(link)}
        own = (each for each in texts if each not in in_links)
        text = clean(" ".join(map(dom.text, own)))
        return not (_DECORATION.fullmatch(text) or self._is_said_nearby(index, text))

    def _has_a_twin(self, index: int, link: int) -> bool:
        """A card's picture leads where its title does."""
        dom = self._dom
        address = dom.attributes(link).get("href")
        near = range(max(0, index - _SMALL), min(dom.below(index).stop + _SMALL, len(dom.ids)))
        others = (each for each in near if each in self._spoken.controls)
        return address not in (None, "", "#") and any(
            dom.attributes(each).get("href") == address for each in others
        )

    def _is_said_nearby(self, index: int, text: str) -> bool:
        """The page may say the same for screen readers, or give them other words out of sight.

        Words in plain sight count only if they are a copy: "Not paid" does not say "Paid".
        """
        dom, spoken = self._dom, self._spoken
        own, words = dom.family(index), letters(text)
        beside = (i for i in range(max(0, index - 3), own.stop + 3) if i in spoken.controls)
        if dom.tag(index) == "label" and any(spoken.controls[i].name.value == text for i in beside):
            return True
        for level, above in enumerate(dom.nearest_ancestors(index, _LEVELS_UP)):
            if level and (len(dom.below(above)) > _SMALL or dom.tag(above) in ("tr", "ul", "ol")):
                break
            near = range(max(above + 1, index - max(_SMALL, len(own))), dom.below(above).stop)
            others = [i for i in near[: _SMALL * 2 + len(own) * 3] if i not in own and dom.text(i)]
            others = list(filter(spoken.is_exposed, others))
            if not level and not others and "aria-label" in dom.attributes(above):
                return True
            for_readers = [i for i in others if i in self._unseen and not spoken.is_in_a_control(i)]
            if for_readers and (not level or repeats(text, " ".join(map(dom.text, for_readers)))):
                return True
            said = letters("".join(map(dom.text, others)))
            if words and (words == said or (len(words) > _SHORTEST_COPY and words in said)):
                return True
        return False


def _is_shut_out(reasons: tuple[Property, ...]) -> bool:
    return any(each.name.startswith(("activeModal", "activeAria", "inert")) for each in reasons)
