"""Aider's .env files, settings and flags all overwrite its variables, so we need read none."""

from collections.abc import Mapping

from cavebrowse.agents.wrap.gateways import from_environment
from cavebrowse.agents.wrap.profile import Address
from cavebrowse.operations.proxy import AgentCall


def find(addresses: Mapping[str, Address], call: AgentCall) -> dict[str, str]:
    found: dict[str, str] = {}
    for address in addresses.values():
        # Only the weakest, since a stronger one would hide an address that those sources give.
        found |= from_environment(address.variables, call.env) or {address.variables[-1]: ""}
    return found
