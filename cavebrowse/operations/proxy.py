"""The operations that stand between an agent and its model."""

from functools import partial
from typing import Annotated

from cavebrowse.operations.model import Call, Json, Request, arg, operation, word
from cavebrowse.operations.results import Reply

_AGENT = "an agent such as claude, codex or gemini, or any command, with its arguments"
_MODES = ("compress", "record")
_Upstream = Annotated[
    list[str],
    arg("send requests here, not to the provider; NAME=URL for one provider", metavar="URL"),
]
_Mode = Annotated[
    str | None,
    arg("compress (the default), or record, which only counts", choices=_MODES, metavar="MODE"),
]
_between = partial(operation, group="Between agent and model", runs="terminal")


@_between("proxy", "proxy.server:proxy")
class RunProxy(Request[Reply]):
    """shorten tool results on their way to Anthropic, OpenAI or Gemini

    Point the client's base URL at the proxy. Keys pass through and are never kept.
    `cavebrowse stats` says how many requests were left unchanged, and why.
    """

    listen: Annotated[
        str | None,
        arg("a loopback address (default 127.0.0.1:8787; port 0: any)", metavar="HOST:PORT"),
    ] = None
    upstream: _Upstream = []
    mode: _Mode = None


@_between("wrap", "agents.wrap.running:wrap")
class Wrap(Request[Reply]):
    """run an agent behind a private proxy, with a tool to retrieve originals

    Our flags come before the agent's name. No settings file is changed, and the
    agent's exit status is ours.
    """

    command: Annotated[list[str], word(_AGENT, "COMMAND...")]
    upstream: _Upstream = []
    mode: _Mode = None


@_between("trial", "agents.wrap.trial:trial")
class RunTrial(Request[Reply]):
    """run an agent twice, without and with compression, and compare the usage

    Whatever the command does happens twice, and both runs are billed.
    """

    command: Annotated[list[str], word(_AGENT, "-- COMMAND...")]
    upstream: _Upstream = []
    trial_id: Annotated[str | None, arg("a name for the report", maximum=64, metavar="ID")] = None


@_between("trial report", "agents.wrap.report:report", read_only=True)
class TrialReport(Request[Reply]):
    """compare the two runs of a trial"""

    trial_id: Annotated[str | None, arg("which trial (default: the last)", metavar="ID")] = None
    json: Json = False


AgentCall = Call[Wrap | RunTrial]
