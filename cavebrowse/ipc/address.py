"""Where the service of a CAVEMAN_HOME listens."""

import os
import sys

from cavebase.errors import CaveError
from cavebase.system import files
from cavebrowse.paths import private_directory

SERVICE_MODULE = "cavebrowse.service"
_LONGEST_SOCKET_PATH = 100  # sockaddr_un holds 104 bytes on macOS and 108 on Linux


def run_directory(home: str) -> str:
    return os.path.join(home, "browse", "run")


def pid_path(home: str) -> str:
    return os.path.join(run_directory(home), "service.pid")


def socket_path(home: str) -> str:
    """On Windows, of the file that names the service's port."""
    path = os.path.join(run_directory(home), "socket")
    if sys.platform == "win32" or len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
        return path
    import hashlib

    name = hashlib.sha256(os.fsencode(os.path.realpath(home))).hexdigest()[:24]
    return os.path.join(own_directory(f"/tmp/cavebrowse-{os.getuid()}"), name)


def own_directory(path: str) -> str:
    """Whoever can reach the socket can drive the browser, so its directory must be ours alone."""
    if not files.is_ours(private_directory(path)):
        raise CaveError(
            "cave_service_unavailable",
            f"{path} is a link or belongs to another user; remove it or set CAVEMAN_HOME",
        )
    files.make_private(path)
    return path
