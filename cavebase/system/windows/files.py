"""Access lists in place of modes. As with root, the system and its administrators get in too."""

import msvcrt
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager

assert sys.platform == "win32"

import pywintypes
import win32api
import win32con
import win32file
import win32security as security

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _win32typing import PySECURITY_DESCRIPTOR

_SYSTEM_AND_ADMINISTRATORS = ("S-1-5-18", "S-1-5-32-544")
_OWNER = "S-1-3-4"  # as newer Pythons name the user in a folder of mode 0700
_LOCKED_BYTE = 2**31 - 2  # nobody else can read a locked byte, so it lies far past the content


def create_private(path: str) -> int:
    attributes = security.SECURITY_ATTRIBUTES()
    attributes.SECURITY_DESCRIPTOR = _for_us_alone()
    shared = win32file.FILE_SHARE_READ | win32file.FILE_SHARE_WRITE
    with os_errors(path):
        handle = win32file.CreateFile(
            path, win32file.GENERIC_WRITE, shared, attributes, win32file.CREATE_NEW, 0, None
        )
    return msvcrt.open_osfhandle(int(handle.Detach()), os.O_WRONLY | os.O_NOINHERIT)


def make_private(directory: str) -> None:
    """What is made in it later inherits this."""
    with os_errors(directory):
        which = security.DACL_SECURITY_INFORMATION
        security.SetFileSecurity(directory, which, _for_us_alone("OICI"))


def is_private(path: str) -> bool:
    with os_errors(path):
        described = security.GetFileSecurity(path, security.DACL_SECURITY_INFORMATION)
    if (access := described.GetSecurityDescriptorDacl()) is None:
        return False
    entries = map(access.GetAce, range(access.GetAceCount()))
    allowed = (e[-1] for e in entries if e[0][0] != security.ACCESS_DENIED_ACE_TYPE)
    return {*map(security.ConvertSidToStringSid, allowed)} <= {*_trusted(), _OWNER}


def is_ours(path: str) -> bool:
    if os.lstat(path).st_reparse_tag in (
        stat.IO_REPARSE_TAG_SYMLINK,
        stat.IO_REPARSE_TAG_MOUNT_POINT,
    ):
        return False
    with os_errors(path):
        described = security.GetFileSecurity(path, security.OWNER_SECURITY_INFORMATION)
    return security.ConvertSidToStringSid(described.GetSecurityDescriptorOwner()) in _trusted()


def lock(descriptor: int) -> None:
    place = pywintypes.OVERLAPPED()
    place.Offset = _LOCKED_BYTE
    how = win32con.LOCKFILE_EXCLUSIVE_LOCK | win32con.LOCKFILE_FAIL_IMMEDIATELY
    try:
        with os_errors():
            win32file.LockFileEx(msvcrt.get_osfhandle(descriptor), how, 1, 0, place)
    except PermissionError:
        raise BlockingIOError from None


@contextmanager
def os_errors(path: str | None = None) -> Iterator[None]:
    """pywin32's errors are of a class of their own."""
    try:
        yield
    except pywintypes.error as error:
        raise OSError(0, error.strerror, path, error.winerror) from None


def _trusted() -> tuple[str, ...]:
    token = security.OpenProcessToken(win32api.GetCurrentProcess(), win32con.TOKEN_QUERY)
    user = security.GetTokenInformation(token, security.TokenUser)[0]
    return security.ConvertSidToStringSid(user), *_SYSTEM_AND_ADMINISTRATORS


def _for_us_alone(inherited: str = "") -> "PySECURITY_DESCRIPTOR":
    entries = "".join(f"(A;{inherited};FA;;;{who})" for who in _trusted())
    return security.ConvertStringSecurityDescriptorToSecurityDescriptor(
        f"D:P{entries}", security.SDDL_REVISION_1
    )
