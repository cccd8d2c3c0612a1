"""`screenshot`."""

import os
import time
from contextlib import nullcontext

from msgspec.structs import astuple

from a11y.identity.uids import Draft
from a11y.tree.payload import PDF_PAGE_IDS
from browse.actions import targets
from browse.capture import screenshots
from browse.capture.screenshots import Area
from browse.page.screencast import Screencast
from cavebase import files
from cavebase.errors import UsageError
from cavebase.steps import read_target
from cavebase.text import counted, quote
from cavebrowse.operations import browser
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Bytes, Screenshot
from cavebrowse.paths import private_directory
from cavebrowse.service.handlers import showing
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import Service

_LACKS = "without"


async def screenshot(service: Service, call: Call[browser.Screenshot]) -> Screenshot | Bytes:
    if call.args.target and call.args.full:
        raise UsageError("full pictures the whole page; leave out either it or the uid")
    if (call.args.target or "").lower().endswith(".png"):
        raise UsageError("screenshot takes a uid there; give the file after --output")
    async with service.using(call) as session:
        tab = await session.browser.tab()
        with Screencast.of(tab).running() if session.browser.is_everyday else nullcontext():
            png, area, notes = await session.browser.dialogs.unless_open(_take(session, call))
    if call.args.inline:
        return Bytes("; ".join(note for note in notes if note.startswith(_LACKS)), png)
    folder = private_directory(os.path.join(call.home, "browse", "screenshots"))
    path = call.path(call.args.output or os.path.join(folder, f"{time.time_ns() // 1000}.png"))
    files.write_private(path, png)
    width, height = round(area.width), round(area.height)
    text = f"screenshot {quote(path)} {{{','.join([f'{width}x{height}', *notes])}}}"
    return Screenshot(text, path, width, height, "; ".join(notes))


async def _take(session: Session, call: Call[browser.Screenshot]) -> tuple[bytes, Area, list[str]]:
    tab = await session.browser.tab()
    look = await showing.look_now(session)
    page = look.page
    if target := call.args.target:
        node = targets.locate_any(page, session.uids, read_target(target))
        if node.key[1] >= PDF_PAGE_IDS:
            from browse.capture import pdfs

            png, width, height = astuple(await pdfs.picture(tab, node))
            return png, Area(0, 0, width, height), []
        area = await screenshots.area_of(tab, node)
    else:
        area = (await screenshots.areas(tab))[call.args.full]
    notes = []
    if call.args.full and (height := await screenshots.beyond_the_main_pane(tab)):
        notes.append(f"{_LACKS} {height} px of a pane that scrolls by itself")
    if area.height > screenshots.TALLEST:
        if call.args.inline:  # the picture alone could not say that it was cut
            raise UsageError(f"that is over {screenshots.TALLEST} px tall; picture a part of it")
        notes.append(f"cut from a height of {area.height:.0f}")
        area = area._replace(height=screenshots.TALLEST)
    marks = []
    if call.args.marks:
        shown = await screenshots.showing(tab, list(page.controls.values()), area)
        draft = Draft(session.uids, page)
        marks = [(draft.control(node), box) for node, box in shown[: screenshots.MOST_MARKS]]
        draft.commit()
        notes.append(f"{len(marks)} of {counted(len(page.controls), 'control')} marked")
    if covers := await screenshots.covers(tab, look, session.secrets):
        notes.append(f"{_LACKS} the secrets, which are covered")
    return await screenshots.take(tab, area, marks + covers), area, notes
