"""OpenCode merges a dozen files with settings from servers, so we ask it for the result."""

import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from shutil import which

import msgspec

from cavebrowse.agents.wrap import gateways
from cavebrowse.agents.wrap.profile import Address
from cavebrowse.engine.child import cannot_start
from cavebrowse.operations.proxy import AgentCall
from cavebrowse.proxy.routes import PROVIDERS, checked

_SECONDS = 60
_VARIABLES = {"anthropic": ["ANTHROPIC_BASE_URL"], "openai": ["OPENAI_BASE_URL"], "gemini": []}


class _Options(msgspec.Struct):
    base_url: str = msgspec.field(default="", name="baseURL")


class _Model(msgspec.Struct):
    provider: dict[str, object] = {}


class _Provider(msgspec.Struct):
    options: _Options = msgspec.field(default_factory=_Options)
    api: str = ""
    models: dict[str, _Model] = {}


class _Config(msgspec.Struct):
    provider: dict[str, _Provider] = {}


def find(addresses: Mapping[str, Address], call: AgentCall) -> dict[str, str]:
    configs = [_config_in(folder, call, next(iter(addresses))) for folder in _folders(call)]
    found = {}
    for provider, address in addresses.items():
        urls = {_own(provider, address, config, call) for config in configs}
        if len(urls) > 1:
            raise gateways.unclear(provider, "a folder among its arguments has another address")
        found[address.setting] = urls.pop()
    return found


def _own(provider: str, address: Address, config: _Config, call: AgentCall) -> str:
    entry = config.provider.get(address.setting.split(".")[1], _Provider())
    if entry.options.base_url:
        url = checked(entry.options.base_url, address.setting)
    elif entry.api or any(model.provider.get("api") for model in entry.models.values()):
        raise gateways.unclear(provider, "its settings give some models an address under api")
    else:
        url = next(iter(gateways.from_environment(_VARIABLES[provider], call.env).values()), "")
    return "" if url == PROVIDERS["anthropic"] else url  # to this one alone it adds /v1


def _folders(call: AgentCall) -> set[str]:
    """Those that it may work in. Outside `run`, any argument may be the project's folder."""
    options = gateways.options_in(call.args.command)
    named = gateways.flag_values(call.args.command, "--dir")[-1:]
    guessed = [".", *(() if "run" in options else options)]
    return set(filter(os.path.isdir, map(call.path, named or guessed))) or {call.cwd}


def _config_in(folder: str, call: AgentCall, provider: str) -> _Config:
    program = call.args.command[0]
    if not (path := which(program)):
        raise cannot_start(program, FileNotFoundError("not found"))
    pure = ["--pure"] * ("--pure" in gateways.options_in(call.args.command))
    # A file, because a plugin's child could hold a pipe open.
    with tempfile.TemporaryFile() as output:
        try:
            subprocess.run(
                [Path(path).absolute(), "debug", "config", *pure],
                cwd=folder,
                env={**call.env, "PWD": folder},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS,
                check=True,
            )
            output.seek(0)
            return msgspec.json.decode(output.read(), type=_Config)
        except (OSError, subprocess.SubprocessError, msgspec.DecodeError):
            raise gateways.unclear(provider, "`opencode debug config` gave no settings") from None
