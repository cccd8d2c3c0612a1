"""Where an agent would send its requests without us. Its key must go there and nowhere else.

Each module has a `find(addresses, call)`. It returns the variables and settings that we may point
at the proxy, each with the address that it stands for, or "" for the provider's own. It reads only
the sources that ours would displace: a stronger one takes the request past the proxy by itself.
A module may also have an `in_use(addresses, call)`, which picks those that --upstream URL is for.
"""

import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from shutil import which
from typing import Any

from cavebase.errors import UsageError
from cavebrowse.agents.hosts.settings import Settings
from cavebrowse.engine.child import cannot_start
from cavebrowse.operations.proxy import AgentCall
from cavebrowse.proxy.routes import checked

_SECONDS = 60


def unclear(provider: str, why: str) -> UsageError:
    return UsageError(
        f"cannot tell where the agent's requests would go: {why}; "
        f"give the address as --upstream {provider}=URL"
    )


def from_environment(names: Sequence[str], env: Mapping[str, str]) -> dict[str, str]:
    return {name: checked(env[name], name) for name in names if env.get(name)}


def text_of(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    except OSError:
        return ""  # nor can the agent read it


def setting(file: Path, keys: Sequence[str], provider: str) -> Any:
    try:
        return Settings(text_of(file), file.name).get(keys)
    except ValueError as error:
        raise unclear(provider, f"{file} cannot be read ({error})") from None


def dotenv_value(file: Path, name: str) -> str:
    gap = r"[^\S\n]*"
    assignment = rf"""^{gap}(?:export{gap})?{name}{gap}[=:]{gap}["'`]?{gap}([^\s"'`#]*)"""
    return str(["", *re.findall(assignment, text_of(file), re.MULTILINE)][-1])


def asked(call: AgentCall, words: Sequence[str], folder: str) -> tuple[int, bytes]:
    """The status and output of the agent's own program."""
    program = call.args.command[0]
    if not (path := which(program)):
        raise cannot_start(program, FileNotFoundError("not found"))
    # A file, because a plugin's child could hold a pipe open.
    with tempfile.TemporaryFile() as output:
        try:
            done = subprocess.run(
                [Path(path).absolute(), *words],
                cwd=folder,
                env={**call.env, "PWD": folder},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS,
            )
        except (OSError, subprocess.SubprocessError):
            return 1, b""
        output.seek(0)
        return done.returncode, output.read()


def options_in(command: Sequence[str]) -> Sequence[str]:
    return command[1 : command.index("--")] if "--" in command else command[1:]


def flag_values(command: Sequence[str], long: str, short: str = "") -> list[str]:
    """Of `--long X`, `--long=X`, `-s X` and `-sX`."""
    values, words = [], iter(options_in(command))
    for word in words:
        if word in (long, short or long):
            values.append(next(words, ""))
        elif word.startswith(long + "="):
            values.append(word.partition("=")[2])
        elif short and word.startswith(short):
            values.append(word.removeprefix(short).removeprefix("="))
    return values
