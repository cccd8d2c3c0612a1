"""Typed decoding of Chrome's accessibility nodes, and the layout facts that go with them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, field

T = TypeVar("T")

PDF_PAGE_IDS = 2**30  # no element stands for a PDF's node; its id over this is its page's number
# Chrome ignores a node for these reasons although a person can see and click it.
_STILL_VISIBLE = frozenset(("uninteresting", "presentationalRole", "probablyPresentational"))
HUGE = 30 * 2**20  # bytes


class PayloadError(ValueError):
    """The bytes are not an accessibility tree."""


class Related(Struct, gc=False):
    dom_id: int = field(default=0, name="backendDOMNodeId")


class Value(Struct, gc=False):
    value: Any = None
    related: tuple[Related, ...] = field(default=(), name="relatedNodes")


class Text(Struct, frozen=True, gc=False):
    value: str = ""


class Property(Struct, gc=False):
    name: str
    value: Value


class RawNode(Struct, gc=False, omit_defaults=True):
    id: str = field(name="nodeId")
    ignored: bool = False
    reasons: tuple[Property, ...] = field(default=(), name="ignoredReasons")
    role: Text = Text()
    name: Text = Text()
    description: Text = Text()
    value: Value | None = None
    properties: tuple[Property, ...] = ()
    children: tuple[str, ...] = field(default=(), name="childIds")
    parent: str = field(default="", name="parentId")
    dom_id: int = field(default=0, name="backendDOMNodeId")

    @property
    def is_visible(self) -> bool:
        return not self.ignored or all(reason.name in _STILL_VISIBLE for reason in self.reasons)


class Nodes(Struct):
    nodes: list[RawNode]


class _Undecoded(Struct):
    nodes: list[msgspec.Raw]


class HiddenInput(Struct, array_like=True):
    role: str
    states: tuple[str, ...]


class Layout(Struct, omit_defaults=True):
    """What the tree does not say about a frame's elements, by DOM node id.

    It is stored beside a snapshot, so it holds nothing that the page does not show.
    """

    inline: set[int] = set()
    inline_block: set[int] = set()
    apart: set[int] = set()  # text that only a margin parts from the word before it
    preformatted: set[int] = set()
    struck: set[int] = set()
    notices: set[int] = set()
    modals: set[int] = set()  # dialogs over a backdrop, with a role or without
    windows: set[int] = set()  # dialogs with neither
    passwords: set[int] = set()
    scrollable: set[int] = set()
    chosen: set[int] = set()  # the current page or step, and selected rows
    blank: set[int] = set()  # Chrome gives an empty field with a spinbutton's role the value 0
    decoys: set[int] = set()  # lists of no size, which repeat a few options for screen readers
    required_selects: set[int] = set()  # Chrome calls these invalid before anyone has touched them
    roleless: dict[int, str] = {}  # clickable, draggable or dropzone
    # Chrome leaves plain inline elements out, so they are found by their text or their parent.
    roleless_by_text: dict[int, int] = {}
    roleless_by_parent: dict[int, list[int]] = {}
    labels: dict[int, HiddenInput] = {}
    spans: dict[int, tuple[int, int]] = {}  # rows, columns
    places: dict[int, int] = {}  # the number of a grid's row, or of a cell's column
    sorted_by: dict[int, str] = {}  # a column's header, and the direction
    unseen: set[int] = set()  # left out, since a person cannot see them
    unseen_parts: int = 0
    transparent: set[int] = set()  # marked, since they may fade in
    dormant: set[int] = set()  # a style rule shows them under the pointer or with the focus
    hovers: set[int] = set()  # pointing at these shows more
    hover_rows: bool = False
    context_menus: bool = False
    glyphs: set[int] = set()  # words that a font draws as a picture
    joints: dict[int, str] = {}  # the mark before small digits, and "" for the text before it
    struck_controls: set[int] = set()
    names: dict[int, str] = {}  # Chrome's, corrected for those three
    sides: dict[int, int] = {}  # whether a control's words stand before it (-1) or after it (1)
    nameless_icons: int = 0
    undrawn: list[tuple[int, str, bool]] = []  # how many rows or columns, and if that is a guess
    unread_elements: int = 0  # of a huge page, at first sight
    pdfs: int = 0  # embedded and not read
    pdf_notes: list[str] | None = None  # in a PDF's own frame: what its text lacks
    # What shows and is not in Chrome's tree, to be put before a node or at a node's end.
    grafts: dict[str, RawNode] = {}
    grafts_before: dict[int, list[str]] = {}
    grafts_last: dict[int, list[str]] = {}
    # The same as older snapshots store it: a text, and whether it is a block.
    unspoken_before: dict[int, list[tuple[str, bool]]] = {}
    unspoken_last: dict[int, list[tuple[str, bool]]] = {}
    unspoken_regions: int = 0  # aria-hidden, and perhaps covered or shut
    hints: dict[int, str] = {}
    options: dict[int, tuple[str, ...]] = {}  # of a closed dropdown that has no role
    placeholders: dict[int, str] = {}
    editors: dict[int, str] = {}  # a code editor's outer element, and the lines that it shows
    frames: dict[int, int] = {}  # an iframe's element to its place in the list of frames


class Frame(Struct):
    document: str  # unique to one load of one frame, because node ids repeat across processes
    root: str
    nodes: Mapping[str, RawNode]
    layout: Layout


_LONE_SURROGATE = re.compile(
    rb"(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE
)


def decode(data: bytes | msgspec.Raw, shape: type[T]) -> T:
    """Decode Chrome's JSON, which may hold lone surrogates that no encoder accepts."""
    try:
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError):
        valid = bytes(data).decode(errors="replace").encode()
        repaired = _LONE_SURROGATE.sub(lambda match: match[1] or rb"\ufffd", valid)
        return msgspec.json.decode(repaired, type=shape)


