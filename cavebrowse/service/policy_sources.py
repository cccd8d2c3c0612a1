"""Reads a call's policy from the user's file, the project's files and the flags."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cavebase.errors import UsageError
from cavebase.steps import ACTIONS
from cavebrowse import paths
from cavebrowse.operations.model import Call
from policies.policy import KEYS, Policy, read_policy

FILE_NAME = "policy.toml"
_LARGEST_FILE = 2**18
_DENIABLE = (*ACTIONS, "eval", "state")
REMOTE = ("mcp", "http")


def for_frontend(call: Call) -> Policy:
    """As `requested`, but a caller that has no files of its own here always gets a root."""
    return requested(call, rooted=call.frontend in REMOTE)


def requested(call: Call, *, rooted: bool = False) -> Policy:
    flags = {key: value for key in KEYS if (value := getattr(call.args, key, None))}
    policy = _rules(call, flags, call.cwd)
    for path in user_files(call):
        policy = policy.tightened(_from_file(call, path, os.path.dirname(path)))
    if rooted and not policy.roots:
        policy = policy._replace(roots=frozenset([_default_roots(call)]))
    for path in project_files(call):
        project = os.path.dirname(os.path.dirname(path))
        policy = policy.tightened(_from_file(call, path, project).untrusted())
    return policy


def user_files(call: Call) -> Iterator[str]:
    if os.path.lexists(own := os.path.join(call.home, FILE_NAME)):
        yield own
    if (named := getattr(call.args, "policy", None)) is not None:
        yield call.path(named)


def project_files(call: Call) -> Iterator[str]:
    """Every one from here upwards, so that a subfolder's file cannot hide its parent's."""
    folder, above = "", call.cwd
    while folder != above:
        folder, above = above, os.path.dirname(above)
        settings = os.path.join(folder, ".caveman")
        if os.path.lexists(path := os.path.join(settings, FILE_NAME)):
            if os.path.realpath(settings) != os.path.realpath(call.home):
                yield path


def _default_roots(call: Call) -> frozenset[str]:
    """The server's directory, unless its host started it in the user's home or above."""
    here = os.path.realpath(call.cwd)
    too_wide = Path(call.path("~")).resolve().is_relative_to(here)
    return frozenset(() if too_wide else (here,))


def _from_file(call: Call, path: str, base: str) -> Policy:
    import tomllib

    try:
        if not os.path.isfile(path):
            raise UsageError("it is not a file; check the path")
        if os.path.getsize(path) > _LARGEST_FILE:
            raise UsageError("it is over 256 KiB; shorten it")
        return _rules(call, tomllib.loads(Path(path).read_text("utf-8-sig")), base)
    except UsageError as error:
        problem = error.message
    except OSError as error:
        problem = f"{error.strerror}; make it readable"
    except UnicodeError:
        problem = "it is not UTF-8; save it as that"
    except (ValueError, RecursionError) as error:
        problem = f"{error}; correct the TOML"
    raise UsageError(f"policy {path}: {problem}")


def _rules(call: Call, settings: Mapping[str, Any], base: str) -> Policy:
    def resolve(root: str) -> str:
        real = os.path.realpath(paths.absolute(root, call.env, base))
        if not os.path.isdir(real):
            raise UsageError(f"the root {real} is not a directory; create it or name another")
        return real

    return read_policy(settings, _DENIABLE, resolve)
