"""Finds the list that `rows` means, reads it, and says whether that was all of it."""

import asyncio
from typing import NamedTuple

import msgspec

from a11y.page import Page
from a11y.tree import roles
from a11y.tree.node import Node
from browse.actions import targets
from browse.page import navigation
from browse.page.element import OBJECT_GROUP
from browse.page.settling import Watch
from browse.rows import source as sources
from browse.rows.harvest import Harvest
from browse.rows.source import Source
from browse.rows.turning import Stopped
from cavebase.advice import Way, worded
from cavebase.errors import CaveError
from cavebase.steps import read_target
from cavebase.table import Table
from cavebase.text import counted, quote, shorten
from cavebrowse.operations.browser import MOST_ROWS, Rows
from cavebrowse.operations.model import Call
from cavebrowse.service import keeping
from cavebrowse.service.handlers import showing
from cavebrowse.service.permits import Permits
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import CALL_SECONDS, Service
from policies.urls import check_shown, permitted_url

_ALL_SECONDS = 570
_SPARE_SECONDS = 25  # to keep what was read once the time is up
_LARGEST_LOOKED_AT = 1500  # rows; naming other lists needs the whole tree
_MOST_OTHERS = 3
_MOST_WAITS = 5
_INCOMPLETE = "cave_rows_incomplete"


class Reading(NamedTuple):
    table: Table
    kept: keeping.Kept
    lead: list[str]
    error: CaveError | None


async def read_page(
    service: Service, call: Call[Rows], url: str | None, target: str | None
) -> Reading:
    args, permits = call.args, Permits(service, call)
    if url := url and permitted_url(url):
        permits.policy.check_action("open")
    seconds = min(
        args.timeout / 1000 if args.timeout else _ALL_SECONDS if args.all else CALL_SECONDS,
        _ALL_SECONDS,
    )
    async with service.using(call, opens_page=bool(url), seconds=seconds) as session:
        browser, error = session.browser, None
        source, others = await browser.dialogs.unless_open(_choose(session, url, target))
        harvest = Harvest(browser, source, args.max_rows or MOST_ROWS, call.progress)
        assert session.deadline
        ends = session.deadline.when() or 0
        session.deadline.reschedule(ends + _SPARE_SECONDS)
        try:
            async with asyncio.timeout_at(ends):
                work = harvest.read_all(permits.step) if args.all else harvest.read_what_is_there()
                await browser.dialogs.unless_open(work)
        except TimeoutError:
            error = CaveError(_INCOMPLETE, f"the time of {seconds:g} s ran out")
        except asyncio.CancelledError:  # the caller has given up, and may still read the answer
            if task := asyncio.current_task():
                task.uncancel()
            error = CaveError(_INCOMPLETE, "it was interrupted")
        except Stopped as stop:
            error = stop.after(f"page {len(harvest.sheets) + 1} failed: ")
        except CaveError as cause:
            error = cause
        source.element.frame.session.send("Runtime.releaseObjectGroup", objectGroup=OBJECT_GROUP)
        table = session.secrets.hide_in(await asyncio.to_thread(harvest.table, urls=args.urls))
    error = _judge(call, table, harvest, error)
    kept = await keeping.keep(call, session.secrets, msgspec.json.encode(table), "rows")
    if error and not error.advice:
        where = f" as {kept.handle}" * bool(kept.handle)
        error.advising(f"the rows so far are kept{where}; read the rest from the page that is open")
    return Reading(table, kept, others, error)


def _judge(
    call: Call[Rows], table: Table, harvest: Harvest, error: CaveError | None
) -> CaveError | None:
    """Says in the table why it ends where it does. A part that was meant to be all is a failure."""
    count, total, most = len(table.rows), harvest.total, call.args.max_rows or MOST_ROWS
    gaps = sum(sheet.gaps() for sheet in harvest.sheets)
    is_cut = harvest.count > most or (harvest.has_more and count == most)
    is_short = total is not None and count < total.rows
    drawn = max((len(row.cells) for row in harvest.sheets[0].rows()), default=0)
    said = [f"the page says {total.rows}"] * bool(total and total.rows != count) if total else []
    said += ["not from the first page"] * harvest.began_later
    if error:
        said.append(f"incomplete: {error.cause}")
    elif is_cut:
        said.append(
            worded(("stopped at the limit; raise ", Way("argument", "max-rows")), call.frontend)
        )
    elif not call.args.all:
        said += [f"{drawn} of {harvest.columns} columns"] * (drawn < harvest.columns)
        said += ["some columns are not drawn"] * (is_narrow := harvest.sheets[0].lacks_cells())
        if is_short := is_short or is_narrow or harvest.has_more or drawn < harvest.columns:
            said.append(worded(("there is more, with ", Way("argument", "all")), call.frontend))
    elif gaps or (is_short and total and total.is_sure and not harvest.began_later):
        lack = (
            f"{counted(gaps, 'row')} never came whole"
            if gaps
            else f"the list ended after {count} of {total and total.rows} rows"
        )
        said.append("incomplete")
        error = CaveError(_INCOMPLETE, lack)
    elif is_short and not harvest.began_later:
        said.append("no way to the rest was found")
    else:
        said.append("all, as the page says" if total and total.rows == count else "to the end")
    table.ending = "; ".join(said)
    table.is_whole = not (error or is_cut or is_short or harvest.began_later)
    return error


