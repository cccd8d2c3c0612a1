"""Where the letters of a page say something else than its looks: icon words, cents, struck text."""

import re
from collections.abc import Iterator

from a11y.tree.payload import Layout
from browse.capture.dom import DECORATION, DISPLAY, FLOATING, FONT, POSITION, TEXT, Dom
from browse.capture.spoken import Spoken
from cavebase.text import clean, letters

_ICON_WORD = re.compile(r"\s*[a-z0-9][a-z0-9_-]{0,40}[a-z0-9]\s*")
_ICON_FAMILY = re.compile(r"icon|symbols|awesome|glyph", re.IGNORECASE)
# Without the network their font never comes, and then only the markup tells.
_ICON_MARKUP = re.compile(r"material-(?:icons|symbols)|^(?:mat|md)-icon\b")
_WIDEST_GLYPH = 1.1  # of its height
_MONEY = "[$¢£¥₠-⃀]|\\b[A-Z]{3}\\b|\\b(?:kr|zł|Kč|Fr)\\b"
_UNITS = re.compile(rf"(?P<sign>{_MONEY})?\s*(?P<digits>\d[\d.,\s']*)?(?<=\d)$")
_FRACTION = re.compile(rf"(?P<digits>\d+)\s*(?P<sign>{_MONEY})?")
_SIGN = re.compile(_MONEY)
_SMALLER = 0.88
_RAISED = 0.12
_NODES_APART = 6
_LEVELS_UP = 8


def add_to(layout: Layout, dom: Dom, spoken: Spoken, left_out: set[int]) -> list[int]:
    """Returns the texts that are drawn as pictures."""
    names = _Names(layout, dom, spoken)
    glyphs = [index for index in _single_words(dom) if is_icon_word(dom, index)]
    for index in glyphs:
        layout.glyphs.add(dom.ids[index])
        names.drop(index, dom.drawn_text(index).strip())
    for index in sorted(left_out):
        if text := clean(dom.text(index)):
            names.omit(index, text, left_out)
    for before, after, mark in _joints(dom, left_out):
        layout.joints[dom.ids[after]] = mark
        names.part(after, dom.text(before), dom.text(after), mark)
        if mark != "^":
            _join_boxes(layout, dom, before, after)
    struck = set(_struck_texts(dom))
    layout.struck = {dom.ids[index] for index in struck}
    names.strike(struck)
    return glyphs


def is_icon_word(dom: Dom, index: int) -> bool:
    """An icon font draws a word such as `add` as one glyph."""
    word = dom.drawn_text(index)
    if not _ICON_WORD.fullmatch(word) or word.strip().isdecimal():
        return False
    holder = dom.parents[index]
    if _ICON_MARKUP.search(f"{dom.tag(holder)} {dom.attributes(holder).get('class', '')}"):
        return True
    family = dom.style(index, FONT)
    if _ICON_FAMILY.search(family.partition(",")[0]):
        return True
    _, _, width, height = dom.bounds(index)
    if len(word.strip()) < 3 or not height / 2 <= width <= height * _WIDEST_GLYPH:
        return False
    is_own_font = family != dom.style(dom.parents[holder], FONT)
    return is_own_font and len(word.strip().strip("fijlrt1")) > 0 and dom.is_one_line(index)


def _single_words(dom: Dom) -> list[int]:
    words = {each for each in set(dom.boxes.text) if _ICON_WORD.fullmatch(dom.strings[each])}
    pairs = zip(dom.boxes.node_index, dom.boxes.text, strict=True)
    return [index for index, text in pairs if text in words] if words else []


def _joints(dom: Dom, left_out: set[int]) -> Iterator[tuple[int, int, str]]:
    """Digits that follow digits in another size or at another height, and what parts them."""
    starts = {each for each in set(dom.boxes.text) if dom.strings[each].lstrip()[:1].isdecimal()}
    for after, text in zip(dom.boxes.node_index, dom.boxes.text, strict=True):
        if text not in starts or after in left_out or not dom.text(after):
            continue
        before = _neighbour(dom, after, -1)
        if before is None or before in left_out or not dom.text(before)[-1].isdecimal():
            continue
        (left, top, right, bottom), (start, high, _, low) = dom.rect(before), dom.rect(after)
        height = bottom - top
        if not (left < start < right + height / 2 and high < bottom and low > top):
            continue
        is_raised = bottom - low > height * _RAISED and (low - high) / 5 + bottom - low > height / 4
        if not (is_raised or low - high < height * _SMALLER) or not dom.is_one_line(before):
            continue
        if mark := _decimal_mark(dom, before, after):
            yield before, after, mark
        elif not any(map(str.isspace, (dom.raw_text(before)[-1], dom.raw_text(after)[0]))):
            if dom.tag(dom.parents[after]) != "sup" and start - right < 3:
                yield before, after, "^" if is_raised else "_"


def _decimal_mark(dom: Dom, before: int, after: int) -> str:
    """Two small digits are cents only beside a currency."""
    units, cents = _UNITS.search(dom.text(before)[-30:]), _FRACTION.match(dom.text(after))
    if not units or not cents or len(cents["digits"]) != 2:
        return ""
    around = (_neighbour(dom, before, -1), _neighbour(dom, after, 1))
    signs = (_SIGN.fullmatch(dom.text(each)) for each in around if each is not None)
    if not (units["sign"] or cents["sign"] or any(signs)):
        return ""
    if re.search(r"[.,]\d\d?$", units[0]):
        return ""  # it has its cents already
    return "," if "." in (units["digits"] or "") else "."


