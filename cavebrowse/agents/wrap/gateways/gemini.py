"""Gemini CLI reads its variable, else the first .env file that it finds, in a trusted folder."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cavebrowse.agents.hosts.places import own_directory
from cavebrowse.agents.wrap import gateways
from cavebrowse.agents.wrap.profile import Address
from cavebrowse.operations.proxy import AgentCall
from cavebrowse.proxy.routes import checked

SYSTEM_FOLDERS = ("/etc/gemini-cli", "/Library/Application Support/GeminiCli")


def find(addresses: Mapping[str, Address], call: AgentCall) -> dict[str, str]:
    (name,) = addresses["gemini"].variables
    if name not in call.env and _would_use_the_machines_account(call):
        return {}  # which our variable would turn it from
    if name in call.env:  # even an empty one keeps the file's out
        return {name: ""} | gateways.from_environment([name], call.env)
    file = next((file for file in _dotenv_files(call) if file.exists()), None)
    if not file or not (url := gateways.dotenv_value(file, name)):
        return {name: ""}
    if not _is_trusted(call):
        why = f"Gemini CLI uses the address in {file} only once you trust this folder"
        raise gateways.unclear("gemini", why)
    if ".gemini" not in str(file) and name in (_setting(call, "advanced.excludedEnvVars") or ()):
        return {name: ""}
    return {name: checked(url, f"{name} in {file}")}


def would_choose_its_key(call: AgentCall) -> bool:
    """Whether no way to sign in is selected, and its variables leave it the API key."""
    others = (_variable(call, f"GOOGLE_GENAI_USE_{way}") for way in ("GCA", "VERTEXAI"))
    is_open = not _setting(call, "security.auth.selectedType") and "true" not in others
    return is_open and bool(_variable(call, "GEMINI_API_KEY"))


def _would_use_the_machines_account(call: AgentCall) -> bool:
    told = (_variable(call, name) for name in ("CLOUD_SHELL", "GEMINI_CLI_USE_COMPUTE_ADC"))
    return "true" in told and not (
        _variable(call, "GEMINI_API_KEY") or _setting(call, "security.auth.selectedType")
    )


def _variable(call: AgentCall, name: str) -> str:
    file = next((file for file in _dotenv_files(call) if file.exists()), None)
    return call.env.get(name, gateways.dotenv_value(file, name) if file else "")


def _dotenv_files(call: AgentCall) -> Iterator[Path]:
    home = Path(own_directory("gemini", call)).parent
    options = gateways.options_in(call.args.command)
    ignores_local = "--ignore-env" in options or _setting(call, "advanced.ignoreLocalEnv")
    for folder in (Path(call.cwd), *Path(call.cwd).parents, home):
        yield folder / ".gemini" / ".env"
        if folder == home or not ignores_local:
            yield folder / ".env"


def _is_trusted(call: AgentCall) -> bool:
    told = call.env.get("GEMINI_CLI_TRUST_WORKSPACE")
    if told == "false" or call.env.get("GEMINI_RESTRICTED_MODE") == "true":
        return False
    if told == "true" or "--skip-trust" in gateways.options_in(call.args.command):
        return True
    if _setting(call, "security.folderTrust.enabled", of_project=False) is False:
        return True
    usual = Path(own_directory("gemini", call), "trustedFolders.json")
    file = Path(call.path(call.env.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or str(usual)))
    rules = gateways.setting(file, (), "gemini")
    for path in sorted(rules if isinstance(rules, dict) else (), key=len, reverse=True):
        named = Path(os.fsdecode(path.encode(errors="replace")))  # whatever our locale is
        folder = named.parent if rules[path] == "TRUST_PARENT" else named
        if Path(call.cwd).resolve().is_relative_to(folder.resolve()):
            return rules[path] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False


def _setting(call: AgentCall, dotted: str, *, of_project: bool = True) -> Any:
    def system(variable: str, name: str) -> list[Path]:
        given = call.env.get(variable)
        return [Path(call.path(given))] if given else [Path(at, name) for at in SYSTEM_FOLDERS]

    strongest_first = [
        *system("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "settings.json"),
        *[Path(call.cwd, ".gemini", "settings.json")] * of_project,
        Path(own_directory("gemini", call), "settings.json"),
        *system("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "system-defaults.json"),
    ]
    values = (gateways.setting(file, dotted.split("."), "gemini") for file in strongest_first)
    return next((value for value in values if value is not None), None)
