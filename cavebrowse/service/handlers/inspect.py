"""`inspect`, as an operation that a read-only session may run too."""

from browse.actions import inspecting
from browse.inspection.report import Inspection
from browse.page.element import OBJECT_GROUP
from cavebase.steps import read_target
from cavebrowse.operations.browser import Inspect
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Listing
from cavebrowse.service import keeping
from cavebrowse.service.handlers import showing
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import Service
from cavebrowse.service.staging import stage_for

BUDGET = 800


async def inspect(service: Service, call: Call[Inspect]) -> Listing:
    args, budget = call.args, showing.budget_of(call.args, BUDGET)
    target = None if args.target.strip().lower() == "page" else read_target(args.target)
    async with service.using(call) as session:
        stage = stage_for(service, session, call, None)
        try:
            work = inspecting.inspect(stage, target, args.properties)
            await session.browser.dialogs.unless_open(work)
        finally:
            for each in session.browser.active.sessions() if session.browser.active else ():
                each.send("Runtime.releaseObjectGroup", objectGroup=OBJECT_GROUP)
    text, handle = await within(session, call, stage.inspections, budget)
    return Listing(text, stage.inspections[0].fields | {"recovery_handle": handle})


async def within(
    session: Session, call: Call, inspections: list[Inspection], budget: int | None
) -> tuple[str, str | None]:
    """Whole lines, as many as fit, and the handle of all if some do not."""
    lines = [line for each in inspections for line in each.lines]
    if budget is None or keeping.fits("\n".join(lines), budget):
        return "\n".join(lines), None
    kept = await keeping.keep(call, session.secrets, "\n".join(lines) + "\n", "text")

    def start(count: int) -> str:
        return "\n".join([*lines[:count], f"({count} of {len(lines)} lines; {kept.trailer})"])

    count = 0
    while keeping.fits(start(count + 1), budget) and count + 1 < len(lines):
        count += 1
    return start(count), kept.handle
