"""Which URLs may be opened, and what a typed address means."""

import ipaddress
import re
from urllib.parse import urlsplit

from cavebase.advice import Advice
from cavebase.errors import DeniedError
from policies.hosts import canonical

MAX_DATA_URL_BYTES = 2**20

# Browsers drop these before reading a URL, so "\x01java\nscript:" has the scheme javascript.
_PADDING = "".join(map(chr, range(0x21))) + "\x7f\xa0\ufeff\u200b\u3000"
_DROPPED_INSIDE = re.compile(r"[\t\n\r]")
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):", re.IGNORECASE | re.ASCII)
_HOST_FIRST = re.compile(
    r"(?P<host>\[[0-9a-f:.]+\]|[\w-]+(?:\.[\w-]+)*\.?)(?::(?P<port>\d{1,5}))?(?:[/?#].*)?",
    re.IGNORECASE | re.DOTALL,
)
_HTML_DATA = re.compile(r"data: *text/html *[;,]", re.IGNORECASE)
_READABLE_SCHEMES = ("http", "https", "about", "data", "blob", "chrome-error")
_LOCAL_SUFFIXES = (".localhost", ".local", ".test", ".internal", ".lan")
# Schemes that browsers know and that need no slashes. Any other "word:" starts a query.
_BARE_SCHEME = re.compile(
    r"(about|blob|chrome[\w-]*|data|devtools|edge|file|filesystem|ftp|https?|intent|javascript"
    r"|mailto|sms|tel|vbscript|view-source|wss?):",
    re.IGNORECASE,
)
# "package.json" and "node.js" are more often looked for than visited.
_FILE_ENDING = re.compile(
    r"\.(css|csv|docx?|exe|gif|html?|jpe?g|js|json|jsx|log|pdf|png|svg|toml|ts|tsx|txt|xlsx?|xml"
    r"|ya?ml)$",
    re.IGNORECASE,
)


def looks_like_url(word: str) -> bool:
    """Tells a URL from the first word of a query."""
    text = _unpadded(word)
    if _BARE_SCHEME.match(text):
        return True
    if scheme := _SCHEME.match(text):
        if text[scheme.end() :].startswith("//"):
            return True
    address = _HOST_FIRST.fullmatch(text)
    if not address or " " in text:
        return False
    host = address["host"]
    if _is_ip(host) or host.lower() == "localhost":
        return True
    if address["port"]:
        return host[0].isalpha()
    ending = host.rstrip(".").rpartition(".")
    named = bool(ending[0]) and len(ending[2]) > 1 and ending[2].isalpha()
    return named and not _FILE_ENDING.search(host)


def permitted_url(typed: str) -> str:
    """The URL to load for what was typed, or DeniedError."""
    url = _with_scheme(_unpadded(typed))
    scheme = _SCHEME.match(url)
    name = scheme[1].lower() if scheme else ""
    if name in ("http", "https"):
        return _web_url(name + url[len(name) :])
    if url.lower() == "about:blank":
        return "about:blank"
    if _HTML_DATA.match(url):
        if len(url.encode(errors="replace")) > MAX_DATA_URL_BYTES:
            raise _denied("the data: URL is over 1 MiB", "serve the page over http instead")
        return url
    what = f"{name}: URLs are not allowed" if name else f"{typed[:80]!r} is not a URL"
    raise _denied(f"{what}", "use http(s), about:blank or data:text/html")


def check_shown(url: str) -> None:
    """An attached browser may be on a page that we would not have opened, such as a local file."""
    scheme = _SCHEME.match(url)
    if scheme and scheme[1].lower() not in _READABLE_SCHEMES:
        raise _denied(f"this tab shows a {scheme[1]}: URL, which is not allowed", "open another")


def origin_of(url: str) -> str:
    """scheme://host[:port] of an http(s) URL, and "" of any other."""
    try:
        parts = urlsplit(url.replace("\\", "/"))
        host, port = canonical(parts.hostname or ""), parts.port
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not host:
        return ""
    shown_port = "" if port in (None, {"http": 80, "https": 443}[parts.scheme]) else f":{port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{shown_port}"


def _unpadded(typed: str) -> str:
    text = typed.strip(_PADDING)
    return text if _HTML_DATA.match(text) else _DROPPED_INSIDE.sub("", text)


def _with_scheme(text: str) -> str:
    address = _HOST_FIRST.fullmatch(text)
    if not address or _BARE_SCHEME.match(text):
        return text
    host = address["host"].lower()
    local = _is_ip(host) or "." not in host or host.endswith(_LOCAL_SUFFIXES)
    plain = address["port"] != "443" and (local or address["port"] is not None)
    return f"{'http' if plain else 'https'}://{text}"


def _web_url(url: str) -> str:
    if not origin_of(url):
        raise _denied(
            f"{url[:80]!r} has no valid host and port", "write it as https://example.com/"
        )
    return url


def _is_ip(host: str) -> bool:
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True


def _denied(cause: str, *advice: Advice) -> DeniedError:
    return DeniedError("cave_browser_url_denied", cause, *advice)
