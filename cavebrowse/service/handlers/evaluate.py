"""`eval`: run JavaScript in the page."""

import json

from a11y.render import view
from browse.actions import targets
from browse.page import evaluation
from browse.page.dialogs import DialogOpen
from browse.page.tab import Tab
from cavebase.errors import CaveError, DeniedError, UsageError
from cavebase.steps import read_target
from cavebase.text import escape_unsafe
from cavebrowse.operations.browser import Eval
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Value
from cavebrowse.service import keeping
from cavebrowse.service.deadlines import Overdue
from cavebrowse.service.handlers import showing
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import CALL_SECONDS, Service
from policies.urls import check_shown

MAX_EXPRESSION_BYTES = 2**20
_FAILED = "cave_browser_eval_failed"


async def evaluate(service: Service, call: Call[Eval]) -> Value:
    expression = " ".join(call.args.expression)
    if len(expression.encode(errors="replace")) > MAX_EXPRESSION_BYTES:
        raise UsageError("the expression is over 1 MiB; shorten it")
    budget = showing.budget_of(call.args, view.PAGE_BUDGET)
    seconds = (call.args.timeout or CALL_SECONDS * 1000) / 1000
    try:
        async with service.using(call, opens_page=not call.args.on, seconds=seconds) as session:
            text = await _value(session, call, expression)
    except Overdue as error:
        raise CaveError(_FAILED, f"the expression {error.what}", *error.advice) from None
    text, kept = await keeping.keep_start(
        call, session.secrets, escape_unsafe(text), "json", budget
    )
    return Value(text, text, kept.handle) if kept else Value(text, _as_json(text))


async def _value(session: Session, call: Call[Eval], expression: str) -> str:
    browser = session.browser

    async def run() -> str:
        tab = await browser.tab()
        check_shown(tab.frames.main.url)
        _refuse_beside_a_secret(session, tab)
        node = None
        if call.args.on:
            page = (await session.camera.look(tab)).page
            node = targets.locate_any(page, session.uids, read_target(call.args.on))
        return await evaluation.evaluate(tab, expression, node.key if node else None)

    was_open = browser.dialogs.open
    try:
        return await browser.dialogs.unless_open(run())
    except DialogOpen as error:
        what = "nothing was run, as" if was_open else "the expression is held up, as"
        raise CaveError(_FAILED, f"{what} {error.cause}", *error.advice) from None


def _refuse_beside_a_secret(session: Session, tab: Tab) -> None:
    """A window can read those that it opened, and the one that opened it."""
    linked = [each for each in session.browser.tabs.values() if each.family == tab.family]
    if any(frame.document in session.secrets.fields for each in linked for frame in each.frames):
        raise DeniedError(
            "cave_secret_denied",
            "a secret was filled into this page, so no script runs until the page is gone",
            "read it with snapshot, or reload it",
        )


def _as_json(text: str) -> object:
    """What JSON has no word for, such as NaN or 12n, stays text."""
    try:
        return None if text == "undefined" else json.loads(text, parse_constant=str)
    except ValueError:
        return text
