"""How one agent is told where its model and our tools are."""

import os
from importlib.resources import files
from typing import Any

import msgspec


class Address(msgspec.Struct, forbid_unknown_fields=True):
    path: str = ""  # what the agent expects a provider's address to end with
    variables: list[str] = []  # the strongest first
    setting: str = ""  # dotted
    upstream_setting: str = ""  # for an agent that can check where the proxy would send requests
    may_load_dotenv: bool = False
    needs: list[str] = []  # variables without which it is left alone, unless --upstream names it


class Profile(msgspec.Struct, forbid_unknown_fields=True):
    addresses: dict[str, Address]
    gateways: str  # the module that finds the addresses that it would use without us
    hint: str  # for when no request arrives
    tools_hint: str = ""  # for when requests arrive without our tools
    host: str = ""  # its name for `mcp install`, if it gets our MCP server
    preparing: str = ""  # the module that gives it its settings, if no flag or variable can
    recovery: str = ""
    defaults: dict[str, str] = {}  # variables, unless the user has set them
    tool_args: list[str] = []
    tool_settings: dict[str, Any] = {}
    # Settings travel as `FLAG key=value`, or as JSON in a variable.
    settings_flag: str = ""
    settings_variable: str = ""


def profile_of(program: str) -> Profile:
    known = {file.name: file for file in files(__package__).joinpath("profiles").iterdir()}
    file = known.get(os.path.basename(program) + ".toml", known["any.toml"])
    return msgspec.toml.decode(file.read_bytes(), type=Profile)
