"""Codex takes its address from settings alone: never from a variable, nor from a project's file."""

import base64
import json
from collections.abc import Mapping
from pathlib import Path

from cavebrowse.agents.hosts.places import own_directory
from cavebrowse.agents.wrap import gateways
from cavebrowse.agents.wrap.profile import Address
from cavebrowse.operations.proxy import AgentCall
from cavebrowse.proxy.routes import PROVIDERS, Routes, checked

SYSTEM_FILE = Path("/etc/codex/config.toml")


def find(addresses: Mapping[str, Address], call: AgentCall) -> dict[str, str]:
    key, command = addresses["openai"].setting, call.args.command
    files = [SYSTEM_FILE]
    if "--ignore-user-config" not in gateways.options_in(command):
        folder = Path(own_directory("codex", call))
        profiles = gateways.flag_values(command, "--profile", "-p")[-1:]
        files += [folder / "config.toml", *(folder / f"{name}.config.toml" for name in profiles)]

    def strongest(name: str) -> str:
        for file in reversed(files):
            if (url := gateways.setting(file, [name], "openai")) is not None:
                return checked(str(url), f"{name} in {file}") if url else ""
        return ""

    own = strongest(key)
    if not own and "chatgpt" not in Routes(call.args.upstream).named:
        overrides = gateways.flag_values(command, "--config", "-c")
        is_overridden = any(each.strip().startswith("chatgpt_base_url") for each in overrides)
        if is_overridden or not PROVIDERS["chatgpt"].startswith(strongest("chatgpt_base_url")):
            raise gateways.unclear("chatgpt", "chatgpt_base_url names another server")
    return {key: own}


def is_regional(authorization: str) -> bool:
    """Whether a sign-in is for a workspace whose server Codex would have asked ChatGPT for."""
    try:
        token = json.loads(base64.urlsafe_b64decode(authorization.split(".")[1] + "=="))
        claims = token | token.get("https://api.openai.com/auth", {})
    except (ValueError, LookupError, TypeError, AttributeError):
        return False
    names = ("chatgpt_compute_residency", "chatgpt_data_residency", "chatgpt_account_is_fedramp")
    return any(claims.get(name) not in (None, False, "", "no_constraint") for name in names)
