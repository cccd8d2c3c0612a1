"""From the flags of `mcp` and `serve` to the tools on offer and each caller's browser."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cavebase.advice import Frontend
from cavebase.errors import UsageError
from cavebrowse.frontends.mcp import browser_tools, engine_tools, memory_tools
from cavebrowse.frontends.mcp.tool import Caller, Tool, is_ephemeral
from cavebrowse.ipc.async_client import AsyncClient
from cavebrowse.ipc.client import Client, options_of
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Rules
from cavebrowse.operations.servers import Serving

SETS = {"browser": browser_tools.TOOLS, "engine": engine_tools.TOOLS, "memory": memory_tools.TOOLS}
TOKEN_VARIABLE = "CAVEMAN_SERVE_TOKEN"


def chosen_sets(flags: list[str]) -> list[str]:
    names = ",".join(flags).lower().replace(",", " ").split() if flags else ["browser"]
    if not names or not {*SETS, "all"}.issuperset(names):
        raise UsageError(f"--tools is {','.join(flags)[:60]!r}; use {', '.join(SETS)} or all")
    return [name for name in SETS if name in names or "all" in names]


@dataclass(frozen=True)
class Setup:
    sets: list[str]
    options: Mapping[str, Any]
    env: Mapping[str, str]
    as_json: bool

    @classmethod
    def of(cls, call: Call[Serving[Any]]) -> "Setup":
        # Some hosts pass ${NAME} itself if NAME is not set, and that must not become a password.
        env = {name: value for name, value in call.env.items() if value != f"${{{name}}}"}
        env.pop(TOKEN_VARIABLE, None)
        if is_ephemeral(env):
            env["CAVEMAN_BROWSE_EPHEMERAL"] = "1"
        options = options_of(call.args, env)
        return cls(chosen_sets(call.args.tools), options, env, call.args.json)

    def client(self, frontend: Frontend) -> Client:
        return Client(frontend, self.options, self.env)

    def caller(self, client: Client) -> Caller:
        return Caller(AsyncClient(client), self.env, self.as_json)

    @property
    def tools(self) -> dict[str, Tool]:
        return {tool.name: tool for name in self.sets for tool in SETS[name]}


def forbidden_tools(rules: Rules) -> set[str]:
    """The tools that would only be refused under a policy."""
    if rules.read_only:
        return {browser_tools.ACT.name, browser_tools.EVAL.name}
    return {browser_tools.EVAL.name} if "eval" in rules.deny_action else set()
