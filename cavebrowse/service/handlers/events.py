"""What happened beside the page, as the first lines of a result."""

from contextlib import suppress
from itertools import groupby

from a11y.page import Page
from a11y.render.printer import relative
from browse.actions.page import shows
from browse.errors import ProtocolError
from browse.events import Happening
from browse.page.frames import value_of
from browse.redaction import mask_url
from cavebase.text import counted, quote, shorten
from cavebrowse import tokens
from cavebrowse.operations.results import Event
from cavebrowse.service.session import Session

_ORDER = ("download", "tab", "dialog", "invalid", "note", "toast", "console", "request")
_MOST_OF_A_KIND = {"console": 3, "request": 3, "toast": 5, "dialog": 5, "invalid": 8}
_LONGEST = 300
_LONGEST_URL = 120


async def collect_messages(session: Session, page: Page) -> None:
    """Toasts that are no longer on the page, and the browser's own validation messages."""
    tab = await session.browser.tab()
    frames = [f for f in tab.frames if f.document in page.documents and f.world is not None]
    for reply in [frame.start("takeMessages", executionContextId=frame.world) for frame in frames]:
        with suppress(ProtocolError):
            for text, kind in await value_of(reply):
                fades = kind == "restyled" and session.shown and shows(session.shown, text)
                if kind in ("invalid", "note"):
                    session.browser.journal.add(kind, text)
                elif not (fades or shows(page, text)):
                    session.browser.journal.add("toast", text, "gone")


def events_of(session: Session, happened: dict[Happening, int]) -> tuple[Event, ...]:
    dialog = session.browser.dialogs.open
    found = [Event("dialog", dialog.message, f"{dialog.type},open")] if dialog else []
    for (kind, text, detail), times in sorted(
        happened.items(), key=lambda e: _ORDER.index(e[0][0])
    ):
        text = session.secrets.hide(text)  # before it is shortened
        found.append(
            Event(kind, request_text(session, text) if kind == "request" else text, detail, times)
        )
    return tuple(found)


def event_lines(session: Session, events: tuple[Event, ...], budget: int | None) -> tuple[str, ...]:
    """Within half of the budget, so that the page keeps the other half."""
    lines: list[str] = []
    if dialog := session.browser.dialogs.open:
        default = f" = {quote(shorten(dialog.default, 80))}" if dialog.default else ""
        length = min(_LONGEST * 3, budget or _LONGEST * 3)
        message = quote(shorten(dialog.message, length))
        lines.append(f"dialog {message}{default} {{{dialog.type},open}}")
        events = events[1:]
    left_out = 0
    for kind, alike in groupby(events, key=lambda event: event.kind):
        for nth, line in enumerate(map(_line, alike)):
            over = nth >= _MOST_OF_A_KIND.get(kind, len(events))
            if over or (budget and not tokens.fits("\n".join([*lines, line]), budget // 2 - 16)):
                left_out += 1
            else:
                lines.append(line)
    if left_out:
        lines.append(f"({counted(left_out, 'more event')}; see console and network)")
    return tuple(lines)


def request_text(session: Session, method_and_url: str) -> str:
    method, _, url = session.secrets.hide(method_and_url).partition(" ")
    here = session.browser.active.url if session.browser.active else ""
    address = shorten(relative(mask_url(url), here), _LONGEST_URL)
    return f"{method} {address}" if "://" in url else method_and_url


def _line(event: Event) -> str:
    details = ",".join(filter(None, (event.detail, f"{event.count} times" * (event.count > 1))))
    shown = event.text if event.kind == "download" else shorten(event.text, _LONGEST)
    return f"{event.kind} {quote(shown)}" + (f" {{{details}}}" if details else "")
