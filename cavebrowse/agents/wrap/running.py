"""`wrap`: one run of an agent behind a proxy of its own."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from cavebrowse.agents.wrap import foreground
from cavebrowse.agents.wrap.launch import Launch, launch_of, server_of
from cavebrowse.agents.wrap.profile import Profile, profile_of
from cavebrowse.agents.wrap.routing import routes_of, upstreams_of
from cavebrowse.llm import journal
from cavebrowse.llm.rewrite import Options
from cavebrowse.llm.shortener import Shortener
from cavebrowse.operations.model import Call, load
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
    server = server_of(profile, call, shortener.store.database.path) if tools else None
    recovery = options.recovery or profile.recovery
    options = options._replace(recovery=recovery, server=server["$name"] if server else "")
    proxy = Proxy(shortener, routes, options, most_bytes(call.env))
    with running(proxy) as url:
        urls = {place: url + path for place, path in paths.items()}
        urls |= upstreams_of(profile, routes, paths)
        with _prepared(launch_of(profile, call, urls, server), profile, call) as launch:
            started = time.monotonic()
            ending = foreground.run(launch, stdin)
            seconds = time.monotonic() - started
    counts = shortener.journal.of_this_run()
    return Run(ending, seconds, counts, _note(counts, profile))


@contextmanager
def _prepared(launch: Launch, profile: Profile, call: AgentCall) -> Iterator[Launch]:
    if not profile.preparing:
        yield launch
        return
    prepared = load(f"agents.wrap.preparing.{profile.preparing}:prepared")
    with (
        tempfile.TemporaryDirectory(prefix="cavebrowse-") as folder,
        prepared(launch, call, Path(folder)) as ready,
    ):
        yield ready


def _note(counts: dict[str, Any], profile: Profile) -> str:
    if not counts["requests"]:
        return f"cavebrowse: no request reached the proxy; {profile.hint}"
    note = "cavebrowse: " + journal.describe(counts)
    if profile.tools_hint and "no_recovery" in counts["passed_through"]:
        note += f"\nTo let the model retrieve, {profile.tools_hint}."
    return note
