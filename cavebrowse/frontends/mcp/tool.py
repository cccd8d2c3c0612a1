"""What a tool is: its entry in the catalog, its arguments and its handler."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from cavebase.errors import CaveError, UsageError
from cavebrowse.ipc.async_client import AsyncClient
from cavebrowse.ipc.client import refuse_fixed
from cavebrowse.operations.browser import Close
from cavebrowse.operations.model import Param
from cavebrowse.operations.schema import type_of
from cavebrowse.operations.validate import validate
from cavebrowse.store import Store, open_store

Content = list[str | bytes]  # bytes are a PNG
Effect = Literal["reads", "changes", "adds", "destroys"]

SESSION = Param("session", "text", "", maximum=64)
_MOST_SESSIONS = 8
_HINTS: dict[Effect, dict[str, bool]] = {
    "reads": {"readOnlyHint": True},
    "changes": {"readOnlyHint": False},
    "adds": {"destructiveHint": False},
    "destroys": {"destructiveHint": True},
}


def is_ephemeral(env: Mapping[str, str]) -> bool:
    names = ("CAVEMAN_MCP_EPHEMERAL", "CAVEMAN_BROWSE_EPHEMERAL")
    return any(env.get(name, "").lower() in ("1", "true", "yes", "on") for name in names)


@dataclass
class Tally:
    requests: int = 0
    tokens_before: int = 0
    tokens_after: int = 0


@dataclass
class Caller:
    """What belongs to one connection."""

    browser: AsyncClient
    env: Mapping[str, str]
    as_json: bool = False
    tally: Tally = field(default_factory=Tally)
    named: dict[str, AsyncClient] = field(default_factory=dict)  # its further sessions
    check_room: Callable[[], object] = int  # refuses if the server has no browser to spare

    def within(self, session: str | None) -> "Caller":
        """The service never hears the name, so it cannot stand for anybody else's session."""
        if not session or session == "default":
            return self
        if session not in self.named:
            if len(self.named) >= _MOST_SESSIONS:
                raise CaveError(
                    "cave_too_many_sessions",
                    f"this connection has {_MOST_SESSIONS} named sessions",
                    f"end one of {', '.join(self.named)} with action close",
                )
            self.check_room()
            self.named[session] = self.browser.another()
        return replace(self, browser=self.named[session])

    async def close(self) -> None:
        """End this session. Its name may be used again."""
        names = [name for name, each in self.named.items() if each is self.browser]
        await (self.named.pop(names[0]).release() if names else self.browser.call(Close()))

    async def release(self) -> None:
        await asyncio.gather(*(each.release() for each in (self.browser, *self.named.values())))

    @property
    def store(self) -> Store:
        return open_store(self.env, in_memory=is_ephemeral(self.env))


class Tool(NamedTuple):
    name: str
    description: str
    params: tuple[Param, ...]  # a hidden one is accepted, but not worth its tokens in the catalog
    run: Callable[[Caller, dict[str, Any]], Awaitable[Content]]
    effect: Effect = "reads"
    open_world: bool = False
    prepare: Callable[[dict[str, Any]], dict[str, Any]] = dict  # mends other spellings

    def entry(self) -> dict[str, Any]:
        """Hints that equal the protocol's defaults for an open world are left out."""
        shown = [param for param in self.params if not param.hidden]
        schema = {"type": "object", "properties": {param.name: type_of(param) for param in shown}}
        if required := [param.name for param in shown if param.required]:
            schema["required"] = required
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": schema,
            "annotations": _HINTS[self.effect]
            | ({} if self.open_world else {"openWorldHint": False}),
        }

    def arguments(self, given: Mapping[str, Any]) -> dict[str, Any]:
        refuse_fixed(given, "mcp")
        blank = {
            p.name: 0 if p.kind == "int" else "" for p in self.params if p.minimum or p.choices
        }
        # Models in strict mode fill the arguments that they do not need with 0 or "".
        args = self.prepare({k: v for k, v in given.items() if k not in blank or v != blank[k]})
        optional = tuple(param._replace(required=False) for param in self.params)
        checked = validate(self.name, optional, args)
        for param in self.params:
            if param.required and checked[param.name] in (None, []):
                raise UsageError(f"{self.name} needs {param.name}; give it")
        return checked


def text(name: str, *, required: bool = False) -> Param:
    return Param(name, "text", "", required=required)


def renamed(given: dict[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """With our names for the arguments that models often call something else."""
    args = dict(given)
    for other, ours in names.items():
        if other in args and args.get(ours) in (None, "", args[other]):
            args[ours] = args.pop(other)
    return args


def with_handle(given: dict[str, Any]) -> dict[str, Any]:
    return renamed(given, {"handle": "recovery_handle"})
