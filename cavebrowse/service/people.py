"""`ask`: a question in the live view, and the wait for a person to press Done."""

import asyncio
from time import monotonic
from typing import TYPE_CHECKING

from browse.actions.actionability import Stage
from browse.errors import Unavailable
from cavebase.advice import Way
from cavebase.errors import CaveError
from cavebrowse.operations.model import Call
from cavebrowse.service.policy_sources import REMOTE
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import Service

if TYPE_CHECKING:
    from cavebrowse.service.live.server import LiveView

_WAIT_SECONDS = 540
_REMOTE_WAIT_SECONDS = 45  # hosts give up on a call after 60
_POLL_SECONDS = 0.1


async def live_view(service: Service) -> "LiveView":
    if service.live is None:
        from cavebrowse.service.live.server import LiveView  # its imports are slow

        service.live = LiveView(service)
    await service.live.start()
    return service.live


async def invitation(service: Service, session: Session) -> str:
    """An address that shows this session alone. It stays the same until it has been opened."""
    live, person = await live_view(service), session.person
    if not live.is_unopened(person.address):
        person.address = live.address(session.name, is_limited=True)
    return person.address


async def ask(service: Service, session: Session, call: Call, stage: Stage, text: str) -> None:
    """The question outlasts the call, so that a caller who cannot wait long may ask again."""
    person, is_remote = session.person, call.frontend in REMOTE
    if not (text or person.holder or person.question is not None):
        return stage.note("nobody has control, and no question is open")
    person.pose(text)
    if not (person.is_answered or person.viewers):
        earlier, address = person.address, await invitation(service, session)
        if is_remote and address != earlier:  # nobody can come before the caller has the address
            raise _still_waiting(f"give the person this address: {address}")
        call.notice(f"waiting for a person to press Done at {address}")
    seconds = stage.patience or (_REMOTE_WAIT_SECONDS if is_remote else _WAIT_SECONDS)
    deadline = monotonic() + min(seconds, _WAIT_SECONDS)
    while not person.is_answered:
        if session.browser.connection.closed:
            raise Unavailable("the browser has gone while a person was asked", "open it again")
        if monotonic() >= deadline:
            if person.viewers:
                raise _still_waiting("they have the live view open")
            raise _still_waiting(f"their address is {await invitation(service, session)}")
        stage.carry_on("waiting for a person")
        await asyncio.sleep(_POLL_SECONDS)
    person.withdraw()
    return stage.note("the person pressed Done")


def _still_waiting(where: str) -> CaveError:
    cause = f"nobody has pressed Done yet; {where}"
    return CaveError("cave_waiting_for_person", cause, "then wait again with ", Way("ask"))
