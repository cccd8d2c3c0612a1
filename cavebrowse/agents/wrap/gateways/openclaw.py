"""OpenClaw's settings are JSON5 with includes, so we ask it for them."""

from collections.abc import Mapping

import msgspec

from cavebrowse.agents.wrap import gateways
from cavebrowse.agents.wrap.profile import Address
from cavebrowse.operations.proxy import AgentCall
from cavebrowse.proxy.routes import checked


class _Model(msgspec.Struct, rename="camel"):
    base_url: str = ""


class _Provider(_Model):
    models: list[_Model] = []


def find(addresses: Mapping[str, Address], call: AgentCall) -> dict[str, str]:
    options = gateways.options_in(call.args.command)
    if {"--profile", "--dev", "--config"} & {word.partition("=")[0] for word in options}:
        return {}  # these choose other settings than the ones that we would include
    providers = _providers(call, next(iter(addresses)))
    found = {}
    for provider, address in addresses.items():
        entry = providers.get(address.setting.split(".")[2], _Provider())
        if any(model.base_url for model in entry.models):
            raise gateways.unclear(provider, "its settings give some models their own baseUrl")
        found[address.setting] = entry.base_url and checked(entry.base_url, address.setting)
    return found


def _providers(call: AgentCall, provider: str) -> dict[str, _Provider]:
    status, output = gateways.asked(call, ["config", "get", "models.providers", "--json"], call.cwd)
    try:
        if status == 0:
            return msgspec.json.decode(output, type=dict[str, _Provider])
    except msgspec.DecodeError:
        pass
    if status and b"unset" in output:
        return {}
    raise gateways.unclear(provider, "`openclaw config get models.providers` gave no settings")
