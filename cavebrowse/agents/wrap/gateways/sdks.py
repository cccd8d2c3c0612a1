"""A program that reads the SDKs' variables. It may have weaker sources, which ours would hide."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from cavebrowse.agents.wrap import gateways
from cavebrowse.agents.wrap.profile import Address
from cavebrowse.operations.proxy import AgentCall
from cavebrowse.proxy.routes import PROVIDERS


def find(addresses: Mapping[str, Address], call: AgentCall) -> dict[str, str]:
    found: dict[str, str] = {}
    for provider, address in addresses.items():
        # Programs differ on which variable they read, so each keeps an upstream of its own.
        given = gateways.from_environment(address.variables, call.env)
        for file, url in () if given else _other_addresses(provider, address, call):
            if url and str(url).rstrip("/") != PROVIDERS[provider] + address.path:
                raise gateways.unclear(provider, f"it may or may not use the address in {file}")
        found |= given or dict.fromkeys(address.variables, "")
    return found


def _other_addresses(
    provider: str, address: Address, call: AgentCall
) -> Iterator[tuple[Path, object]]:
    if address.may_load_dotenv:
        for file in _dotenv_files(call):
            yield from ((file, gateways.dotenv_value(file, name)) for name in address.variables)
    has_key = call.env.get("ANTHROPIC_API_KEY") or call.env.get("ANTHROPIC_AUTH_TOKEN")
    if provider == "anthropic" and not has_key:
        folder = Path(call.path(call.env.get("ANTHROPIC_CONFIG_DIR") or "~/.config/anthropic"))
        name = call.env.get("ANTHROPIC_PROFILE") or gateways.text_of(folder / "active_config")
        profile = folder / "configs" / f"{name.strip() or 'default'}.json"
        yield profile, gateways.setting(profile, ["base_url"], provider)


def _dotenv_files(call: AgentCall) -> Iterator[Path]:
    for name in gateways.flag_values(call.args.command, "--env-file"):
        yield Path(call.path(name))
    for folder in (Path(call.cwd), *Path(call.cwd).parents, Path(call.path("~"))):
        for name in (".env", ".env.local", ".env.development", ".env.production", ".gemini/.env"):
            yield folder / name
