"""`login`: a person signs in by hand, and what that leaves in the browser is kept."""

import asyncio
import os
from contextlib import suppress
from time import monotonic

from browse.chrome import platform
from browse.errors import Unavailable
from browse.page import navigation, storage_state
from browse.page.storage_state import State
from cavebase.errors import CaveError, UsageError
from cavebase.text import counted, printable
from cavebrowse.operations.access import Login
from cavebrowse.operations.browser import Snapshot
from cavebrowse.operations.model import Call
from cavebrowse.operations.options import OPTIONS
from cavebrowse.operations.results import Listing
from cavebrowse.secrets.files import key_of
from cavebrowse.secrets.logins import Logins, joined, sites_of
from cavebrowse.service.people import invitation
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import CALL_SECONDS, Service
from policies.urls import permitted_url

_SIGN_IN_SECONDS = 600
_GLIMPSE_SECONDS = 0.25


async def sign_in(service: Service, call: Call[Login]) -> Listing:
    name, url, logins = key_of(call.args.name), permitted_url(call.args.url), Logins(call.home)
    if call.args.cdp or call.env.get("CAVEMAN_BROWSE_CDP"):
        raise UsageError("login would copy every cookie of an attached browser; leave out --cdp")
    options = {option.name: getattr(call.args, option.name) for option in OPTIONS}
    options["headed"] |= platform.has_display(call.env)
    if name in logins.shelf.names() and not options["state"]:
        options["login"] = options["login"] or name
    earlier = logins.read(options["login"]) if options["login"] else State([])
    own = f"login-{name[:40]}-{os.urandom(2).hex()}"
    inner = Call(Snapshot(session=own, **options), *call[1:])
    try:
        seconds = _SIGN_IN_SECONDS + CALL_SECONDS
        async with service.using(inner, opens_page=True, seconds=seconds) as session:
            await navigation.open_url(session.browser, url)
            session.person.pose(f"Sign in for {name}, then press Done.")
            address = await invitation(service, session)
            call.notice(
                f"Sign in in the window, then close it; or sign in and press Done at {address}"
                if options["headed"]
                else f"Open {address} in a browser, take over, sign in, and press Done."
            )
            state = await _when_done(session, earlier)
    finally:
        await service.close(own)
    if not (state.cookies or state.origins):
        cause = "the site left no cookie and nothing in localStorage, so nothing was kept"
        raise CaveError("cave_login_failed", cause, "sign in first, or use --profile DIR")
    await asyncio.to_thread(logins.write, name, state)
    sites = sites_of(state)
    kept = f"{counted(len(state.cookies), 'cookie')} of {', '.join(sites)}"
    text = printable(f"kept the login {name}, with {kept}; use it with --login {name}")
    return Listing(text, {"name": name, "cookies": len(state.cookies), "sites": sites})


async def _when_done(session: Session, state: State) -> State:
    """Chrome leaves with its window, so the state is read over and over until then."""
    browser, deadline = session.browser, monotonic() + _SIGN_IN_SECONDS
    while monotonic() < deadline:
        is_done, is_read = session.person.is_answered, False
        with suppress(CaveError, TimeoutError):  # a dialog may hold the page up
            async with asyncio.timeout(2):
                now = await storage_state.glimpse(browser)
            if is_read := bool(browser.tabs):  # as it leaves, Chrome drops its session cookies
                state = joined(state, now)
        if session.closed:
            raise Unavailable("the session was closed, so nothing was kept", "sign in again")
        if (is_done and is_read) or browser.connection.closed or not browser.tabs:
            return state
        await browser.journal.changed(_GLIMPSE_SECONDS)
    cause = f"nobody finished signing in within {_SIGN_IN_SECONDS // 60} minutes"
    raise CaveError("cave_login_failed", f"{cause}, so nothing was kept", "run it again")
