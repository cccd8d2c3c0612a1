"""Extra headers and HTTP authentication, sent only to origins that the caller opened."""

from urllib.parse import unquote, urlsplit

from browse.cdp.connection import CdpSession, Json
from browse.events import Journal
from browse.options import Options
from policies.urls import origin_of

_MOST_REMEMBERED = 1000


class Credentials:
    def __init__(self, options: Options, journal: Journal) -> None:
        self._journal = journal
        self._options = options
        self._origins: set[str] = set()
        self._answered: set[tuple[str, str]] = set()
        proxy = urlsplit(options.proxy)
        self._proxy_login = (
            (unquote(proxy.username), unquote(proxy.password or "")) if proxy.username else None
        )

    @property
    def are_given(self) -> bool:
        return bool(self._options.header or self._options.auth or self._proxy_login)

    def trust(self, url: str) -> None:
        self._origins.add(origin_of(url))

    def changes(self, request: Json) -> Json:
        """For one paused request. Chrome pauses each hop of a redirect anew."""
        if not self._options.header or origin_of(request["url"]) not in self._origins:
            return {}
        ours = {name.lower() for name, _ in self._options.header}
        kept = [pair for pair in request["headers"].items() if pair[0].lower() not in ours]
        pairs = (*kept, *self._options.header)
        return {"headers": [{"name": name, "value": value} for name, value in pairs]}

    def follow(self, tab: CdpSession) -> None:
        tab.on("Network.responseReceived", self._explain)

    def _explain(self, event: Json) -> None:
        """The page of a 401 or 407 seldom says what an agent can do about it."""
        response = event["response"]
        if event["type"] != "Document" or response["status"] not in (401, 407):
            return
        if response["status"] == 407:
            self._journal.add("note", "the proxy wants a login; check the one in --proxy")
        elif any(name.lower() == "www-authenticate" for name in response["headers"]):
            origin = origin_of(response["url"])
            if not self._options.auth:
                advice = "wants a login; start a session with --auth USER:PASSWORD"
            elif origin in self._origins:
                advice = "refused the login of --auth"
            else:
                advice = "wants a login; open it by URL to send it that of --auth"
            self._journal.add("note", f"{origin} {advice}")

    def answer(self, scope: CdpSession, event: Json) -> None:
        source = event["authChallenge"].get("source", "Server")
        trusted = origin_of(event["request"]["url"]) in self._origins
        login = self._proxy_login if source == "Proxy" else self._options.auth if trusted else None
        response = {"response": "CancelAuth"}
        if login and (event["requestId"], source) not in self._answered:  # a second means refusal
            if len(self._answered) > _MOST_REMEMBERED:
                self._answered.clear()
            self._answered.add((event["requestId"], source))
            response = {
                "response": "ProvideCredentials",
                "username": login[0],
                "password": login[1],
            }
        scope.send(
            "Fetch.continueWithAuth", requestId=event["requestId"], authChallengeResponse=response
        )
