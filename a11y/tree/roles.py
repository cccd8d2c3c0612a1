"""What each of Chrome's roles means to the view."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


RENAMED = {
    "RootWebArea": "page",
    "Iframe": "iframe",
    "IframePresentational": "iframe",
    "DisclosureTriangle": "button",
    "DisclosureTriangleGrouped": "button",
    "PopUpButton": "combobox",
    "ToggleButton": "button",
    "MenuListOption": "option",
    "Date": "date",
    "DateTime": "datetime",
    "InputTime": "time",
    "ColorWell": "color",
    "Canvas": "canvas",
    "Video": "video",
    "Audio": "audio",
    "image": "img",
    "SvgRoot": "svg",
    "time": "inline",
    "LabelText": "label",
    "DescriptionList": "definitions",
    "LayoutTable": "generic",
    "LayoutTableRow": "layoutrow",
    "LayoutTableCell": "cell",
    "gridcell": "cell",
    "doc-backlink": "link",
    "doc-biblioref": "link",
    "doc-glossref": "link",
    "doc-noteref": "link",
    "doc-biblioentry": "listitem",
    "doc-endnote": "listitem",
    "doc-toc": "navigation",
    "none": "generic",
    "": "generic",
}

FIELDS = _words("textbox searchbox spinbutton slider combobox date datetime time color")
TOGGLES = _words("checkbox radio switch menuitemcheckbox menuitemradio")
CONTROLS = FIELDS | TOGGLES | _words("button link listbox option menuitem tab treeitem scrollbar")
INPUTS = FIELDS | TOGGLES | {"listbox"}

TRANSPARENT = "transparent"  # a state of a control or a text, and the role of its mark in a line

DIALOGS = _words("dialog alertdialog")
NOTICES = _words("alert status")
TABLES = _words("table grid treegrid")
CELLS = _words("cell columnheader rowheader")
GAUGES = _words("progressbar meter")
# Around the content, and the first to be folded.
SURROUNDINGS = _words("banner navigation complementary contentinfo")
# These get a line of their own, with their content indented below it.
CONTAINERS = (
    DIALOGS
    | NOTICES
    | TABLES
    | SURROUNDINGS
    | _words("main search iframe log tooltip tablist menu menubar tree blockquote")
)
CONTAINERS_IF_NAMED = _words("form region group radiogroup toolbar tabpanel list feed application")

INLINE = _words(
    "inline label code emphasis strong mark subscript superscript deletion insertion Abbr Ruby"
    " RubyAnnotation svg"
)
STRUCTURE = _words(
    "page generic heading paragraph listitem article figure Figcaption caption Legend separator"
    " row layoutrow rowgroup definitions term definition document note timer marquee math img"
    " sectionheader sectionfooter Section Pre Details MenuListPopup canvas video audio comment"
    " suggestion directory EmbeddedObject PluginObject"
)
_KNOWN = CONTROLS | CONTAINERS | CONTAINERS_IF_NAMED | CELLS | GAUGES | INLINE | STRUCTURE


def is_unknown(role: str) -> bool:
    """A role that Chrome adds later may be a control, so it gets a uid."""
    return role not in _KNOWN and not role.startswith(("doc-", "graphics-", "MathML"))
