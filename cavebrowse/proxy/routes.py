"""Which upstream a request goes to. Only the user names upstreams; a request never does."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

from cavebase.errors import NotFoundError, UsageError

PROVIDERS = {
    "anthropic": "https://api.anthropic.com",
    "openai": "https://api.openai.com",
    "gemini": "https://generativelanguage.googleapis.com",
    "chatgpt": "https://chatgpt.com/backend-api/codex",
}
CLOUDS = {
    "azure": "https://RESOURCE.openai.azure.com",
    "bedrock": "https://bedrock-runtime.REGION.amazonaws.com",
    "vertex": "https://REGION-aiplatform.googleapis.com",
}
_VERTEX = re.compile(r"/v1\w*/(?:projects/[^/]+/locations/([^/]+)|publishers)/")
_NAMED = re.compile(r"([\w-]+)=(.*)", re.ASCII)
_PREFIX = re.compile(r"(/compat)?/([\w-]+)(.*)", re.ASCII)
_VERSION = re.compile(r"/v\d\w*")


class Routes:
    def __init__(self, upstreams: Iterable[str] = ()) -> None:
        """Each is `URL`, for every request, or `NAME=URL`."""
        self.named: dict[str, str] = {}
        for given in upstreams:
            found = _NAMED.fullmatch(given.strip())
            name, url = (found[1].lower(), found[2]) if found else ("", given)
            if self.named.setdefault(name, checked(url)) != checked(url):
                raise UsageError(f"--upstream is given twice for {name or 'all'}; keep one")

    def url(self, path: str, headers: Mapping[str, str]) -> str:
        name, rest = self._split(path, headers)
        base = self.named.get(name) or self.named.get("")
        if not base and name == "openai" and "chatgpt-account-id" in headers:
            # Codex keeps its address when it is signed in with ChatGPT, but the token is for there.
            return self.url("/chatgpt" + rest.removeprefix("/v1"), {})
        if not base and name in CLOUDS:
            base = _cloud(name, rest)
        base = base or PROVIDERS.get(name)
        if not base or not path.startswith("/"):  # or it could lengthen the host's name
            raise NotFoundError(
                "cave_route_not_found",
                f"no upstream serves {path[:80]}; start with /anthropic, /openai or /gemini, "
                "or give --upstream",
            )
        if headers.get("authorization", "").startswith("AWS4-") and ".amazonaws.com" in base:
            raise NotFoundError(
                "cave_route_not_found",
                "an AWS signature covers the proxy's address, so Bedrock would refuse it; "
                "use a Bedrock API key (AWS_BEARER_TOKEN_BEDROCK), or go there directly",
            )
        version = _VERSION.match(rest)  # people give OpenAI's address with its /v1 and without
        return (base.removesuffix(version[0]) if version else base) + rest

    def _split(self, path: str, headers: Mapping[str, str]) -> tuple[str, str]:
        found = _PREFIX.fullmatch(path)
        # Azure's own paths start with /openai, and its key is not for OpenAI.
        is_azure = "api-key" in headers or path.startswith("/openai/deployments/")
        if found and found[3][:1] in ("", "/") and found[2] in {*self.named, *PROVIDERS, *CLOUDS}:
            if found[2] in self.named or found[2] in CLOUDS or not is_azure:
                return found[2], found[3]
        if is_azure:
            return "azure", path
        if _VERTEX.match(path):
            return "vertex", path
        if path.startswith("/model/"):
            return "bedrock", path
        if "anthropic-version" in headers or path.startswith("/v1/messages"):
            return "anthropic", path
        if "x-goog-api-key" in headers or re.match(
            r"/v1(?:beta|alpha)/|/v1/models/.*:\w+Content$", path
        ):
            return "gemini", path
        # Another provider's key must not be sent to OpenAI on a guess.
        is_openai = path.startswith("/v1/") and "x-api-key" not in headers
        return "openai" if is_openai else "", path


def _cloud(name: str, path: str) -> str:
    """Only Vertex's path says which of the provider's servers it is for."""
    if found := name == "vertex" and _VERTEX.match(path):
        region = found[1] or "global"
        if region == "global":
            return "https://aiplatform.googleapis.com"
        if region in ("us", "eu"):
            return f"https://aiplatform.{region}.rep.googleapis.com"
        if re.fullmatch(r"[a-z]+-[a-z]+[0-9]+", region):
            return CLOUDS[name].replace("REGION", region)
    raise NotFoundError(
        "cave_route_not_found", f"{name} has no one address; give --upstream {name}={CLOUDS[name]}"
    )


def checked(url: str, source: str = "--upstream") -> str:
    try:
        parts = urlsplit(url.strip())
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    # The value is not repeated, since it may hold a key.
    if not is_web or parts.query or parts.fragment or "@" in parts.netloc or " " in parts.netloc:
        raise UsageError(
            f"{source} is not a plain http or https address; "
            "write it as https://gateway.example/v1, with no password or query"
        )
    return parts.geturl().rstrip("/")
