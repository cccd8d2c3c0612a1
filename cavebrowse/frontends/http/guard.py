"""What every request must pass: Host, Origin, the token, and a body of bounded size and time."""

import asyncio
import ipaddress
import re
from collections.abc import Callable, Collection, Iterable

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cavebase.errors import CaveError, UsageError
from cavebrowse.frontends.http.replies import failure
from cavebrowse.frontends.mcp.paging import MAX_MESSAGE_BYTES

HEALTH = "/health"
_BODY_SECONDS = 30
_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)


def name_in(authority: str) -> str | None:
    found = _AUTHORITY.fullmatch(authority.lower())
    return found and (found[1] or found[2])


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


class Names:
    """What the server may be called. DNS rebinding needs a name, so numbers are no danger."""

    def __init__(self, listening: str, further: Iterable[str]) -> None:
        self._any_address = not is_loopback(listening.lower())
        self._names: set[str | None] = {listening.lower()}
        for given in further:
            if (name := name_in(given.strip())) is None:
                raise UsageError(f"--allow-host is {given[:70]!r}; write it as browser.example.com")
            self._names.add(name)

    def __contains__(self, authority: str) -> bool:
        if (name := name_in(authority)) is None:
            return False
        return (
            name in self._names or is_loopback(name) or bool(self._any_address and _address(name))
        )


class Guard:
    def __init__(
        self, app: ASGIApp, admits: Callable[[str], object], names: Names, public: Collection[str]
    ) -> None:
        """`admits` judges a token. The `public` paths can be read without one."""
        self._app = app
        self._admits = admits
        self._public = public
        self._names = names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            self._check_address(request.headers)
            if request.method not in ("GET", "HEAD") or scope["path"] not in self._public:
                self._check_token(request.headers)
            body = await _body(request)
        except ClientDisconnect:
            return None
        except CaveError as error:
            challenge = {"www-authenticate": "Bearer"} if error.code == "cave_unauthorized" else {}
            return await failure(error, challenge)(scope, receive, send)
        return await self._app(scope, _replaying(body, receive), send)

    def _check_address(self, headers: Headers) -> None:
        host = ",".join(headers.getlist("host")).lower()
        if host not in self._names:
            raise CaveError(
                "cave_forbidden",
                f"{host[:70]!r} is not a name of this server; start it with --allow-host",
            )
        if {origin.lower() for origin in headers.getlist("origin")} - {
            f"http://{host}",
            f"https://{host}",
        }:
            raise CaveError(
                "cave_forbidden", "pages of other origins may not call this; call it from a program"
            )

    def _check_token(self, headers: Headers) -> None:
        if not self._admits(bearer_of(headers)):
            raise CaveError(
                "cave_unauthorized",
                "the token is missing or wrong; send `Authorization: Bearer TOKEN`",
            )


def bearer_of(headers: Headers) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def _body(request: Request) -> bytes:
    too_large = CaveError("cave_request_too_large", "the body is over 16 MiB; send less")
    if int(request.headers.get("content-length", 0)) > MAX_MESSAGE_BYTES:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_MESSAGE_BYTES:
                    raise too_large
    except TimeoutError:
        raise CaveError(
            "cave_request_timeout", f"the body took over {_BODY_SECONDS} s; send it again"
        ) from None
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
