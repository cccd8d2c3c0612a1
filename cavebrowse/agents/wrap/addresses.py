"""The addresses that an agent would use without us. A gateway's key must still go there."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from cavebase.errors import UsageError
from cavebrowse.agents.hosts.settings import Settings
from cavebrowse.agents.wrap.profile import Address, Profile
from cavebrowse.operations.model import Call
from cavebrowse.proxy.routes import checked

_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+):-([^}]*)\}|\{env:(\w+)\}")


def own_addresses(profile: Profile, call: Call) -> dict[str, str]:
    found = {name: _own(address, profile, call) for name, address in profile.addresses.items()}
    return {name: url for name, url in found.items() if url}


def expanded(text: str, env: Mapping[str, str]) -> str:
    return _VARIABLE.sub(lambda at: env.get(at[1] or at[2] or at[4]) or at[3] or "", text)


def _own(address: Address, profile: Profile, call: Call) -> str:
    for source, content in _documents(profile, call) if address.setting else ():
        try:
            value = Settings(content.decode("utf-8-sig"), source).get(address.setting.split("."))
        except ValueError as error:
            raise UsageError(
                f"cannot tell the agent's own address from {source} ({error}); correct it"
            ) from None
        if url := expanded(str(value or ""), call.env):
            return checked(url, f"{address.setting} in {source}")
    given = (checked(call.env[name], name) for name in address.variables if call.env.get(name))
    return next(given, "")


def _documents(profile: Profile, call: Call) -> Iterator[tuple[str, bytes]]:
    """The strongest first."""
    if inline := call.env.get(profile.settings_variable):
        yield profile.settings_variable, inline.encode(errors="replace")
    for name in filter(None, (expanded(n, call.env) for n in reversed(profile.settings_files))):
        above = [] if name[0] in "/~" else [folder / name for folder in Path(call.cwd).parents]
        for path in (Path(call.path(name)), *above):
            try:
                yield str(path), path.read_bytes()
            except OSError:
                continue  # nor can the agent read it
