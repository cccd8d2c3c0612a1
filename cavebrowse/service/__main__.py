"""Detaches, then serves."""

import gc
import os
from contextlib import suppress

from cavebase.system import endpoint
from cavebrowse.ipc.address import pid_path, socket_path
from cavebrowse.ipc.start import EXPECTS_PAGE

# Modules and pages are many long-lived objects, which the default would rescan as they grow.
gc.set_threshold(100_000, 10, 10)
home = os.environ["CAVEMAN_HOME"]
listener = endpoint.Listener(socket_path(home))

# These imports are slow, and the client waits for the listener.
from browse.chrome.process import HeadStart  # noqa: E402

if os.environ.pop(EXPECTS_PAGE, ""):
    HeadStart.begin(os.environ)
try:
    with suppress(OSError), open(pid_path(home), "wb") as file:  # a full disk must not stop us
        file.write(b"%d\n" % os.getpid())

    from cavebrowse.service.server import main

    main(home, listener)
finally:
    HeadStart.discard()
