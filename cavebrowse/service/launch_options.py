"""Reads a call's launch options from its flags and Caveman's environment variables."""

import re
from typing import Any
from urllib.parse import urlsplit

from browse.chrome import sandbox
from browse.options import AUTO, Options
from cavebase.errors import CaveError, UsageError
from cavebrowse.operations.model import Call
from cavebrowse.operations.options import Launching
from cavebrowse.secrets.files import key_of
from policies.domains import Domains
from policies.policy import Policy

_HEADER = re.compile(r"([!#-'*+.^-`|~\w-]+) *: *([^\r\n\0]*)", re.ASCII)
_VIEWPORT = re.compile(r"(\d{2,4}) ?[x×,] ?(\d{2,4})", re.IGNORECASE)
_OWN_BROWSER_ONLY = ("headed", "profile", "proxy", "login", "state", "no_sandbox")


def is_set(value: str | None) -> bool:
    return (value or "").lower() in ("1", "true", "yes", "on")


def requested(call: Call[Launching[Any]]) -> dict[str, Any]:
    """Only the options that this call names."""
    args, env = call.args, call.env
    cdp = args.cdp or env.get("CAVEMAN_BROWSE_CDP")
    profile = args.profile or env.get("CAVEMAN_BROWSE_USER_DATA_DIR")
    options = {
        "cdp": cdp and _endpoint(cdp),
        "headed": args.headed or is_set(env.get("CAVEMAN_BROWSE_HEADFUL")),
        "profile": profile and call.path(profile),
        "unshared": args.unshared,
        "login": args.login and key_of(args.login),
        "state": args.state and call.path(args.state),
        "viewport": args.viewport and _viewport(args.viewport),
        "header": tuple(map(_header, args.header or ())),
        "proxy": args.proxy and _proxy(args.proxy),
        "auth": args.auth and _login(args.auth),
        "insecure": args.insecure,
        "no_sandbox": args.no_sandbox or (not cdp and sandbox.is_switched_off(env)),
    }
    named = {name: value for name, value in options.items() if value}
    if "login" in named and "state" in named:
        raise UsageError("--login and --state each say how to start signed in; give one")
    clash = [name for name in _OWN_BROWSER_ONLY if name in named]
    if cdp and clash and (named["cdp"], clash) != (AUTO, ["profile"]):  # which says where to look
        flag = clash[0].replace("_", "-")
        raise UsageError(f"--{flag} cannot apply to a browser attached by --cdp; drop one")
    return named


def check_agrees(running: Options, named: dict[str, Any], session: str) -> None:
    for name, value in named.items():
        if getattr(running, name) != value:
            raise CaveError(
                "cave_session_conflict",
                f"session {session!r} is running without this --{name.replace('_', '-')}",
                "close it first, or use another --session",
            )


def check_covers(running: Policy, named: Policy, session: str) -> None:
    if running.tightened(named) != running:
        raise CaveError(
            "cave_session_conflict",
            f"session {session!r} began with other rules than these flags and policy files give",
            "close it first, or use another --session",
        )


def check_enforceable(named: dict[str, Any], domains: Domains) -> None:
    if domains.has_rules and named.get("cdp"):
        raise UsageError(
            "domain rules cannot be enforced in a browser attached by --cdp; "
            "leave out --cdp, or filter that browser's network yourself"
        )
    if domains.has_rules and named.get("proxy", "").lower().startswith("socks"):
        raise UsageError("domain rules cannot be chained to a SOCKS --proxy; use an http(s) proxy")


def _endpoint(text: str) -> str:
    if text.strip().lower() == AUTO:
        return AUTO
    if text.isdecimal():
        return f"http://127.0.0.1:{text}"
    return _address(text, "--cdp", ("http", "https", "ws", "wss"), "http://127.0.0.1:9222")


def _proxy(text: str) -> str:
    url = _address(text, "--proxy", ("http", "https", "socks4", "socks5"), "http://127.0.0.1:3128")
    if url.lower().startswith("socks") and "@" in url:
        raise UsageError("Chrome cannot log in to a SOCKS --proxy; use an http(s) proxy")
    return url


def _address(text: str, flag: str, schemes: tuple[str, ...], example: str) -> str:
    url = text.strip() if "://" in text else "http://" + text.strip()
    try:
        parts = urlsplit(url)
        host = re.fullmatch(r"[\w.:-]+", parts.hostname or "")
        if parts.scheme in schemes and host and parts.port != 0:
            return url
    except ValueError:
        pass
    raise UsageError(f"{flag} is not a valid address; write it as {example}")


def _viewport(text: str) -> tuple[int, int]:
    if not (size := _VIEWPORT.fullmatch(text.strip())) or min(map(int, size.groups())) < 50:
        raise UsageError(f"--viewport is {text[:40]!r}; write it as 1280x720, from 50 to 9999")
    return int(size[1]), int(size[2])


def _header(text: str) -> tuple[str, str]:
    if not (header := _HEADER.fullmatch(text.strip())):
        raise UsageError("--header is not one valid header; write it as 'Name: value'")
    return header[1], header[2]


def _login(text: str) -> tuple[str, str]:
    user, colon, password = text.partition(":")
    if not colon:
        raise UsageError("--auth has no colon; write it as USER:PASSWORD")
    return user, password
