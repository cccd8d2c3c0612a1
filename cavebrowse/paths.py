"""Where our files live."""

import os

HOME = "USERPROFILE" if os.name == "nt" else "HOME"  # names the user's folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


def home(env: "Mapping[str, str]", cwd: str = "") -> str:
    return absolute(env.get("CAVEMAN_HOME") or "~/.caveman", env, cwd)


def absolute(path: str, env: "Mapping[str, str]", cwd: str = "") -> str:
    """Read `path` as the caller meant it: the service has another directory and environment."""
    if path == "~" or path.startswith(("~/", "~" + os.sep)):
        path = (env.get(HOME) or os.path.expanduser("~")) + path[1:]
    return os.path.abspath(os.path.join(cwd, path))


def private_directory(path: str) -> str:
    """Create `path` and its missing parents for this user alone."""
    if not os.path.isdir(path):
        from cavebase.system import files  # too slow for a hook that makes nothing

        if os.path.dirname(path) != path:
            private_directory(os.path.dirname(path))
        os.makedirs(path, mode=0o700, exist_ok=True)
        files.make_private(path)
    return path
