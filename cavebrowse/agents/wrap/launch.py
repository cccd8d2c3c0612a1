"""From a profile to the agent's command line and environment."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from cavebase.errors import UsageError
from cavebrowse.agents.hosts import jsonc
from cavebrowse.agents.hosts.mcp_entry import launcher
from cavebrowse.agents.wrap.profile import Profile
from cavebrowse.operations.model import Call
from cavebrowse.operations.proxy import AgentCall

# Agents start MCP servers with little of the environment, and ours must find the same store.
_SHARED = ("CAVEMAN_CCR_MAX_BYTES", "CAVEMAN_BROWSE_CHROME")


class Launch(NamedTuple):
    command: list[str]
    env: dict[str, str]


def server_of(call: Call, store: str) -> dict[str, Any]:
    """What a profile's `$names` stand for."""
    command = [*launcher(shared=False), "mcp", "--tools", "browser,engine"]
    shared = {name: call.env[name] for name in _SHARED if name in call.env}
    return {
        "$command": command,
        "$program": command[0],
        "$arguments": command[1:],
        "$environment": {"CAVEMAN_HOME": call.home, "CAVEMAN_CCR_DB": store, **shared},
    }


def launch_of(
    profile: Profile,
    call: AgentCall,
    urls: Mapping[str, str],
    server: dict[str, Any] | None,
    folder: str,
) -> Launch:
    """`urls` go by variable or setting. With no `server`, only its address changes."""
    env = {**(profile.defaults if server else {}), **call.env, **_bypassing_proxies(call.env)}
    settings = _filled(profile.tool_settings, server) if server else {}
    for address in profile.addresses.values():
        env |= {name: urls[name] for name in address.variables if name in urls}
        if address.setting:
            settings = _merged(settings, _nested(address.setting, urls[address.setting]))
    args = [arg.replace("$settings", _json(settings)) for arg in profile.tool_args if server]
    for assignment in _assignments(settings) if profile.settings_flag else ():
        args += [profile.settings_flag, assignment]
    if name := profile.settings_variable:
        env[name] = _json(_merged(_inline(name, env), settings))
    theirs = (env.get(profile.settings_file_variable, ""), *profile.unless_files)
    is_taken = any(map(os.path.exists, theirs))
    if profile.settings_file_variable and settings and not is_taken:
        file = Path(folder, "settings.json")
        file.write_text(_json(settings), "utf-8")
        env[profile.settings_file_variable] = str(file)
    program, *given = call.args.command
    return Launch([program, *args, *given], env)


def _bypassing_proxies(env: Mapping[str, str]) -> dict[str, str]:
    """A company's proxy cannot reach our loopback port."""
    if not any(name.lower() in ("http_proxy", "https_proxy", "all_proxy") for name in env):
        return {}
    listed = env.get("no_proxy") or env.get("NO_PROXY") or ""
    hosts = listed if listed == "*" else f"{listed},127.0.0.1".lstrip(",")
    return dict.fromkeys(("no_proxy", "NO_PROXY"), hosts)


def _inline(name: str, env: Mapping[str, str]) -> Any:
    try:
        return jsonc.parse(env.get(name) or "{}")
    except ValueError as error:
        raise UsageError(f"{name} is not JSON ({error}); correct or unset it") from None


def _filled(value: Any, names: Mapping[str, Any]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(inner, names) for key, inner in value.items()}
    return names.get(value, value) if isinstance(value, str) else value


def _nested(dotted: str, value: object) -> dict[str, Any]:
    key, _, rest = dotted.partition(".")
    return {key: _nested(rest, value) if rest else value}


def _merged(under: Any, over: Any) -> Any:
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {key: _merged(under.get(key), value) for key, value in over.items()}


def _assignments(settings: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """JSON's strings, numbers and arrays are also TOML's."""
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _assignments(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}={_json(value)}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
