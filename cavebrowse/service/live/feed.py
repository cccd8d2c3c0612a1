"""What one viewer is sent: a line of JSON whenever the picture or anything else has changed."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from browse.page.screencast import Picture, Screencast
from cavebrowse.service.person import Person
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import Service

_POLL_SECONDS = 0.2
_LONGEST_ADDRESS = 2000


@dataclass
class Viewer:
    key: str
    first: str  # the session that its address was made for
    is_limited: bool  # to that session
    is_dismissed: bool = False

    def sessions(self, service: Service) -> dict[str, Session]:
        return {
            name: session
            for name, session in service.sessions.items()
            if session.started and (name == self.first or not self.is_limited)
        }


async def feed(service: Service, viewer: Viewer, chosen: str) -> AsyncGenerator[bytes, None]:
    """With no session `chosen`, it follows one that has a question, or else stays where it is."""
    news = asyncio.Event()
    cast: Screencast | None = None
    attending: list[Person] = []
    sent_state: object = None
    sent_picture: Picture | None = None
    shown = chosen or viewer.first
    try:
        while not viewer.is_dismissed:
            sessions = viewer.sessions(service)
            session = _to_show(sessions, shown, may_move=not chosen)
            shown = session.name if session else shown
            attending = _attend(attending, [each.person for each in sessions.values()])
            for person in attending:
                person.is_still_there(viewer.key)
            tab = session and session.browser.active
            if (now := Screencast.of(tab) if tab and tab.is_used else None) is not cast:
                if cast:
                    cast.leave(news.set)
                if cast := now:
                    cast.join(news.set)
            news.clear()
            if (state := _state(service, viewer, sessions, session)) != sent_state:
                sent_state = state
                yield _line(state=state)
            if (picture := cast.latest if cast else None) is not sent_picture:
                sent_picture = picture
                yield _line(picture=picture and picture.jpeg)
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), _POLL_SECONDS)
    finally:
        _attend(attending, [])
        if cast:
            cast.leave(news.set)


def _to_show(sessions: dict[str, Session], shown: str, *, may_move: bool) -> Session | None:
    current = sessions.get(shown)
    if current and (not may_move or current.person.holder or _asks(current)):
        return current
    asking = next(filter(_asks, sessions.values()), None)
    return asking or current or next(iter(sessions.values()), None)


def _asks(session: Session) -> bool:
    return session.person.question is not None and not session.person.is_answered


def _attend(before: list[Person], now: list[Person]) -> list[Person]:
    for people, change in ((before, -1), (now, 1)):
        for person in people:
            person.viewers += change
    return now


def _state(
    service: Service, viewer: Viewer, sessions: dict[str, Session], session: Session | None
) -> dict[str, Any]:
    state: dict[str, Any] = {
        "sessions": [{"name": name, "asks": _asks(each)} for name, each in sessions.items()]
    }
    if session is None:
        return state
    browser, person = session.browser, session.person
    address = session.secrets.hide(browser.active.url) if browser.active else ""
    dialog = browser.dialogs.open
    return state | {
        "session": session.name,
        "address": address[:_LONGEST_ADDRESS],
        "question": person.question if _asks(session) else None,
        "control": "you" if person.holder == viewer.key else "other" if person.holder else "agent",
        "dialog": dialog and {"kind": dialog.type, "text": dialog.message, "reply": dialog.default},
        "calls": [deed.describe(session.secrets) for deed in service.activity.of(session.name)],
    }


def _line(**message: object) -> bytes:
    return json.dumps(message).encode() + b"\n"
