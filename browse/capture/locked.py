"""Chrome keeps the boxes of what it has stopped drawing, as in a `<details>` that was shut."""

from collections.abc import Iterator

from browse.capture.dom import CONTENT, DISPLAY, Boxes, Document, Dom, TextBoxes

_NEVER_LOCKED = ("inline", "contents", "table", "inline-table", "table-row", "table-row-group")


def without_old_boxes(dom: Dom) -> Dom:
    old = {index for index in _locked(dom) if index in dom.box_of}
    if not old:
        return dom
    boxes, lines = dom.boxes, dom.text_boxes
    kept = [box for box, index in enumerate(boxes.node_index) if index not in old]
    numbers = {box: number for number, box in enumerate(kept)}
    of_kept = [line for line, box in enumerate(lines.layout_index) if box in numbers]
    layout = Boxes(
        [boxes.node_index[box] for box in kept],
        [boxes.styles[box] for box in kept],
        [boxes.bounds[box] for box in kept],
        [boxes.text[box] for box in kept],
    )
    text_boxes = TextBoxes(
        [numbers[lines.layout_index[line]] for line in of_kept],
        [lines.start[line] for line in of_kept],
        [lines.length[line] for line in of_kept],
    )
    return Dom(
        Document(0, dom.nodes, layout, text_boxes, dom.width, *dom.viewport[:2]), dom.strings
    )


def _locked(dom: Dom) -> Iterator[int]:
    for holder in dom.styled(CONTENT, "hidden"):
        if dom.style(holder, DISPLAY) not in _NEVER_LOCKED:
            yield from dom.below(holder)
    for details in dom.tagged("details"):
        if "open" not in dom.attributes(details):
            children = [each for each in dom.children(details) if dom.tag(each)[:2] != "::"]
            summary = next((each for each in children if dom.tag(each) == "summary"), None)
            yield from (
                each for child in children if child != summary for each in dom.family(child)
            )
