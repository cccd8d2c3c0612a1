"""The options of a closed dropdown that has no role, so that an agent need not open it to look."""

from itertools import islice

from a11y.tree.payload import Layout
from browse.capture.dom import ELEMENT, TEXT, Dom
from browse.capture.tally import Tally
from cavebase.text import clean

_MOST_OPTIONS = 20
_LONGEST_OPTION = 60
_MOST_NODES = 300


def add_to(layout: Layout, dom: Dom, offered: dict[int, str], tally: Tally) -> None:
    listed = set()
    for trigger in sorted(index for index, role in offered.items() if role == "clickable"):
        if not (options := _options_after(dom, trigger)):
            continue
        tally.note(dom.ids[trigger], options)
        if options not in listed:
            listed.add(options)  # each row of a table may have the same
            layout.options[dom.ids[trigger]] = options


def _options_after(dom: Dom, trigger: int) -> tuple[str, ...]:
    """A list that is not drawn, and holds the value that its trigger shows."""
    after = range(dom.below(trigger).stop, min(dom.below(trigger).stop + 2, len(dom.ids)))
    menu = next((each for each in after if dom.types[each] == ELEMENT), None)
    if menu is None or menu in dom.box_of or dom.parents[menu] != dom.parents[trigger]:
        return ()
    if len(dom.below(menu)) > _MOST_NODES:
        return ()
    items = [each for each in dom.children(menu) if dom.types[each] == ELEMENT]
    options = tuple(_first_words(dom, item) for item in items)
    if not (2 <= len(options) <= _MOST_OPTIONS and all(options)):
        return ()
    is_a_choice = _first_words(dom, trigger) in options or all(
        "data-value" in dom.attributes(item) for item in items
    )
    return options if is_a_choice and max(map(len, options)) <= _LONGEST_OPTION else ()


def _first_words(dom: Dom, element: int) -> str:
    texts = (each for each in islice(dom.below(element), _MOST_NODES) if dom.types[each] == TEXT)
    said = (clean(dom.strings[dom.nodes.node_value[each]]) for each in texts)
    return next((text for text in said if any(map(str.isalnum, text))), "")
