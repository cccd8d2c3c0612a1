"""How many turns and tokens a model needs for tasks in applications that it has never seen.

A run is a folder with `tasks.json`: a list of objects with a `name`, a start `url`, an
`instruction`, and a `check`, which is a shell command that exits 0 if the task was done. The model
gets a tool's guide and the tasks, and takes every turn through `turn`, which logs it:

    first_try.py turn RUN TASK <<'END'     shell commands, in a browser session of the task's own
    first_try.py turn RUN TASK --mcp URL   one JSON object a line, with a `tool` and its `arguments`
    first_try.py score RUN...
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from cavebrowse import tokens

_TURN_SECONDS = 180


def in_a_shell(script: str, folder: Path) -> str:
    session = f"{folder.parent.name}-{folder.name}"
    env = os.environ | {"CAVEMAN_HOME": str(folder), "AGENT_BROWSER_SESSION": session}
    # Output goes to a file, since a browser's daemon would hold a pipe open.
    with (folder / "output").open("w+", encoding="utf-8", errors="replace") as output:
        try:
            subprocess.run(
                ["bash", "-c", script],
                cwd=folder,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=_TURN_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            output.write(f"(stopped after {_TURN_SECONDS} s)\n")
        output.seek(0)
        return output.read()


async def through_mcp(calls: str, url: str) -> str:
    import httpx2
    from mcp import Client, types
    from mcp.client.streamable_http import streamable_http_client

    headers = {"Authorization": f"Bearer {os.environ['CAVEMAN_SERVE_TOKEN']}"}
    said = []
    async with (
        httpx2.AsyncClient(headers=headers, timeout=_TURN_SECONDS) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        for call in map(json.loads, filter(str.strip, calls.splitlines())):
            result = await client.call_tool(call["tool"], call["arguments"])
            said += [part.text for part in result.content if isinstance(part, types.TextContent)]
    return "\n".join(said) + "\n"


def turn(run: Path, task: str, mcp: str | None) -> None:
    (folder := run / task).mkdir(exist_ok=True)
    given = sys.stdin.read()
    output = (
        asyncio.run(through_mcp(given, f"{mcp}?session={task}"))
        if mcp
        else in_a_shell(given, folder)
    )
    entry = {
        "in": tokens.count(given),
        "out": tokens.count(output),
        "given": given,
        "output": output,
    }
    with (folder / "turns.jsonl").open("a", encoding="utf-8") as log:
        log.write(json.dumps(entry) + "\n")
    print(output, end="")


def score(run: Path) -> None:
    print(f"| {run.name} | Passed | Turns | Tokens read | Tokens written |\n|---|--:|--:|--:|--:|")
    rows = []
    for task in json.loads((run / "tasks.json").read_text("utf-8")):
        log = run / task["name"] / "turns.jsonl"
        turns: list[Any] = [*map(json.loads, log.read_bytes().splitlines())] if log.exists() else []
        check = subprocess.run(
            task["check"], shell=True, capture_output=True, timeout=60, check=False
        )
        read, written = (sum(each[way] for each in turns) for way in ("out", "in"))
        rows.append((int(check.returncode == 0), len(turns), read, written))
        print(f"| {task['name']} | {' | '.join(map(str, rows[-1]))} |")
    print(f"| All {len(rows)} | {' | '.join(str(sum(each)) for each in zip(*rows, strict=True))} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    taking = commands.add_parser("turn")
    taking.add_argument("run", type=Path)
    taking.add_argument("task")
    taking.add_argument("--mcp", metavar="URL", help="of `cavebrowse serve`")
    commands.add_parser("score").add_argument("runs", type=Path, nargs="+")
    args = parser.parse_args()
    if args.command == "turn":
        turn(args.run.resolve(), args.task, args.mcp)
    else:
        for run in args.runs:
            score(run)


if __name__ == "__main__":
    main()
