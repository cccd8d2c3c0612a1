"""An inspection as lines and as data: elements with their uids, and rules with their files."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from a11y.identity.uids import Uids
from a11y.page import Page
from a11y.render.printer import relative
from a11y.tree.node import Node
from browse.cdp.connection import Json
from browse.errors import ProtocolError
from browse.inspection.cascade import Declaration, Rule
from browse.inspection.styles import Styles
from browse.page.console import plain_name
from browse.page.element import OBJECT_GROUP, Element
from browse.page.frames import Frame, remote_object
from browse.page.tab import Tab
from browse.redaction import Secrets, mask_url
from cavebase.text import quote, shorten

# The properties that can bring about each kind of trouble.
COVERING = re.compile(r"(position|z-index|opacity|pointer-events|top|left|right|bottom|transform)$")
CLIPPING = re.compile(r"overflow-[xy]|(max-)?(width|height)$|contain$|white-space|text-wrap-mode")
WIDENING = re.compile(
    r"((min-)?width|left|right|transform|margin-(left|right)|text-wrap-mode|grid-template-columns"
    r"|flex-(wrap|shrink|basis)|position)$"
)
INK = re.compile(r"(color|opacity|-webkit-text-fill-color)$")
GROUND = re.compile(r"background-color$")

_LONGEST_TEXT = 40
_LONGEST_LABEL = 70
_LONGEST_VALUE = 100


@dataclass
class Inspection:
    lines: list[str] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    faults: int = 0


@dataclass
class Reporter:
    tab: Tab
    page: Page
    uids: Uids
    secrets: Secrets
    styles: Styles
    mention: Callable[[Node], str]  # of a control, as the view prints it

    async def noted(self, frame: Frame, at: int) -> Element:
        """An element that the last script in this frame has named."""
        on = {"executionContextId": await frame.context(), "objectGroup": OBJECT_GROUP}
        found = await remote_object(frame.start("noted", at, by_value=False, **on))
        if "objectId" not in found:
            raise ProtocolError("an inspection", "the page moved on")
        return Element(frame, found["objectId"])

    async def name(self, element: Element, *, with_text: bool = True, tagged: bool = False) -> str:
        key, seen = (element.frame.document, await element.dom_id()), await element.run("glance")
        label = self.quoted(seen["label"], _LONGEST_LABEL)
        if control := self.page.controls.get(key):
            return self.mention(control) + f" {label}" * (tagged and seen["label"] != control.role)
        text = f" with {self.quoted(seen['text'], _LONGEST_TEXT)}" if seen["text"] else ""
        return f"[{self.uids.element(key)}] element {label}{text * with_text}"

    def quoted(self, text: str, length: int) -> str:
        return quote(shorten(self.secrets.hide(text), length))

    async def rules(self, element: Element, wanted: re.Pattern[str]) -> list[str]:
        """The page's own rules that set these properties, indented beneath a finding."""
        own, pseudos = await self.styles.of(element)
        found = own.winners(wanted.match)
        if wanted is COVERING:
            floating = (each.winners(wanted.match) for each in pseudos)
            found += [
                d for each in floating if any(d.name == "position" for d in each) for d in each
            ]
        authored = [each for each in found if not each.rule.is_the_browsers]
        if wanted is WIDENING:
            authored = [each for each in authored if each.value not in ("0", "0px", "0 auto")]
        return [f" {line}" for line in await self.rule_lines(authored)]

    async def rule_lines(self, declarations: Iterable[Declaration], *marks: str) -> list[str]:
        by_rule: dict[Rule, list[Declaration]] = {}
        for each in declarations:
            by_rule.setdefault(each.rule, []).insert(0, each)
        lines = []
        for rule, own in by_rule.items():
            said = [f"{each.name}: {self._value(each)}" for each in own]
            file, colon, line = (await self.styles.place_of(own[0])).rpartition(":")
            origin = "browser" * rule.is_the_browsers or "attribute" * (not rule.selector)
            about = (
                plain_name(file) + colon + line,
                origin,
                "inherited" * rule.is_inherited,
                *marks,
            )
            text = f"{shorten(rule.selector, _LONGEST_VALUE)} {{ {'; '.join(said)} }}".strip()
            details = ",".join(filter(None, about))
            lines.append(f"rule {quote(text)}" + (f" {{{details}}}" if details else ""))
        return lines

    def _value(self, declaration: Declaration) -> str:
        value = mask_url(" ".join(declaration.value.split()))
        return shorten(self.secrets.hide(value), _LONGEST_VALUE)

    def picture(self, url: str) -> str:
        """Its address, and what the server answered."""
        requests = reversed(self.tab.network.requests.values())
        request = next((each for each in requests if each.url == url.partition("#")[0]), None)
        address = self.quoted(relative(mask_url(url), self.tab.url), _LONGEST_VALUE)
        if request is None:
            return address
        is_no_picture = request.status and not request.failed
        kind = f",{plain_name(request.mime)} is no picture" if is_no_picture else ""
        return f"{address} {{{request.failure or request.status}{kind}}}"


def contrast_words(found: Json) -> str:
    return f"{int(found['ratio'] * 10) / 10}:1, {found['ink']} on {found['ground']}"
