"""The mouse and the keyboard. Input always goes to the tab, which routes it to the frame."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from browse.actions import keys
from browse.cdp.connection import CdpSession
from browse.chrome import platform
from browse.page.geometry import Point

_STROKE = ("keyDown", "keyUp")
_BUTTON_MASKS = {"none": 0, "left": 1, "right": 2, "middle": 4}


class Mouse:
    def __init__(self, session: CdpSession, modifiers: tuple[str, ...] = ()) -> None:
        self._session = session
        self._modifiers = keys.mask(modifiers)
        self.held = "none"

    def move(self, point: Point) -> asyncio.Future[bytes]:
        return self._send("mouseMoved", point, button=self.held)

    def press(self, point: Point, button: str = "left", count: int = 1) -> asyncio.Future[bytes]:
        self.held = button
        return self._send("mousePressed", point, button=button, clickCount=count, force=0.5)

    def release(self, point: Point, count: int = 1) -> asyncio.Future[bytes]:
        button, self.held = self.held, "none"
        return self._send("mouseReleased", point, button=button, clickCount=count)

    def wheel(self, point: Point, by: Point) -> asyncio.Future[bytes]:
        return self._send("mouseWheel", point, deltaX=by.x, deltaY=by.y)

    def _send(self, kind: str, point: Point, **details: object) -> asyncio.Future[bytes]:
        return self._session.send(
            "Input.dispatchMouseEvent",
            type=kind,
            x=point.x,
            y=point.y,
            buttons=_BUTTON_MASKS[self.held],
            modifiers=self._modifiers,
            **details,
        )


class Keyboard:
    def __init__(self, session: CdpSession) -> None:
        self._session = session

    async def press(self, chord: keys.Chord) -> None:
        async with self.holding(chord.modifiers):
            modifiers = chord.modifiers + ("Shift",) * chord.key.shifted
            down = self._send("keyDown", chord.key, modifiers)
            up = self._send("keyUp", chord.key, modifiers)
            await down
            await up

    @asynccontextmanager
    async def holding(self, modifiers: tuple[str, ...]) -> AsyncIterator[None]:
        for at, name in enumerate(modifiers):
            self._send("keyDown", keys.NAMED[name], modifiers[: at + 1])
        try:
            yield
        finally:
            for at in reversed(range(len(modifiers))):
                self._send("keyUp", keys.NAMED[modifiers[at]], modifiers[:at])

    @asynccontextmanager
    async def holding_key(self, name: str) -> AsyncIterator[None]:
        await self._send("keyDown", keys.NAMED[name], ())
        try:
            yield
        finally:
            released = self._send("keyUp", keys.NAMED[name], ())
        await released

    async def type(self, text: str, *, hurried: bool = False) -> None:
        """Chrome draws a frame after each key that is awaited, which `hurried` spares it."""
        sent: list[asyncio.Future[bytes]] = []
        for character in text.replace("\r\n", "\n"):
            if key := keys.key_for(character):
                sent += [self._send(way, key, ("Shift",) * key.shifted) for way in _STROKE]
            else:  # as an input method would
                self._send("keyDown", keys.Key(character, "", 0), ())
                await self.insert(character)
                sent.append(self._send("keyUp", keys.Key(character, "", 0), ()))
            while sent and not hurried:
                await sent.pop()
        await asyncio.gather(*sent)

    async def insert(self, text: str) -> None:
        await self._session.send("Input.insertText", text=text)

    async def let_go(self) -> None:
        """Pages that filter on keyup would otherwise miss inserted text."""
        await self._send("keyUp", keys.Key("Unidentified", "", 0), ())

    def _send(self, kind: str, key: keys.Key, modifiers: tuple[str, ...]) -> asyncio.Future[bytes]:
        text = key.text if kind == "keyDown" and set(modifiers) <= {"Shift"} else ""
        command = platform.IS_MAC and kind == "keyDown" and keys.mac_command(modifiers, key)
        return self._session.send(
            "Input.dispatchKeyEvent",
            type="rawKeyDown" if kind == "keyDown" and not text else kind,
            key=key.key,
            code=key.code,
            windowsVirtualKeyCode=key.number,
            text=text,
            unmodifiedText=text,
            modifiers=keys.mask(modifiers),
            commands=[command] if command else [],
        )
