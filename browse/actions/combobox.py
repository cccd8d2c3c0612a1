"""Drives a custom select, combobox or menu to a choice, and reads the choice back."""

import asyncio
import re
from contextlib import suppress
from time import monotonic
from typing import Any

from a11y.identity.names import plain
from a11y.page import Page
from a11y.tree import roles
from a11y.tree.node import Key, Node
from browse.actions import keys, pointer, scrolling
from browse.actions.actionability import OBSTACLE_SECONDS, Aimed, Stage
from browse.actions.devices import Keyboard
from browse.errors import ActionFailed, ProtocolError
from cavebase.text import quote, shorten

COMBOBOXES = frozenset(("combobox", "listbox"))
_OPTIONS = frozenset(("option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem"))
_ROLELESS = frozenset(("clickable",))
_STAND_INS = frozenset(("clickable", "text", "radio", "button", "link", "gridcell"))
_BETWEEN_CHOICES = re.compile(r"[\n×✕]|, ?")
_MOST_LISTED = 12
_MOST_PAGES = 60


class Combobox:
    """Opens a custom combobox, types into it if it searches, and clicks the option."""

    def __init__(self, stage: Stage, aimed: Aimed) -> None:
        self._stage = stage
        self._aimed = aimed
        self._name = stage.name(aimed)
        self._before: set[Key] = set()  # what was on the page without the list
        self._seen: dict[str, None] = {}
        self._opened = self._typed = False
        self._value = self._chosen = ""
        self._held = ""  # what it showed while closed, when no option could pass for a choice

    async def choose(self, values: list[str]) -> None:
        """Several values are several choices, or the path through a list of lists."""
        for at, value in enumerate(values):
            self._value, self._typed = value, False
            await self._open()
            option = await self._offered() or await self._search() or await self._scroll()
            if option is None:
                await self._close()
                raise no_option(self._name, value, list(self._seen))
            await self._pick(option, may_lead_on=at + 1 < len(values))
        with suppress(ProtocolError):  # a choice may navigate
            await self._leave_tidy()

    async def _open(self) -> None:
        page = (await self._stage.look()).page
        if self._opened and self._is_open(page):
            return
        me = page.controls.get(self._aimed.node.key, self._aimed.node)
        is_open = me.role == "listbox" or "expanded" in me.states
        own = await self._own_nodes(page, me) if is_open else None
        # The items of an open list need not have the role of options.
        kinds = _OPTIONS if any(c.role in _OPTIONS for c in page.controls.values()) else _ROLELESS
        self._before = {
            node.key
            for node in page.root.walk()
            if not (is_open and node.role in kinds and (own is None or node.key in own))
        }
        if not is_open:
            if not await self._holds_typed_text():
                self._held = await self._aimed.element.run("widgetText")
            await pointer.click(self._stage, me, [])
            self._opened = True

    def _is_open(self, page: Page) -> bool:
        me = page.controls.get(self._aimed.node.key)
        if me and "expanded" in me.states:
            return True
        return any(c.role in _OPTIONS and c.key not in self._before for c in page.controls.values())

    async def _pick(self, option: Node, *, may_lead_on: bool) -> None:
        stage = self._stage
        if plain(option.name) != plain(self._value) and not await self._is_decorated_match(option):
            stage.note(f"chose {quote(shorten(option.name, 80))}")
        self._chosen = option.name
        if self._is_taken(option):
            stage.note("already selected")
            return await stage.settle()
        unclicked = (await stage.look()).page
        around = await self._aimed.element.run("widgetText")
        await pointer.click(stage, option, [])
        page = (await stage.look()).page
        # What was typed to find the option would otherwise pass for the choice.
        if self._typed and not _changed_but_for_focus(unclicked, page):
            raise ActionFailed(
                f"{quote(option.name)} was clicked, but {self._name} did not react",
                "try press Enter",
            )
        new = (c for c in page.controls.values() if c.key not in unclicked.controls)
        if may_lead_on and not self._typed and any(c.role == option.role for c in new):
            if option.role in _OPTIONS and not await self._is_displayed():
                return None
        return await self._confirm(option, around)

    def _is_taken(self, option: Node) -> bool:
        """A second click would undo it. A combobox's "selected" may only mean highlighted."""
        if "checked" in option.states or "selected" not in option.states:
            return "checked" in option.states
        held = map(plain, _BETWEEN_CHOICES.split(self._held))
        return self._aimed.node.role == "listbox" or plain(self._value) in held

    async def _holds_typed_text(self) -> bool:
        field = await self._aimed.element.run("field")
        return bool(field["text"]) and not field["readonly"] and field["kind"] == "text"

    async def _is_displayed(self) -> bool:
        return self._names(await self._aimed.element.run("widgetText"), self._value)

    async def _leave_tidy(self) -> None:
        """A list that takes several choices stays open, over whatever comes next."""
        if not (self._opened and self._is_open((await self._stage.look()).page)):
            return
        if not await self._is_displayed():
            if self._aimed.node.key in (await self._stage.look()).page.controls:
                self._stage.note("the list is still open, and may want the choice confirmed")
            return
        if await self._holds_typed_text():
            return
        await self._close()
        if not await self._is_displayed():
            raise ActionFailed(
                f"{self._name} dropped the choice as its list closed", "click through it instead"
            )

    async def _close(self) -> None:
        """Not in a dialog, which the same key may close, unless the list is a modal of its own."""
        page = (await self._stage.look()).page
        is_modal = self._aimed.node.key not in page.controls
        if self._opened and (is_modal or not await self._aimed.element.run("isInDialog")):
            await Keyboard((await self._stage.tab()).session).press(keys.read_chord("Escape"))
            await self._stage.settle()

    async def _own_nodes(self, page: Page, me: Node) -> set[Key] | None:
        """What is in its own list, if it says which that is."""
        holder: Node | None = me
        if me.role != "listbox":
            popup = await self._aimed.element.find("popup")
            holder = page.controls.get((me.key[0], await popup.dom_id())) if popup else None
        return {node.key for node in holder.walk()} if holder else None

    async def _offered(self) -> Node | None:
        page = (await self._stage.look()).page
        new = [node for node in page.root.walk() if node.key not in self._before]
        options = [node for node in new if node.role in _OPTIONS]
        options = options or [n for n in new if n.role in _STAND_INS and not _in_field(n)]
        self._seen |= {node.name.strip(): None for node in options if node.name.strip()}
        wanted = plain(self._value)
        found = [node for node in options if plain(node.name) == wanted]
        found = found or [node for node in options if await self._is_decorated_match(node)]
        if not found and self._typed:  # as "Paris, France" for Paris
            whole_words = re.compile(rf"{re.escape(wanted)} ?[,(–—-]")
            found = [node for node in options if whole_words.match(plain(node.name))]
        if len(found) > 1:  # a widget may keep the select that it stands in for
            found = [node for node in found if not await self._ask(node, "isNativeOption")] or found
        if len(found) > 1 and all(node.role in _OPTIONS for node in found):
            raise ActionFailed(
                f"{self._name} is open with several such options: "
                f"{listed([node.name for node in found])}",
                "click the one that you mean",
            )
        return found[0] if found else None

    async def _is_decorated_match(self, option: Node) -> bool:
        """A style sheet may add words to an option's name, as in "Press to select"."""
        wanted = plain(self._value)
        if not plain(option.name).startswith(wanted + " "):
            return False
        return plain(await self._ask(option, "ownText")) == wanted

    async def _ask(self, option: Node, question: str) -> Any:
        return await (await self._stage.find(option)).element.run(question)

    async def _search(self) -> Node | None:
        box = await self._aimed.element.find("focusedField")
        if box is None:
            return None
        stage = self._stage
        await box.run("focus", "all")
        stage.input_sent = self._typed = True
        await Keyboard((await stage.tab()).session).type(self._value)
        await stage.settle()
        deadline = stage.deadline(OBSTACLE_SECONDS)
        while not (option := await self._offered()) and monotonic() < deadline:
            await asyncio.sleep(0.05)
        return option

    async def _scroll(self) -> Node | None:
        """A virtual list holds only the options near its viewport."""
        page = (await self._stage.look()).page
        shown = [node for node in page.controls.values() if node.key not in self._before]
        items = [n for n in shown if n.role in _OPTIONS] or [
            n for n in shown if n.role in _ROLELESS
        ]
        if not items or self._typed:
            return None
        pane = await (await self._stage.find(items[len(items) // 2])).element.find("optionsPane")
        for turn in range(_MOST_PAGES if pane else 0):
            assert pane is not None
            moved = await scrolling.scroll_pane(self._stage, pane, "down" if turn else "top", None)
            await self._stage.settle()
            if (option := await self._offered()) or (turn and not moved):
                return option
        return None

    async def _confirm(self, option: Node, text_before: str) -> None:
        page = (await self._stage.look()).page
        now = page.controls.get(option.key)
        if now and now.name == option.name and {"selected", "checked"} & set(now.states):
            return
        me = page.controls.get(self._aimed.node.key)
        if me and self._names(f"{me.name} {me.value}", option.name):
            return
        with suppress(ProtocolError):
            if (await self._aimed.element.run("field"))["connected"]:
                text = await self._aimed.element.run("widgetText")
                # A list that is still open beside the control would pass for its display.
                if self._names(text, self._value) and not (now and text == text_before):
                    return
                if self._aimed.node.role in COMBOBOXES:
                    raise ActionFailed(
                        f"{quote(option.name)} was clicked, but {self._name} does not show it",
                        "check the changes",
                    )
        self._stage.note("the option was clicked, but there is no value to read back")

    def _names(self, text: str, choice: str) -> bool:
        """Whether the text holds the choice, and not only as part of a longer option."""
        text, choice = plain(text), plain(choice)
        for other in map(plain, self._seen):
            if choice in other and other not in (choice, plain(self._chosen)):
                text = text.replace(other, "")
        return choice in text


def _changed_but_for_focus(before: Page, after: Page) -> bool:
    def facts(page: Page) -> list[tuple[str, str, set[str]]]:
        return [(n.name, n.value, set(n.states) - {"focused"}) for n in page.root.walk()]

    return facts(before) != facts(after)


def _in_field(node: Node) -> bool:
    return any(above.role in roles.FIELDS for above in node.ancestors())


def no_option(name: str, value: str, labels: list[str]) -> ActionFailed:
    alike_first = sorted(labels, key=lambda label: plain(value)[:3] not in plain(label))
    advice = f"it offers {listed(alike_first)}" if labels else "it offers none; take a snapshot"
    return ActionFailed(f"{name} has no option {quote(value)}", f"{advice}")


def listed(labels: list[str]) -> str:
    more = f" and {len(labels) - _MOST_LISTED} more" if len(labels) > _MOST_LISTED else ""
    return ", ".join(quote(shorten(label, 60)) for label in labels[:_MOST_LISTED]) + more
