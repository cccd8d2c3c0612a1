"""Named logins: the cookies and localStorage that a person's sign-in left."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from msgspec import Struct

from browse.page.storage_state import Cookie, Item, Origin, State
from cavebase.advice import Way
from cavebase.errors import NotFoundError
from cavebase.text import counted, printable
from cavebrowse.operations.access import LoginRemove
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply
from cavebrowse.secrets.files import VERSION, Shelf, key_of

_Key = tuple[str, ...]


class _Stored(Struct):
    version: int
    state: State


class Logins:
    def __init__(self, home: str) -> None:
        self.shelf = Shelf(home, "login")

    def read(self, name: str) -> State:
        if stored := self.shelf.read(name, _Stored):
            return stored.state
        raise self.unknown(name)

    def write(self, name: str, state: State) -> None:
        with self.shelf.locked():
            self.shelf.write(name, _Stored(VERSION, state))

    def refresh(self, name: str, loaded: State, now: State) -> None:
        """Keep what the site renewed during a session, unless another session came first.

        Nothing is added or removed, so that browsing neither grows a login nor erases it.
        """
        was, renewed = dict(_entries(loaded)), dict(_entries(now))
        with self.shelf.locked():
            if (stored := self.shelf.read(name, _Stored)) is None:
                return
            stale = [
                (entry, new)
                for key, entry in _entries(stored.state)
                if (new := renewed.get(key)) and new.value and was.get(key) == entry != new
            ]
            for entry, new in stale:
                entry.value = new.value
                if isinstance(entry, Cookie) and isinstance(new, Cookie):
                    entry.expires = new.expires
            if stale:
                self.shelf.write(name, stored)

    def unknown(self, name: str) -> NotFoundError:
        others = f"use {', '.join(names)}, or " if (names := self.shelf.names()) else ""
        making = Way("command", f"login {key_of(name)} URL")
        return NotFoundError("cave_unknown_login", f"there is no login {name}", others, making)


def joined(earlier: State, later: State) -> State:
    """The later cookies, and the storage of every origin as it was last seen."""
    origins: dict[str, Origin] = {each.origin: each for each in (*earlier.origins, *later.origins)}
    return State(later.cookies, [each for each in origins.values() if each.local_storage])


def sites_of(state: State) -> list[str]:
    hosts = {cookie.domain.lstrip(".") for cookie in state.cookies}
    return sorted(hosts | {urlsplit(each.origin).hostname or "" for each in state.origins})


def list_logins(call: Call) -> Reply:
    logins = Logins(call.home)
    sites = {name: sites_of(logins.read(name)) for name in logins.shelf.names()}
    lines = [printable(f"login {name} {' '.join(hosts)}") for name, hosts in sites.items()]
    fields = {"logins": [{"name": name, "sites": hosts} for name, hosts in sites.items()]}
    return Reply("\n".join([*lines, f"({counted(len(lines), 'login')})"]), fields=fields)


def remove_login(call: Call[LoginRemove]) -> Reply:
    logins, name = Logins(call.home), call.args.name
    if not logins.shelf.remove(name):
        raise logins.unknown(name)
    return Reply(f"removed {key_of(name)}")


def _entries(state: State) -> Iterator[tuple[_Key, Cookie | Item]]:
    yield from (((c.domain, c.path, c.name), c) for c in state.cookies)
    for each in state.origins:
        yield from (((each.origin, item.name), item) for item in each.local_storage)
