"""From a profile to the agent's command line and environment."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from cavebase.errors import UsageError
from cavebrowse.agents.hosts import entries, jsonc
from cavebrowse.agents.hosts.mcp_entry import launcher
from cavebrowse.agents.hosts.nesting import merged, nested
from cavebrowse.agents.hosts.places import host_named
from cavebrowse.agents.wrap.profile import Profile
from cavebrowse.operations.model import Call
from cavebrowse.operations.proxy import AgentCall

# Agents start MCP servers with little of the environment, and ours must find the same store.
_SHARED = ("CAVEMAN_CCR_MAX_BYTES", "CAVEMAN_CCR_RETENTION", "CAVEMAN_BROWSE_CHROME")
_BESIDE_THEIRS = "caveman"


class Launch(NamedTuple):
    command: list[str]
    env: dict[str, str]
    settings: dict[str, Any]


def server_of(profile: Profile, call: Call, store: str) -> dict[str, Any] | None:
    """What a profile's `$names` stand for. The user's own entry keeps its name and its policies."""
    if not profile.host:
        return None
    is_taken = _is_installed(profile.host, call)
    tools = "engine" if is_taken else "browser,engine"
    command = [*launcher(shared=False), "mcp", "--tools", tools]
    shared = {name: call.env[name] for name in _SHARED if name in call.env}
    return {
        "$name": _BESIDE_THEIRS if is_taken else entries.NAME,
        "$program": command[0],
        "$arguments": command[1:],
        "$environment": {"CAVEMAN_HOME": call.home, "CAVEMAN_CCR_DB": store, **shared},
        "$variables": entries.needed_names(call.env),
    }


def _is_installed(name: str, call: Call) -> bool:
    host = host_named(name, call)
    folders = (Path(call.cwd), *Path(call.cwd).parents)
    files = [host.file(call, project=False), *(f"{each}/{host.project_file}" for each in folders)]
    for file in files:
        with suppress(OSError, ValueError):  # the host will say what is wrong with it
            if entries.entry_in(file, host) is not None:
                return True
    return False


def launch_of(
    profile: Profile, call: AgentCall, urls: Mapping[str, str], server: dict[str, Any] | None
) -> Launch:
    """`urls` go by variable or setting. With no `server`, only the agent's address changes."""
    env = {**(profile.defaults if server else {}), **call.env, **_bypassing_proxies(call.env)}
    settings = _filled(profile.tool_settings, server) if server else {}
    for address in profile.addresses.values():
        env |= {name: urls[name] for name in address.variables if name in urls}
        for setting in urls.keys() & {address.setting, address.upstream_setting}:
            settings = merged(settings, nested(setting.split("."), urls[setting]))
    args = [
        arg.replace("$name", server["$name"]).replace("$settings", _json(settings))
        for arg in profile.tool_args
        if server
    ]
    for assignment in _assignments(settings) if profile.settings_flag else ():
        args += [profile.settings_flag, assignment]
    if name := profile.settings_variable:
        env[name] = _json(merged(_inline(name, env), settings))
    program, *given = call.args.command
    return Launch([program, *args, *given], env, settings)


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
        return {names.get(key, key): _filled(inner, names) for key, inner in value.items()}
    return names.get(value, value) if isinstance(value, str) else value


def _assignments(settings: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """JSON's strings, numbers and arrays are also TOML's."""
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _assignments(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}={_json(value)}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
