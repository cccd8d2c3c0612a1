"""Secrets, each bound to origins: in the keyring, else in a private file, or in a variable."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal, NamedTuple

from msgspec import Struct

from cavebase.advice import Way
from cavebase.errors import CaveError, NotFoundError, UsageError
from cavebrowse.secrets import keychain
from cavebrowse.secrets.files import VERSION, Shelf, key_of
from policies.urls import origin_of, permitted_url

VARIABLE = "CAVEMAN_SECRET_"
LONGEST_VALUE = 4096
_SHORTEST_VALUE = 3
_SETTINGS = ("_ORIGIN", "_TOTP")
_YES = ("1", "true", "yes", "on")


class Secret(NamedTuple):
    name: str
    origins: tuple[str, ...]
    is_totp: bool
    place: Literal["keyring", "file", "variable"]


class _Stored(Struct, omit_defaults=True):
    version: int
    origins: tuple[str, ...]
    totp: bool = False
    entry: str = ""  # in the keyring
    value: str = ""


def read_origins(given: list[str]) -> tuple[str, ...]:
    origins = []
    for text in (part for each in given for part in each.replace(",", " ").split()):
        origin = ""
        with suppress(CaveError):
            origin = "" if "*" in text else origin_of(permitted_url(text))
        if not origin:
            raise UsageError(f"{text[:70]!r} is not one origin; write it as https://example.com")
        origins.append(origin)
    if not origins:
        raise UsageError(
            "a secret needs the site that it is for; give --origin https://example.com"
        )
    return tuple(dict.fromkeys(origins))


def checked(value: str, *, is_totp: bool) -> str:
    if is_totp:
        from cavebrowse.secrets import codes

        codes.generator(value)
    if not _SHORTEST_VALUE <= len(value) <= LONGEST_VALUE:
        size = f"from {_SHORTEST_VALUE} to {LONGEST_VALUE:,} characters"
        raise UsageError(f"the value is {'too long' if value[9:] else 'too short'}; give {size}")
    if any(character < " " or "\ud800" <= character <= "\udfff" for character in value):
        raise UsageError("the value has a line break or an unreadable character; give one line")
    return value


class Vault:
    def __init__(self, home: str, env: Mapping[str, str]) -> None:
        self._shelf = Shelf(home, "secret")
        self._env = env
        self._variables = {
            name.removeprefix(VARIABLE).upper(): value
            for name, value in env.items()
            if name.startswith(VARIABLE) and value
        }

    def names(self) -> list[str]:
        given = (name.lower() for name in self._variables if not self._is_a_setting(name))
        return sorted({*self._shelf.names(), *given})

    def find(self, name: str) -> Secret:
        key = key_of(name)
        if (variable := key.upper()) in self._variables and not self._is_a_setting(variable):
            if not (origins := self._variables.get(variable + "_ORIGIN")):
                advice = f"set {VARIABLE}{variable}_ORIGIN to the site that it is for"
                raise CaveError("cave_secret_unavailable", f"{key} has no origin", advice)
            is_totp = self._variables[variable].lower().startswith("otpauth:") or (
                self._variables.get(variable + "_TOTP", "").lower() in _YES
            )
            return Secret(key, read_origins([origins]), is_totp, "variable")
        stored = self._stored(key)
        return Secret(key, stored.origins, stored.totp, "keyring" if stored.entry else "file")

    def usable(self) -> list[Secret]:
        found = []
        for name in self.names():
            with suppress(CaveError):
                found.append(self.find(name))
        return found

    def value(self, secret: Secret) -> str:
        """Blocks for as long as the keyring does."""
        if secret.place == "variable":
            given = self._variables[secret.name.upper()].rstrip("\r\n")
            return checked(given, is_totp=secret.is_totp)
        stored = self._stored(secret.name)
        if value := stored.value or keychain.ask(self._env, "get", stored.entry):
            return value
        raise CaveError(
            "cave_secret_unavailable",
            f"{secret.name} is in a keyring that has lost it or cannot be reached from here",
            "pass DBUS_SESSION_BUS_ADDRESS on to cavebrowse, or ",
            Way("command", f"secret set {secret.name} --origin {secret.origins[0]}"),
        )

    def set(self, name: str, origins: tuple[str, ...], value: str, *, is_totp: bool) -> Secret:
        key, value = key_of(name), checked(value, is_totp=is_totp)
        earlier = self._entry(key)
        # A new entry each time, so that a crash never leaves a new value under the old origins.
        entry = f"{key}-{os.urandom(4).hex()}"
        if in_keyring := keychain.ask(self._env, "set", entry, value) == value:
            self._shelf.write(key, _Stored(VERSION, origins, is_totp, entry=entry))
        else:
            self._shelf.write(key, _Stored(VERSION, origins, is_totp, value=value))
        if earlier:
            keychain.ask(self._env, "delete", earlier)
        return Secret(key, origins, is_totp, "keyring" if in_keyring else "file")

    def remove(self, name: str) -> None:
        if entry := self._entry(name):
            keychain.ask(self._env, "delete", entry)
        if not self._shelf.remove(name):
            variable = VARIABLE + self.find(name).name.upper()
            raise UsageError(f"that secret comes from {variable}; unset that")

    def _entry(self, name: str) -> str:
        with suppress(CaveError):  # a damaged file can still be replaced
            return self._stored(name).entry
        return ""

    def _stored(self, name: str) -> _Stored:
        if stored := self._shelf.read(name, _Stored):
            return stored
        others = f"use {', '.join(names)}, or " if (names := self.names()) else ""
        raise NotFoundError(
            "cave_unknown_secret",
            "there is no secret of that name",
            others,
            Way("command", "secret set NAME --origin URL"),
        )

    def _is_a_setting(self, variable: str) -> bool:
        """X_TOTP is a secret of its own if it has an origin of its own."""
        return variable.endswith(_SETTINGS) and variable + "_ORIGIN" not in self._variables
