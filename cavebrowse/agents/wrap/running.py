"""`wrap`: one run of an agent behind a proxy of its own."""

import tempfile
import time
from typing import IO, Any, NamedTuple

from cavebrowse.agents.wrap import foreground
from cavebrowse.agents.wrap.launch import launch_of, server_of
from cavebrowse.agents.wrap.profile import Profile, profile_of
from cavebrowse.agents.wrap.routing import routes_of
from cavebrowse.llm import journal
from cavebrowse.llm.rewrite import Options
from cavebrowse.llm.shortener import Shortener
from cavebrowse.operations.model import Call
from cavebrowse.operations.proxy import AgentCall, Wrap
from cavebrowse.operations.results import Reply
from cavebrowse.proxy.app import Proxy
from cavebrowse.proxy.server import most_bytes, running


class Run(NamedTuple):
    ending: foreground.Ending
    seconds: float
    counts: dict[str, Any]
    note: str


def wrap(call: Call[Wrap]) -> Reply:
    options = Options.of(call.env, call.args.mode)
    run = run_agent(call, Shortener.of(call.env, call.cwd), options)
    return Reply(note=run.note, status=run.ending.status)


def run_agent(
    call: AgentCall,
    shortener: Shortener,
    options: Options,
    *,
    tools: bool = True,
    stdin: IO[bytes] | None = None,
) -> Run:
    profile = profile_of(call.args.command[0])
    routes, paths = routes_of(profile, call)
    recovery = options.recovery or profile.recovery
    options = options._replace(recovery=recovery, server="cavebrowse" * tools)
    server = server_of(call, shortener.store.database.path) if tools else None
    proxy = Proxy(shortener, routes, options, most_bytes(call.env))
    with running(proxy) as url, tempfile.TemporaryDirectory(prefix="cavebrowse-") as folder:
        urls = {place: url + path for place, path in paths.items()}
        started = time.monotonic()
        ending = foreground.run(launch_of(profile, call, urls, server, folder), stdin)
        seconds = time.monotonic() - started
    counts = shortener.journal.of_this_run()
    return Run(ending, seconds, counts, _note(counts, profile))


def _note(counts: dict[str, Any], profile: Profile) -> str:
    if not counts["requests"]:
        return f"cavebrowse: no request reached the proxy; {profile.hint}"
    note = "cavebrowse: " + journal.describe(counts)
    if profile.tools_hint and "no_recovery" in counts["passed_through"]:
        note += f"\nTo let the model retrieve, {profile.tools_hint}."
    return note
