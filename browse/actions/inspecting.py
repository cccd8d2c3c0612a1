"""`inspect`: finds what is meant, also where no view shows it, and has it examined."""

import re
from functools import partial

from browse.actions import targets
from browse.actions.actionability import Stage
from browse.capture.camera import Look
from browse.errors import ActionFailed
from browse.inspection.elements import inspect_element, read_properties
from browse.inspection.faults import inspect_page
from browse.inspection.report import Reporter
from browse.inspection.styles import reading_styles
from browse.page.element import Element
from browse.page.navigation import check_loaded
from cavebase.errors import UsageError
from cavebase.steps import Locator
from policies.urls import check_shown

# A selector that tests a field's value could spell out a password.
_READS_A_VALUE = re.compile(r"\[[^\]=]*(value|\\|/\*)", re.IGNORECASE)


async def inspect(stage: Stage, target: int | Locator | None, values: list[str]) -> None:
    asked, tab = read_properties(values), await stage.tab()
    if target is None and asked:
        raise UsageError("properties are of one element; give its uid, or leave them out")
    check_shown(tab.frames.main.url)
    check_loaded(stage.browser)
    look = await stage.look()
    if look.page.documents[0] == tab.frames.main.document and tab.frames.main.is_pdf:
        raise ActionFailed("a PDF has no elements to inspect", "take a screenshot")
    with reading_styles() as styles:
        mention = partial(targets.mention, look.page, stage.uids)
        reporter = Reporter(tab, look.page, stage.uids, stage.secrets, styles, mention)
        if target is None:
            found = await inspect_page(reporter, look)
        else:
            element, alike = await _find(reporter, look, target)
            found = await inspect_element(reporter, element, asked)
            found.lines += [f"(one of {alike} that match)"] * (alike > 1)
    stage.inspections.append(found)


async def _find(reporter: Reporter, look: Look, target: int | Locator) -> tuple[Element, int]:
    frames = reporter.tab.frames
    try:
        node = targets.locate_any(look.page, reporter.uids, target)
    except targets.NotThere:
        assert isinstance(target, Locator)
        selector = f"{target.role} {target.name or ''}".strip()
        if _READS_A_VALUE.search(selector):
            raise UsageError("a selector may not test a value; use a class or a name") from None
        for frame in (
            () if target.within else filter(None, map(frames.holding, look.page.documents))
        ):
            if alike := await frame.run("search", selector, target.name or ""):
                return await reporter.noted(frame, 0), alike
        missing = targets.no_match(look.page, reporter.uids, target)
        raise targets.unknown_uid(missing.cause, *missing.advice) from None
    holder = frames.holding(node.key[0])
    element = holder and await (await Element.resolve(holder, node.key[1])).find("element")
    if not element:
        raise targets.unknown_uid("that element has gone", "take a snapshot")
    return element, 1
