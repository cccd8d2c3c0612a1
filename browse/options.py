"""How a session's browser is started."""

from typing import NamedTuple

from policies.domains import Domains


class Options(NamedTuple):
    cdp: str = ""
    headed: bool = False
    profile: str = ""
    unshared: bool = False
    viewport: tuple[int, int] | None = None
    header: tuple[tuple[str, str], ...] = ()
    proxy: str = ""
    auth: tuple[str, str] | None = None
    insecure: bool = False
    no_sandbox: bool = False
    domains: Domains = Domains()
    login: str = ""
    state: str = ""
    is_confined: bool = False  # its agent has no shell, and must not reach the live view either


DEFAULT_VIEWPORT = (1280, 720)
AUTO = "auto"  # as `cdp`: the user's own Chrome
LIVE_PATH = "/cavebrowse-live/"
