"""`console`: errors first, repeats folded, each with its first frames in the developer's files."""

from browse.inspection import sources
from browse.inspection.sources import Place
from browse.network.masking import Masker
from browse.page.console import Message, StackFrame, plain_name
from cavebase.text import quote, shorten
from cavebrowse.operations.browser import Console
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Listing
from cavebrowse.service.handlers.listing import EARLIER, Entry, details, listing, times
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import Service

_LEVELS = ("error", "warning", "log")
_MOST_FRAMES = 3
_LONGEST_CODE = 160


async def console(service: Service, call: Call[Console]) -> Listing:
    async with service.using(call) as session:
        tab = await session.browser.tab()
        counts, current = dict(tab.console.messages), set(tab.console.of_this_page)
        messages = sorted(counts, key=lambda m: (m not in current, _LEVELS.index(m.level)))
        # An earlier page's script may have been rebuilt since, and its new map would mislead.
        frames = [frame for each in messages if each in current for frame in each.frames]
        places = {} if session.browser.dialogs.open else await sources.places_of(tab, frames)
    entries = [
        _entry(session, each, counts[each], places if each in current else {}, each not in current)
        for each in messages
    ]
    words = [word.casefold() for word in call.args.words]
    hide = session.secrets.hide  # or a filter could spell out a password, letter by letter
    entries = [e for e in entries if all(w in hide("\n".join(e.lines)).casefold() for w in words)]
    return await listing(session, call, entries, "message", dropped=tab.console.dropped)


def _entry(
    session: Session,
    message: Message,
    count: int,
    places: dict[StackFrame, Place],
    is_earlier: bool,
) -> Entry:
    known = [(frame, places[frame]) for frame in message.frames if frame in places]
    by_line: dict[tuple[str, int], tuple[StackFrame, Place]] = {}
    for frame, each in known:
        if each.is_own:
            by_line.setdefault((each.file, each.line), (frame, each))
    own = [*by_line.values()][:_MOST_FRAMES]
    place, first = message.place, own[0][1] if own else None
    if first:
        place = f"{plain_name(first.file)}:{first.line}"
    text = message.text
    lines = [f"{message.level} {quote(text)}{details(place, times(count), EARLIER * is_earlier)}"]
    if message.level == "error" and first and (first.is_mapped or len(own) > 1):
        if code := first.code.strip() and _code(session, first):
            lines.append(f" code {quote(code)}")
        lines += [f" at {quote(_called(frame, each))}" for frame, each in own]
    stack = [
        {"function": frame.function, "file": each.file, "line": each.line, "column": each.column}
        for frame, each in own
    ]
    fields = {"level": message.level, "text": text, "place": place, "count": count}
    return Entry(lines, fields | {"frames": stack, "earlier_page": is_earlier})


def _called(frame: StackFrame, place: Place) -> str:
    is_minified = len(frame.function.rpartition(".")[2]) <= 2
    name = "" if is_minified and place.is_mapped else frame.function
    return f"{name} {place.file}:{place.line}:{place.column}".strip()


def _code(session: Session, place: Place) -> str:
    """The line, or the part of a long one that holds the place."""
    code = Masker().body(session.secrets.hide(place.code[:100_000]))
    start = max(0, place.column - _LONGEST_CODE // 2) if len(code.strip()) > _LONGEST_CODE else 0
    return "…" * bool(start) + shorten(code[start:].strip(), _LONGEST_CODE)
