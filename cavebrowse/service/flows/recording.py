"""A session's successful steps. Few are ever saved, so their locators are worked out late."""

from dataclasses import dataclass

from a11y.page import Page
from a11y.tree.node import Node
from browse.actions.actionability import Stage
from browse.events import Happening
from cavebase.steps import Locator, Step, read_target
from cavebrowse.flows.recorded import MOST_STEPS, Flow, FlowStep, Taken
from policies.urls import permitted_url

_MOST_LINES_KEPT = 12_000
_SENTENCES = ("fill", "type", "accept", "ask")
_EDITS = ("fill", "fill-secret", "type", "select", "upload", "check", "uncheck")
_IN_A_CHAIN = Happening("", "")
PRESSES = ("click", "dblclick", "press", "accept")


@dataclass
class _Pending:
    taken: Taken
    given: Locator | None
    before: Page | None
    node: Node | None
    destination: Node | None
    after: Page | None = None


class Recording:
    def __init__(self) -> None:
        self.url = ""
        self.replayed: Flow | None = None
        self.values: dict[str, str] = {}  # of that flow's parameters
        self.unfinished = ""  # the path of a flow whose replay stopped before its last step
        self.left_out: set[str] = set()  # commands that a flow cannot hold
        self.is_too_long = False
        self._steps: list[Taken | FlowStep] = []
        self._pending: list[_Pending] = []
        self._told: list[Happening] = []  # the events of the chain's earlier steps

    def add(self, step: Taken | FlowStep, url: str = "") -> None:
        self.url = self.url or url
        self.is_too_long |= len(self._steps) >= MOST_STEPS
        if not self.is_too_long:
            self._steps.append(step)

    def opened(self, url: str) -> None:
        """Pages that were only looked at before the first step are no part of the task."""
        self._let_go_of_large_pages(but_for=sum(not each.after for each in self._pending[-1:]))
        if self._steps or self.replayed:
            self.add(Taken(FlowStep(do="open", values=[url])), url)
        else:
            self.url = url

    def took(self, stage: Stage, step: Step, before: Page | None) -> None:
        if step.action == "open":
            self.opened(permitted_url(step.values[0]))
            return
        if step.action == "inspect" and (step.target or stage.inspections[-1].faults):
            return  # only a page that was sound is a check to repeat
        values = step.values
        if values and (step.action in _SENTENCES or step.action == "wait"):
            gone = step.action == "wait" and len(values) > 1 and values[0].lower() == "gone"
            values = ["gone"] * gone + [" ".join(values[gone:])]
        taken = Taken(FlowStep(do=step.action, values=values))
        met = stage.met.get(step.target) if step.target is not None else None
        before = met.page if met else before
        if step.action in ("fill", "type") and (name := stage.password_field(met, before)):
            taken.password, taken.step.values = name, []
        goal = stage.met.get(read_target(values[0])) if step.action == "drag" else None
        if dialog := stage.browser.dialogs.open:
            taken.step.asks = dialog.message
        self.add(taken, before.url if before else "")
        if not self.is_too_long:
            given = step.target if isinstance(step.target, Locator) else None
            self._pending.append(
                _Pending(taken, given, before, met and met.node, goal and goal.node)
            )
        self._let_go_of_large_pages(but_for=1)

    def _let_go_of_large_pages(self, *, but_for: int) -> None:
        def lines() -> int:
            older = self._pending[: len(self._pending) - but_for]
            return sum(each.before.lines.size + 50 for each in older if each.before)

        while lines() > _MOST_LINES_KEPT:
            _finish(self._pending.pop(0))

    def saw(self, page: Page, happened: list[Happening], *, goes_on: bool = False) -> None:
        """The first look after the last step."""
        if (
            self._pending
            and (last := self._pending[-1]).after is None
            and last.taken is self._steps[-1]
        ):
            last.after, step = page, last.taken.step
            if step.do in PRESSES and not step.asks:
                news = [each for each in happened if each not in self._told]
                step.downloads = any(each.kind == "download" for each in news)
                step.unchecked = bool(objections(news))
                is_alone = not self._told  # a chain's toasts are all collected at its end
                step.shows = next((e.text for e in news if e.kind == "toast" and is_alone), "")
        self._told = [*happened, _IN_A_CHAIN] if goes_on else []

    def steps(self) -> list[Taken | FlowStep]:
        while self._pending:
            _finish(self._pending.pop(0))
        return self._steps


def objections(happened: list[Happening]) -> list[Happening]:
    """The browser's own validation, and requests that failed to write."""
    return [
        each
        for each in happened
        if each.kind == "invalid" or (each.kind == "request" and not each.text.startswith("GET"))
        if not each.detail.endswith(",mocked")
    ]


def _finish(pending: _Pending) -> None:
    from a11y.changes.effects import effects
    from a11y.identity import lasting

    taken, before, after = pending.taken, pending.before, pending.after
    step = taken.step
    if before and pending.node:
        taken.locators = lasting.locators(
            before, pending.node, pending.given, edits=step.do in _EDITS
        )
        taken.data = lasting.data_of(before, pending.node)
    if before and pending.destination:
        taken.destinations = lasting.locators(before, pending.destination, None, edits=False)
    if step.do in _EDITS and step.do != "fill-secret":
        taken.data += step.values
    if step.do in PRESSES and not step.asks:
        found = effects(before, after) if after else None
        step.unchecked |= not found or bool(found.complaints and not found.messages)
        if after and found:
            step.shows = next(iter(found.messages), step.shows)
            step.unchecked |= not (found.has_changed or step.shows or step.downloads)
            if before and after.url.partition("?")[0] != before.url.partition("?")[0]:
                step.leads_to = after.url if after.url.startswith("http") else ""
