"""Where a page shows a secret: in the fields that it went into, and in text that repeats it."""

import json
from bisect import bisect_right
from itertools import accumulate
from typing import Any

from a11y.tree.states import MASKED
from browse.capture.dom import Dom
from browse.redaction import Secrets

_SHOWN_ATTRIBUTES = ("placeholder", "alt", "value")


def without_values(raw: bytes, fields: set[int]) -> bytes:
    """Chrome's tree with nothing of what these fields hold, which may be a part of a secret."""
    tree = json.loads(raw.decode(errors="replace"), strict=False)
    nodes: dict[str, dict[str, Any]] = {node["nodeId"]: node for node in tree["nodes"]}
    inside = []
    for node in tree["nodes"]:
        if node.get("backendDOMNodeId") in fields:
            if node.get("value", {}).get("value") not in (None, ""):
                node["value"] = {"type": "string", "value": MASKED}
            own = node.get("properties", ())
            node["properties"] = [each for each in own if each["name"] != "valuetext"]
            inside += node.get("childIds", ())
    while inside:
        node = nodes.pop(inside.pop(), {})
        if node.get("name", {}).get("value"):
            node["name"] = {"type": "computedString", "value": MASKED}
        inside += node.get("childIds", ())
    return json.dumps(tree, separators=(",", ":")).encode()


def showing_secrets(dom: Dom, fields: set[int], secrets: Secrets) -> list[int]:
    """The nodes that a picture must not show. `fields` are those that take a password."""
    if (pattern := secrets.pattern) is None:
        return []
    found = {
        index
        for index, value in dom.values.items()
        if value and dom.attributes(index).get("type", "").lower() != "password"
        if dom.ids[index] in fields or pattern.search(value)
    }
    found.update(filter(dom.has_text, (dom.index_of[each] for each in fields & {*dom.ids})))
    for index, attributes in dom.with_attributes.items():
        if any(pattern.search(attributes.get(name, "")) for name in _SHOWN_ATTRIBUTES):
            found.add(index)
    # Together, since a secret may run over several elements.
    texts = [(index, text) for index in sorted(dom.box_of) if (text := dom.drawn_text(index))]
    ends = list(accumulate(len(text) for _, text in texts))
    for match in pattern.finditer("".join(text for _, text in texts)):
        first, last = (bisect_right(ends, at) for at in (match.start(), match.end() - 1))
        found.update(index for index, _ in texts[first : last + 1])
    found.update(index for index, text in texts if pattern.search(text))
    return [dom.ids[index] for index in sorted(found)]
