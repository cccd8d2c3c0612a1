"""Running the caller's JavaScript in the page's own world."""

import json
import re

from a11y.tree.node import Key
from browse import scripts
from browse.cdp.connection import CdpSession, Json
from browse.errors import ProtocolError
from browse.page.console import describe_exception
from browse.page.element import Element
from browse.page.tab import Tab
from cavebase.advice import OPEN, Advice
from cavebase.errors import CaveError
from cavebase.text import shorten

_GROUP = "cavebrowse-eval"
_FUNCTION = re.compile(r"\s*(?:async\s*)?(?:function\s*\(|(?:\([\w\s,]*\)|\w+)\s*=>)")


async def evaluate(tab: Tab, expression: str, on: Key | None) -> str:
    """The value as JSON, or as JavaScript writes it where JSON cannot (undefined, NaN, 1n)."""
    frame = tab.frames.holding(on[0]) if on else tab.frames.main
    if frame is None or tab.crashed:
        raise _failed("the page has gone", "open it again with ", OPEN)
    session = frame.session
    try:
        if on:
            element = await Element.resolve(frame, on[1], frame.main_world)
            value = await _on_element(element, expression)
        else:
            value = await _on_page(session, expression)
        return await _as_text(session, value)
    except ProtocolError as error:
        raise _failed(
            f"the expression did not finish ({error.reason})", "take a snapshot"
        ) from None
    finally:
        session.send("Runtime.releaseObjectGroup", objectGroup=_GROUP)


async def _on_page(session: CdpSession, expression: str) -> Json:
    """As in a console: `await` works at the top, and a `let` may be declared again."""
    if _FUNCTION.match(expression):  # as other browser tools take it; its source is of no use
        expression = (
            f"(v => typeof v === 'function' ? v() : v)({expression.rstrip().rstrip(';')}\n)"
        )
    reply = await session.call(
        "Runtime.evaluate",
        expression=expression,
        replMode=True,
        awaitPromise=True,
        userGesture=True,
        objectGroup=_GROUP,
    )
    return _checked(reply)


async def _on_element(element: Element, expression: str) -> Json:
    reply = await element.frame.session.call(
        "Runtime.callFunctionOn",
        functionDeclaration=scripts.source("on_element").replace(
            "EXPRESSION", expression.strip().rstrip(";")
        ),
        objectId=element.object_id,
        awaitPromise=True,
        userGesture=True,
        objectGroup=_GROUP,
    )
    return _checked(reply)


async def _as_text(session: CdpSession, value: Json) -> str:
    if "objectId" in value and value["type"] != "symbol":
        reply = await session.call(
            "Runtime.callFunctionOn",
            functionDeclaration=scripts.source("serialize"),
            objectId=value["objectId"],
            awaitPromise=True,
            returnByValue=True,
        )
        return str(_checked(reply)["value"])
    if "value" in value:
        return json.dumps(value["value"], ensure_ascii=False)
    return str(value.get("unserializableValue") or value.get("description") or "undefined")


def _checked(reply: Json) -> Json:
    if details := reply.get("exceptionDetails"):
        raise _failed(f"{shorten(describe_exception(details), 500)}", "correct the expression")
    value: Json = reply["result"]
    return value


def _failed(cause: str, *advice: Advice) -> CaveError:
    return CaveError("cave_browser_eval_failed", cause, *advice)
