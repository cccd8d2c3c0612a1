"""Finds an option in the list that a custom select has opened: in sight, by search or by scroll."""

import asyncio
import re
from difflib import SequenceMatcher
from time import monotonic
from typing import Any

from a11y.identity.names import plain
from a11y.page import Page
from a11y.tree import roles
from a11y.tree.node import Node
from browse.actions import keys, options, scrolling
from browse.actions.actionability import OBSTACLE_SECONDS, Aimed, Stage
from browse.actions.devices import Keyboard
from browse.page.element import Element

OPTIONS = frozenset(("option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem"))
_STAND_INS = frozenset(("clickable", "text", "radio", "checkbox", "button", "link", "gridcell"))
_ORNAMENTS = re.compile(r"^[\s✓✔☑•●]+|[\s✓✔☑↑↓]+$")
_MOST_TURNS = 300
_MOST_ALIGNED = 2_000_000  # pairs of nodes


class Popup:
    def __init__(self, stage: Stage, name: str, closed: list[Node]) -> None:
        self._stage = stage
        self._name = name
        self._closed = closed  # what is on the page without the list
        self.seen: dict[str, None] = {}
        self.label = ""  # of the option that was last found, as the caller wrote it
        self.typed = False
        self._searched: tuple[Element, str] | None = None  # the box, and what it held

    def items(self, page: Page) -> list[Node]:
        new = appeared(self._closed, list(page.root.walk()))
        found = [node for node in new if node.role in OPTIONS]
        return found or [
            n for n in new if n.role in _STAND_INS and n.name.strip() and not _in_field(n)
        ]

    async def find(self, trigger: Aimed, value: str) -> Node | None:
        self.typed = False
        return (
            await self._offered(value)
            or await self._search(trigger, value)
            or await self._scroll(value)
        )

    async def _offered(self, value: str) -> Node | None:
        items = self.items((await self._stage.look()).page)
        named = [node for node in items if node.control] or items
        self.seen |= {_bare(node.name): None for node in named if _bare(node.name)}
        for wanted in options.readings(value):
            found = await self._labelled(items, wanted.label)
            is_plain = len(found) < 2 and not wanted.group
            groups = ["" if is_plain else await self._ask(node, "groupOf") for node in found]
            if (at := options.narrow(self._name, wanted, groups)) is not None:
                self.label = wanted.label
                return found[at]
        return None

    async def _labelled(self, items: list[Node], label: str) -> list[Node]:
        wanted = plain(label)
        near = [node for node in items if wanted in plain(node.name)]
        found = [node for node in near if wanted in (plain(node.name), plain(_bare(node.name)))]
        if not any(node.control for node in found):  # it may have an icon or a second line
            holders = [node for node in near if node.control]
            own = [n for n in holders if wanted in map(plain, await self._ask(n, "labelsOf"))]
            found = own or found
        if not found and self.typed:  # as "Paris, France" for Paris
            whole_words = re.compile(rf"{re.escape(wanted)} ?[,(–—-]")
            found = [node for node in near if whole_words.match(plain(node.name))]
        if len(found) > 1:  # a widget may keep the select that it stands in for
            found = [node for node in found if not await self._ask(node, "isNativeOption")] or found
        found = [node for node in found if node.control] or found
        return [node for node in found if not any(above in found for above in node.ancestors())]

    async def _ask(self, option: Node, question: str) -> Any:
        frame = (await self._stage.tab()).frames.holding(option.key[0])
        element = await Element.resolve(frame, option.key[1]) if frame else None
        return await (element or (await self._stage.find(option)).element).run(question)

    async def _search(self, trigger: Aimed, value: str) -> Node | None:
        stage = self._stage
        new = appeared(self._closed, list((await stage.look()).page.root.walk()))
        boxes = [node for node in new if node.role in ("textbox", "searchbox", "combobox")]
        box = await trigger.element.find("focusedField")
        if box is None and len(boxes) == 1:
            box = await (await stage.find(boxes[0])).element.find("searchField")
        if box is None or not await box.run("focus", "all"):
            return None
        stage.input_sent = self.typed = True
        self._searched = box, (await box.run("field"))["text"]
        await Keyboard((await stage.tab()).session).type(options.readings(value)[-1].label)
        await stage.settle()
        deadline = stage.deadline(OBSTACLE_SECONDS)
        while not (option := await self._offered(value)) and monotonic() < deadline:
            await asyncio.sleep(0.05)
        return option

    async def undo_search(self) -> None:
        """Text that is left in the box would pass for a choice."""
        if not (self.typed and self._searched):
            return
        box, text = self._searched
        if (await box.run("field"))["text"] not in ("", text) and await box.run("focus", "all"):
            keyboard = Keyboard((await self._stage.tab()).session)
            await (keyboard.insert(text) if text else keyboard.press(keys.read_chord("Backspace")))
            await self._stage.settle()

    async def _scroll(self, value: str) -> Node | None:
        """A virtual list holds only the options near its viewport."""
        stage = self._stage
        items = self.items((await stage.look()).page)
        items = [node for node in items if node.control] or items
        if not items or self.typed:
            return None
        pane = await (await stage.find(items[len(items) // 2])).element.find("optionsPane")
        if pane is None:
            return None
        label = plain(options.readings(value)[-1].label)
        for turn in range(_MOST_TURNS):
            stage.carry_on(f"scrolling the list of {self._name}")
            sought = await pane.run("seek", label, not turn)
            self.seen |= dict.fromkeys(sought["labels"])
            if sought["outcome"] == "deaf":  # it is drawn only for the wheel
                await scrolling.scroll_pane(stage, pane, "down", None)
            if sought["outcome"] in ("end", "deaf"):  # more may be loading
                await stage.settle()
            if sought["outcome"] != "more" and (option := await self._offered(value)):
                return option
            position = await pane.run("position", False)
            if sought["outcome"] in ("end", "deaf") and position["at"] >= position["most"] - 1:
                break
        return None


def appeared(before: list[Node], now: list[Node]) -> list[Node]:
    """Where a page was built anew, a node that takes the place of its like has not appeared."""
    old_keys, new_keys = {node.key for node in before}, {node.key for node in now}
    gone = [(node.role, node.name) for node in before if node.key not in new_keys]
    new = [node for node in now if node.key not in old_keys]
    come = [(node.role, node.name) for node in new]
    start = end = 0
    shorter = min(len(gone), len(come))
    while start < shorter and gone[start] == come[start]:
        start += 1
    while start + end < shorter and gone[-1 - end] == come[-1 - end]:
        end += 1
    gone = gone[start : len(gone) - end]
    come, new = come[start : len(come) - end], new[start : len(new) - end]
    if len(gone) * len(come) > _MOST_ALIGNED:
        known = set(gone)
        return [node for node in new if (node.role, node.name) not in known]
    blocks = SequenceMatcher(None, gone, come, autojunk=False).get_matching_blocks()
    kept = {at for block in blocks for at in range(block.b, block.b + block.size)}
    return [node for at, node in enumerate(new) if at not in kept]


def _bare(name: str) -> str:
    return _ORNAMENTS.sub("", name)


def _in_field(node: Node) -> bool:
    return any(above.role in roles.FIELDS for above in node.ancestors())
