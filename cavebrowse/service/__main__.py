"""Detaches, then serves on the socket that the first client bound."""

import os

from cavebrowse.ipc.start import EXPECTS_PAGE, LISTENER_FD

if os.fork():
    os._exit(0)
os.setsid()
os.chdir("/")
os.umask(0o077)
os.closerange(LISTENER_FD + 1, 1024)
os.set_inheritable(LISTENER_FD, False)

# These imports are slow, and the client waits for the fork.
from browse.chrome.process import HeadStart  # noqa: E402

if os.environ.pop(EXPECTS_PAGE, ""):
    HeadStart.begin(os.environ)
try:
    from cavebrowse.service.server import main

    main(os.environ["CAVEMAN_HOME"], LISTENER_FD)
finally:
    HeadStart.discard()
