"""Tells the commands that print much, end by themselves and ask nothing."""

import os
import re
import shlex

_ALWAYS = frozenset(
    """pytest unittest tox nox mypy pyright flake8 pylint ruff jest mocha eslint tsc stylelint
    rspec rubocop phpunit phpstan golangci-lint shellcheck ctest ninja""".split()
)
_NODE = "test install ci build lint typecheck"
_SUBCOMMANDS = {
    "npm": _NODE,
    "pnpm": _NODE,
    "yarn": _NODE,
    "bun": "test install",
    "cargo": "test build check clippy nextest",
    "go": "test build vet",
    "dotnet": "test build restore",
    "swift": "test build",
    "pip": "install",
    "pip3": "install",
    "uv": "sync",
    "poetry": "install",
    "bundle": "install",
    "composer": "install",
    "vitest": "run",
    "playwright": "test",
    "vite": "build",
    "next": "build",
    "docker": "build",
    "cmake": "--build",
}
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")
_SCRIPT = re.compile(r"(?:test|build|lint|typecheck|check)(?:[:-][\w:-]+)?")
# These run every target that is named, and any other target may be a server or a prompt.
_BUILDERS = ("make", "mvn", "mvnw", "gradle", "gradlew")
_TARGETS = frozenset(
    "all test tests check build lint clean compile package verify assemble".split()
)
_LAUNCHERS = (
    *(["python", "-m"], ["uv", "run"], ["poetry", "run"], ["bundle", "exec"], ["pnpm", "exec"]),
    *(["npx"], ["uv"]),
)
_SHELL_SYNTAX = re.compile(r"[|&;<>`$(){}#!\\\x00-\x1f\x7f]")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=.*")
_STAYS_OR_ASKS = re.compile(
    r"-[a-z]*[wi]|-it|-f|-t|--(?:watch\w*|interactive|pdb\w*|trace|ui|debug\w*|inspect\S*|init"
    r"|looponfail|continuous|headed|stdin\S*|help|version)(?:[=-].*)?|server?|(?:.*:)?(?:watch|ui|dev|debug)"
    r"(?::.*)?",
    re.IGNORECASE,
)
# Output in these forms is meant to be read whole.
_FOR_A_PARSER = re.compile(r"(?:--?|.*=)(?:json|xml|sarif)|json|--diff")


def program_of(command: str) -> str | None:
    """The noisy program, if `command` is one plain call of it."""
    if _SHELL_SYNTAX.search(command):
        return None
    try:
        words = _unwrapped(shlex.split(command))
    except ValueError:
        return None
    if not words or any(_STAYS_OR_ASKS.fullmatch(w) or _FOR_A_PARSER.fullmatch(w) for w in words):
        return None
    return words[0] if _is_noisy(words[0], words[1:]) else None


def _unwrapped(words: list[str]) -> list[str]:
    while words and _ASSIGNMENT.fullmatch(words[0]):
        words = words[1:]
    if not words:
        return []
    words = [re.sub(r"^python[\d.]*$", "python", os.path.basename(words[0])), *words[1:]]
    if words[:2] != ["uv", "sync"]:
        for launcher in _LAUNCHERS:
            if words[: len(launcher)] == launcher:
                return _unwrapped(words[len(launcher) :])
    return words


def _is_noisy(program: str, arguments: list[str]) -> bool:
    if program in _BUILDERS:
        named = [word for word in arguments if not re.fullmatch(r"-.*|\d+|\w+=.*", word)]
        return _TARGETS.issuperset(named)
    if program in _SCRIPT_RUNNERS and arguments[:1] == ["run"]:
        return bool(arguments[1:] and _SCRIPT.fullmatch(arguments[1]))
    subcommands = _SUBCOMMANDS.get(program, "").split()
    return program in _ALWAYS or bool(arguments and arguments[0] in subcommands)
