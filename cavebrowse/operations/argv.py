"""Reads a command line against the table of operations."""

from typing import Any

from cavebase.errors import UsageError
from cavebrowse.operations import OPERATIONS
from cavebrowse.operations.help import command_help, overview
from cavebrowse.operations.model import Operation, Param, Request
from cavebrowse.operations.results import Reply
from cavebrowse.operations.validate import request_of, suggestion
from cavebrowse.version import __version__

_HELP = ("-h", "--help")
# A positional of this name takes a program's command line, so our flags end where it starts.
COMMAND = "command"


def parse(argv: list[str]) -> Request[Any] | Reply:
    """Return the request, or the reply to --help or --version."""
    if not argv or argv in (["help"], ["-h"], ["--help"]):
        return Reply(overview())
    if argv == ["--version"]:
        return Reply(f"cavebrowse {__version__}")
    if argv[0] == "help":
        argv = [*argv[1:], "--help"]
    argv = _command_first(argv)
    if " ".join(argv[:2]) in OPERATIONS and len(argv) > 1:
        operation, words = OPERATIONS[" ".join(argv[:2])], argv[2:]
    elif argv[0] in OPERATIONS:
        operation, words = OPERATIONS[argv[0]], argv[1:]
    else:
        return _family(argv)
    given = _read(operation, words)
    if given is None:
        return Reply(command_help(operation))
    return request_of(operation, given)


def unknown_flag(operation: Operation, flag: str) -> UsageError:
    hint = suggestion(flag, _flags(operation)) or (
        f"see `cavebrowse {operation.name} --help`, or put `--` before text that starts with -"
    )
    return UsageError(f"{operation.name} has no flag {flag}; {hint}")


def _command_first(argv: list[str]) -> list[str]:
    """`--session a snapshot` means `snapshot --session a`."""
    flags = _flags(OPERATIONS["snapshot"])
    at = 0
    while at < len(argv) and (param := flags.get(argv[at].partition("=")[0])):
        at += 1 if param.kind == "flag" or "=" in argv[at] else 2
    return [argv[at], *argv[:at], *argv[at + 1 :]] if at < len(argv) else argv


def _family(argv: list[str]) -> Reply:
    members = [op for name, op in OPERATIONS.items() if name.startswith(argv[0] + " ")]
    if not members:
        first_words = {name.split()[0] for name in OPERATIONS}
        hint = suggestion(argv[0], first_words) or "see `cavebrowse --help`"
        raise UsageError(f"there is no command {argv[0]!r}; {hint}")
    if argv[-1] in _HELP:
        return Reply("\n\n".join(map(command_help, members)))
    names = ", ".join(member.name.split()[1] for member in members)
    raise UsageError(f"{argv[0]} needs a subcommand; use {names}")


def _flags(operation: Operation) -> dict[str, Param]:
    return {p.flag: p for p in operation.params if not (p.positional or p.hidden)}


def _looks_like_flag(word: str) -> bool:
    name = word.partition("=")[0]
    return name[:1] == "-" and name.lstrip("-")[:1].isalpha() and " " not in name


def _read(operation: Operation, words: list[str]) -> dict[str, Any] | None:
    """Sort words into flags and positionals. None asks for help."""
    flags = _flags(operation)
    names = {param.name for param in operation.params}
    positionals = [param for param in operation.params if param.positional]
    # `act 7 fill -h` must not pass for a step that was taken.
    takes_text = any(p.required and (p.many or p.kind == "steps") for p in positionals)
    given: dict[str, Any] = {}
    groups: list[list[str]] = [[]]
    rest = iter(words)
    for word in rest:
        name, equals, attached = word.partition("=")
        if word == "--":
            groups[-1].extend(rest)
        elif word in _HELP and not (takes_text and groups[0]):
            return None
        elif word == "--then" and "steps" in names:
            groups.append([])
        elif name in flags:
            _set(given, flags[name], attached if equals else None, rest)
        elif not _looks_like_flag(word):
            groups[-1].append(word)
            if COMMAND in names and len(groups[-1]) >= len(positionals):
                groups[-1].extend(rest)
        elif "stray_flags" in names and groups[-1] and not suggestion(name, flags):
            # `snapshot URL --check` asks a manual about that option. The handler still refuses
            # the word as a flag unless the page has it.
            groups[-1].append(word)
            given.setdefault("stray_flags", []).append(word)
        else:
            raise unknown_flag(operation, name)
    return given | _place(operation, positionals, groups)


def _set(given: dict[str, Any], param: Param, attached: str | None, rest: Any) -> None:
    if param.kind == "flag":
        if attached is not None:
            raise UsageError(f"{param.flag} takes no value; leave out ={attached}")
        given[param.name] = True
        return
    value = next(rest, None) if attached is None else attached
    if value is None:
        raise UsageError(f"{param.flag} needs a value; give {param.metavar or 'one'} after it")
    if param.many:
        given.setdefault(param.name, []).append(value)
    elif given.setdefault(param.name, value) != value:
        raise UsageError(f"{param.flag} is given twice; keep one")


def _place(operation: Operation, params: list[Param], groups: list[list[str]]) -> dict[str, Any]:
    placed: dict[str, Any] = {}
    words = list(groups[0])
    for param in params:
        if param.kind == "steps":
            return {param.name: groups if groups != [[]] else None}
        if param.many:
            placed[param.name], words = words, []
        elif words:
            placed[param.name] = words.pop(0)
    if words:
        raise UsageError(
            f"{operation.name} does not take {words[0]!r}; see `cavebrowse {operation.name} --help`"
        )
    return placed