async def _choose(
    session: Session, url: str | None, target: str | None
) -> tuple[Source, list[str]]:
    browser = session.browser
    if url:
        watch = Watch(browser)
        await navigation.open_url(browser, url)
        await watch.settle()
        watch.disarm()
        navigation.check_loaded(browser)
    tab = await browser.tab()
    check_shown(tab.frames.main.url)
    request = tab.network.document(tab.frames.main.loader)
    if url and request and request.status >= 400:
        raise CaveError(
            "cave_browser_snapshot_failed",
            f"the page answered HTTP {request.status}",
            "check the URL",
        )
    if tab.frames.main.is_pdf:
        raise CaveError(
            "cave_no_rows",
            "this is a PDF, whose tables are not read as rows",
            "take a snapshot, which shows them",
        )
    found = await sources.find_all(tab)
    for _ in range(_MOST_WAITS):
        has_rows = any(each.about.rows > 1 and not each.about.is_around for each in found)
        if has_rows or not await _was_loading(session):
            break
        found = await sources.find_all(tab)
    if target:
        page = (await showing.look_now(session)).page
        node = targets.part(page, session.uids, read_target(target))
        if source := await sources.find_for(tab, node):
            return source, []
        raise CaveError(
            "cave_no_rows",
            f"there are no rows at {target}",
            "leave out the target to see the lists",
        )
    if sum(each.about.rows for each in found) > _LARGEST_LOOKED_AT:
        return found[0], _unnamed(len(_worth_naming(found)))
    look = await showing.look_now(session)
    if any(reading.dom.has_closed_shadow_root() for reading in look.readings):
        found = await _with_closed_tables(session, look.page, found)
    if not found or (not found[0].about.weight and found[0].about.is_cards):
        raise CaveError(
            "cave_no_rows", "the page has no table, grid or list of like cards", "take a snapshot"
        )
    return found[0], await _named(session, look.page, _worth_naming(found))


async def _was_loading(session: Session) -> bool:
    """The rows may come later than the page."""
    watch = Watch(session.browser)
    watch.include_earlier()
    if not await watch.is_fetching():
        return False
    await watch.settle()
    watch.disarm()
    return True


async def _with_closed_tables(session: Session, page: Page, found: list[Source]) -> list[Source]:
    """No script finds its way into a closed shadow root, but the tree has its tables."""
    tab, known = await session.browser.tab(), {await each.element.dom_id() for each in found}
    tables = [
        node for node in page.root.walk() if node.role in roles.TABLES and node.key[1] not in known
    ]
    more = [
        source for node in tables[:_MOST_OTHERS] if (source := await sources.find_for(tab, node))
    ]
    return sorted([*found, *more], key=lambda source: -source.about.weight)


async def _named(session: Session, page: Page, others: list[Source]) -> list[str]:
    lines = []
    for source in others[:_MOST_OTHERS]:
        key = source.element.frame.document, await source.element.dom_id()
        node = page.elements.get(key) or Node("generic", "", key)
        page.elements.setdefault(key, node)
        kind = "list" if source.about.is_cards else "table"
        name = shorten(node.name or node.text(), 40)
        uid = targets.uid_for(page, session.uids, node)
        lines.append(f"also [{uid}] {kind} {quote(name)} {{{counted(source.about.rows, 'row')}}}")
    return lines + _unnamed(len(others) - len(lines))


def _worth_naming(found: list[Source]) -> list[Source]:
    def is_a_real_list(about: sources.About) -> bool:
        return about.rows > 2 and about.width > 1.5 and about.weight * 50 > found[0].about.weight

    return [
        s for s in found[1:] if not s.about.is_around and (s.about.heads or is_a_real_list(s.about))
    ]


def _unnamed(count: int) -> list[str]:
    return [f"note {quote(counted(count, 'more list') + '; name one by its heading')}"] * (
        count > 0
    )
