"""Each host's records as events. A record of another shape raises, and is counted as broken."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from cavebrowse.agents.learn.events import (
    Catalog,
    Compaction,
    Directory,
    Event,
    Memory,
    Result,
    Turn,
)

Record = dict[str, Any]

_SHELLS = frozenset("bash shell shell_command exec_command run_shell_command".split())
_TARGET_KEYS = ("file_path", "filePath", "absolute_path", "path", "url")
_SCRIPTED_CALL = re.compile(r"\btools\.(\w+)\(")
_SCRIPTED_COMMAND = re.compile(r"""\bcmd["']?\s*:\s*(["'`])((?:\\.|(?!\1)[^\\])*+)\1""", re.DOTALL)
_AGENTS_FILE = re.compile(
    r"# AGENTS\.md instructions for ([^\n]+)\n+<INSTRUCTIONS>\n(.*)</INSTRUCTIONS>", re.DOTALL
)


class Format:
    """One for each transcript, as a result comes some records after its call."""

    def __init__(self) -> None:
        self._calls: dict[str, tuple[str, Any]] = {}

    def events(self, record: Record) -> Iterator[Event]:
        raise NotImplementedError

    def _answer(self, call_id: str, content: Any) -> Result:
        return _result(call_id, *self._calls.pop(call_id, ("an unknown tool", {})), content)


class ClaudeCode(Format):
    def events(self, record: Record) -> Iterator[Event]:
        if record.get("subtype") == "compact_boundary":
            yield Compaction()
        if record.get("type") not in ("user", "assistant"):
            return
        yield from _directory(record.get("cwd"))
        message = record["message"]
        if record["type"] == "assistant":
            yield Turn(str(message.get("id") or ""))
        for block in [] if isinstance(message["content"], str) else message["content"]:
            if block["type"] == "tool_use":
                self._calls[block["id"]] = block["name"], block.get("input")
            elif block["type"] == "tool_result":
                yield self._answer(block["tool_use_id"], block.get("content"))


class Codex(Format):
    def events(self, record: Record) -> Iterator[Event]:
        item = record.get("payload", record)  # the first versions had no envelope
        kind = item.get("type") or record.get("type") or ""
        if kind == "session_meta":
            yield from _directory(item.get("cwd"))
            yield from _catalog(item.get("dynamic_tools"))
        elif kind == "compacted":
            yield Compaction()
        elif kind == "token_count" and item.get("info"):
            yield Turn(json.dumps(item["info"]))  # a count may be reported twice
        elif kind == "message" and item["role"] == "user":
            for part in item["content"]:
                if found := _AGENTS_FILE.match(part.get("text", "")):
                    yield Memory(os.path.join(found[1], "AGENTS.md"), found[2])
        elif kind in ("function_call", "custom_tool_call"):
            self._calls[item["call_id"]] = _through_a_script(item) or (
                item["name"],
                _decoded(item.get("arguments")),
            )
        elif kind == "local_shell_call":
            self._calls[item["call_id"]] = "shell", item["action"]
        elif kind in ("function_call_output", "custom_tool_call_output"):
            wrapped = _decoded(item["output"])
            is_wrapped = isinstance(wrapped, dict) and wrapped.keys() == {"output", "metadata"}
            yield self._answer(item["call_id"], (wrapped if is_wrapped else item)["output"])
        elif kind == "tool_search_output":
            yield from _catalog(item.get("tools"))


class Gemini(Format):
    def events(self, record: Record) -> Iterator[Event]:
        if record.get("type") == "gemini":
            yield Turn(str(record.get("id") or ""))
        for call in record.get("toolCalls") or []:
            if call.get("result"):
                yield _result(call["id"], call["name"], call.get("args"), call["result"])


class Opencode(Format):
    """Its records are messages and their parts."""

    def events(self, record: Record) -> Iterator[Event]:
        if record.get("role") == "assistant":
            yield from _directory(record.get("path", {}).get("cwd"))
            yield Turn("")
        elif record.get("type") == "compaction":
            yield Compaction()
        elif record.get("type") == "tool":
            state = record["state"]
            content = state.get("output") or state.get("error")
            yield _result(record["callID"], record["tool"], state.get("input"), content)


def _through_a_script(call: Record) -> tuple[str, Any] | None:
    """Codex's `exec` runs JavaScript, and its output belongs to the first tool that this calls."""
    found = _SCRIPTED_CALL.search(call.get("input") or "") if call["name"] == "exec" else None
    if not found:
        return None
    command = _SCRIPTED_COMMAND.search(found.string, found.end())
    return found[1], {"cmd": re.sub(r"\\(\W)", r"\1", command[2]) if command else ""}


def _result(call_id: object, tool: str, arguments: Any, content: Any) -> Result:
    given = arguments if isinstance(arguments, dict) else {}
    command = (given.get("command") or given.get("cmd")) if tool.lower() in _SHELLS else ""
    if isinstance(command, list):
        command = command[2] if command[1:2] in (["-lc"], ["-c"]) else shlex.join(command)
    target = next((given[key] for key in _TARGET_KEYS if given.get(key)), "")
    return Result(str(call_id), tool, _text(content), str(command or ""), str(target))


def _text(content: Any) -> str:
    """Images have no text, and are not counted."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text, content)))
    if not isinstance(content, dict):
        return content if isinstance(content, str) else ""
    if "functionResponse" in content:
        response = content["functionResponse"].get("response") or {}
        return _text(response.get("output") or response.get("error")) or json.dumps(response)
    return _text(content.get("text") or content.get("content"))


def _decoded(value: Any) -> Any:
    with suppress(ValueError, TypeError):
        return json.loads(value)
    return value


def _directory(path: object) -> list[Event]:
    return [Directory(path)] if isinstance(path, str) else []


def _catalog(tools: Any) -> list[Event]:
    return [Catalog(json.dumps(tools, ensure_ascii=False, separators=(",", ":")))] if tools else []
