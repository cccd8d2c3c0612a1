"""Pi takes a provider's address from models.json. Our extension checks it against the real one."""

from collections.abc import Mapping
from pathlib import Path

from cavebrowse.agents.hosts.places import own_directory
from cavebrowse.agents.wrap import gateways
from cavebrowse.agents.wrap.profile import Address
from cavebrowse.operations.proxy import AgentCall
from cavebrowse.proxy.routes import checked


def find(addresses: Mapping[str, Address], call: AgentCall) -> dict[str, str]:
    named = gateways.flag_values(call.args.command, "--agent-dir")
    file = Path(call.path(named[-1]) if named else own_directory("pi", call), "models.json")
    found = {}
    for provider, address in addresses.items():
        url = gateways.setting(file, address.setting.split("."), provider)
        found[address.setting] = checked(str(url), f"{address.setting} in {file}") if url else ""
    return found