def decode_frame(data: bytes, document: str = "") -> Frame:
    try:
        if len(data) >= HUGE:
            return decode_compactly(undecoded(data), document)
        return _frame(decode(data, Nodes).nodes, document)
    except msgspec.DecodeError as error:
        raise PayloadError(str(error)) from None


def _frame(nodes: list[RawNode], document: str) -> Frame:
    # Inline text boxes repeat their parent's text, and at times each other's ids.
    by_id = {node.id: node for node in nodes if node.role.value != "InlineTextBox"}
    return Frame(document, nodes[0].id if nodes else "", by_id, Layout())


def undecoded(data: bytes) -> list[msgspec.Raw]:
    return decode(data, _Undecoded).nodes


def tree_of(nodes: Iterable[bytes | msgspec.Raw]) -> bytes:
    return b"".join((b'{"nodes":[', b",".join(nodes), b"]}"))


def decode_compactly(each_sent: Iterable[bytes | msgspec.Raw], document: str) -> Frame:
    """Slower, but what many nodes have alike is held once, which takes a third of the memory."""
    nodes = []
    known: dict[Any, Any] = {}
    once, key_of = known.setdefault, msgspec.msgpack.Encoder().encode
    for sent in each_sent:
        node = decode(sent, RawNode)
        if node.role.value != "InlineTextBox":
            is_text = node.role.value == "StaticText"
            node.children = () if is_text else tuple([once(each, each) for each in node.children])
            node.id, node.parent = once(node.id, node.id), once(node.parent, node.parent)
            node.role, node.name = once(node.role, node.role), once(node.name, node.name)
            node.reasons = node.reasons and once(key_of(node.reasons), node.reasons)
            node.properties = node.properties and once(key_of(node.properties), node.properties)
            nodes.append(node)
    return _frame(nodes, document)


def encode_layouts(layouts: list[Layout]) -> bytes:
    return msgspec.json.encode(layouts)


def decode_stored(payload: bytes, layouts: bytes = b"") -> list[Frame]:
    """Read a stored snapshot: one line a frame, or a single tree saved over several lines."""
    payload = payload.removeprefix(b"\xef\xbb\xbf").strip()
    lines = payload.splitlines()
    trees = lines if all(line.startswith(b'{"nodes"') for line in lines) else [payload]
    frames = [decode_frame(tree, str(number)) for number, tree in enumerate(trees or [b""])]
    if layouts:
        for frame, layout in zip(frames, decode(layouts, list[Layout]), strict=False):
            frame.layout = layout
    return frames
