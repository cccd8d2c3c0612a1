"""Small accessibility payloads in Chrome's own shape, and views of them without a browser."""

import itertools
import json

from a11y.identity.uids import Uids
from a11y.page import Page
from a11y.render import view
from a11y.render.budget import Canvas
from a11y.tree.payload import decode_stored
from cavebrowse import tokens


def el(role, *children, name="", value=None, id=None, **properties):
    """An element. A child that is a string is a text node, and `related` the id of its error."""
    return {"role": role, "name": name, "value": value, "id": id} | {
        "children": children,
        "properties": properties,
    }


def control(role, name, **more):
    return el(role, name, name=name, **more)


def row(*cells, id=None, header=False):
    role = "columnheader" if header else "cell"
    return el("row", *(el(role, cell) for cell in cells), id=id)


def payload(*children, title="Test", url="http://site.test/"):
    numbers = itertools.count(1_000_000)
    nodes = []
    stack = [(el("RootWebArea", *children, name=title, url=url, id=1), None)]
    while stack:
        spec, parent = stack.pop()
        spec = el("StaticText", name=spec) if isinstance(spec, str) else spec
        number = spec["id"] or next(numbers)
        node = {
            "nodeId": str(number),
            "ignored": False,
            "role": {"type": "role", "value": spec["role"]},
            "name": {"type": "computedString", "value": spec["name"]},
            "properties": [
                {"name": "errormessage", "value": {"relatedNodes": [{"backendDOMNodeId": v}]}}
                if n == "related"
                else {"name": n, "value": {"value": v}}
                for n, v in spec["properties"].items()
            ],
            "childIds": [],
            "backendDOMNodeId": number,
        }
        if spec["value"] is not None:
            node["value"] = {"type": "string", "value": spec["value"]}
        nodes.append(node)
        if parent:
            parent["childIds"].append(str(number))
            node["parentId"] = parent["nodeId"]
        stack += [(child, node) for child in reversed(spec["children"])]
    return json.dumps({"nodes": nodes}, separators=(",", ":")).encode()


def page(*children, **about):
    return Page(decode_stored(payload(*children, **about)))


def canvas(of, budget=None, uids=None, **more):
    return Canvas(of, uids or Uids(), tokens.count, budget, "ccr_0123456789ab", **more)


def body(*children, mode="all"):
    """The lines of the full view, between its first and its last."""
    return view.whole(canvas(page(*children)), mode).split("\n")[1:-1]
