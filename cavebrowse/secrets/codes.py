"""One-time codes (TOTP), from a base32 seed or an otpauth:// address."""

import time

import pyotp

from cavebase.errors import UsageError

_SHORTEST_SEED = 10  # bytes; a shorter text is more likely a code or a password
_LEAST_SECONDS_LEFT = 3


def generator(seed: str) -> pyotp.TOTP:
    """Sites show a seed in groups and in either letter case."""
    text = seed.strip()
    try:
        if text.lower().startswith("otpauth:"):
            made = pyotp.parse_uri(text)
        else:
            made = pyotp.TOTP("".join(text.replace("-", " ").split()).rstrip("="))
        if isinstance(made, pyotp.TOTP) and made.interval > 0:
            if len(made.byte_secret()) >= _SHORTEST_SEED:
                return made
    except (ValueError, TypeError):
        pass
    raise UsageError(
        "that is no base32 seed or otpauth://totp/ address; "
        "give the key that the site shows beside its QR code"
    )


def wait_for(codes: pyotp.TOTP) -> float:
    """Seconds until there is a code that will outlast the click on Submit."""
    left = codes.interval - time.time() % codes.interval
    return left if left < _LEAST_SECONDS_LEFT < codes.interval else 0
