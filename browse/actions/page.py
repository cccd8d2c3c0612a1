"""Actions on the page as a whole: history, waiting, and answering dialogs."""

import asyncio
from time import monotonic

from a11y.identity import answers
from a11y.page import Page
from browse.actions.actionability import Stage
from browse.actions.targets import NotThere, uid_for
from browse.errors import ActionFailed
from browse.page import navigation
from cavebase.advice import LONGER
from cavebase.errors import UsageError
from cavebase.steps import Step
from cavebase.text import clean, quote, shorten
from policies.urls import permitted_url

WAIT_SECONDS = 10.0
_POLL_SECONDS = 0.05
_LONGEST_QUESTION = 200


async def open_url(stage: Stage, _: None, values: list[str]) -> None:
    stage.watch.arm()
    await navigation.open_url(stage.browser, values[0])
    stage.input_sent = True
    await stage.browser.dialogs.unless_open(stage.settle())


async def back(stage: Stage, _: None, __: list[str]) -> None:
    await _travel(stage, -1, "earlier")


async def forward(stage: Stage, _: None, __: list[str]) -> None:
    await _travel(stage, 1, "later")


async def reload(stage: Stage, _: None, values: list[str]) -> None:
    if not is_hard(values):
        return await _load(stage, "Page.reload")
    session = (await stage.tab()).session
    session.send("Network.setCacheDisabled", cacheDisabled=True)  # also for what scripts fetch
    try:
        return await _load(stage, "Page.reload", ignoreCache=True)
    finally:
        session.send("Network.setCacheDisabled", cacheDisabled=False)


def is_hard(values: list[str]) -> bool:
    if values and values[0].lower() != "hard":
        raise UsageError(f"reload does not take {quote(values[0][:40])}; give hard, or nothing")
    return bool(values)


async def _travel(stage: Stage, step: int, word: str) -> None:
    history = await (await stage.tab()).session.call("Page.getNavigationHistory")
    at, entries = history["currentIndex"] + step, history["entries"]
    if not 0 <= at < len(entries) or (at == 0 and entries[0]["url"] == "about:blank"):
        raise ActionFailed(f"this tab has no {word} page", "open one by its URL")
    permitted_url(entries[at]["url"])
    await _load(stage, "Page.navigateToHistoryEntry", entryId=entries[at]["id"])


async def _load(stage: Stage, method: str, **params: object) -> None:
    tab = await stage.tab()
    stage.watch.arm()
    stage.input_sent = True
    tab.frames.main.asked_at = monotonic()
    await tab.session.call(method, **params)
    await stage.settle()


async def wait(stage: Stage, _: None, values: list[str]) -> None:
    """For text to come, for `gone TEXT` to go, or with no text for the page to be quiet."""
    gone = len(values) > 1 and values[0].lower() == "gone"
    text = clean(" ".join(values[gone:]))
    began, deadline = monotonic(), stage.deadline(WAIT_SECONDS)
    while text and shows((await stage.look()).page, text) == gone:
        if monotonic() >= deadline:
            what = "is still there" if gone else "did not appear"
            raise ActionFailed(
                f"{quote(shorten(text, 80))} {what} after {monotonic() - began:.1f} s", *LONGER
            )
        await asyncio.sleep(_POLL_SECONDS)
    if not text:
        stage.watch.include_earlier()
    await stage.settle()


def shows(page: Page, text: str) -> bool:
    if "folded text" not in page.derived:
        page.derived["folded text"] = _squeezed(
            " ".join(line.seen_text() for line in page.lines.walk())
        )
    return _squeezed(text) in page.derived["folded text"]


def _squeezed(text: str) -> str:
    """The view puts spaces around controls that the page's own sentence may not have."""
    return "".join(text.casefold().split())


async def ask(stage: Stage, _: None, values: list[str]) -> None:
    await stage.outside.ask(stage, clean(" ".join(values)))
    stage.watch.arm()
    stage.watch.include_earlier()
    stage.input_sent = True
    await stage.browser.dialogs.unless_open(stage.settle())


async def as_a_click(stage: Stage, step: Step) -> Step:
    """With no dialog of the browser's, `accept` and `dismiss` answer one that the page draws."""
    if step.action not in ("accept", "dismiss") or step.values or stage.browser.dialogs.open:
        return step
    page = (await stage.look()).page
    if (dialog := answers.front_dialog(page)) is None:
        return step
    button = answers.answering(dialog, agrees=step.action == "accept")
    if button is None:
        raise NotThere(f"it is not clear which button would {step.action} the dialog", "click one")
    asked = " ".join(part for line in dialog.walk() for part in line.parts if isinstance(part, str))
    stage.note(f"{button.name}, in answer to: {shorten(asked, _LONGEST_QUESTION)}")
    return Step(uid_for(page, stage.uids, button), "click")


async def accept(stage: Stage, _: None, values: list[str]) -> None:
    await _answer(stage, True, " ".join(values) if values else None)


async def dismiss(stage: Stage, _: None, __: list[str]) -> None:
    await _answer(stage, False, None)


async def _answer(stage: Stage, accepted: bool, text: str | None) -> None:
    dialogs = stage.browser.dialogs
    await dialogs.answer(accept=accepted, text=text)
    stage.input_sent = True
    await dialogs.unless_open(stage.settle())
