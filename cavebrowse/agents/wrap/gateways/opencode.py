"""OpenCode and Kilo merge a dozen files with settings from servers, so we ask for the result."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from cavebase.errors import CaveError
from cavebrowse.agents.hosts.places import own_directory
from cavebrowse.agents.wrap import gateways
from cavebrowse.agents.wrap.profile import Address
from cavebrowse.operations.proxy import AgentCall
from cavebrowse.proxy.routes import PROVIDERS, checked

_KEYS = {
    "anthropic": ["ANTHROPIC_API_KEY"],
    "openai": ["OPENAI_API_KEY"],
    "google": ["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"],
}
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
    configs = _configs(call, next(iter(addresses)))
    found = {}
    for provider, address in in_use(addresses, call, configs).items():
        urls = {_own(provider, address, config, call) for config in configs}
        if len(urls) > 1:
            raise gateways.unclear(provider, "a folder among its arguments has another address")
        found[address.setting] = urls.pop()
    return found


def in_use(
    addresses: Mapping[str, Address], call: AgentCall, configs: list[_Config] | None = None
) -> dict[str, Address]:
    """It lists every model of a provider that has an address, so one with no key gets none."""
    if configs is None:
        try:
            configs = _configs(call, "")
        except CaveError:
            return dict(addresses)
    known = {name for config in configs for name in config.provider}
    known |= {name for name, keys in _KEYS.items() if any(map(call.env.get, keys))}
    stored = gateways.text_of(Path(own_directory(_name(call), call), "auth.json"))
    with suppress(msgspec.DecodeError):
        logins = call.env.get(f"{_name(call).upper()}_AUTH_CONTENT") or stored
        known |= msgspec.json.decode(logins, type=dict[str, msgspec.Raw]).keys()
    return {name: each for name, each in addresses.items() if each.setting.split(".")[1] in known}


def _configs(call: AgentCall, provider: str) -> list[_Config]:
    return [_config_in(folder, call, provider) for folder in _folders(call)]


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
    pure = ["--pure"] * ("--pure" in gateways.options_in(call.args.command))
    status, output = gateways.asked(call, ["debug", "config", *pure], folder)
    with suppress(msgspec.DecodeError):
        if status == 0:
            return msgspec.json.decode(output, type=_Config)
    raise gateways.unclear(provider, f"`{_name(call)} debug config` gave no settings")


def _name(call: AgentCall) -> str:
    return os.path.basename(call.args.command[0])
