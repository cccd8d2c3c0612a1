"""Files that are one user's alone, and locks."""

import fcntl
import os
import sys

assert sys.platform != "win32"


def create_private(path: str) -> int:
    """A new file, open for writing."""
    return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)


def make_private(directory: str) -> None:
    if not is_private(directory):
        os.chmod(directory, 0o700)


def is_private(path: str) -> bool:
    return not os.stat(path).st_mode & 0o077


def is_ours(path: str) -> bool:
    """A link is not."""
    return os.lstat(path).st_uid == os.getuid() and not os.path.islink(path)


def lock(descriptor: int) -> None:
    """Until the file is closed. Raises BlockingIOError if another has it."""
    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
