"""A person's mouse and keys, passed on to the tab and kept nowhere."""

import asyncio
from contextlib import suppress
from typing import Annotated, Literal

from msgspec import Meta, Struct

from browse.actions import keys
from browse.actions.devices import Keyboard, Mouse
from browse.page.browser import Browser
from browse.page.geometry import Point
from browse.page.screencast import Screencast
from browse.page.tab import Tab
from cavebase.errors import CaveError

_SECONDS = 5
_Modifiers = tuple[Literal["Alt", "Control", "Meta", "Shift"], ...]
_Share = Annotated[float, Meta(ge=0, le=1)]


class Pointer(Struct, tag="pointer"):
    what: Literal["move", "down", "up", "wheel"]
    x: _Share  # of the picture's width
    y: _Share
    button: Literal["none", "left", "middle", "right"] = "none"
    count: Annotated[int, Meta(ge=0, le=9)] = 1
    by: tuple[float, float] = (0, 0)
    modifiers: _Modifiers = ()


class Key(Struct, tag="key"):
    key: Annotated[str, Meta(min_length=1, max_length=20)]
    modifiers: _Modifiers = ()


class Text(Struct, tag="text"):
    text: Annotated[str, Meta(max_length=100_000)]


class Answer(Struct, tag="answer"):
    accept: bool
    text: str | None = None


class Travel(Struct, tag="travel"):
    to: Literal["back", "reload"]


Gesture = Pointer | Key | Text | Answer | Travel


async def pass_on(browser: Browser, gesture: Gesture) -> None:
    """What fails, as an unknown key does or input behind a dialog, shows in the picture."""
    with suppress(CaveError, TimeoutError):
        async with asyncio.timeout(_SECONDS):
            if isinstance(gesture, Answer):
                await browser.dialogs.answer(accept=gesture.accept, text=gesture.text)
            elif browser.active:
                if isinstance(gesture, Key) and gesture.modifiers:
                    await browser.clipboard.before_key(browser.active, gesture.key)
                await browser.dialogs.unless_open(_send(browser.active, gesture))


async def _send(tab: Tab, gesture: Pointer | Key | Text | Travel) -> None:
    keyboard = Keyboard(tab.session)
    match gesture:
        case Pointer():
            await _point(tab, gesture)
        case Text(text):
            await keyboard.insert(text)
        case Key(key, modifiers) if len(key) == 1 and set(modifiers) <= {"Shift"}:
            await keyboard.type(key)
        case Key(key, modifiers):
            await keyboard.press(keys.read_chord("+".join((*modifiers, key))))
        case Travel("reload"):
            await tab.session.call("Page.reload")
        case Travel():
            history = await tab.session.call("Page.getNavigationHistory")
            if at := history["currentIndex"]:
                entry = history["entries"][at - 1]["id"]
                await tab.session.call("Page.navigateToHistoryEntry", entryId=entry)


async def _point(tab: Tab, pointer: Pointer) -> None:
    if (picture := Screencast.of(tab).latest) is None:
        return
    point = Point(pointer.x * picture.width, pointer.y * picture.height)
    mouse = Mouse(tab.session, pointer.modifiers)
    mouse.held = pointer.button
    if pointer.what == "down":
        await mouse.press(point, pointer.button, pointer.count)
    elif pointer.what == "up":
        await mouse.release(point, pointer.count)
    elif pointer.what == "wheel":
        await mouse.wheel(point, Point(*pointer.by))
    else:
        await mouse.move(point)
