"""How one agent is told where its model and our tools are."""

import os
from importlib.resources import files
from typing import Any

import msgspec


class Address(msgspec.Struct, forbid_unknown_fields=True):
    path: str = ""  # what the agent expects a provider's address to end with
    variables: list[str] = []  # the strongest first
    setting: str = ""  # dotted
    may_load_dotenv: bool = False


class Profile(msgspec.Struct, forbid_unknown_fields=True):
    addresses: dict[str, Address]
    gateways: str  # the module that finds the addresses that it would use without us
    hint: str  # for when no request arrives
    tools_hint: str = ""  # for when requests arrive without our tools
    recovery: str = ""
    defaults: dict[str, str] = {}  # variables, unless the user has set them
    tool_args: list[str] = []
    tool_settings: dict[str, Any] = {}
    # Settings travel as `FLAG key=value`, as JSON in a variable, or in a file that one names.
    settings_flag: str = ""
    settings_variable: str = ""
    settings_file_variable: str = ""
    unless_files: list[str] = []


def profile_of(program: str) -> Profile:
    known = {file.name: file for file in files(__package__).joinpath("profiles").iterdir()}
    file = known.get(os.path.basename(program) + ".toml", known["any.toml"])
    return msgspec.toml.decode(file.read_bytes(), type=Profile)
