"""Where the service of a CAVEMAN_HOME listens."""

import os

from cavebase.errors import CaveError
from cavebrowse.paths import private_directory

_LONGEST_SOCKET_PATH = 100  # sockaddr_un holds 104 bytes on macOS and 108 on Linux


def run_directory(home: str) -> str:
    return os.path.join(home, "browse", "run")


def socket_path(home: str) -> str:
    path = os.path.join(run_directory(home), "socket")
    if len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
        return path
    import hashlib

    name = hashlib.sha256(os.fsencode(os.path.realpath(home))).hexdigest()[:24]
    return os.path.join(own_directory(f"/tmp/cavebrowse-{os.getuid()}"), name)


def own_directory(path: str) -> str:
    """Whoever can reach the socket can drive the browser, so its directory must be ours alone."""
    status = os.lstat(private_directory(path))
    if status.st_uid != os.getuid() or os.path.islink(path):
        raise CaveError(
            "cave_service_unavailable",
            f"{path} is a link or belongs to another user; remove it or set CAVEMAN_HOME",
        )
    if status.st_mode & 0o077:
        os.chmod(path, 0o700)
    return path
