"""`secret list`."""

from typing import TYPE_CHECKING

from cavebase.errors import CaveError
from cavebase.text import counted, printable
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Listing
from cavebrowse.secrets.vault import Vault

if TYPE_CHECKING:
    from cavebrowse.service.sessions import Service


async def list_secrets(_: "Service", call: Call) -> Listing:
    return listed(call)


def listed(call: Call) -> Listing:
    vault = Vault(call.home, call.env)
    lines: list[str] = []
    entries: list[dict[str, object]] = []
    for name in vault.names():
        try:
            _, origins, is_totp, place = vault.find(name)
        except CaveError as error:
            problem = error.worded_for(call.frontend).message
            lines.append(f"secret {name} is unusable: {problem}")
            entries.append({"name": name, "problem": problem})
        else:
            details = ",".join(["one-time code"] * is_totp + [place])
            lines.append(f"secret {name} {' '.join(origins)} {{{details}}}")
            entries.append({"name": name, "origins": [*origins], "totp": is_totp, "place": place})
    last = f"({counted(len(lines), 'secret')})"
    return Listing("\n".join([*map(printable, lines), last]), {"secrets": entries})
