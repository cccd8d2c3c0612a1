"""Reads a document into a flat list of blocks: headings, paragraphs, items, rows and code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from selectolax.lexbor import LexborNode

from cavebrowse.engine.html import elements, icons, mathml, tables
from cavebrowse.engine.html.elements import Attributes

_FIELDS = frozenset({"input", "select", "textarea", "progress", "meter"})
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_MAX_INDENT = 6
_MAX_INLINE_NAMES = 8
_PARAGRAPH_BYTES = 80
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff]"
)
_NEW_WORD = re.compile(r"[\w%).:][\dA-Z$€£¥]")
_CURRENCY = r"(?:USD|EUR|GBP|CHF|CAD|AUD|INR|JPY|PLN|SEK|Rs|kr|zł|Kč|руб|грн)"
_PRICE = re.compile(
    rf"(?:[$€£¥￥₹₽₩₺₪฿]|\b{_CURRENCY}\.?)\s?\d|\d\s?(?:[$€£₽₺₫円元원]|{_CURRENCY}\b)"
)
_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#]{1,20})")


@dataclass(slots=True, eq=False)
class Holder:
    """An element that holds blocks."""

    parent: "Holder | None" = None
    tag: str = ""
    names: str = ""  # its classes, id, role and the like
    style: str = ""  # its first class, without the digits that tell like elements apart
    pictures: int = 0


@dataclass(slots=True, eq=False)
class Block:
    text: str
    kind: str  # text, heading, row or code
    zones: frozenset[str] = frozenset()
    holder: Holder = field(default_factory=Holder)
    link_share: float = 0.0
    links: int = 0
    bold_share: float = 0.0
    inline_names: str = ""  # the tags and names of the elements within the line
    fields: int = 0
    level: int = 0  # of a heading; 1 for a row of headers
    bullet: str = ""  # of the item that this block starts
    depth: int = 0  # of lists
    quoted: bool = False
    language: str = ""
    cells: list[str] = field(default_factory=list)
    grid: tables.Grid | None = None

    @property
    def weight(self) -> int:
        """The amount of text outside links. Bytes weigh scripts more evenly than characters."""
        return int(len(self.text.encode()) * max(1 - self.link_share, 0))

    @property
    def is_title(self) -> bool:
        return self.kind == "heading" and self.level == 1

    @property
    def has_price(self) -> bool:
        return _PRICE.search(self.text) is not None

    @property
    def is_prose(self) -> bool:
        return self.kind == "text" and self.weight >= _PARAGRAPH_BYTES


@dataclass(frozen=True, slots=True)
class _Context:
    holder: Holder
    zones: frozenset[str] = frozenset()
    level: int = 0
    depth: int = 0
    quoted: bool = False
    linked: bool = False
    bold: bool = False
    in_cell: bool = False
    numbers: Iterator[int] | None = None  # of an ordered list's items
    grid: tables.Grid | None = None


# Visiting an element yields the children to visit next, so that depth costs no recursion.
_Visit = Iterator[tuple[LexborNode, _Context]]


def read_blocks(body: LexborNode, *, with_hidden: bool = False) -> list[Block]:
    reader = _Reader(with_hidden)
    visits = [reader.block(body, "body", {}, _Context(Holder()))]
    while visits:
        if step := next(visits[-1], None):
            visits.append(reader.element(*step))
        else:
            visits.pop()
    return reader.blocks


def clean(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub("", text).split())


class _Reader:
    def __init__(self, with_hidden: bool) -> None:
        self.blocks: list[Block] = []
        self._with_hidden = with_hidden
        self._pieces: list[str] = []
        self._linked = 0
        self._links = 0
        self._bold = 0
        self._names: list[str] = []
        self._fields = 0
        self._bullet = ""
        self._between_elements = False
        self._words = 0  # grows with each piece of text, which shows whether an element had any
        self._flushed = 0  # what that count was when the last block ended

    def element(self, node: LexborNode, context: _Context) -> _Visit:
        tag, attributes = node.tag or "", node.attributes
        if not self._with_hidden and elements.is_hidden(tag, attributes):
            if not elements.is_folded(node, attributes):
                return
        zone = elements.zone_of(tag, attributes)
        if tag in _FIELDS:
            shown = elements.field(node, attributes)
            self._fields += shown.startswith(("{", "["))
            self._write(f" {shown} ", context)
        elif tag == "math":
            self._write(f" {mathml.formula(node)} ", context)
        elif tag in ("img", "svg"):
            self._picture(node, attributes, context)
        elif context.in_cell and (tag in elements.BLOCKS or tag == "br"):
            self._write(" ", context)
            yield from self._inline(node, tag, attributes, context)
            self._write(" ", context)
        elif tag == "br":
            self._flush(context)
        elif not context.in_cell and _starts_block(node, attributes, zone):
            self._flush(context)
            if tag == "a" and "href" in attributes:
                context = replace(context, linked=True)
            around = frozenset() if tag == "main" else context.zones
            inner = replace(context, zones=around | {zone}) if zone else context
            yield from self.block(node, tag, attributes, inner)
        elif tag not in ("noscript", "annotation", "audio", "video") or self._with_hidden:
            yield from self._inline(node, tag, attributes, context)

    def block(self, node: LexborNode, tag: str, attributes: Attributes, outer: _Context) -> _Visit:
        context = _entered(tag, attributes, outer)
        if tag == "pre":
            self._code(node, context)
        elif tables.is_row(tag, attributes) and (cells := tables.cells_of(node)):
            yield from self._row(cells, context)
        else:
            if tag == "li":
                self._bullet = f"{next(outer.numbers)}." if outer.numbers else "-"
            count = len(self.blocks)
            yield from self._children(node, context)
            self._flush(context)
            if len(self.blocks) == count + 1 and elements.is_struck(tag, attributes):
                _strike_price(self.blocks[-1])
            if tag == "li":
                self._bullet = ""

    def _children(self, node: LexborNode, context: _Context) -> _Visit:
        after_element = False
        for child in node.iter(include_text=True):
            if child.is_text_node:
                self._write(child.text_content or "", context)
                after_element = False
            elif child.is_element_node:
                self._between_elements |= after_element
                yield child, context
                after_element = True

    def _inline(
        self, node: LexborNode, tag: str, attributes: Attributes, context: _Context
    ) -> _Visit:
        is_anchor = context.level and (attributes.get("href") or "").startswith("#")
        if tag == "button" or (tag == "a" and "href" in attributes and not is_anchor):
            context = replace(context, linked=True)
            self._links += 1
        elif tag in ("b", "strong"):
            context = replace(context, bold=True)
        words, blocks, start = self._words, len(self.blocks), len(self._pieces)
        yield from self._children(node, context)
        if self._words == words:
            if context.in_cell or attributes.get("role") == "img":
                self._write(f" {elements.label_of(attributes)} ", context)
            if tag == "i":
                self._cross(node, context)
        elif len(self.blocks) == blocks:
            if len(self._names) < _MAX_INLINE_NAMES:
                self._names.append(f"{tag} {elements.names_of(attributes)}")
            self._mark(start, tag, attributes)
        if tag == "button":
            self._write(" ", context)

    def _mark(self, start: int, tag: str, attributes: Attributes) -> None:
        """The only inline formatting that is kept is the kind that changes what a text says."""
        struck = elements.is_struck(tag, attributes)
        if not (struck or tag in ("code", "sup", "rt")) or len(self._pieces) - start > 50:
            return
        text = "".join(self._pieces[start:]).strip()
        if struck:
            self._pieces[start:] = [f" ~~{text}~~ "]
        elif tag == "code" and "`" not in text:
            self._pieces[start:] = [f"`{text}`"]
        elif tag == "rt":
            self._pieces[start:] = [f"({text})"]
        elif tag == "sup" and text.lstrip("-−").isdigit():
            self._pieces[start:] = [f"^{text}"]

    def _picture(self, node: LexborNode, attributes: Attributes, context: _Context) -> None:
        """In a cell, a picture is often the value: a tick, a flag, a rating."""
        context.holder.pictures += node.tag == "img"
        if context.in_cell or attributes.get("role") == "img":
            title = node.css_first("title")
            label = elements.label_of(attributes) or (title.text() if title else "")
            self._write(f" {label} ", context)
        self._cross(node, context)

    def _cross(self, icon: LexborNode, context: _Context) -> None:
        """A cross before an item says that the plan or product lacks it."""
        if self._bullet and not (context.linked or context.in_cell or self._words > self._flushed):
            if icons.mark_of(icon) == icons.CROSS:
                self._pieces = [f"{icons.CROSS} "]

    def _row(self, cells: list[LexborNode], context: _Context) -> _Visit:
        texts, in_cell = [], replace(context, in_cell=True)
        for cell in cells:
            yield cell, in_cell
            text = clean("".join(self._pieces))
            texts.append(text or (context.grid.drawn_in(cell) if context.grid else ""))
            self._pieces = []
        placed = context.grid.place(cells, texts) if context.grid else texts
        self._pieces = [" ".join(texts)]
        if block := self._flush(context):
            block.kind, block.cells, block.grid = "row", placed, context.grid
            block.level = int(tables.are_headers(cells))
            if context.grid and block.level:
                context.grid.has_headers = True

    def _code(self, node: LexborNode, context: _Context) -> None:
        for line_break in node.css("br"):
            line_break.replace_with("\n")
        for line in node.css("div"):
            if not line.text().endswith("\n") and line.css_first("div div div") is None:
                line.insert_after("\n")
        text = _UNPRINTABLE.sub("", node.text()).rstrip().lstrip("\n")
        if text:
            classes = " ".join(each.attributes.get("class") or "" for each in node.css("pre, code"))
            language = "".join(_LANGUAGE.findall(classes)[:1])
            self.blocks.append(
                Block(text, "code", context.zones, context.holder, language=language)
            )

    def _write(self, text: str, context: _Context) -> None:
        if not text:
            return
        # Style sheets set neighbouring elements apart, and "5" beside "10" is not 510.
        if self._between_elements and self._pieces:
            last = self._pieces[-1]
            if len(last) > 1 or last.isdigit():
                text = " " * bool(_NEW_WORD.fullmatch(last[-1] + text[0])) + text
        self._between_elements = False
        self._pieces.append(text)
        if not text.isspace():
            self._words += 1
            if context.linked or context.bold:
                length = len(clean(text))
                self._linked += length * context.linked
                self._bold += length * context.bold

    def _flush(self, context: _Context) -> Block | None:
        text, block = clean("".join(self._pieces)), None
        if text:
            kind = "heading" if context.level else "text"
            block = Block(text, kind, context.zones, context.holder, self._linked / len(text))
            block.fields, block.level, block.bullet = self._fields, context.level, self._bullet
            block.depth, block.quoted = context.depth, context.quoted
            block.links, block.bold_share = self._links, self._bold / len(text)
            block.inline_names = " ".join(self._names)
            self.blocks.append(block)
            self._bullet = ""
        self._pieces, self._names, self._flushed = [], [], self._words
        self._linked = self._links = self._bold = self._fields = 0
        return block


def _strike_price(block: Block) -> None:
    if block.has_price and not block.is_prose and "~~" not in block.text:
        block.text = f"~~{block.text}~~"


def _starts_block(node: LexborNode, attributes: Attributes, zone: str) -> bool:
    tag = node.tag or ""
    if tag in elements.BLOCKS or zone in ("caption", "alert"):
        return True
    is_tabular = tables.is_row(tag, attributes) or tables.is_table(tag, attributes)
    return is_tabular or elements.wraps_blocks(node, tag)


def _entered(tag: str, attributes: Attributes, outer: _Context) -> _Context:
    holder = Holder(outer.holder, tag, elements.names_of(attributes), elements.style_of(attributes))
    outer = replace(outer, holder=holder)
    if tag in _HEADINGS:
        return replace(outer, level=_HEADINGS[tag])
    if tag == "blockquote":
        return replace(outer, quoted=True)
    if tag == "li":
        return replace(outer, depth=min(outer.depth + 1, _MAX_INDENT))
    if tag in ("ol", "ul", "menu"):
        start = attributes.get("start") or ""
        first = int(start) if start.isdecimal() and len(start) < 10 else 1
        return replace(outer, numbers=iter(range(first, 2**62)) if tag == "ol" else None)
    if tables.is_table(tag, attributes):
        return replace(outer, grid=tables.Grid())
    return outer
