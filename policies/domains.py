"""Which hosts a session may reach."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from cavebase.errors import DeniedError, UsageError
from policies.hosts import canonical, is_address, is_reserved

_LONGEST_HOST = 253
_NAME = re.compile(r"[a-z0-9_*-]+(\.[a-z0-9_*-]+)*")
_ADDRESS_PATTERN = re.compile(r"[0-9.*]+")


class Domains(NamedTuple):
    allow: frozenset[frozenset[str]] = frozenset()  # a host must be on every one of these lists
    deny: frozenset[str] = frozenset()
    exempt: frozenset[str] = frozenset()  # reserved hosts that the user allowed by name

    @property
    def has_rules(self) -> bool:
        return bool(self.allow or self.deny)

    def objection(self, host: str) -> str:
        """Why the canonical `host` is denied, or ""."""
        if rule := next((rule for rule in sorted(self.deny) if matches(rule, host)), None):
            return f"is denied by the rule {rule}"
        if self.is_off_limits(host):
            return "is a link-local or cloud-metadata address"
        if not all(any(matches(rule, host) for rule in rules) for rules in self.allow):
            return "is not among the allowed domains"
        return ""

    def is_off_limits(self, host: str) -> bool:
        return is_reserved(host) and host not in self.exempt

    def check(self, host: str) -> None:
        if objection := self.objection(host):
            raise refusal(host, objection)


def refusal(host: str, objection: str) -> DeniedError:
    return DeniedError(
        "cave_browser_url_denied",
        f"{host[:_LONGEST_HOST]} {objection}",
        "use another site, or ask the user to allow it",
    )


def read_pattern(typed: str) -> str:
    pattern = canonical(typed.strip())
    if is_address(pattern) or (_NAME.fullmatch(pattern) and len(pattern) <= _LONGEST_HOST):
        if "*" not in pattern or typed.isascii() or not re.search(r"xn--[^.]*\*", pattern):
            return pattern
    raise UsageError(
        f"{typed[:80]!r} is not a host; write it as example.com or *.example.com, "
        "with no scheme, port or path"
    )


def matches(pattern: str, host: str) -> bool:
    """`*` is any run of characters, and `*.example.com` covers example.com too."""
    if pattern != "*" and _ADDRESS_PATTERN.fullmatch(pattern) and not is_address(host):
        return False  # 10.* is a network, and 10.example.com is not in it
    return fnmatchcase(host, pattern) or pattern == "*." + host
