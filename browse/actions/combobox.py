"""Drives a custom select, combobox or menu to a choice, and reads the choice back."""

import re
from contextlib import suppress

from a11y.identity.names import plain
from a11y.page import Page
from a11y.tree.node import Key, Node
from a11y.tree.roles import DIALOGS
from browse.actions import keys, pointer
from browse.actions.actionability import Aimed, Stage
from browse.actions.devices import Keyboard
from browse.actions.options import no_option
from browse.actions.popup import OPTIONS, Popup, appeared
from browse.errors import ActionFailed, ProtocolError
from cavebase.text import quote, shorten

COMBOBOXES = frozenset(("combobox", "listbox"))
_ROLELESS = frozenset(("clickable",))
_BETWEEN_CHOICES = re.compile(r"[\n×✕]|, ?")


class Combobox:
    """Opens a custom combobox, has the option found, and clicks it."""

    def __init__(self, stage: Stage, aimed: Aimed) -> None:
        self._stage = stage
        self._aimed = aimed
        self._name = stage.name(aimed)
        self._has_role = aimed.node.role in COMBOBOXES
        self._popup = Popup(stage, self._name, [])
        self._opened = False
        self._value = self._chosen = ""
        self._held = ""  # what it showed while closed, when no option could pass for a choice
        self._own = ""  # the same, without what stands around it

    async def choose(self, values: list[str]) -> None:
        """Several values are several choices, or the path through a list of lists."""
        await self._aimed.element.run("keepPlace")
        for at, value in enumerate(values):
            await self._open()
            try:
                if (option := await self._popup.find(self._aimed, value)) is None:
                    if self._aimed.node.role == "textbox" and not self._popup.seen:
                        cause = f"{self._name} offers no option for {quote(value)}"
                        raise ActionFailed(cause, "if it takes any text, use fill")
                    raise no_option(self._name, value, list(self._popup.seen))
            except ActionFailed:
                with suppress(ActionFailed, ProtocolError):
                    await self._popup.undo_search()
                    await self._close()
                raise
            self._value = self._popup.label
            await self._pick(option, may_lead_on=at + 1 < len(values))
        with suppress(ProtocolError):  # a choice may navigate
            await self._leave_tidy()

    async def _look(self) -> Page:
        """The page, with the control found again if the page was built anew."""
        page = (await self._stage.look()).page
        old = self._aimed
        if old.node.key not in page.controls:
            with suppress(ProtocolError):
                heir = await old.element.find("heir")
                key = (old.node.key[0], await heir.dom_id() if heir else 0)
                if heir and key != old.node.key:
                    await heir.run("keepPlace")
                    node = page.controls.get(key) or Node(old.node.role, old.node.name, key)
                    self._aimed = old._replace(node=node, element=heir)
        return page

    async def _open(self) -> None:
        page = await self._look()
        if self._opened and self._is_open(page):
            return
        me = page.controls.get(self._aimed.node.key, self._aimed.node)
        is_open = me.role == "listbox" or "expanded" in me.states
        own = await self._own_nodes(page, me) if is_open else None
        # The items of an open list need not have the role of options.
        kinds = OPTIONS if any(c.role in OPTIONS for c in page.controls.values()) else _ROLELESS
        closed = [
            node
            for node in page.root.walk()
            if not (is_open and node.role in kinds and (own is None or node.key in own))
        ]
        self._popup = Popup(self._stage, self._name, closed)
        if is_open:
            return
        await self._click()
        now = list((await self._look()).root.walk())
        went = appeared(now, closed) if not appeared(closed, now) else []
        if not self._has_role and len(went) > 1:  # it was open without saying so
            self._popup = Popup(self._stage, self._name, now)
            await self._click()
        self._opened = True

    async def _click(self) -> None:
        page = await self._look()
        self._own = await self._aimed.element.run("ownDisplay")
        if not await self._holds_typed_text():
            self._held = await self._aimed.element.run("widgetText")
        await pointer.click(
            self._stage, page.controls.get(self._aimed.node.key, self._aimed.node), []
        )

    def _is_open(self, page: Page) -> bool:
        me = page.controls.get(self._aimed.node.key)
        if me and "expanded" in me.states:
            return True
        items = self._popup.items(page)
        again = [item for item in items if item.name.strip() in self._popup.seen]
        is_listed = not self._has_role and any(plain(i.name) != plain(self._chosen) for i in again)
        return any(item.role in OPTIONS for item in items) or (is_listed and len(again) > 1)

    async def _pick(self, option: Node, *, may_lead_on: bool) -> None:
        stage = self._stage
        if plain(option.name) != plain(self._value) and not await self._is_called_so(option):
            stage.note(f"chose {quote(shorten(option.name, 80))}")
        self._chosen = option.name
        if self._is_taken(option):
            stage.note("already selected")
            return await stage.settle()
        unclicked = await self._look()
        around = await self._aimed.element.run("widgetText")
        await pointer.click(stage, option, [])
        page = await self._look()
        # What was typed to find the option would otherwise pass for the choice.
        if self._popup.typed and not _changed_but_for_focus(unclicked, page):
            raise ActionFailed(
                f"{quote(option.name)} was clicked, but {self._name} did not react",
                "try press Enter",
            )
        new = appeared(list(unclicked.root.walk()), list(page.root.walk()))
        if may_lead_on and not self._popup.typed and any(n.role == option.role for n in new):
            if option.role in OPTIONS and not await self._is_displayed():
                return None
        return await self._confirm(option, around)

    async def _is_called_so(self, option: Node) -> bool:
        labels = await (await self._stage.find(option)).element.run("labelsOf")
        return plain(self._value) in map(plain, labels)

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
        if not (self._opened and self._is_open(await self._look())):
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
        page = await self._look()
        if not self._opened:
            return
        if self._aimed.node.role == "clickable":  # it may stand in a dialog without a role, too
            if self._popup.items(page):
                await self._click()
            return
        if not (self._has_role or self._popup.items(page)):
            return
        is_modal = self._aimed.node.key not in page.controls
        in_a_dialog = any(block.role in DIALOGS for block in self._aimed.node.ancestors())
        if is_modal or not (in_a_dialog or await self._aimed.element.run("isInDialog")):
            await Keyboard((await self._stage.tab()).session).press(keys.read_chord("Escape"))
            await self._stage.settle()

    async def _own_nodes(self, page: Page, me: Node) -> set[Key] | None:
        """What is in its own list, if it says which that is."""
        holder: Node | None = me
        if me.role != "listbox":
            popup = await self._aimed.element.find("popup")
            holder = page.controls.get((me.key[0], await popup.dom_id())) if popup else None
        return {node.key for node in holder.walk()} if holder else None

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
                if await self._shows_choice(text_before, is_listed=now is not None):
                    return
                if self._has_role or await self._shows_another():
                    if await self._is_marked_anew(option):
                        marked = f"{quote(option.name)} is marked as chosen in the list"
                        self._stage.note(f"{marked}, though {self._name} does not show it")
                        return
                    raise ActionFailed(
                        f"{quote(option.name)} was clicked, but {self._name} does not show it",
                        "check the changes",
                    )
        self._stage.note("the option was clicked, but there is no value to read back")

    async def _is_marked_anew(self, option: Node) -> bool:
        """Some dropdowns keep showing their prompt, and only their list tells what was chosen."""
        shown = await self._aimed.element.run("ownDisplay")
        if self._has_role or "selected" in option.states:
            return False
        if any(self._names(shown, label) for label in self._popup.seen):
            return False
        await self._click()
        items = self._popup.items(await self._look())
        marked = [item.name for item in items if "selected" in item.states]
        await self._close()
        return marked == [option.name]

    async def _shows_choice(self, text_before: str, *, is_listed: bool) -> bool:
        text = await self._aimed.element.run("widgetText")
        if self._has_role:  # a list that is still open beside it would pass for its display
            return self._names(text, self._value) and not (is_listed and text == text_before)
        if self._names(await self._aimed.element.run("ownDisplay"), self._value):
            return True
        # Its neighbour may have shown the same choice all along.
        return (
            not is_listed
            and self._names(text, self._value)
            and not self._names(self._held, self._value)
        )

    async def _shows_another(self) -> bool:
        """Tells a select from a menu of commands, which has no value to show."""
        shown = await self._aimed.element.run("ownDisplay")
        if any(self._names(shown, label) for label in self._popup.seen if len(label) > 1):
            return self._aimed.node.role != "button" or shown != self._own
        unchanged = not _changed_but_for_focus(self._aimed.page, (await self._stage.look()).page)
        return (
            unchanged
            and self._aimed.node.role != "button"
            and not self._stage.browser.journal.has_news
        )

    def _names(self, text: str, choice: str) -> bool:
        """Whether the text holds the choice, and not only as part of a longer option."""
        text, choice = plain(text), plain(choice)
        for other in map(plain, self._popup.seen):
            if choice in other and other not in (choice, plain(self._chosen)):
                text = text.replace(other, "")
        edge = r"(?<![a-z0-9]){}(?![a-z0-9])" if not self._has_role else "{}"
        return bool(re.search(edge.format(re.escape(choice)), text))


def _changed_but_for_focus(before: Page, after: Page) -> bool:
    def facts(page: Page) -> list[tuple[str, str, set[str]]]:
        return [(n.name, n.value, set(n.states) - {"focused"}) for n in page.root.walk()]

    return facts(before) != facts(after)
