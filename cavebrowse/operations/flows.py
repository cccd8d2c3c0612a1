"""The operations that record a task and replay it. They run in the service."""

from functools import partial
from typing import Annotated

from cavebrowse.operations import results
from cavebrowse.operations.browser import InSession
from cavebrowse.operations.model import arg, operation, word

_flow = partial(operation, group="Repeat a task with no model", runs="service")
File = Annotated[str, word("the flow's TOML file", kind="path")]


@_flow("flow start", "service.handlers.flows:start", read_only=True)
class FlowStart(InSession[results.Saved]):
    """forget the session's steps so far"""


@_flow("flow save", "service.handlers.flows:save", read_only=True)
class FlowSave(InSession[results.Saved]):
    """write the session's successful steps as a flow

    Steps are always recorded. A typed password is never written: it becomes a required parameter.
    """

    file: File
    param: Annotated[
        list[str], arg("wherever VALUE stands, it becomes this parameter", metavar="NAME=VALUE")
    ] = []


@_flow("flow run", "service.handlers.flow_run:run")
class FlowRun(InSession[results.Ran]):
    """replay a flow, once or for each row of a file

    If a step fails, the page stays open. Do that step by hand, go on with --from, and save the flow
    again. With --each, a journal beside the data keeps any row from being sent twice.
    """

    file: File
    param: Annotated[list[str], arg("a parameter's value", metavar="NAME=VALUE")] = []
    from_step: Annotated[
        int | None,
        arg(
            "go on from this step, on the page that is open",
            minimum=1,
            metavar="STEP",
            spelled="from",
        ),
    ] = None
    each: Annotated[
        str | None,
        arg("once for each row, with a column for each parameter", "path", metavar="DATA.csv"),
    ] = None
    jobs: Annotated[int, arg("rows side by side", minimum=1, maximum=16, metavar="N")] = 1
    again: Annotated[
        list[str],
        arg(
            "also run the rows that ended so",
            choices=("failed", "unknown"),
            metavar="failed|unknown",
        ),
    ] = []
    output: Annotated[
        str | None, arg("save outcomes and rows as .csv, .json or .jsonl", "path", metavar="FILE")
    ] = None
    junit: Annotated[str | None, arg("write a JUnit report", "path", metavar="FILE")] = None
    grid: Annotated[
        str | None, arg("borrow the browsers from this WebDriver endpoint", metavar="URL")
    ] = None
    timeout: Annotated[
        int | None,
        arg(
            "how long each step waits for its target or effect",
            minimum=1,
            maximum=240_000,
            metavar="MS",
        ),
    ] = None


@_flow("flow export", "service.handlers.flows:export", read_only=True)
class FlowExport(InSession[results.Saved]):
    """print a flow as a Playwright test in Python"""

    file: File
