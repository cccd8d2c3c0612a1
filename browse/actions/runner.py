"""Runs steps for every front end: asks the policy before each, and stops at the first failure."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from a11y.page import Page
from browse.actions import (
    dragging,
    emulating,
    inspecting,
    keyboard,
    keys,
    page,
    pointer,
    scrolling,
    secret,
    select,
    traffic,
    uploading,
)
from browse.actions.actionability import Stage
from browse.errors import ProtocolError
from browse.inspection.elements import read_properties
from browse.page import conditions
from browse.page.dialogs import DialogOpen
from browse.page.element import OBJECT_GROUP
from browse.page.navigation import blaming_the_load, check_loaded
from cavebase.errors import CaveError
from cavebase.steps import SETTING_UP, Step
from policies.urls import permitted_url

Permit = Callable[[Step], Step]  # refuses a step, or returns it with its paths made absolute
Took = Callable[[Step, Page | None], Awaitable[None]]  # with the page as last seen before the step

_ACTIONS: dict[str, Callable[[Stage, Any, list[str]], Coroutine[Any, Any, None]]] = {
    "click": pointer.click,
    "dblclick": pointer.double_click,
    "rightclick": pointer.right_click,
    "hover": pointer.hover,
    "focus": keyboard.focus,
    "fill": keyboard.fill,
    "fill-secret": secret.fill_secret,
    "type": keyboard.type_text,
    "press": keyboard.press,
    "select": select.select,
    "check": select.check,
    "uncheck": select.uncheck,
    "scroll": scrolling.scroll,
    "drag": dragging.drag,
    "upload": uploading.upload,
    "open": page.open_url,
    "back": page.back,
    "forward": page.forward,
    "reload": page.reload,
    "wait": page.wait,
    "ask": page.ask,
    "accept": page.accept,
    "dismiss": page.dismiss,
    "resize": emulating.resize,
    "emulate": emulating.emulate,
    "grant": emulating.grant,
    "mock": traffic.mock,
    "har": traffic.save_har,
    "inspect": inspecting.inspect,
}
_VALUE_CHECKS: dict[str, Callable[[list[str]], object]] = {
    **dict.fromkeys(("click", "dblclick", "rightclick", "hover"), pointer.read_options),
    "press": lambda values: list(map(keys.read_chord, values)),
    "type": keyboard.check_typed,
    "scroll": scrolling.read_scroll,
    "open": lambda values: permitted_url(values[0]),
    "reload": page.is_hard,
    "inspect": read_properties,
    "resize": conditions.read_size,
    "emulate": conditions.read_changes,
    "grant": emulating.read_permissions,
}
_EDITS = ("fill", "fill-secret", "type", "select", "upload", "check", "uncheck")
_READ_BACK = (*_EDITS, "drag")


class Runner:
    def __init__(self, steps: list[Step], permit: Permit) -> None:
        """All steps are checked before the first runs, so that a slip in the last costs nothing."""
        for step in map(permit, steps):
            _VALUE_CHECKS.get(step.action, len)(step.values)
        self.steps = steps
        self.done = 0
        self._permit = permit
        self._stage: Stage | None = None

    @property
    def touched_the_page(self) -> bool:
        return bool(self.done or (self._stage and self._stage.input_sent))

    async def run(self, stage: Stage, took: Took | None = None) -> None:
        self._stage = stage
        for step in self.steps:
            stage.outside.before(step.action)
            stage.begin_step(edits=step.action in _EDITS)
            before = stage.camera.last.page if stage.camera.last else None
            try:
                with blaming_the_load(
                    stage.browser, step.target is not None or step.action == "wait"
                ):
                    step = await select.as_a_check(stage, await page.as_a_click(stage, step))
                    step = self._permit(step)
                    await _take(stage, step)
            except DialogOpen:
                if not stage.input_sent:
                    raise
                if step.action in _READ_BACK:
                    stage.note(f"a dialog interrupted {step.action}, so it was not read back")
            else:
                if step.action not in (*SETTING_UP, "har"):  # these work on an error page too
                    check_loaded(stage.browser)
            self.done += 1
            if took:
                await took(step, before)

    def tidy_up(self) -> None:
        if stage := self._stage:
            stage.watch.disarm()
            stage.uids.input = None
            for session in stage.browser.active.sessions() if stage.browser.active else ():
                session.send("Runtime.releaseObjectGroup", objectGroup=OBJECT_GROUP)

    def explain(self, error: CaveError) -> CaveError:
        """The failure, with which steps ran before it."""
        if self.done == len(self.steps):
            return error.after("every step ran, but then ")
        if len(self.steps) == 1:
            return error
        ran = {0: "none", 1: "step 1"}.get(self.done, f"steps 1-{self.done}")
        return error.after(f"step {self.done + 1} of {len(self.steps)} failed ({ran} ran): ")


async def _take(stage: Stage, step: Step) -> None:
    """Raises DialogOpen if a dialog stops it; `stage.input_sent` tells whether it caused that."""
    tab = stage.browser.active
    work = _ACTIONS[step.action](stage, step.target, step.values)
    try:
        if step.action in ("accept", "dismiss", "open", "ask"):
            await work
        else:
            await stage.browser.dialogs.unless_open(work)
    except ProtocolError:
        closed_itself = stage.input_sent and tab and tab.id not in stage.browser.tabs
        if not closed_itself:
            raise
        await stage.browser.dialogs.unless_open(stage.settle())
