"""Takes a flow's steps through `act`'s runner, and checks that each had its effect."""

import asyncio
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from urllib.parse import urlsplit

from msgspec import structs

from a11y.changes.effects import effects
from a11y.page import Page
from browse.actions.actionability import APPEAR_SECONDS, Stage
from browse.actions.runner import Runner
from browse.errors import ActionFailed
from browse.events import Happening
from browse.page.dialogs import DialogOpen
from cavebase.errors import CaveError
from cavebase.steps import SETTING_UP, Step, path_in
from cavebase.table import Table
from cavebase.text import clean, counted, quote, shorten
from cavebrowse.flows.format import locator_of, step_of
from cavebrowse.flows.placeholders import filled, filled_url, names_in
from cavebrowse.flows.recorded import Flow, FlowStep
from cavebrowse.operations.browser import Rows, Tabs
from cavebrowse.operations.flows import FlowRun
from cavebrowse.operations.model import Call
from cavebrowse.rows import sql
from cavebrowse.service.flows.recording import PRESSES, Recording, objections
from cavebrowse.service.handlers import row_reading, showing, tabs
from cavebrowse.service.permits import Permits
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import CALL_SECONDS, Service, session_name
from cavebrowse.service.staging import stage_for
from policies.urls import origin_of

_POLL_SECONDS = 0.1
_LETTER = r"[^\W\u0e00-\U0010ffff]"  # of a script that has spaces
_HARMLESS = (
    "open",
    "wait",
    "hover",
    "scroll",
    "rows",
    "tab",
    "back",
    "forward",
    "har",
    "inspect",
    *SETTING_UP,
)


