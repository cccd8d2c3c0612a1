"""Sets the stage for a call's steps, with the user's secrets and the user within reach."""

import asyncio

from browse.actions.actionability import Stage
from cavebrowse.operations.model import Call
from cavebrowse.service import people
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import Service


def stage_for(service: Service, session: Session, call: Call, patience: float | None) -> Stage:
    stage = Stage(session.browser, session.camera, session.uids, session.secrets, patience)
    stage.deadline_of_call = session.deadline
    stage.outside = _Outside(service, session, call)
    return stage


class _Outside:
    def __init__(self, service: Service, session: Session, call: Call) -> None:
        self._service, self._session, self._call = service, session, call

    def origins_of(self, secret: str) -> tuple[str, ...]:
        return self._session.vault.find(secret).origins

    async def value_of(self, stage: Stage, secret: str) -> str:
        vault = self._session.vault
        found = vault.find(secret)
        reading = asyncio.ensure_future(asyncio.to_thread(vault.value, found))
        while not reading.done():
            stage.carry_on("waiting for the keyring to be unlocked")
            await asyncio.wait([reading], timeout=1)
        if not found.is_totp:
            return reading.result()
        from cavebrowse.secrets import codes

        generator = codes.generator(reading.result())
        stage.secrets.add_secret(generator.secret)
        await asyncio.sleep(codes.wait_for(generator))
        return generator.now()

    async def ask(self, stage: Stage, question: str) -> None:
        await people.ask(self._service, self._session, self._call, stage, question)

    def before(self, action: str) -> None:
        self._service.activity.step_begins(self._session.name)
        if action != "ask":
            self._session.person.refuse_if_in_control()
            self._session.person.withdraw()
