"""Our entry in a host's settings: how the host spells it, and what the server then gets."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from cavebrowse.agents.hosts.places import Host
from cavebrowse.agents.hosts.settings import Settings

NAME = "cavebrowse"
# What --headed, --cdp auto and the keyring need of the desktop session.
_OF_THE_SESSION = (
    *("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"),
    "DBUS_SESSION_BUS_ADDRESS",
)
_SECRET = re.compile(r"CAVEMAN_SECRET_\w+", re.ASCII)
_REFERENCE = re.compile(r"\$(\w+)|\$\{(\w+)(?::-([^}]*))?\}")


class Server(NamedTuple):
    command: list[str]
    env: dict[str, str]
    is_enabled: bool


def place(host: Host) -> tuple[str, ...]:
    return (*host.key.split("."), NAME)


def needed_names(env: Mapping[str, str]) -> list[str]:
    """Variables that must reach the server. Only their names may be written down."""
    return [*_OF_THE_SESSION, *sorted(filter(_SECRET.fullmatch, env))]


def enter(
    settings: Settings, host: Host, command: list[str], values: dict[str, str], names: list[str]
) -> None:
    """What the user has added to an earlier entry stays."""
    at = place(host)
    program = {"command": command} if host.joins else {"command": command[0], "args": command[1:]}
    entry = settings.get(at)
    if entry is not None and settings.get((*at, "command")) is None:
        raise ValueError(f"its {NAME} is not a local server")
    withheld = [name for name in names if host.withholds(name)]
    if host.passing == "list":
        listed = settings.get((*at, "env_vars")) or []
        if not isinstance(listed, list):
            raise ValueError("its env_vars is not a list")
        program["env_vars"] = [*listed, *(name for name in withheld if name not in listed)]
    elif host.passing:
        given = settings.get((*at, host.env_key)) or {}
        or_empty = ":-" * (host.passing == "reference")
        values = values | {name: f"${{{name}{or_empty}}}" for name in withheld if name not in given}
    if entry is None:
        settings.put(at, {**host.defaults, **program, **({host.env_key: values} if values else {})})
    for key, value in program.items():
        settings.put((*at, key), value)
    for key, default in host.defaults.items():
        if settings.get((*at, key)) is None:
            settings.put((*at, key), default)
    for name, text in values.items():
        settings.put((*at, host.env_key, name), text)


def entry_in(file: str, host: Host) -> Any:
    """None if there is none. A file that cannot be read is an OSError or a ValueError."""
    if not Path(file).is_file():
        return None
    return Settings(Path(file).read_text("utf-8-sig"), file, host.syntax).get(place(host))


def server_of(entry: Any, host: Host, env: Mapping[str, str]) -> Server:
    """As the host would start it from `env`. A malformed entry is a ValueError."""

    def expanded(found: re.Match[str]) -> str:
        return env.get(found[1] or found[2]) or found[3] or ""

    try:
        command = entry["command"] if host.joins else [entry["command"], *entry.get("args", [])]
        named = entry.get("env_vars", []) if host.passing == "list" else []
        kept = {
            name: text for name, text in env.items() if name in named or not host.withholds(name)
        }
        expands = host.passing in ("reference", "placeholder")
        for name, text in entry.get(host.env_key, {}).items():
            kept[name] = _REFERENCE.sub(expanded, text) if expands else text
        if not (isinstance(command, list) and command):
            raise TypeError
        "".join([*command, *kept.values()])
    except (LookupError, TypeError, AttributeError):
        raise ValueError("it is not a command with arguments and variables") from None
    return Server(command, kept, entry.get("enabled") is not False)
