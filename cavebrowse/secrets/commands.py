"""`secret set` and `secret remove`, which only a terminal offers."""

import getpass
import sys

from cavebase.errors import UsageError
from cavebase.text import printable
from cavebrowse.operations.access import SecretRemove, SecretSet
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply
from cavebrowse.secrets.files import key_of
from cavebrowse.secrets.vault import LONGEST_VALUE, VARIABLE, Vault, read_origins

_PLACES = {"keyring": "the system's keyring", "file": "a file that only you can read"}


def set_secret(call: Call[SecretSet]) -> Reply:
    args, vault = call.args, Vault(call.home, call.env)
    if args.stray:
        raise UsageError("the value is never an argument; type it at the prompt, or pipe it in")
    name, origins = key_of(args.name), read_origins(args.origin)
    value = _read("Seed or otpauth:// address" if args.totp else "Value", name)
    is_totp = args.totp or value.lower().startswith("otpauth:")
    secret = vault.set(name, origins, value, is_totp=is_totp)
    is_shadowed = vault.find(name).place == "variable"
    return Reply(
        printable(f"kept {name} for {', '.join(origins)} in {_PLACES[secret.place]}"),
        f"{VARIABLE}{name.upper()} is set, and takes its place" * is_shadowed,
    )


def remove_secret(call: Call[SecretRemove]) -> Reply:
    Vault(call.home, call.env).remove(call.args.name)
    return Reply(f"removed {key_of(call.args.name)}")


def _read(what: str, name: str) -> str:
    """Spaces are part of a password. The line's end and a byte-order mark are not."""
    try:
        if sys.stdin.isatty():
            return getpass.getpass(f"{what} of {name} (not shown): ")
        return sys.stdin.buffer.read(8 * LONGEST_VALUE).decode("utf-8-sig").rstrip("\r\n")
    except EOFError:
        return ""
    except UnicodeDecodeError:
        raise UsageError("the value is not UTF-8; type it at the prompt instead") from None
