"""`close` and `status`."""

import os

from a11y.render.budget import shown_url
from cavebase.text import counted
from cavebrowse.operations.browser import Close
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Closed, Listing
from cavebrowse.service.handlers import idle
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import Service, session_name
from cavebrowse.version import __version__


async def close(service: Service, call: Call[Close]) -> Closed:
    closed = await (service.close_all() if call.args.all else service.close(session_name(call)))
    return idle.closed(int(closed))


async def status(service: Service, call: Call) -> Listing:
    sessions = [_describe(session) for session in service.sessions.values()]
    lines = [f"service {__version__}, process {os.getpid()}, {counted(len(sessions), 'session')}"]
    lines += [
        f"{each['name']}: {each['browser']}, {each['tabs']} open, {each['url']}"
        for each in sessions
    ]
    about = {"running": True, "pid": os.getpid(), "version": __version__, "sessions": sessions}
    return Listing("\n".join(lines), about)


def _describe(session: Session) -> dict[str, object]:
    browser = session.browser
    running = session.started and not browser.connection.closed
    kind = "attached" if session.options.cdp else "headed" if session.options.headed else "headless"
    url = browser.active.url if running and browser.active else ""
    return {
        "name": session.name,
        "browser": kind if running else "gone",
        "browser_pid": browser.pid if running else None,
        "tabs": len(browser.tabs) if running else 0,
        "url": shown_url(url, 200),
    }
