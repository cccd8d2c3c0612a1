"""Icons that are all that a cell says, and the ticks and crosses of a list."""

import re

from a11y.tree import roles
from a11y.tree.payload import Layout
from browse.capture import grafting, markup_hints
from browse.capture.dom import DISPLAY, ELEMENT, VISIBILITY, Dom
from browse.capture.spoken import Spoken
from browse.capture.tally import Tally
from cavebase.text import visible

_CELL_ROLES = roles.CELLS | {"gridcell", "LayoutTableCell"}
_SIDES = (6, 48)  # pixels
_MOST_NODES = 16
_MOST_ICONS = 5000
_YES = re.compile(r"\b(check|checkmark|tick|done|yes)\b")
_NO = re.compile(r"\b(cross|xmark|close|clear|cancel|no)\b")


def add_to(
    layout: Layout, dom: Dom, spoken: Spoken, glyphs: list[int], left_out: set[int], tally: Tally
) -> None:
    finder = _Finder(dom, spoken, set(glyphs), left_out, {dom.index_of[i] for i in layout.roleless})
    shown: dict[int, str] = {}
    cells = (i for i, node in spoken.nodes.items() if node.role.value in _CELL_ROLES)
    for cell in cells:
        is_plain = len(dom.below(cell)) == 1 and dom.text(cell + 1).isascii() and dom.text(cell + 1)
        if (not is_plain or dom.ids[cell + 1] in layout.glyphs) and finder.says_nothing(cell):
            for icon in finder.icons_in(cell):
                shown[icon] = finder.word(icon) or markup_hints.class_word(dom, icon, cell)
    candidates = [*dom.tagged("svg", "i", "img", "::before"), *glyphs, *finder.empty_spans()]
    loose = [i for i in candidates[:_MOST_ICONS] if i not in shown and finder.is_loose(i)]
    words = {icon: finder.word(icon) for icon in loose if dom.parents[icon] not in shown}
    verdicts = {icon: _YES.search(word) or _NO.search(word) for icon, word in words.items()}
    for icon, found in verdicts.items():
        if found:
            tally.note(dom.ids[icon], "verdicts", found.re)
    # Ticks alone are bullets; beside crosses they are an answer.
    if tally.count("verdicts", _YES) and tally.count("verdicts", _NO):
        shown |= {
            i: words[i]
            for i, found in verdicts.items()
            if found and not verdicts.get(dom.parents[i])
        }
    for icon, word in sorted(shown.items()):
        if word:
            layout.glyphs.add(dom.ids[icon])
            grafting.attach(layout, dom, spoken, icon, {icon: grafting.picture(dom, icon, word)})
        else:
            layout.nameless_icons += 1


class _Finder:
    def __init__(
        self, dom: Dom, spoken: Spoken, glyphs: set[int], left_out: set[int], offered: set[int]
    ) -> None:
        self._dom, self._spoken, self._glyphs = dom, spoken, glyphs
        self._left_out, self._offered = left_out, offered

    def says_nothing(self, holder: int) -> bool:
        dom, spoken = self._dom, self._spoken
        if len(dom.below(holder)) > _MOST_NODES or holder in self._left_out:
            return False
        for each in dom.below(holder):
            if each in spoken.controls or each in self._offered:
                return False
            if each not in self._glyphs and each not in self._left_out and self._speaks(each):
                return False
        return True

    def _speaks(self, index: int) -> bool:
        spoken = self._spoken
        name = spoken.nodes[index].name.value if spoken.is_exposed(index) else ""
        return bool(visible(name or self._dom.drawn_text(index)).strip())

    def icons_in(self, cell: int) -> list[int]:
        found: list[int] = []
        for each in self._dom.below(cell):
            if self._is_icon(each) and not (found and each in self._dom.below(found[-1])):
                found.append(each)
        return found or ([cell] if markup_hints.background_word(self._dom, cell) else [])

    def empty_spans(self) -> list[int]:
        dom = self._dom
        return [
            each
            for each in dom.styled(DISPLAY, "inline-block", "block")
            if not dom.below(each) and dom.tag(each) in ("span", "div")
        ]

    def is_loose(self, icon: int) -> bool:
        """It is in no control, and nothing speaks for it."""
        dom = self._dom
        if (
            not self._is_icon(icon)
            or self._spoken.is_in_a_control(icon)
            or icon in self._spoken.controls
        ):
            return False
        above = list(dom.nearest_ancestors(icon, 3))
        if not self._offered.isdisjoint((icon, *above[:1])) or any(
            dom.tag(each) == "label" for each in above
        ):
            return False
        if icon in self._glyphs:
            return True
        return not (
            self._speaks(icon) or "aria-label" in dom.attributes(above[0])
        ) and self.says_nothing(icon)

    def _is_icon(self, index: int) -> bool:
        dom = self._dom
        if index in self._left_out or dom.style(index, VISIBILITY) != "visible":
            return False
        if index in self._glyphs:
            return True
        is_bare = all(dom.tag(each).startswith("::") for each in dom.below(index)[:3])
        if dom.types[index] != ELEMENT or not (is_bare or dom.tag(index) == "svg"):
            return False
        sides = dom.bounds(index)[2:]
        return _SIDES[0] <= min(sides) and max(sides) <= _SIDES[1]

    def word(self, icon: int) -> str:
        dom = self._dom
        if icon in self._glyphs:
            return dom.drawn_text(icon).strip().replace("_", " ")
        return markup_hints.icon_word(dom, icon)
