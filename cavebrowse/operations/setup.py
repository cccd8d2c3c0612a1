"""Operations that prepare a machine."""

from cavebrowse.operations.model import Json, Request, operation
from cavebrowse.operations.results import Reply


@operation("install", "machine:install", "Set up", runs="terminal")
class Install(Request[Reply]):
    """install a browser, unless one is found

    Uses the system's package on Debian and Playwright's download elsewhere.
    """


@operation("doctor", "machine:doctor", "Set up", read_only=True, runs="terminal")
class Doctor(Request[Reply]):
    """check the browser, the store and each host's entry, and say how to mend them"""

    json: Json = False
