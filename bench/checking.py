"""A blind trial: can a model that knows only an MCP catalog name the cause of ten faults?

The faults are planted in bench/shop, which `make shop DIR=FOLDER` serves. A run is a folder for one
tool. Each task has a server and a browser of its own, from its first call to its answer.

    checking.py prepare RUN URL -- COMMAND...   write catalog.json and tasks.md for this MCP server
    checking.py call RUN TASK TOOL [JSON]       one call; JSON may also come from stdin
    checking.py answer RUN TASK [TEXT]          give the cause, and end the task's browser
    checking.py stop RUN                        end every browser that is left
    checking.py score RUN...
"""

import argparse
import asyncio
import base64
import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from typing import Any

FAULTS = Path(__file__).with_name("shop") / "faults.json"
MOST_CALLS = 3
_CALL_SECONDS = 180
_IDLE_SECONDS = 900
_PIXELS_A_TOKEN = 750  # as Anthropic counts a picture
_TASKS = """\
Users have reported these problems in a web shop, a React application under development. Find the
cause of each, exactly enough that a developer could mend it: the rule, field, header or line.
Use as few calls as you can. Each task starts with a fresh browser, in which no page is open.

"""


def _read(path: Path) -> Any:
    return json.loads(path.read_text("utf-8"))


def _connected(run: Path, folder: Path) -> AbstractAsyncContextManager[Any]:
    from mcp import Client, StdioServerParameters

    program, *args = _read(run / ".server.json")
    folder.mkdir(parents=True, exist_ok=True)
    env = os.environ | {"HOME": str(folder), "CAVEMAN_HOME": str(folder / "caveman")}
    return Client(StdioServerParameters(command=program, args=args, env=env, cwd=folder))


async def prepare(run: Path, url: str, command: list[str]) -> None:
    if "//localhost" in url:
        sys.exit("give the shop as 127.0.0.1; under the name localhost it is the carrier")
    run.mkdir(parents=True, exist_ok=True)
    (run / ".server.json").write_text(json.dumps(command), "utf-8")
    async with _connected(run, run / "logs") as client:
        tools = (await client.list_tools()).tools
    listed = [tool.model_dump(mode="json", by_alias=True, exclude_unset=True) for tool in tools]
    (run / "catalog.json").write_text(json.dumps(listed, separators=(",", ":")), "utf-8")
    tasks = (
        f"- {f['name']} ({url.rstrip('/')}/{f['name']}): {f['symptom']}\n" for f in _read(FAULTS)
    )
    (run / "tasks.md").write_text(_TASKS + "".join(tasks), "utf-8")


