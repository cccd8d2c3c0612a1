"""Tells what kind of cost a tool's result is, and what to do about each kind."""

import os
import re
from typing import NamedTuple

from cavebrowse.agents.hooks.noisy import program_of
from cavebrowse.agents.learn.events import Result


class Kind(NamedTuple):
    name: str
    title: str  # with a place for the subject
    fix: str
    nature: str = "reducible"  # Caveman's `class`


OUTPUT = Kind("output", "Output of {}", "run it as `cavebrowse shrink -- COMMAND`")
RESULT = Kind("result", "Results of {}", "ask it for less, or put `cavebrowse proxy` in between")
READ = Kind("read", "Large {}", "read a range of lines, or `cavebrowse compress FILE --query Q`")
REPEAT = Kind(
    "repeat",
    "Repeated reads of {}",
    "tell the agent not to read an unchanged file again, which saves all of these",
    "behavioral",
)
BROWSER = Kind(
    "browser",
    "Browser snapshots by {}",
    "ask for the part that is needed, with `cavebrowse snapshot URL QUERY`",
)
MEMORY = Kind(
    "memory", "Memory file {}", "shorten it with `cavebrowse compress-file`", "recurring_context"
)
CATALOG = Kind(
    "catalog",
    "Tool catalogs in {}",
    "turn off unused MCP servers, or shorten the list with `cavebrowse catalog`",
    "recurring_context",
)

_READING_TOOLS = frozenset("read read_file read_many_files view".split())
_PRINTS_A_FILE = re.compile(r"(?:cat|head|tail|nl|sed -n) (?:[^|;&<>]* )?([^\s|;&<>]+)")
_BROWSER_TOOL = re.compile(r"browser|playwright|puppeteer|chrome|take_snapshot", re.IGNORECASE)
_BROWSER_PROGRAMS = ("agent-browser", "playwright-cli", "browser-use", "caveman-browse")
_PREPARATION = re.compile(r"\s*(?:cd [^;&]+(?:&&|;)\s*|set -o pipefail;\s*|\w+=\S*\s+)*")


def file_read_by(result: Result) -> str | None:
    if result.tool.lower() in _READING_TOOLS:
        return result.target or "several files"
    found = _PRINTS_A_FILE.fullmatch(_main_part(result.command)[:1000])
    return found[1].strip("'\"") if found else None


def classify(result: Result) -> tuple[Kind, str]:
    """The kind, and the subject under which results of that kind are added up."""
    if file_read_by(result):
        return READ, "file reads"
    if not result.command:
        return BROWSER if _BROWSER_TOOL.search(result.tool) else RESULT, result.tool
    command = _main_part(result.command)
    program = program_of(command) or os.path.basename((command.split() or ["a shell"])[0])
    return BROWSER if program in _BROWSER_PROGRAMS else OUTPUT, program


def _main_part(command: str) -> str:
    return _PREPARATION.sub("", command, count=1).strip()
