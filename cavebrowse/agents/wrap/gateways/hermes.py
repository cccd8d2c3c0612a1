"""Hermes lets its own .env and settings overrule its variables, so we need read no address."""

from collections.abc import Mapping
from pathlib import Path

from cavebrowse.agents.hosts.places import own_directory
from cavebrowse.agents.wrap import gateways
from cavebrowse.agents.wrap.profile import Address
from cavebrowse.operations.proxy import AgentCall

_SIGN_INS = ("ANTHROPIC_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN")


def find(addresses: Mapping[str, Address], call: AgentCall) -> dict[str, str]:
    file = Path(own_directory("hermes", call), ".env")
    # To any address but Anthropic's it would send a subscription's token as if it were a key.
    is_signed_in = any(
        call.env.get(name) or gateways.dotenv_value(file, name) for name in _SIGN_INS
    )
    found: dict[str, str] = {}
    for provider, address in addresses.items():
        given = gateways.from_environment(address.variables, call.env)
        is_assumed = provider == "anthropic" and not is_signed_in
        found |= given or dict.fromkeys(address.variables * is_assumed, "")
    return found
