"""Which URLs may be opened, and what a typed address means."""

import re

from ada_url import URL

from cavebase.advice import Advice
from cavebase.errors import DeniedError
from policies.hosts import is_address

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
_FILE_ENDINGS = """bak bat cfg cjs conf cpp cs css csv dll docx env exe gif go gz hpp htm html ini
    ipynb jar jpeg jpg js json jsonl jsx kt lock log lua mjs pdf php png pptx pyi rb rst scss sql
    svg tar toml ts tsv tsx txt vue wasm webp xls xlsx xml yaml yml doc""".split()
# These also end real hosts, so a path or "www." decides: main.rs is a file, docs.rs/serde is not.
_FILE_OR_HOST_ENDINGS = ("java", "md", "mov", "py", "rs", "sh", "tf", "zip")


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
    if is_address(host.strip("[]")) or host.lower() == "localhost":
        return True
    if address["port"]:
        return host[0].isalpha()
    name, _, ending = host.lower().rstrip(".").rpartition(".")
    if ending in _FILE_OR_HOST_ENDINGS and text == host and not name.startswith("www."):
        return False
    return bool(name) and len(ending) > 1 and ending.isalpha() and ending not in _FILE_ENDINGS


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
        parsed = URL(url)
    except ValueError:
        return ""
    return parsed.origin if parsed.protocol in ("http:", "https:") else ""


def _unpadded(typed: str) -> str:
    text = typed.strip(_PADDING)
    return text if _HTML_DATA.match(text) else _DROPPED_INSIDE.sub("", text)


def _with_scheme(text: str) -> str:
    address = _HOST_FIRST.fullmatch(text)
    if not address or _BARE_SCHEME.match(text):
        return text
    host = address["host"].lower()
    local = is_address(host.strip("[]")) or "." not in host or host.endswith(_LOCAL_SUFFIXES)
    plain = address["port"] != "443" and (local or address["port"] is not None)
    return f"{'http' if plain else 'https'}://{text}"


def _web_url(url: str) -> str:
    if not origin_of(url):
        raise _denied(
            f"{url[:80]!r} has no valid host and port", "write it as https://example.com/"
        )
    return url


def _denied(cause: str, *advice: Advice) -> DeniedError:
    return DeniedError("cave_browser_url_denied", cause, *advice)
