"""`act`: run steps, stop at the first failure, and report once."""

from contextlib import suppress

from msgspec import structs

from a11y.page import Page
from a11y.render import view
from a11y.render.budget import Canvas
from browse.actions import targets
from browse.actions.actionability import Stage
from browse.actions.runner import Runner
from browse.page.dialogs import DialogOpen
from cavebase.errors import CaveError
from cavebase.steps import SETTING_UP, Step
from cavebase.text import counted
from cavebrowse.operations.browser import Act
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Changes, Seen
from cavebrowse.service import keeping
from cavebrowse.service.deadlines import Overdue
from cavebrowse.service.flows.recording import PRESSES
from cavebrowse.service.handlers import inspect, outcome, showing
from cavebrowse.service.permits import Permits
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import CALL_SECONDS, Service
from cavebrowse.service.staging import stage_for

_LONGEST_CALL_SECONDS = 600
_SECONDS_A_FURTHER_STEP = 4
# After these the tab holds Chrome's own error page, which says less than the error does.
_LOAD_FAILURES = ("cave_browser_url_denied", "cave_browser_snapshot_failed")


async def act(service: Service, call: Call[Act]) -> Changes:
    steps = call.args.steps
    runner = Runner(steps, Permits(service, call).step)
    budget = showing.budget_of(call.args, view.ANSWER_BUDGET)
    patience = call.args.timeout and call.args.timeout / 1000
    seconds = CALL_SECONDS + (patience or 0) * len(steps) + _SECONDS_A_FURTHER_STEP * len(steps[1:])
    try:
        async with service.using(
            call,
            opens_page=steps[0].action in ("open", *SETTING_UP),
            seconds=min(seconds, _LONGEST_CALL_SECONDS),
            asks=steps[0].action == "ask",
        ) as session:
            stage = stage_for(service, session, call, patience)
            try:
                return await _run(session, call, stage, runner, budget)
            finally:
                runner.tidy_up()
    except Overdue as error:
        if runner.touched_the_page and runner.done < len(steps):
            error.after("the input was sent, but ")
        raise runner.explain(error) from None
    except CaveError as error:
        unopened = error.code == "cave_browser_unavailable" and not runner.touched_the_page
        if unopened and isinstance(uid := steps[0].target, int):
            cause = f"[{uid}] is not valid: {error.cause}"
            raise targets.unknown_uid(cause, *error.advice) from None
        raise


async def _run(
    session: Session, call: Call[Act], stage: Stage, runner: Runner, budget: int | None
) -> Changes:
    passed: list[Page] = []  # as the steps found the page

    async def took(step: Step, before: Page | None) -> None:
        met = stage.met.get(step.target) if step.target is not None else None
        if page := met.page if met else before:
            if session.shown and session.shown.is_partial and page.url == session.shown.url:
                session.shown = page  # or its unread rest would pass for the step's doing
            passed[:] = [
                *(each for each in passed if each.url == page.url and each is not page),
                page,
            ]
        session.recording.took(stage, step, before)
        if runner.done < len(runner.steps) and step.action in PRESSES:
            with suppress(CaveError, DialogOpen):  # the next step needs this look too
                look = await session.browser.dialogs.unless_open(stage.look())
                session.recording.saw(look.page, session.browser.journal.peek(), goes_on=True)

    error = None
    try:
        await runner.run(stage, took)
    except CaveError as cause:
        error = runner.explain(cause)
        is_a_miss = isinstance(error, targets.NotThere)
        if not (runner.touched_the_page or is_a_miss) or error.code in _LOAD_FAILURES:
            raise
    inspected = ""
    if stage.inspections:  # they share a budget that was given, and else have one of their own
        room = budget and (budget // 2 if call.args.budget else inspect.BUDGET)
        inspected = (await inspect.within(session, call, stage.inspections, room))[0] + "\n"
        budget = room if call.args.budget else budget
    ran = counted(runner.done, "step") if len(runner.steps) > 1 else ""
    is_brief = bool(ran and not (error or call.args.full or call.args.budget or call.args.query))
    is_brief &= runner.steps[-1].action in PRESSES
    try:
        reporting = _report(session, call, stage, budget, ran, error, passed * is_brief)
        seen = await session.browser.dialogs.unless_open(reporting)
    except DialogOpen:
        seen = showing.dialog_only(session, call, budget, _joined(ran, "settled: false"))
    except CaveError as cause:
        raise error or runner.explain(cause) from None
    last = runner.steps[min(runner.done, len(runner.steps) - 1)].target
    changes = Changes(
        **structs.asdict(structs.replace(seen, text=inspected + seen.text)),
        ok=error is None,
        uid=str(last) if isinstance(last, int) else None,
        settled=not (error or stage.pending or session.browser.dialogs.open),
        steps=runner.done,
    )
    if error:
        error.result = changes
        raise error
    return changes


async def _report(
    session: Session,
    call: Call[Act],
    stage: Stage,
    budget: int | None,
    ran: str,
    error: CaveError | None,
    passed: list[Page],
) -> Seen:
    state = showing.unsettled(session, stage.pending) if stage.pending else "settled: true"
    trailer = _joined(ran, "stopped" if error else state)
    look = await showing.look_now(session, early=bool(budget) and not call.args.query)
    session.recording.saw(look.page, session.browser.journal.peek())
    query = None if error else call.args.query  # it was meant for the page after the last step
    if is_new := outcome.is_new_page(session.shown, look.page):
        look = look if look.is_whole else await showing.look_now(session, whole=True)
        trailer = _joined(trailer, (await keeping.keep_look(call, look)).trailer)

    def render(canvas: Canvas) -> str:
        if (
            isinstance(error, targets.NotThere)
            and not is_new
            and outcome.is_as_shown(session, canvas.page)
        ):
            return outcome.controls_in_reach(canvas)
        if passed and (asked := outcome.dialog_first(session, canvas, passed[-1])):
            return asked
        if confirmed := outcome.confirmation(session, canvas, passed):
            return confirmed
        if is_new:
            return outcome.new_page(session, canvas, query)
        return outcome.changes_since(session, canvas, query)

    return await showing.draw(
        session, look, budget, trailer, render, 0 if call.args.budget else view.PANEL_BUDGET
    )


def _joined(*phrases: str) -> str:
    return "; ".join(filter(None, phrases))
