"""What differs between POSIX and Windows. Each has these names, and the POSIX one documents them.

A cold start imports this, so what is slow to import is imported where it is used.
"""

import sys

if sys.platform == "win32":
    from cavebase.system.windows import commands, endpoint, files, processes
else:
    from cavebase.system.posix import commands, endpoint, files, processes

__all__ = ["commands", "endpoint", "files", "processes"]
