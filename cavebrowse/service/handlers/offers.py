"""Names the secrets that fit a login form, so that an agent need not ask for them."""

import re

from browse.capture.camera import Look
from browse.capture.reading import Reading
from cavebrowse.service.session import Session
from policies.urls import origin_of

_FOR_A_CODE = re.compile(r"otp|one.?time|[2m]fa|code|token|digit|verif", re.IGNORECASE)
_NAMING = ("autocomplete", "name", "id", "aria-label", "placeholder")
_LONGEST_CODE = 8


def offered(session: Session, look: Look, *, again: bool) -> tuple[str, ...]:
    """Once for each page, unless the page is asked for `again`."""
    forms = [each for each in look.readings if next(each.drawn_fields(), None)]
    secrets = session.vault.usable() if forms else []
    lines = tuple(
        f"secret {secret.name} {{{'one-time code,' * secret.is_totp}use fill-secret}}"
        for secret in secrets
        if any(
            _origin(each) in secret.origins
            and (_takes_a_code(each) if secret.is_totp else _takes_a_password(each))
            for each in forms
        )
    )
    was, session.offered = session.offered, (look.page.documents, lines)
    return lines if again or was != session.offered else ()


def _origin(reading: Reading) -> str:
    frame = reading.frame
    while frame.parent and frame.url.startswith("about:"):
        frame = frame.parent
    return origin_of(frame.url)


def _takes_a_password(reading: Reading) -> bool:
    passwords = reading.tree.layout.passwords
    return any(dom.ids[index] in passwords for dom, index in reading.drawn_fields())


def _takes_a_code(reading: Reading) -> bool:
    for given in (dom.attributes(index) for dom, index in reading.drawn_fields()):
        length = given.get("maxlength", "")
        if length.isdecimal() and length.isascii() and int(length[:9]) <= _LONGEST_CODE:
            return True
        if any(_FOR_A_CODE.search(given.get(name, "")) for name in _NAMING):
            return True
    return _takes_a_password(reading)
