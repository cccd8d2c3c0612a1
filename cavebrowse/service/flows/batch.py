"""`--each`: one replay a row, side by side, with a journal so that no row is sent twice."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from time import monotonic

from msgspec import structs

from cavebase.errors import CaveError
from cavebrowse.flows.data_file import Row
from cavebrowse.flows.journal import Entry, Journal
from cavebrowse.flows.recorded import Flow
from cavebrowse.operations.flows import FlowRun
from cavebrowse.operations.model import Call
from cavebrowse.service.flows.replay import Replay
from cavebrowse.service.sessions import Service

MOST_FAILURES_IN_A_ROW = 5
_CUT_OFF = "it was cut off, and may or may not have been sent"
_LOST = ("cave_browser_unavailable", "cave_browser_timeout")


@dataclass
class Batch:
    service: Service
    flow: Flow
    values: dict[str, str]
    journal: Journal
    total: int
    finished: int = 0
    failures_in_a_row: int = 0

    def is_due(self, key: str, again: list[str]) -> bool:
        entry = self.journal.entries.get(key)
        return entry is None or not entry.sent_input or entry.state in again

    async def run(self, calls: list[Call[FlowRun]], rows: list[tuple[str, Row]]) -> None:
        queue = iter(rows)
        workers = [asyncio.create_task(self._work(call, queue)) for call in calls]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)

    async def _work(self, call: Call[FlowRun], queue: Iterator[tuple[str, Row]]) -> None:
        cookies = await self._cookies(call) if self.flow.passwords else None
        for key, row in queue:
            if self.failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
                return
            if cookies is not None:
                await self._log_out(call, cookies)
            earlier = self.journal.entries.get(key)
            entry = await self._one(call, key, row)
            self.journal.add(entry)
            self.finished += 1
            if entry.state == "done":
                self.failures_in_a_row = 0
            elif not (earlier and earlier.state == "failed"):  # or bad rows would bar the rest
                self.failures_in_a_row += 1

    async def _one(self, call: Call[FlowRun], key: str, row: Row) -> Entry:
        told = call._replace(
            progress=lambda _: call.progress(f"{self.finished} of {self.total} rows")
        )
        begun, began = Entry(key, "unknown", _CUT_OFF), monotonic()
        replay = Replay(
            self.service, told, self.flow, self.values | row.values, lambda: self.journal.add(begun)
        )
        try:
            replay.check()
            await replay.run(afresh=True)
            entry = Entry(key, "done", tables=replay.tables, downloads=replay.downloads)
        except CaveError as error:
            if error.code == "cave_file_failed":
                raise
            is_lost = error.code in _LOST and self.journal.entries.get(key) is begun
            reason = replay.explain(error).cause
            entry = Entry(
                key, "unknown" if is_lost else "failed", reason, replay.sent_input or is_lost
            )
        hidden = self.service.secrets_of(call).hide_in(entry)
        return structs.replace(hidden, seconds=round(monotonic() - began, 3))

    async def _cookies(self, call: Call[FlowRun]) -> list[object]:
        async with self.service.using(call, opens_page=True) as session:
            return list((await session.browser.root.call("Storage.getCookies"))["cookies"])

    async def _log_out(self, call: Call[FlowRun], cookies: list[object]) -> None:
        """A flow that logs in needs the login page again. A user's own browser is left alone."""
        async with self.service.using(call, opens_page=True) as session:
            if call.args.grid or not (session.options.cdp or session.options.profile):
                await session.browser.root.call("Storage.clearCookies")
                await session.browser.root.call("Storage.setCookies", cookies=cookies)
