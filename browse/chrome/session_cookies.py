"""Chrome drops cookies with no expiry when it leaves, and many sites sign in with just those."""

import asyncio
import json
import os
from contextlib import suppress

from browse.cdp.connection import CdpSession
from cavebase.errors import CaveError
from cavebase.files import write_atomically

_FILE = "cavebrowse-session-cookies.json"
_VERSION = 1
_SECONDS = 3


async def save(browser: CdpSession, profile: str) -> None:
    with suppress(CaveError, OSError):
        async with asyncio.timeout(_SECONDS):
            cookies = (await browser.call("Storage.getCookies"))["cookies"]
        kept = [
            {name: value for name, value in cookie.items() if name != "expires"}
            for cookie in cookies
            if cookie["session"]
        ]
        content = json.dumps({"version": _VERSION, "cookies": kept})
        write_atomically(os.path.join(profile, _FILE), content.encode())


async def restore(browser: CdpSession, profile: str) -> bool:
    """False if there are some that could not be restored. A newer lasting cookie is kept."""
    try:
        with open(os.path.join(profile, _FILE), "rb") as file:
            saved = json.load(file)
        if saved["version"] != _VERSION:
            return False
        held = (await browser.call("Storage.getCookies"))["cookies"]
        taken = {(each["name"], each["domain"], each["path"]) for each in held}
        cookies = [c for c in saved["cookies"] if (c["name"], c["domain"], c["path"]) not in taken]
        await browser.call("Storage.setCookies", cookies=cookies)
    except FileNotFoundError:
        pass
    except (CaveError, OSError, ValueError, LookupError, TypeError):
        return False
    return True
