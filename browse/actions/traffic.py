"""`mock` and `har`: the steps that work on a page's requests."""

import json
import mimetypes
from collections.abc import Iterable

from browse.actions.actionability import Stage
from browse.errors import ActionFailed
from browse.network import har
from browse.network.mocks import MOST_MOCKS, OFF, Mock, Rule, read_rule
from browse.network.request import Request
from browse.page.browser import Browser
from browse.redaction import Secrets
from cavebase.errors import DeniedError
from cavebase.files import read_whole, write_private
from cavebase.text import counted, quote

_LARGEST_BODY = 8 * 2**20


async def mock(stage: Stage, _: None, values: list[str]) -> None:
    rule, interceptor = read_rule(values), stage.browser.interceptor
    active = interceptor.mocks.active
    if rule.answer != OFF:
        if len(active) >= MOST_MOCKS and rule.subject not in active:
            raise ActionFailed(f"{MOST_MOCKS} mocks are on", "end some with `mock off`")
        if rule.body:
            _refuse_beside_a_secret(stage)
        made = _made(rule)
        active.pop(rule.subject, None)
        active[rule.subject] = made
        said = f"from now on a mock answers {rule.subject} with {rule.answer}"
    elif rule.pattern and rule.subject not in active:
        raise ActionFailed(f"there is no mock for {quote(rule.subject)}", "end all with `mock off`")
    else:
        ended = [active.pop(each) for each in ([rule.subject] if rule.pattern else [*active])]
        uses = counted(sum(each.uses for each in ended), "request")
        said = f"ended {counted(len(ended), 'mock')}, after {uses}"
    await interceptor.update()
    stage.note(said)


def _refuse_beside_a_secret(stage: Stage) -> None:
    """As for `eval`: a page may run what it is given."""
    frames = (frame for tab in stage.browser.tabs.values() for frame in tab.frames)
    if any(frame.document in stage.secrets.fields for frame in frames):
        cause = "a secret was filled into an open page, so a mock cannot have a body"
        raise DeniedError("cave_secret_denied", cause, "give only a status, or reload that page")


def _made(rule: Rule) -> Mock:
    body, mime = rule.body.encode(errors="replace"), None
    if rule.body.startswith("@"):
        body = read_whole(rule.body[1:], _LARGEST_BODY)
        mime = mimetypes.guess_type(rule.body)[0]
    try:  # an editor's BOM or UTF-16 is not what a server would send
        json.loads(body)
        return Mock(rule, body.decode(json.detect_encoding(body)).encode(), "application/json")
    except (ValueError, RecursionError):
        return Mock(rule, body, mime or "text/plain; charset=utf-8")


async def save_har(stage: Stage, _: None, values: list[str]) -> None:
    requests = (await stage.tab()).network.requests.values()
    stage.note(await write_har(stage.browser, stage.secrets, requests, values[0]))


async def write_har(
    browser: Browser, secrets: Secrets, requests: Iterable[Request], path: str
) -> str:
    """Returns what was written, in words."""
    made = await har.archive([*requests], browser.options, secrets)
    write_private(path, made.data)
    network = (await browser.tab()).network
    dropped = network.total - len(network.requests)
    lacks = [f"without {made.lacking} of their bodies"] * bool(made.lacking)
    lacks += [f"{dropped} older ones were dropped"] * bool(dropped)
    return "; ".join([f"saved {counted(made.entries, 'request')} to {path}", *lacks])
