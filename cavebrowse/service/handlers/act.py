"""`act`: run steps, stop at the first failure, and report once."""

from dataclasses import dataclass

from a11y.render import view
from a11y.render.budget import Canvas
from browse.actions import targets
from browse.actions.actionability import Stage
from browse.actions.runner import Step, read_steps, run_step
from browse.page.dialogs import DialogOpen
from browse.page.element import OBJECT_GROUP
from cavebase.errors import CaveError
from cavebase.text import counted
from cavebrowse.operations.model import Call, Reply
from cavebrowse.service.dispatch import failure
from cavebrowse.service.handlers import envelope, keeping, showing
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import CALL_SECONDS, Overdue, Service

_LONGEST_CALL_SECONDS = 600
_SECONDS_A_FURTHER_STEP = 4
# After these the tab holds Chrome's own error page, which says less than the error does.
_LOAD_FAILURES = ("cave_browser_url_denied", "cave_browser_snapshot_failed")
_INTERRUPTIBLE = ("fill", "type", "select", "upload", "drag")


@dataclass
class _Progress:
    steps: list[Step]
    done: int = 0
    stage: Stage | None = None

    @property
    def touched_the_page(self) -> bool:
        return bool(self.done or (self.stage and self.stage.input_sent))

    def explain(self, error: CaveError) -> CaveError:
        message = error.message
        if self.done == len(self.steps):
            message = f"every step ran, but then {message}"
        elif len(self.steps) > 1:
            ran = {0: "none", 1: "step 1"}.get(self.done, f"steps 1-{self.done}")
            message = f"step {self.done + 1} of {len(self.steps)} failed ({ran} ran): {message}"
        return CaveError(error.code, message)


async def act(service: Service, call: Call) -> Reply:
    steps = [_with_paths(call, step) for step in read_steps(call.args["steps"])]
    budget = showing.budget_of(call, view.ANSWER_BUDGET)
    patience = call.args["timeout"] and call.args["timeout"] / 1000
    seconds = CALL_SECONDS + (patience or 0) * len(steps) + _SECONDS_A_FURTHER_STEP * len(steps[1:])
    progress = _Progress(steps)
    try:
        async with service.using(
            call, opens_page=steps[0].action == "open", seconds=min(seconds, _LONGEST_CALL_SECONDS)
        ) as session:
            stage = Stage(session.browser, session.camera, session.uids, session.secrets, patience)
            progress.stage = stage
            try:
                return await _run(session, call, stage, progress, budget)
            finally:
                _tidy_up(stage)
    except Overdue as error:
        if progress.touched_the_page and progress.done < len(steps):
            error.message = f"the input was sent, but {error.message}"
        raise progress.explain(error) from None
    except CaveError as error:
        if error.code == "cave_browser_unavailable" and isinstance(steps[0].target, int):
            raise targets.unknown_uid(
                f"[{steps[0].target}] is not valid: {error.message}"
            ) from None
        raise


async def _run(
    session: Session, call: Call, stage: Stage, progress: _Progress, budget: int | None
) -> Reply:
    error: CaveError | None = None
    try:
        for step in progress.steps:
            await _take(stage, step)
            progress.done += 1
    except CaveError as cause:
        error = progress.explain(cause)
    text = ""
    if error is None or (progress.touched_the_page and error.code not in _LOAD_FAILURES):
        try:
            text = await _report(session, call, stage, progress, budget, failed=error is not None)
        except CaveError as cause:
            error = error or progress.explain(cause)
    if error:
        error.message = session.secrets.hide(error.message)
    if call.args["json"] and (text or not error):
        last = progress.steps[min(progress.done, len(progress.steps) - 1)].target
        result = {
            "ok": error is None,
            "uid": str(last) if isinstance(last, int) else None,
            "settled": not (error or stage.pending or session.browser.dialogs.open),
            "steps": progress.done,
            "note": text,
        }
        text = envelope.dumps(result)
    return failure(error, text) if error else Reply(text)


async def _take(stage: Stage, step: Step) -> None:
    try:
        await run_step(stage, step)
    except DialogOpen:
        if not stage.input_sent:
            raise
        if step.action in (*_INTERRUPTIBLE, "check", "uncheck"):
            stage.note(f"a dialog interrupted {step.action}, so its result was not read back")
    else:
        showing.check_loaded(stage.browser)


async def _report(
    session: Session,
    call: Call,
    stage: Stage,
    progress: _Progress,
    budget: int | None,
    failed: bool,
) -> str:
    ran = counted(progress.done, "step") if len(progress.steps) > 1 else ""
    try:
        return await session.browser.dialogs.unless_open(
            _page_report(session, call, stage, budget, ran, failed)
        )
    except DialogOpen:
        return showing.dialog_only(session, budget, _joined(ran, "settled: false"))


async def _page_report(
    session: Session, call: Call, stage: Stage, budget: int | None, ran: str, failed: bool
) -> str:
    state = showing.unsettled(session, stage.pending) if stage.pending else "settled: true"
    trailer = _joined(ran, "stopped" if failed else state)
    look = await showing.look_now(session)
    query = call.args["query"]
    if is_new := showing.is_new_page(session.shown, look.page):
        look = look if look.is_whole else await showing.look_now(session, whole=True)
        trailer = _joined(trailer, (await keeping.keep_look(call, look)).trailer)

    def render(canvas: Canvas) -> str:
        if is_new:
            return showing.new_page(session, canvas, query)
        return showing.changes_since(session, canvas, query)

    return await showing.draw(session, look, budget, trailer, render)


def _with_paths(call: Call, step: Step) -> Step:
    return step._replace(values=[*map(call.path, step.values)]) if step.action == "upload" else step


def _tidy_up(stage: Stage) -> None:
    stage.watch.disarm()
    for session in stage.browser.active.sessions() if stage.browser.active else ():
        session.send("Runtime.releaseObjectGroup", objectGroup=OBJECT_GROUP)


def _joined(*phrases: str) -> str:
    return "; ".join(filter(None, phrases))
