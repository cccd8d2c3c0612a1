"""Writes docs/reference/commands.md from the table of operations and the catalog of MCP tools."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cavebrowse.frontends.http.routes import ROUTES
from cavebrowse.frontends.mcp.setup import SETS
from cavebrowse.operations.help import by_group, command_help, describe
from cavebrowse.operations.model import Operation, Param
from cavebrowse.operations.options import LAUNCH, POLICY

PAGE = Path(__file__).parents[1] / "docs" / "reference" / "commands.md"
_SHARED = {"Launch options": LAUNCH, "Policies": POLICY}
_INTRODUCTION = """\
Every command, MCP tool and HTTP route. `python scripts/reference.py` writes this page, so change
the table in `cavebrowse/operations/` rather than the text here."""


def reference() -> str:
    blocks = ["# Reference", _INTRODUCTION, *_commands(), *_shared(), *_tools(), *_routes()]
    return "\n\n".join(blocks) + "\n"


def _commands() -> Iterator[str]:
    for group, operations in by_group().items():
        yield f"## {group}"
        for operation in operations:
            yield f"### {operation.name}"
            yield _fenced(command_help(operation, launch_options=False))
            if links := _shared_by(operation):
                yield f"It also takes the {links}."


def _shared_by(operation: Operation) -> str:
    titles = [title.lower() for title, params in _SHARED.items() if params[0] in operation.params]
    return " and ".join(f"[{title}](#{title.replace(' ', '-')})" for title in titles)


def _shared() -> Iterator[str]:
    for title, params in _SHARED.items():
        yield f"## {title}"
        yield "These take effect with a session's first command, and last until `close`."
        yield _fenced(describe(list(params)))


def _tools() -> Iterator[str]:
    yield "## MCP tools"
    yield "Required arguments are bold. Those in parentheses are accepted, but not in the catalog."
    rows = [
        (f"`{tool.name}`", name, tool.effect, _arguments(tool.params, listed_only=True))
        for name, tools in SETS.items()
        for tool in tools
    ]
    yield _table(("Tool", "Set", "Effect", "Arguments"), rows)


def _routes() -> Iterator[str]:
    yield "## HTTP routes"
    rows = [(f"`POST {route.path}`", _arguments(route.params)) for route in ROUTES]
    yield _table(("Route", "Arguments"), rows)


def _arguments(params: Iterable[Param], *, listed_only: bool = False) -> str:
    def spelled(param: Param) -> str:
        if listed_only and param.hidden:
            return f"(`{param.name}`)"
        return f"**`{param.name}`**" if param.required else f"`{param.name}`"

    return ", ".join(map(spelled, params)) or "none"


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def _fenced(text: str) -> str:
    return f"```text\n{text}\n```"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
