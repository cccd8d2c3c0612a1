"""`completions`. A shell's script asks us at each Tab, so it never falls behind the table."""

from importlib import resources

from cavebase.steps import ACTIONS
from cavebrowse.operations import OPERATIONS
from cavebrowse.operations.argv import COMMAND
from cavebrowse.operations.model import Call, Operation, Param
from cavebrowse.operations.results import Reply
from cavebrowse.operations.setup import Completions

_SCRIPTS = {"powershell": "ps1"}


def completions(call: Call[Completions]) -> Reply:
    shell, typed = call.args.shell, call.args.command
    if typed:
        return Reply("\n".join(f"{word}\t{about}" for word, about in following(typed[1:]).items()))
    script = resources.files(__package__) / "shells" / f"complete.{_SCRIPTS.get(shell, shell)}"
    return Reply(script.read_text("utf-8").rstrip())


def following(words: list[str]) -> dict[str, str]:
    """What may come next, each with its help. Where nothing is offered, a shell offers files."""
    words = words[words[:1] == ["help"] :]
    offers: dict[str, str] = {}
    for name, operation in OPERATIONS.items():
        parts = name.split()
        if len(words) < len(parts) and words == parts[: len(words)]:
            is_last = len(words) + 1 == len(parts)
            word = parts[len(words)]
            offers[word] = operation.summary if is_last else offers.get(word, "")
    for length in (2, 1):
        if len(words) >= length and (found := OPERATIONS.get(" ".join(words[:length]))):
            return offers | _arguments(found, words[length:])
    return offers


def _arguments(operation: Operation, words: list[str]) -> dict[str, str]:
    params = [param for param in operation.params if not param.hidden]
    flags = {param.flag: param for param in params if not param.positional}
    places = [param for param in params if param.positional]
    awaited: Param | None = None
    placed = 0
    for word in words:
        if awaited:
            awaited = awaited if word == "=" else None  # bash splits --flag=value in three
        elif word in flags:
            awaited = None if flags[word].kind == "flag" else flags[word]
        elif word == "--":
            return {}
        elif word == "--then":
            placed = 0
        elif not word.startswith("--"):
            placed += 1
    if awaited:
        return dict.fromkeys(awaited.choices, "")
    if places and places[-1].name == COMMAND and placed >= len(places):
        return {}  # the rest is another program's
    offers = {flag: param.help for flag, param in flags.items()} | {"--help": "explain this"}
    if places and places[0].kind == "steps":
        actions = ACTIONS if placed < 2 else ()
        return offers | {"--then": "a further step"} | dict.fromkeys(actions, "")
    return offers | dict.fromkeys(places[placed].choices if placed < len(places) else (), "")
