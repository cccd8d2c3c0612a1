"""Goes through a list to its end: by scrolling, by its pager, or by both."""

import asyncio
from collections.abc import Callable
from time import monotonic

from a11y.records import pagers
from a11y.records.cards import from_cards
from a11y.records.grids import from_rows
from a11y.records.pagers import Around, Total
from a11y.records.reading import Sheet
from browse.actions.runner import Permit
from browse.errors import ProtocolError
from browse.page.browser import Browser
from browse.page.settling import Watch
from browse.rows import turning
from browse.rows.source import Source, State
from browse.rows.turning import Stopped
from cavebase.steps import Locator, Step
from cavebase.table import Table

_RETRIES = 3
_SPARE_ROWS = 50  # for headers, and to tell that the limit cut something
_MOST_PANES = 200  # across a grid


class Harvest:
    def __init__(
        self, browser: Browser, source: Source, most: int, progress: Callable[[str], object]
    ) -> None:
        self.sheets = [Sheet()]
        self.total: Total | None = None
        self.has_more = False  # the page has a pager, or rows that are not drawn
        self.began_later = False
        self.columns = 0  # that the grid says it has
        self._browser, self._source, self._most, self._progress = browser, source, most, progress
        self._watch = Watch(browser)
        self._language = ""
        self._earlier = 0  # rows on the pages before this one
        self._first_reading = 0  # rows
        self._total_may_grow = False  # a grid may count only the rows that it has loaded
        self._way = "right"  # in which the next sweep goes

    @property
    def count(self) -> int:
        return self._earlier + self.sheets[-1].count

    def table(self, *, urls: bool) -> Table:
        pages = [rows for sheet in self.sheets if (rows := sheet.rows())]
        if self._source.about.is_cards:
            table = from_cards(
                [card for rows in pages for card in rows if not card.is_empty], urls=urls
            )
        else:
            table = from_rows(pages, urls=urls)
        table.language = self._language
        del table.rows[self._most :]
        return table

    async def read_what_is_there(self) -> None:
        state = await self._state()
        await self._read(anew=True)
        around = await self._source.around()
        self._take_note(state, around)
        self.has_more = state.is_virtual or pagers.next_control(around) is not None

    async def read_all(self, permit: Permit) -> None:
        """Ends with the list or at the most rows. Raises Stopped if it cannot get to either."""
        seen: set[tuple[str, str, int]] = set()
        state = await self._state()
        if state.is_virtual or state.row_count:
            permit(Step(None, "scroll"))
            await self._to_the_start()
        await self._read(anew=True)
        self._first_reading = self.count
        try:
            while True:
                state = await self._through(permit)
                around = await self._source.around()
                if len(self.sheets) == 1 and self.total is None:
                    self._take_note(state, around)
                at = pagers.next_control(around)
                if self.count > self._most or (self.count == self._most and at is not None):
                    self.has_more = True
                    return
                if at is None:
                    if await self._grows_at_its_end(permit, state):
                        continue
                    # A list that grew in place may leave its first page's numbers standing.
                    has_grown = self.sheets[-1].count > self._first_reading and not state.is_virtual
                    if pagers.pages_left(around) and not (has_grown or self._is_all_in()):
                        raise Stopped("the page says that it exists, but no control leads to it")
                    return
                permit(Step(Locator("", around.controls[at].text), "click"))
                seen.add((state.first, state.last, state.count))
                if (now := await self._turn(state, around, at)) is None:
                    return
                if (now.first, now.last, now.count) in seen and not self._expects_more():
                    if self._is_all_in() or pagers.pages_left(around) == 0:
                        return  # some pagers go round from the last page to the first
                    raise Stopped("it repeats an earlier page")
                is_appended = now.first == state.first and now.count > state.count
                if not (
                    is_appended or (state.is_virtual and pagers.is_load_more(around.controls[at]))
                ):
                    self._earlier = self.count
                    self.sheets.append(Sheet())
                    if now.is_virtual or now.row_count:
                        await self._to_the_start()
                await self._read(anew=not self.sheets[-1].count)
        finally:
            self._watch.disarm()
            if self._total_may_grow and self.total and self.count > self.total.rows:
                self.total = None

    def _expects_more(self) -> bool:
        """Pages that are truly alike are kept, if the page's own count says that they are there."""
        return (
            self.total is not None
            and self.total.is_sure
            and self.count < self.total.rows
            and len({r.content() for r in self.sheets[-1].rows() if not r.is_header}) == 1
        )

    def _take_note(self, state: State, around: Around) -> None:
        sheet = self.sheets[-1]
        self._language, self.columns = state.language, state.column_count
        self.total = pagers.total_of(around, sheet.count)
        numbers = [row.index for row in sheet.rows() if row.index and row.is_header]
        if state.row_count and not (self.total and self.total.is_sure):
            heads = max(numbers, default=sum(row.is_header for row in sheet.rows()))
            if state.row_count - heads > sheet.count or self.total is None:
                self._total_may_grow = True
                self.total = Total(
                    max(state.row_count - heads, min(state.row_count, sheet.count)), True
                )
        self.began_later = (
            self.total.first > 1
            if self.total and self.total.is_sure
            else pagers.began_later(around)
        )

    async def _state(self) -> State:
        if (state := await self._source.state(await self._browser.tab())) is None:
            raise Stopped("the list has gone from the page")
        return state

    async def _read(self, *, anew: bool = False) -> bool:
        room = max(0, self._most - self.count) + _SPARE_ROWS + self.sheets[-1].count
        is_news = self.sheets[-1].add(await self._source.read(room, anew=anew))
        self._progress(f"{self.count} rows" + f", page {len(self.sheets)}" * (len(self.sheets) > 1))
        return is_news

    async def _scroll(self, way: str) -> bool:
        self._watch.arm()
        return await self._source.scroll(way)

    async def _to_the_start(self) -> None:
        if await self._scroll("start"):
            await self._watch.settle()

    async def _read_when_drawn(self) -> bool:
        """A grid draws its rows within two frames, unless it must fetch them or puts it off."""
        is_news = await self._read()
        if not is_news or await self._watch.is_fetching() or self.sheets[-1].has_blanks():
            await self._watch.settle()
            is_news |= await self._read()
        return is_news

    async def _through(self, permit: Permit) -> State:
        """Scrolls a list that draws only some of its rows or columns."""
        state = await self._state()
        while self.count <= self._most:
            sheet = self.sheets[-1]
            if state.column_count > sheet.narrowest():
                permit(Step(None, "scroll"))
                await self._across(state.column_count)
            if not (state.is_virtual or state.row_count > sheet.count or sheet.count > state.count):
                break
            permit(Step(None, "scroll"))
            if not await self._scroll("on"):
                break
            await self._read_when_drawn()
            state = await self._state()
        return state

    async def _across(self, columns: int) -> None:
        """Until the rows are whole, and next time back, so that no move is wasted."""
        for _ in range(2):
            way, self._way = self._way, "left" if self._way == "right" else "right"
            for _ in range(_MOST_PANES):
                if not await self._scroll(way):
                    break
                await self._read_when_drawn()
                if self.sheets[-1].narrowest() >= columns:
                    return

    async def _grows_at_its_end(self, permit: Permit, state: State) -> bool:
        """An endless list fetches more once its last row is in view."""
        if self.total and self.total.is_sure and self._is_all_in() and not self._total_may_grow:
            return False
        permit(Step(None, "scroll"))
        for attempt in range(_RETRIES + 1):
            since = (await self._browser.tab()).network.total
            for way in ("back", "on", "end") if attempt else ("on", "end"):
                await self._scroll(way)
                if await self._read():
                    return True
            try:
                if await turning.arrival(self._browser, self._watch, self._source, state, since):
                    return await self._read()
                return False
            except Stopped as stop:
                if stop.pause is None or attempt == _RETRIES:
                    raise
                await self._pause(stop.pause)
        return False

    async def _turn(self, state: State, around: Around, at: int) -> State | None:
        """None if a button that loads more has brought nothing, as many do at the end."""
        control, reloads = around.controls[at], False
        for attempt in range(_RETRIES + 1):
            tab = await self._browser.tab()
            since = tab.network.total
            try:
                if reloads:
                    self._watch.arm()
                    tab.frames.main.asked_at = monotonic()
                    await tab.session.call("Page.reload")
                elif pager := await self._source.element.find("pagerAt", at):
                    await turning.click(self._browser, self._watch, pager)
                now = await turning.arrival(self._browser, self._watch, self._source, state, since)
                break
            except ProtocolError as error:
                raise Stopped(f"its pager went away ({error.reason})") from None
            except Stopped as stop:
                if stop.pause is None or attempt == _RETRIES:
                    raise
                await self._pause(stop.pause)
                if not (reloads := stop.reload):
                    again = await self._source.around()
                    if (
                        pagers.current_page(again) != pagers.current_page(around)
                        or pagers.next_control(again) != at
                    ):
                        raise  # a second click would skip the page that failed
        if now and now.count:
            return now
        if now or (await self._source.state(tab)) is None:
            if now is None and not self._is_all_in():
                raise Stopped("it has no such list")
            return None
        later = await self._source.around()
        if (later.address, pagers.current_page(later)) != (
            around.address,
            pagers.current_page(around),
        ):
            return state  # another page, with the same rows
        if pagers.is_load_more(control) or pagers.next_control(later) is None or self._is_all_in():
            return None
        raise Stopped("its pager changed nothing")

    def _is_all_in(self) -> bool:
        return self.total is not None and self.count == self.total.rows

    async def _pause(self, seconds: float) -> None:
        self._progress(f"{self.count} rows; waiting {seconds:.0f} s, as the server asks")
        await asyncio.sleep(seconds)
