"""The service's protocol: a message is a list of byte strings, each behind its length.

A request is [version, kind, working directory, environment, *words]. The service sends ACCEPTED
as soon as it has read one, so a client that got nothing knows that a retry repeats no action.
The answer is [exit status, stdout, stderr]; to a REQUEST, stdout is the result or refusal as JSON.
"""

ACCEPTED = b"+"
OUTDATED = b"!"  # an idle service of an older version is leaving; start a new one
PROGRESS = b"progress"  # in place of a status: the answer is still to come
NOTICE = b"notice"  # the same, but a person must see it, so it is printed on any stderr
MAX_REQUEST_BYTES = 96 * 2**20

ARGV = b"argv"  # the words are a command line
REQUEST = b"request"  # the word is JSON: an operation's name, its request, and the front end
CALL = b"call"  # as version 0.1 sends those three, to be answered as a command line would be
HOLD = b"hold"  # the word is a session, which ends when this connection does

_FORWARDED = (
    "CAVEMAN_",
    "CAVE_",
    "PLAYWRIGHT_BROWSERS_PATH=",
    "PATH=",
    "HOME=",
    "DISPLAY=",
    "WAYLAND_DISPLAY=",
    "XAUTHORITY=",
    "XDG_",
    "CHROME_CONFIG_HOME=",
    "DBUS_SESSION_BUS_ADDRESS=",
    "PYTHON_KEYRING_",
    "CHROME_DEVEL_SANDBOX=",
    *("USERPROFILE=", "APPDATA=", "LOCALAPPDATA=", "PROGRAMFILES", "SYSTEMDRIVE="),
)


def pack(fields: list[bytes]) -> bytes:
    body = b"".join([len(field).to_bytes(4) + field for field in fields])
    return len(body).to_bytes(4) + body


def unpack(body: bytes) -> list[bytes]:
    """Split a message whose own length has been taken off."""
    fields = []
    at = 0
    while at < len(body):
        end = at + 4 + int.from_bytes(body[at : at + 4])
        fields.append(body[at + 4 : end])
        at = end
    return fields


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def pack_environment(env: dict[str, str]) -> bytes:
    pairs = [f"{name}={value}" for name, value in env.items()]
    return encode("\0".join([pair for pair in pairs if pair.startswith(_FORWARDED)]))


def unpack_environment(data: bytes) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in decode(data).split("\0") if pair)
    return {name: value for name, _, value in pairs}


def is_newer(version: str, than: str) -> bool:
    def numbers(text: str) -> list[int]:
        return [int(part) for part in text.split(".") if part.isdecimal()]

    return numbers(version) > numbers(than)