async def hold(run: Path, task: str) -> None:
    """Keeps one connection, and takes calls for it on a socket until an empty one comes."""
    folder = run / "logs" / task
    calls: asyncio.Queue[tuple[bytes, asyncio.StreamWriter]] = asyncio.Queue()

    async def heard(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await calls.put((await reader.read(), writer))

    async with _connected(run, folder) as client:
        server = await asyncio.start_unix_server(heard, folder / "socket")
        with suppress(TimeoutError):
            while (next_one := await asyncio.wait_for(calls.get(), _IDLE_SECONDS))[0]:
                given, writer = next_one
                writer.write((await _logged_call(client, folder, *json.loads(given))).encode())
                writer.close()
        server.close()
        (folder / "socket").unlink(missing_ok=True)


async def _logged_call(client: Any, folder: Path, tool: str, arguments: Any) -> str:
    from mcp import MCPError

    from cavebrowse import tokens

    texts, pictures, pictured = [], [], 0
    try:
        result = await asyncio.wait_for(client.call_tool(tool, arguments), _CALL_SECONDS)
    except (MCPError, TimeoutError) as error:
        texts.append(f"error: {str(error) or 'no answer'}")
    else:
        texts += [part.text for part in result.content if part.type == "text"]
        for part in (part for part in result.content if part.type == "image"):
            path = folder / f"{time.time_ns()}.{part.mime_type.rpartition('/')[2]}"
            path.write_bytes(base64.b64decode(part.data))
            pictures.append(f"(an image, saved as {path})")
            pictured += _picture_tokens(path)
    output, given = "\n".join(texts), json.dumps([tool, arguments], separators=(",", ":"))
    counts = {"in": tokens.count(given), "out": tokens.count(output) + pictured}
    with (folder / "calls.jsonl").open("a", encoding="utf-8") as log:
        log.write(json.dumps(counts | {"given": given, "output": output}) + "\n")
    return "\n".join([*texts, *pictures])


def _picture_tokens(path: Path) -> int:
    from PIL import Image

    with Image.open(path) as picture:
        return min(1600, picture.width * picture.height // _PIXELS_A_TOKEN)


def _send(folder: Path, message: bytes) -> str:
    with socket.socket(socket.AF_UNIX) as line:
        line.settimeout(_CALL_SECONDS + 10)
        line.connect(str(folder / "socket"))
        line.sendall(message)
        line.shutdown(socket.SHUT_WR)
        return line.makefile(encoding="utf-8").read() if message else ""


def _folder(run: Path, task: str) -> Path:
    if f"- {task} (" not in (run / "tasks.md").read_text("utf-8"):
        sys.exit(f"there is no task {task!r}; see tasks.md")
    (folder := run / "logs" / task).mkdir(parents=True, exist_ok=True)
    if (folder / "answer.txt").exists():
        sys.exit(f"{task} has been answered already")
    return folder


def call(run: Path, task: str, tool: str, text: str) -> None:
    folder = _folder(run, task)
    try:
        arguments = json.loads(text or "{}")
    except ValueError as error:
        sys.exit(f"the arguments are not JSON ({error}), so no call was made")
    if not (folder / "socket").exists():
        with (folder / "server.log").open("a") as log:
            command = [sys.executable, __file__, "hold", str(run), task]
            holder = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
        deadline = time.monotonic() + _CALL_SECONDS
        while not (folder / "socket").exists():
            if holder.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"the server did not start; see {folder / 'server.log'}")
            time.sleep(0.1)
    print(_send(folder, json.dumps([tool, arguments]).encode()))


def stop(*folders: Path) -> None:
    for folder in folders:
        with suppress(OSError):
            _send(folder, b"")
        (folder / "socket").unlink(missing_ok=True)


def score(run: Path) -> None:
    """An answer passes if it has the key's words. They are printed, so that a reader can judge."""
    from cavebrowse import tokens

    catalog = tokens.count((run / "catalog.json").read_text("utf-8"))
    print(f"| {run.name} | Named | Within {MOST_CALLS} calls | Calls | Tokens read | Written |")
    print("|---|--:|--:|--:|--:|--:|")
    rows, answers = [], []
    for fault in _read(FAULTS):
        log, said = (run / "logs" / fault["name"] / f for f in ("calls.jsonl", "answer.txt"))
        calls = [*map(json.loads, log.read_bytes().splitlines())] if log.exists() else []
        answer = said.read_text("utf-8") if said.exists() else ""
        named = all(re.search(words, answer, re.IGNORECASE) for words in fault["words"])
        read, written = (sum(each[way] for each in calls) for way in ("out", "in"))
        rows.append(
            (int(named), int(named and len(calls) <= MOST_CALLS), len(calls), read, written)
        )
        answers.append(f"{fault['name']}\n  key: {fault['cause']}\n  answer: {answer.strip()}")
        print(f"| {fault['name']} | {' | '.join(map(str, rows[-1]))} |")
    print(f"| All | {' | '.join(str(sum(each)) for each in zip(*rows, strict=True))} |")
    print(f"\nThe catalog adds {catalog} tokens to every turn.\n", *answers, "", sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("command", choices=("prepare", "call", "answer", "stop", "score", "hold"))
    parser.add_argument("run", type=lambda path: Path(path).resolve())
    parser.add_argument("words", nargs="*")
    args = parser.parse_args()
    match args.command, args.words:
        case "prepare", [url, *command] if command:
            asyncio.run(prepare(args.run, url, command))
        case "call", [task, tool, *given]:
            call(args.run, task, tool, " ".join(given) or sys.stdin.read().strip())
        case "answer", [task, *given]:
            folder = _folder(args.run, task)
            (folder / "answer.txt").write_text(" ".join(given) or sys.stdin.read(), "utf-8")
            stop(folder)
        case "stop", []:
            stop(*(each.parent for each in args.run.glob("logs/*/socket")))
        case "score", others:
            for run in (args.run, *map(Path, others)):
                score(run)
        case "hold", [task]:
            asyncio.run(hold(args.run, task))
        case _:
            parser.error(f"these are not the words of {args.command}")


if __name__ == "__main__":
    main()
