"""`state save` and `state load`."""

import msgspec

from browse.page import storage_state
from cavebase import files
from cavebase.text import counted, quote
from cavebrowse.operations import browser
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import State
from cavebrowse.service.sessions import Service
from cavebrowse.service.signed_in import state_in


async def state(service: Service, call: Call[browser.State]) -> State:
    path = call.path(call.args.file)
    refused = 0
    if call.args.action == "load":
        saved = state_in(path)
        async with service.using(call, opens_page=True) as session:
            refused = await storage_state.load(session.browser, saved)
    else:
        async with service.using(call) as session:
            saved = await storage_state.save(session.browser)
        files.write_private(path, msgspec.json.format(msgspec.json.encode(saved)) + b"\n")
    cookies, origins = len(saved.cookies) - refused, len(saved.origins)
    done = "loaded" if call.args.action == "load" else "saved"
    details = [done, counted(cookies, "cookie"), counted(origins, "origin")]
    if refused:
        details.append(f"{counted(refused, 'cookie')} expired or invalid")
    return State(f"state {quote(path)} {{{','.join(details)}}}", path, cookies, origins, refused)
