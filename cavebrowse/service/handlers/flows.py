"""`flow start`, `flow save` and `flow export`."""

import os

from browse.redaction import mask_url
from cavebase import files
from cavebase.errors import CaveError, UsageError
from cavebase.text import counted, quote
from cavebrowse.flows import format, playwright
from cavebrowse.flows.placeholders import read_pairs
from cavebrowse.flows.recorded import MOST_STEPS, Flow
from cavebrowse.flows.saving import flow_of
from cavebrowse.operations.flows import FlowExport, FlowSave, FlowStart
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Saved
from cavebrowse.service.flows.recording import Recording
from cavebrowse.service.sessions import Service, session_name


async def start(service: Service, call: Call[FlowStart]) -> Saved:
    if session := service.sessions.get(session_name(call)):
        session.recording = Recording()
    return Saved("recording from here")


async def save(service: Service, call: Call[FlowSave]) -> Saved:
    given, path = read_pairs(call.args.param), call.path(call.args.file)
    session = service.sessions.get(session_name(call))
    if session is None or not session.recording.steps():
        raise CaveError("cave_flow_invalid", "no step has been taken", "do the task first")
    recording, earlier = session.recording, session.recording.replayed
    if recording.is_too_long:
        cause = f"the session has taken over {MOST_STEPS} steps"
        raise CaveError("cave_flow_invalid", cause, "run `flow start`, and do the task again")
    if not path.lower().endswith(".toml"):
        raise UsageError(f"{path} is no name for a flow; end it in .toml")
    if path == recording.unfinished:
        raise CaveError(
            "cave_flow_invalid",
            "its replay stopped early, so the later steps would be lost",
            "go on with the replay first, or save to another file",
        )
    hidden = earlier.passwords if earlier else []
    values = {
        n: v for n, v in recording.values.items() if n not in hidden and v not in given.values()
    } | given
    flow = flow_of(
        recording.url, recording.steps(), values, earlier, call.path, os.path.dirname(path)
    )
    if unused := [name for name in given if name not in flow.names()]:
        raise UsageError(
            f"no step has the value of {unused[0]} as whole words; give it as it was typed"
        )
    if session.secrets.hide_in(flow) != flow:
        raise CaveError(
            "cave_flow_invalid",
            "a password stands outside a password field",
            "run `flow start`, and do the task without that step",
        )
    files.write_private(path, format.written(flow))
    notes = [
        f"note {quote(f'{name} is not recorded, and a replay goes without it')}"
        for name in sorted(recording.left_out)
    ]
    urls = [flow.url, *(url for step in flow.steps if step.do == "open" for url in step.values)]
    if any(mask_url(url) != url for url in urls):
        notes.append('note "a URL in the file holds a credential; remove it before you share this"')
    needs = f"; needs {', '.join(flow.passwords)}" * bool(flow.passwords)
    text = "\n".join([*notes, f"saved {quote(path)} ({counted(len(flow.steps), 'step')}{needs})"])
    return Saved(text, path, len(flow.steps), flow.names())


async def export(_: Service, call: Call[FlowExport]) -> Saved:
    flow, path = load(call, call.args.file), call.path(call.args.file)
    script = playwright.script(flow, call.args.file)
    return Saved(script.removesuffix("\n"), path, len(flow.steps), flow.names())


def load(call: Call, file: str) -> Flow:
    path = call.path(file)
    return format.read(files.read_whole(path, format.MOST_BYTES), path)
