"""A policy: rules from several sources, each of which can only tighten the others."""

from collections.abc import Callable, Collection, Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

from cavebase.errors import DeniedError, UsageError
from policies.domains import Domains, read_pattern
from policies.hosts import is_reserved

KEYS = ("allow_domain", "deny_domain", "read_only", "deny_action", "root")
MOST_ENTRIES = 1000


class Policy(NamedTuple):
    domains: Domains = Domains()
    read_only: bool = False
    deny_action: frozenset[str] = frozenset()
    roots: frozenset[frozenset[str]] = frozenset()  # a file must be under one of each set

    def tightened(self, other: "Policy") -> "Policy":
        ours, theirs = self.domains, other.domains
        return Policy(
            Domains(
                ours.allow | theirs.allow, ours.deny | theirs.deny, ours.exempt | theirs.exempt
            ),
            self.read_only or other.read_only,
            self.deny_action | other.deny_action,
            self.roots | other.roots,
        )

    def untrusted(self) -> "Policy":
        """Without the one thing that loosens: lifting the default denial of a reserved host."""
        return self._replace(domains=self.domains._replace(exempt=frozenset()))

    def check_change(self, name: str) -> None:
        if self.read_only:
            raise DeniedError(
                "cave_policy_denied",
                f"{name} is refused, as the policy is read-only",
                "read pages with snapshot",
            )

    def check_action(self, name: str) -> None:
        """`name` is an operation or one of act's actions."""
        if name in self.deny_action:
            raise DeniedError(
                "cave_policy_denied",
                f"the policy denies {name}, so nothing was done",
                "ask the user to allow it",
            )

    def check_file(self, resolved: str) -> None:
        """`resolved` is absolute and free of symlinks, as the roots are."""
        for roots in sorted(map(sorted, self.roots)):
            if not any(PurePath(resolved).is_relative_to(root) for root in roots):
                advice = f"use a path under {' or '.join(roots)}" if roots else "none is named"
                raise DeniedError(
                    "cave_policy_denied",
                    f"{resolved} is outside the allowed roots, so nothing was done",
                    f"{advice}, or ask the user for a --root",
                )


def read_policy(
    settings: Mapping[str, Any], actions: Collection[str], resolve: Callable[[str], str]
) -> Policy:
    """One source's rules. `resolve` turns a root as written into its real path."""
    for key in settings:
        if key not in KEYS:
            raise UsageError(f"there is no key {key[:40]!r}; use {', '.join(KEYS)}")
    read_only = settings.get("read_only", False)
    if not isinstance(read_only, bool):
        raise UsageError("read_only is not a boolean; write true or false, without quotes")
    allow = frozenset(map(read_pattern, _entries(settings, "allow_domain")))
    denied = frozenset(name.strip().lower() for name in _entries(settings, "deny_action"))
    if unknown := sorted(denied.difference(actions)):
        raise UsageError(
            f"there is no action {unknown[0][:40]!r} to deny; use {', '.join(actions)}"
        )
    roots = frozenset(map(resolve, _entries(settings, "root", commas=False)))
    # An empty list allows nothing, which is not the same as no list.
    domains = Domains(
        frozenset([allow] if "allow_domain" in settings else []),
        frozenset(map(read_pattern, _entries(settings, "deny_domain"))),
        frozenset(filter(is_reserved, allow)),
    )
    return Policy(domains, read_only, denied, frozenset([roots] if "root" in settings else []))


def _entries(settings: Mapping[str, Any], key: str, *, commas: bool = True) -> list[str]:
    value = settings.get(key, [])
    entries = [value] if isinstance(value, str) else value
    if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
        raise UsageError(f'{key} is not a list of strings; write it as {key} = ["a", "b"]')
    if commas:
        entries = [part for entry in entries for part in entry.split(",")]
    if len(entries) > MOST_ENTRIES:
        raise UsageError(f"{key} has over {MOST_ENTRIES} entries; use fewer")
    if not all(entry.strip() and "\0" not in entry for entry in entries):
        raise UsageError(f"{key} has an empty or unreadable entry; remove it")
    return entries
