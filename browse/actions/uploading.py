"""Giving files to an input, a button that opens a chooser, or a drop zone."""

import asyncio
import os
import shutil
import tempfile
from time import monotonic

from browse.actions import pointer
from browse.actions.actionability import OBSTACLE_SECONDS, Aim, Stage
from browse.actions.devices import Mouse
from browse.actions.targets import Target
from browse.errors import ActionFailed

_COPY = 1  # of the operations that a drag allows


async def upload(stage: Stage, target: Target, paths: list[str]) -> None:
    """`paths` are absolute."""
    for path in paths:
        if not (os.path.isfile(path) and os.access(path, os.R_OK)):
            raise ActionFailed(
                f"{path} is not a readable file, so nothing was done", "check the path"
            )
    if hatch := stage.browser.hatch:
        paths = await asyncio.to_thread(_copies, paths, hatch)
    found = await stage.find(target)
    name = stage.name(found)
    if (field := await found.element.run("field"))["kind"] == "file":
        aimed = await stage.aim(target, Aim(keyboard=True, anywhere=True))
        _check_count(name, paths, multiple=field["multiple"])
        element = await aimed.element.find("fieldElement") or aimed.element
        stage.input_sent = True
        session = element.frame.session
        await session.call("DOM.setFileInputFiles", files=paths, objectId=element.object_id)
    elif found.node.role == "dropzone":
        await _drop(stage, target, paths)
    else:
        await _through_chooser(stage, target, name, paths)
    await stage.settle()
    stage.note("uploaded " + ", ".join(map(os.path.basename, paths)))


def _copies(paths: list[str], hatch: str) -> list[str]:
    """A confined browser would give the page an unreadable file, and report nothing."""
    try:
        return [shutil.copy2(path, tempfile.mkdtemp(dir=hatch)) for path in paths]
    except OSError as error:
        cause = f"cannot copy the files to where the browser sees them ({error.strerror})"
        raise ActionFailed(f"{cause}, so nothing was done", f"make room in {hatch}") from None


async def _through_chooser(stage: Stage, target: Target, name: str, paths: list[str]) -> None:
    tab = await stage.tab()
    tab.chooser = None
    for session in tab.sessions():
        tab.intercept_file_choosers(session, uploading=True)
    try:
        mouse = Mouse(tab.session)
        await mouse.release((await pointer.press_on(stage, mouse, target, Aim()))[1])
        deadline = stage.deadline(OBSTACLE_SECONDS)
        while (opened := tab.take_chooser()) is None and monotonic() < deadline:
            await stage.browser.journal.changed(deadline - monotonic())
    finally:
        for session in tab.sessions():
            tab.intercept_file_choosers(session, uploading=False)
    if opened is None or "backendNodeId" not in opened[1]:
        raise ActionFailed(f"{name} was clicked, but opened no file chooser", "try another control")
    session, chooser = opened
    _check_count(name, paths, multiple=chooser["mode"] == "selectMultiple")
    await session.call("DOM.setFileInputFiles", files=paths, backendNodeId=chooser["backendNodeId"])


async def _drop(stage: Stage, target: Target, paths: list[str]) -> None:
    aimed = await stage.aim(target, Aim(anywhere=True))
    session = (await stage.tab()).session
    data = {"items": [], "files": paths, "dragOperationsMask": _COPY}
    await aimed.element.run("awaitDrop")
    stage.input_sent = True
    for kind in ("dragEnter", "dragOver", "drop"):
        x, y = aimed.point
        await session.call("Input.dispatchDragEvent", type=kind, x=x, y=y, data=data)
    if await aimed.element.run("dropOutcome") != "arrived":
        raise ActionFailed(f"{stage.name(aimed)} did not accept the files", "try another control")


def _check_count(name: str, paths: list[str], *, multiple: bool) -> None:
    if len(paths) > 1 and not multiple:
        raise ActionFailed(f"{name} takes one file, so none was given", "upload them one by one")
