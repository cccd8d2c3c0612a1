"""The operations that get an agent behind a login: secrets, named logins and the live view."""

from functools import partial
from typing import Annotated

from cavebrowse.operations.model import Json, Request, arg, operation, word
from cavebrowse.operations.options import Launching
from cavebrowse.operations.results import Listing, Reply

_access = partial(operation, group="Work behind a login")
_Name = Annotated[str, word("letters, digits, - and _", "NAME")]


@_access("secret set", "secrets.commands:set_secret", runs="terminal")
class SecretSet(Request[Reply]):
    """keep a password or a one-time code's seed, which `act TARGET fill-secret NAME` fills in

    The value comes from a prompt or stdin. It goes into the system's keyring, or else into a
    private file. In CI, set CAVEMAN_SECRET_NAME and CAVEMAN_SECRET_NAME_ORIGIN instead.
    """

    name: _Name
    stray: Annotated[list[str], word("a value, which is refused unquoted", hidden=True)] = []
    origin: Annotated[list[str], arg("a site that it may be filled into", metavar="URL")] = []
    totp: Annotated[bool, arg("the value is a base32 seed or an otpauth:// address")] = False


@_access(
    "secret list",
    "service.handlers.secrets:list_secrets",
    read_only=True,
    runs="service",
    without_service="service.handlers.secrets:listed",
)
class SecretList(Request[Listing]):
    """list the secrets and their origins, never their values"""

    json: Json = False


@_access("secret remove", "secrets.commands:remove_secret", runs="terminal")
class SecretRemove(Request[Reply]):
    """erase a secret"""

    name: _Name


@_access("login", "service.handlers.login:sign_in", runs="service")
class Login(Launching[Listing]):
    """sign in by hand once, and keep the result for --login NAME

    A window opens: sign in, then close it. With no display, open the address that is printed, sign
    in there and press Done. Run it again to renew a login or to add another site to it.
    """

    name: _Name
    url: Annotated[str, word("the page to sign in at", "URL")]
    json: Json = False


@_access("login list", "secrets.logins:list_logins", read_only=True)
class LoginList(Request[Reply]):
    """list the logins and their sites"""

    json: Json = False


@_access("login remove", "secrets.logins:remove_login", runs="terminal")
class LoginRemove(Request[Reply]):
    """erase a login; this does not sign it out at the site"""

    name: _Name


@_access("watch", "service.handlers.watch:watch", read_only=True, runs="service")
class Watch(Request[Listing]):
    """print the address of a live view, where a person can watch the sessions and take over

    The address opens once, in a browser on this machine. Run it again for another.
    """

    session: Annotated[str | None, arg("show this session first", metavar="NAME")] = None
    json: Json = False