@dataclass
class Replay:
    service: Service
    call: Call[FlowRun]
    flow: Flow
    values: dict[str, str]
    before_input: Callable[[], object] = int
    number: int = 0  # of the step under way; the flow's URL is step 0
    sent_input: bool = False
    has_acted: bool = False  # the step that failed was done, and its effect is what is missing
    tables: list[Table] = field(default_factory=list)
    downloads: list[str] = field(default_factory=list)

    def check(self) -> None:
        """Against the policy and with these values, before any step runs."""
        permits = Permits(self.service, self.call)
        Runner([self._opening()], permits.step)
        for number, step in enumerate(self.flow.steps, 1):
            self.number = number
            if step.do not in ("rows", "tab"):
                Runner([self._step(step)], permits.step)
        self.number = 0

    async def run(self, first: int = 0, *, afresh: bool = False) -> None:
        if not first:
            blank = [Step(None, "open", ["about:blank"])] * afresh
            for step in [*blank, *self._undoing(), self._opening()]:
                await self._take(FlowStep(do="open"), step)
            self._session.recording = Recording()
        recording = self._session.recording
        recording.replayed, recording.values = self.flow, self.values
        recording.unfinished, path = "", self.call.path(self.call.args.file)
        for number, written in enumerate(self.flow.steps, 1):
            self.number = number
            if self.number >= first:
                recording.unfinished = path if number < len(self.flow.steps) else ""
                self.call.progress(f"step {self.number} of {len(self.flow.steps)}")
                if written.do == "rows":
                    await self._rows(written)
                elif written.do == "tab":
                    await self._tab(written)
                else:
                    await self._take(written, self._step(written))

    def explain(self, error: CaveError) -> CaveError:
        if not self.number:
            return error.after("opening the flow's URL failed: ")
        step = self.flow.steps[self.number - 1]
        beside = "".join(f" beside {quote(filled(text, self.values))}" for text in step.beside)
        what = f"{filled(step.on, self.values)}{beside} {step.do}".strip()
        return error.after(f"step {self.number} of {len(self.flow.steps)} ({shorten(what, 160)}): ")

    @property
    def _session(self) -> Session:
        if (session := self.service.sessions.get(session_name(self.call))) is None:
            raise CaveError("cave_browser_unavailable", "the session was closed", "run it again")
        return session

    def _opening(self) -> Step:
        return Step(None, "open", [filled_url(self.flow.url, self.values)])

    def _undoing(self) -> list[Step]:
        """A flow that sets its own conditions must not start under those of its last run."""
        actions = {step.do for step in self.flow.steps}
        reset = [Step(None, "emulate", ["reset"])] * bool(actions & {"resize", "emulate"})
        return reset + [Step(None, "mock", ["off"])] * ("mock" in actions)

    def _step(self, written: FlowStep) -> Step:
        step = step_of(written, self.values)
        folder, values = os.path.dirname(self.call.path(self.call.args.file)), []
        for was, value in zip(written.values, step.values, strict=True):
            prefix, path = path_in(step.action, value)
            # A path in the file is from the file, and a parameter's is not.
            is_beside = path and not names_in(was)
            values.append(prefix + os.path.join(folder, path) if is_beside else value)
        return structs.replace(step, values=values)

    def _record(self, session: Session, written: FlowStep) -> None:
        session.recording.add(written, self._opening().values[0])

    async def _take(self, written: FlowStep, step: Step) -> None:
        patience = self.call.args.timeout and self.call.args.timeout / 1000
        seconds = CALL_SECONDS + 2 * (patience or APPEAR_SECONDS)
        runner = Runner([step], Permits(self.service, self.call).step)
        async with self.service.using(
            self.call, opens_page=step.action in ("open", *SETTING_UP), seconds=seconds
        ) as session:
            for name in self.flow.passwords:
                session.secrets.add(self.values.get(name, ""))
            stage = stage_for(self.service, session, self.call, patience)
            before = session.camera.last.page if session.camera.last else None
            session.browser.journal.take()
            try:
                if step.action == "drag" and '"' in written.values[0]:
                    await stage.find(locator_of(written.values[0], [], self.values))
                if step.action not in _HARMLESS and not self.sent_input:
                    self.before_input()
                await runner.run(stage)
                if broken := next((each for each in stage.inspections if each.faults), None):
                    cause = f"the page has {counted(broken.faults, 'fault')}: {broken.lines[0]}"
                    raise ActionFailed(cause, "inspect the page")
                met = stage.met.get(step.target) if step.target else None
                await self._await_effects(session, stage, written, met.page if met else before)
            except CaveError:
                self.has_acted = bool(runner.done)
                if runner.done:  # whoever mends the flow goes on from the next step
                    self._record(
                        session,
                        FlowStep(
                            on=written.on,
                            beside=written.beside,
                            do=written.do,
                            values=written.values,
                            unchecked=True,
                        ),
                    )
                raise
            finally:
                self.sent_input |= runner.touched_the_page and step.action not in _HARMLESS
                runner.tidy_up()
            self._record(session, written)

    async def _await_effects(
        self, session: Session, stage: Stage, step: FlowStep, before: Page | None
    ) -> None:
        deadline, browser = stage.deadline(APPEAR_SECONDS), session.browser
        while True:
            page = None
            with suppress(DialogOpen):
                page = (await browser.dialogs.unless_open(showing.look_now(session))).page
            happened = browser.journal.peek()
            if page is None:
                asked = browser.dialogs.open.message if browser.dialogs.open else ""
                if _has(asked, filled(step.asks, self.values)):
                    return
                raise ActionFailed(f"it was done, but the page asks {quote(asked)}", "answer that")
            if not (missing := self._missing(step, before, page, happened)):
                break
            if monotonic() > deadline:
                raise ActionFailed(f"it was done, but {missing}", "check the page")
            await asyncio.sleep(_POLL_SECONDS)
        self.downloads += [each.text for each in happened if each.kind == "download"]

    def _missing(
        self, step: FlowStep, before: Page | None, page: Page, happened: list[Happening]
    ) -> str:
        kinds = {each.kind for each in happened if not (each.kind == "download" and each.detail)}
        if step.asks:
            return f"the page did not ask {quote(filled(step.asks, self.values))}"
        if step.downloads and "download" not in kinds:
            return "nothing was downloaded"
        if step.leads_to and not _is_at(page.url, filled_url(step.leads_to, self.values)):
            return f"it did not lead to {filled(step.leads_to, self.values)}"
        if not step.shows and (step.do not in PRESSES or step.unchecked):
            return ""
        found, text = effects(before, page), filled(step.shows, self.values)
        toasts = [each.text for each in happened if each.kind == "toast"]
        is_news = any(_has(said, text) for said in (*found.messages, *toasts))
        if text and not (is_news or (found.has_changed and _has(_all_words(page), text))):
            return f"{quote(text)} did not appear"
        is_confirmed = bool(text and is_news)
        problems = (
            [] if is_confirmed else [s for s in found.complaints if not (text and _has(s, text))]
        )
        # A page may say "Saved" before its server has answered. Its trackers' failures are no sign.
        own = f" {origin_of(page.url)}/"
        problems += [
            f"{each.text} {each.detail}".strip()
            for each in objections(happened)
            if own in each.text or not is_confirmed
        ]
        if problems and not step.unchecked:
            return f"the page objects: {quote(shorten(problems[0], 200))}"
        return "" if found.has_changed or toasts or "download" in kinds else "nothing changed"

    async def _rows(self, step: FlowStep) -> None:
        request = Rows(session=self.call.args.session, all=step.all, urls=step.urls)
        target = str(locator_of(step.on, [], self.values)) if step.on else None
        reading = await row_reading.read_page(
            self.service, Call(request, *self.call[1:]), None, target
        )
        table = reading.table
        if reading.error:
            raise reading.error
        if step.all and not table.is_whole:
            raise CaveError(
                "cave_rows_incomplete", f"the list is not whole ({table.ending})", "narrow it"
            )
        if lacking := [name for name in step.columns if name not in table.headers]:
            raise ActionFailed(f"the list has no column {quote(lacking[0])}", "check the page")
        if step.sql:
            headers, rows, _ = await asyncio.to_thread(sql.select, table, step.sql)
            table = Table(
                headers,
                [["" if c is None else str(c) for c in row] for row in rows],
                ending=table.ending,
                is_whole=table.is_whole,
            )
        self.tables.append(table)
        self._record(self._session, step)

    async def _tab(self, step: FlowStep) -> None:
        verb, *title = (filled(value, self.values) for value in step.values)
        call = Call(Tabs(session=self.call.args.session), *self.call[1:])
        if verb == "open":
            Permits(self.service, call).policy.check_action("open")
        async with self.service.using(call) as session:
            browser = session.browser
            if verb == "open":
                await tabs.open_beside(browser)
            else:
                named = [
                    tab for tab, each in (await tabs.titles(browser)).items() if [each] == title
                ]
                if len(named) != 1:
                    raise ActionFailed(
                        f"{len(named)} tabs are called {quote(title[0])}", "list the tabs"
                    )
                await (browser.close_tab if verb == "close" else browser.activate)(named[0])
            self._record(session, step)


def _has(said: str, text: str) -> bool:
    """By whole words and their case, since "Not saved" must not pass for "Saved"."""
    words = r"\s*".join(map(re.escape, clean(text).split()))
    return not words or bool(re.search(rf"(?<!{_LETTER}){words}(?!{_LETTER})", clean(said)))


def _all_words(page: Page) -> str:
    return " ".join(line.seen_text() for line in page.lines.walk())


def _is_at(url: str, path: str) -> bool:
    parts = urlsplit(url)
    here = parts.path + (f"#{parts.fragment.partition('?')[0]}" if parts.fragment else "")
    return bool(re.fullmatch("[^/#]+".join(map(re.escape, path.split("*"))), here))
