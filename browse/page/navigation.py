"""Opening URLs, and getting a stuck tab back."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic

from browse.errors import ActionFailed, ProtocolError
from browse.page.browser import Browser
from browse.page.tab import Tab
from cavebase.advice import Advice, Way
from cavebase.errors import CaveError
from policies.hosts import host_of, is_reserved
from policies.urls import origin_of, permitted_url

_PING_SECONDS = 1.0
_BROWSER_PING_SECONDS = 3.0
_MISSING = re.compile(r"^nothing matches |did not appear after [\d.]+ s$")
_MAKES_CONTENT = ("Document", "Script", "XHR", "Fetch")
_ADVICE: dict[str, Sequence[Advice]] = {
    "ERR_CERT": ("fix the certificate, or ", Way("option", "insecure")),
    "ERR_NAME_NOT_RESOLVED": ["check the host's name and the network"],
    "ERR_CONNECTION_REFUSED": ["check the port and that the server is running"],
    "ERR_INTERNET_DISCONNECTED": ["check the network, or end `emulate offline` with `online`"],
    "ERR_TOO_MANY_REDIRECTS": ["the site redirects in a loop"],
    "ERR_INVALID_AUTH_CREDENTIALS": (Way("option", "auth"), " USER:PASSWORD"),
    "ERR_PROXY": ["check --proxy, its login and that it is running"],
    "ERR_TUNNEL": ["the proxy refused; check --proxy and its login"],
    "ERR_UNSAFE_PORT": ["Chrome refuses this port, so serve on another"],
    "ERR_SSL_PROTOCOL_ERROR": ["the server may speak plain http://"],
}


async def open_url(browser: Browser, typed: str) -> None:
    """Start loading. Returns once the server has answered; settling waits for the rest."""
    url = permitted_url(typed)
    if host := host_of(url):
        browser.options.domains.check(host)
    tab = browser.active
    if tab is None or tab.crashed or tab.borrowed:
        tab = await _replace(browser, tab)
    browser.credentials.trust(url)
    browser.dialogs.dismissing = True
    try:
        while browser.dialogs.open:
            await browser.dialogs.answer(accept=False)
        if tab.frames.main.loader and not await _responds(tab):
            await rescue(browser)
            tab = await browser.tab()
        await tab.ready()
        downloads = browser.downloads.started
        outcome = await tab.session.call("Page.navigate", url=url)
    except ProtocolError as error:
        raise load_failure(url, error.reason) from None
    finally:
        browser.dialogs.dismissing = False
    reason = outcome.get("errorText", "").removeprefix("net::")
    if outcome.get("isDownload"):
        deadline = monotonic() + _PING_SECONDS
        while browser.downloads.started == downloads and monotonic() < deadline:
            await browser.journal.changed(0.1)
    elif reason and reason != "ERR_HTTP_RESPONSE_CODE_FAILURE":
        last_hop = tab.network.document(outcome.get("loaderId", ""))
        failed = last_hop.url if last_hop else url
        _forget_failure(browser, failed)
        raise load_failure(failed, "no page came back" if reason == "ERR_ABORTED" else reason)


def _forget_failure(browser: Browser, url: str) -> None:
    """The error says it, so the next page's result need not say it again."""
    events = browser.journal.take().items()
    browser.journal.put_back({event: n for event, n in events if event.text != f"GET {url}"})


def check_loaded(browser: Browser) -> None:
    """Chrome's own error page is not the page that was asked for."""
    tab = browser.active
    if tab and tab.frames.main.unreachable:
        request = tab.network.document(tab.frames.main.loader)
        if request is None or request.status < 400:
            raise load_failure(tab.url, (request and request.failure) or "no answer")


@contextmanager
def blaming_the_load(browser: Browser, reads_page: bool) -> Iterator[None]:
    """What is missing from a page may be missing because the page, or a part of it, never came."""
    tab = browser.active
    if not (reads_page and tab):
        yield
        return
    if not tab.frames.main.is_navigating():
        check_loaded(browser)
    try:
        yield
    except ActionFailed as error:
        if not _MISSING.search(error.cause):
            raise
        check_loaded(browser)
        loaders = {frame.loader for frame in tab.frames}
        denied = {
            host_of(request.url): None
            for request in tab.network.requests.values()
            if request.failure.startswith("ERR_BLOCKED_BY_CLIENT")
            and request.type in _MAKES_CONTENT
            and request.loader in loaders
        }
        if denied:
            error.after(
                f"the policy denied this page's content from {', '.join(list(denied)[:3])}, and "
            )
        raise


def load_failure(url: str, reason: str) -> CaveError:
    host = host_of(url)
    if reason.startswith("ERR_BLOCKED_BY_CLIENT"):
        why = "a link-local or cloud-metadata address" if is_reserved(host) else "denied by policy"
        return CaveError(
            "cave_browser_url_denied",
            f"the page led to {host}, which is {why}",
            "go back, or open another URL",
        )
    if reason == "ERR_UNSAFE_REDIRECT":
        return CaveError(
            "cave_browser_url_denied",
            f"{host} redirects to a kind of URL that is not allowed",
            "open another",
        )
    advice = next((text for code, text in _ADVICE.items() if code in reason), ["check the URL"])
    return CaveError(
        "cave_browser_snapshot_failed", f"cannot load {origin_of(url) or 'it'} ({reason})", *advice
    )


async def rescue(browser: Browser) -> str:
    """After a deadline has passed: make the session usable again, and say what that took."""
    tab = browser.active
    if tab is None or browser.connection.closed or browser.dialogs.open:
        return ""
    if not await _answered([browser.root.send("Browser.getVersion")], _BROWSER_PING_SECONDS):
        # Whatever is sent now would be done when it wakes, to a page that may be sound.
        process = f" (process {browser.pid})" if browser.pid else ""
        return f"the browser{process} is paused or stuck; what was sent may run when it wakes"
    main = tab.frames.main
    done = ""
    if main.loading_since is not None:
        tab.session.send("Page.stopLoading")
        done = "loading was stopped"
    if await _responds(tab):
        return done
    for session in tab.sessions():
        session.send("Runtime.terminateExecution")
    if await _responds(tab) and await _responds(tab):
        return "a busy script was stopped"
    with suppress(CaveError, TimeoutError):
        async with asyncio.timeout(5 * _PING_SECONDS):
            await _replace(browser, tab)
    if browser.active is tab:
        return "the tab is frozen, and could not be replaced"
    return "the tab was frozen and has been replaced by a blank one"


async def _responds(tab: Tab) -> bool:
    pings = [
        session.send("Runtime.evaluate", expression="0", silent=True) for session in tab.sessions()
    ]
    return await _answered(pings, _PING_SECONDS)


async def _answered(pings: list[asyncio.Future[bytes]], seconds: float) -> bool:
    _, unanswered = await asyncio.wait(pings, timeout=seconds)
    return not unanswered


async def _replace(browser: Browser, old: Tab | None) -> Tab:
    tab = await browser.new_tab()
    if old and not old.borrowed:
        await browser.close_tab(old)
    return tab
