"""Qwen Code reads its variables, else .env files, else `env` in its settings.

It has no address of its own that we could stand for, so one that is set nowhere stays unset.
"""

from collections.abc import Mapping
from pathlib import Path

from cavebrowse.agents.hosts.places import own_directory
from cavebrowse.agents.wrap import gateways
from cavebrowse.agents.wrap.profile import Address
from cavebrowse.operations.proxy import AgentCall
from cavebrowse.proxy.routes import checked


def find(addresses: Mapping[str, Address], call: AgentCall) -> dict[str, str]:
    found: dict[str, str] = {}
    for provider, address in addresses.items():
        (name,) = address.variables
        if name in call.env:
            found |= gateways.from_environment([name], call.env)
        elif url := _from_files(name, provider, call):
            found[name] = checked(url, name)
    return found


def _from_files(name: str, provider: str, call: AgentCall) -> str:
    """Whether a project's file counts depends on trust, so then the agent is left to decide."""
    if "--bare" in gateways.options_in(call.args.command):
        return ""
    home, own = Path(call.path("~")), Path(own_directory("qwen", call))
    folders = [each for each in (Path(call.cwd), *Path(call.cwd).parents) if each != home]
    of_projects = (each / file for each in folders for file in (".env", ".qwen/.env"))
    project_settings = Path(call.cwd, ".qwen/settings.json")
    if any(name in gateways.text_of(file) for file in (*of_projects, project_settings)):
        return ""
    urls = [gateways.dotenv_value(file, name) for file in (own / ".env", home / ".env")]
    urls.append(gateways.setting(own / "settings.json", ["env", name], provider))
    return str(next(filter(None, urls), ""))
