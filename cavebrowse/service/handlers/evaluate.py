"""`eval`: run JavaScript in the page."""

import json

from a11y.render import view
from browse.actions import targets
from browse.page import evaluation
from browse.page.dialogs import DialogOpen
from cavebase.errors import CaveError, UsageError
from cavebase.text import escape_unsafe
from cavebrowse.operations.model import Call, Reply
from cavebrowse.service.handlers import envelope, keeping, showing
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import CALL_SECONDS, Overdue, Service
from policies.urls import check_shown

MAX_EXPRESSION_BYTES = 2**20
_FAILED = "cave_browser_eval_failed"


async def evaluate(service: Service, call: Call) -> Reply:
    expression = " ".join(call.args["expression"])
    if len(expression.encode(errors="replace")) > MAX_EXPRESSION_BYTES:
        raise UsageError("the expression is over 1 MiB; shorten it")
    budget = showing.budget_of(call, view.PAGE_BUDGET)
    seconds = (call.args["timeout"] or CALL_SECONDS * 1000) / 1000
    try:
        async with service.using(call, opens_page=not call.args["on"], seconds=seconds) as session:
            text = await _value(session, call, expression)
    except Overdue as error:
        raise CaveError(_FAILED, error.message.replace("the page", "the expression", 1)) from None
    shown, kept = await keeping.keep_start(call, escape_unsafe(text), "json", budget)
    if not call.args["json"]:
        return Reply(shown)
    if kept:
        return Reply(envelope.dumps({"result": shown, "recovery_handle": kept.handle}))
    return Reply(envelope.dumps({"result": _as_json(text)}))


async def _value(session: Session, call: Call, expression: str) -> str:
    browser = session.browser

    async def run() -> str:
        tab = await browser.tab()
        check_shown(tab.frames.main.url)
        node = None
        if call.args["on"]:
            page = (await session.camera.look(tab)).page
            node = targets.locate(page, session.uids, targets.read_target(call.args["on"]))
        value = await evaluation.evaluate(tab, expression, node.key if node else None)
        return session.secrets.hide_value(value)

    was_open = browser.dialogs.open
    try:
        return await browser.dialogs.unless_open(run())
    except DialogOpen as error:
        what = "nothing was run, as" if was_open else "the expression is held up, as"
        raise CaveError(_FAILED, f"{what} {error.message}") from None
    except CaveError as error:
        error.message = session.secrets.hide(error.message)
        raise


def _as_json(text: str) -> object:
    """What JSON has no word for, such as NaN or 12n, stays text."""
    try:
        return None if text == "undefined" else json.loads(text, parse_constant=str)
    except ValueError:
        return text