def _neighbour(dom: Dom, text: int, step: int) -> int | None:
    near = range(text + step, max(0, min(text + step * _NODES_APART, len(dom.ids))), step)
    return next(filter(dom.text, near), None)


def _join_boxes(layout: Layout, dom: Dom, before: int, after: int) -> None:
    """Flex items and floats are blocks, although these stand side by side as one number."""

    def with_sign(text: int, step: int) -> int:
        other = _neighbour(dom, text, step)
        return other if other and _SIGN.fullmatch(dom.text(other)) else text

    first, last = with_sign(before, -1), with_sign(after, 1)
    for index in (*dom.nearest_ancestors(first, _NODES_APART), *range(first, last)):
        if before not in dom.below(index) or after not in dom.below(index):
            layout.inline.add(dom.ids[index])
            layout.inline_block.discard(dom.ids[index])
    layout.joints |= {dom.ids[each]: "" for each in range(before, after) if dom.raw_text(each)}


def _struck_texts(dom: Dom) -> Iterator[int]:
    """The line runs through all descendants, but for boxes that stand by themselves."""
    lines = [each for each in dom.style_values(DECORATION) if "line-through" in each]
    struck = set(dom.styled(DECORATION, *lines))
    stack = list(struck)
    while stack:
        for child in dom.children(stack.pop()):
            if dom.text(child):
                yield child
            elif child not in struck and dom.types[child] != TEXT:
                is_apart = dom.style(child, DISPLAY).startswith("inline-")
                if not (is_apart or dom.style(child, POSITION) in FLOATING):
                    stack.append(child)


class _Names:
    """Chrome makes a name of the same letters, so it needs the same corrections."""

    def __init__(self, layout: Layout, dom: Dom, spoken: Spoken) -> None:
        self._layout, self._dom, self._spoken = layout, dom, spoken
        self._labelled: dict[int, int] | None = None

    def drop(self, text: int, word: str) -> None:
        for control, holder, name in self._made_of(text):
            dom = self._dom
            earlier = (i for i in range(holder, text) if dom.ids[i] not in self._layout.glyphs)
            at = name.rfind(word) if any(map(dom.text, earlier)) else name.find(word)
            written = "aria-label" in dom.attributes(control)
            if at >= 0 and not written:
                rest = clean(f"{name[:at]} {name[at + len(word) :]}")
                has_words = any(map(str.isalpha, rest))
                self._rename(control, rest if has_words else clean(f"{word} {rest}"))

    def omit(self, text: int, words: str, left_out: set[int]) -> None:
        """A button may hold "Copied" at opacity 0 beside its "Copy"."""
        for control, holder, name in self._made_of(text):
            if holder not in left_out and "aria-label" not in self._dom.attributes(control):
                found = re.search(rf"^{re.escape(words)}(?![a-z])|{re.escape(words)}$", name)
                rest = (
                    name[: found.start()] + name[found.end() :]
                    if found
                    else name.replace(words, " ", 1)
                )
                if letters(rest):
                    self._rename(control, clean(rest))

    def part(self, text: int, before: str, after: str, mark: str) -> None:
        joint = re.compile(rf"{re.escape(before)}\s*(?={re.escape(after)})")
        for control, _, name in self._made_of(text):
            self._rename(control, joint.sub(lambda _: before + mark, name, count=1))

    def strike(self, texts: set[int]) -> None:
        dom = self._dom
        held: dict[tuple[int, int], list[str]] = {}
        for text in sorted(texts):
            for control, holder, _ in self._made_of(text):
                held.setdefault((control, holder), []).append(clean(dom.text(text)))
        for (control, holder), pieces in held.items():
            name = self._name(control)
            is_whole = letters("".join(pieces)) == letters(name)
            if is_whole or texts.issuperset(i for i in dom.below(holder) if dom.text(i)):
                words = {dom.ids[each] for each in dom.below(holder)}
                self._layout.struck_controls |= {dom.ids[control], *words}
                self._layout.struck -= words
                continue
            for piece in pieces:
                whole = rf"(?<![\w~]){re.escape(piece)}(?![\w~])"
                name = re.sub(whole, lambda match: f"~~{match[0]}~~", name, count=1)
            self._rename(control, name)

    def _made_of(self, text: int) -> Iterator[tuple[int, int, str]]:
        """Each control that is named from this text, with the element that holds its words."""
        for holder in self._dom.nearest_ancestors(text, _LEVELS_UP):
            control = holder if holder in self._spoken.controls else self._labels().get(holder)
            if control is not None:
                yield control, holder, self._name(control)
                return

    def _labels(self) -> dict[int, int]:
        if self._labelled is None:
            index_of = self._dom.index_of
            self._labelled = {
                index_of[label.dom_id]: index
                for index, node in self._spoken.controls.items()
                for each in node.properties
                if each.name == "labelledby"
                for label in each.value.related
                if label.dom_id in index_of
            }
        return self._labelled

    def _name(self, control: int) -> str:
        given = self._spoken.controls[control].name.value
        return self._layout.names.get(self._dom.ids[control], clean(given))

    def _rename(self, control: int, name: str) -> None:
        if name != self._name(control):
            self._layout.names[self._dom.ids[control]] = name
