"""Asks Chrome for an element's style rules, and finds the files that they are written in."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from browse.cdp.connection import CdpSession, Json
from browse.errors import ProtocolError
from browse.inspection import sources
from browse.inspection.cascade import Cascade, Declaration
from browse.page.element import Element


class Styles:
    def __init__(self) -> None:
        self._sheets: dict[str, tuple[CdpSession, Json]] = {}
        self._sessions: set[CdpSession] = set()
        self._maps: dict[sources.Mapped, bytes] = {}

    async def of(self, element: Element) -> tuple[Cascade, list[Cascade]]:
        """The element's own, and those of its ::before and ::after."""
        session = await self._enabled(element.frame.session)
        node = await session.call("DOM.requestNode", objectId=element.object_id)
        matched = await session.call("CSS.getMatchedStylesForNode", nodeId=node["nodeId"])
        pseudos = [
            Cascade({"matchedCSSRules": each["matches"]})
            for each in matched.get("pseudoElements", ())
            if each["pseudoType"] in ("before", "after")
        ]
        return Cascade(matched), pseudos

    async def place_of(self, declaration: Declaration) -> str:
        """As in `src/app.css:12`, or "" for a rule that a script made."""
        if declaration.rule.sheet not in self._sheets:
            return ""
        (session, sheet), spot = self._sheets[declaration.rule.sheet], declaration.start
        url, line = sheet["sourceURL"], spot[0] + int(sheet["startLine"])
        if not sheet["isInline"] and "ownerNode" in sheet and not sheet.get("hasSourceURL"):
            with suppress(ProtocolError):
                owner = await session.call("DOM.describeNode", backendNodeId=sheet["ownerNode"])
                attributes = owner["node"].get("attributes", [])
                named = dict(zip(attributes[::2], attributes[1::2], strict=False))
                url = named.get("data-vite-dev-id", url if "href" in named else "")
        if map_url := sheet.get("sourceMapURL"):
            built = sources.Mapped(session, sheet["frameId"], url, map_url)
            if built not in self._maps:
                self._maps[built] = await sources.map_of(built)
            if place := (await sources.through(built, self._maps[built], [spot])).get(spot):
                return f"{place.file}:{place.line}"
        return f"{sources.short_path(url)}:{line + 1}" if url else ""

    async def _enabled(self, session: CdpSession) -> CdpSession:
        def added(event: Json) -> None:
            self._sheets[event["header"]["styleSheetId"]] = session, event["header"]

        if session not in self._sessions:
            self._sessions.add(session)
            session.on("CSS.styleSheetAdded", added)
            await session.call("DOM.getDocument", depth=0)
            await session.call("CSS.enable")
        return session

    def close(self) -> None:
        for session in self._sessions:
            session.listeners.pop("CSS.styleSheetAdded")
            session.send("CSS.disable")
            session.send("DOM.disable")


@contextmanager
def reading_styles() -> Iterator[Styles]:
    """Chrome reports every change of the page while this is on, so it is on only briefly."""
    styles = Styles()
    try:
        yield styles
    finally:
        styles.close()
