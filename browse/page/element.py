"""A node of a page, as an object in our isolated world."""

from typing import Any

from a11y.tree.payload import PDF_PAGE_IDS
from browse.cdp.connection import result
from browse.errors import ActionFailed
from browse.page.frames import Frame, remote_object, value_of

OBJECT_GROUP = "cavebrowse"


class Element:
    def __init__(self, frame: Frame, object_id: str) -> None:
        self.frame = frame
        self.object_id = object_id

    @classmethod
    async def resolve(cls, frame: Frame, dom_id: int, context: int | None = None) -> "Element":
        if dom_id >= PDF_PAGE_IDS:
            raise ActionFailed("a PDF's text can only be read", "take a snapshot")
        found = await frame.session.call(
            "DOM.resolveNode",
            backendNodeId=dom_id,
            executionContextId=context or await frame.context(),
            objectGroup=OBJECT_GROUP,
        )
        return cls(frame, found["object"]["objectId"])

    async def run(self, name: str, *args: Any) -> Any:
        """Call `cave[name]` with this node as its first argument."""
        return await value_of(self.frame.start(name, *args, objectId=self.object_id))

    async def find(self, name: str, *args: Any) -> "Element | None":
        """As `run`, for a function that returns a node."""
        reply = self.frame.start(name, *args, by_value=False, objectId=self.object_id)
        found = (await remote_object(reply)).get("objectId")
        return Element(self.frame, found) if found else None

    async def dom_id(self) -> int:
        reply = self.frame.session.send("DOM.describeNode", objectId=self.object_id)
        return int((await result(reply))["node"]["backendNodeId"])
