"""What `--login` and `--state` put into a new browser, and what a login takes back from it."""

import asyncio
import json
from contextlib import suppress

from browse.errors import Unavailable
from browse.options import Options
from browse.page import storage_state
from browse.page.browser import START_SECONDS, Browser
from browse.page.storage_state import State
from cavebase import files
from cavebase.errors import CaveError
from cavebase.text import counted
from cavebrowse.secrets.logins import Logins

_LARGEST_STATE = 64 * 2**20
_TAKE_BACK_SECONDS = 5


def state_in(path: str) -> State:
    data = files.read_whole(path, _LARGEST_STATE)
    return storage_state.read_state(data.decode(json.detect_encoding(data), "replace"))


class SignedIn:
    def __init__(self, home: str, options: Options) -> None:
        self._logins, self._name = Logins(home), options.login
        self._state = self._logins.read(self._name) if self._name else state_in(options.state)

    async def put_into(self, browser: Browser) -> None:
        try:
            async with asyncio.timeout(START_SECONDS):
                refused = await storage_state.load(browser, self._state)
        except TimeoutError:
            raise Unavailable("the browser did not take the saved state", "try again") from None
        if refused:
            what = f"the login {self._name}" if self._name else "the state"
            browser.journal.add(
                "note", f"{what} has {counted(refused, 'expired or invalid cookie')}"
            )

    async def take_back(self, browser: Browser) -> None:
        if self._name and not browser.connection.closed:
            with suppress(CaveError, TimeoutError):  # the login stays as it was
                async with asyncio.timeout(_TAKE_BACK_SECONDS):
                    has_storage = bool(self._state.origins)
                    now = await (storage_state.save if has_storage else storage_state.glimpse)(
                        browser
                    )
                await asyncio.to_thread(self._logins.refresh, self._name, self._state, now)
