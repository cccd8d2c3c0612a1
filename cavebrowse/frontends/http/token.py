"""The bearer token, which never appears on a command line or in the output."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from cavebase.errors import CaveError, UsageError
from cavebase.files import write_new
from cavebase.system import files
from cavebrowse import paths
from cavebrowse.frontends.mcp.setup import TOKEN_VARIABLE
from cavebrowse.operations.model import Call

_TOKEN = re.compile(r"[!-~]{16,1024}")


def token_for(call: Call) -> tuple[str, str]:
    """The token, and where its user can find it."""
    source = TOKEN_VARIABLE
    token = call.env.get(source)
    if token is None:
        source = os.path.join(call.home, "serve-token")
        try:
            token = _kept(source)
        except OSError as error:
            raise CaveError(
                "cave_serve_failed", f"cannot keep a token ({error}); set {TOKEN_VARIABLE}"
            ) from None
    if not _TOKEN.fullmatch(token.strip()):
        raise UsageError(f"{source} is no good token; give 16 or more ASCII characters, no spaces")
    return token.strip(), source


def _kept(path: str) -> str:
    if not os.path.exists(path):
        paths.private_directory(os.path.dirname(path))
        # Linked once it is whole, so that servers which start together agree on it.
        new = f"{path}.{secrets.token_hex(6)}"
        try:
            write_new(new, f"{secrets.token_urlsafe(32)}\n".encode(), durable=False)
            with suppress(FileExistsError):
                os.link(new, path)
        finally:
            Path(new).unlink(missing_ok=True)
    if not files.is_private(path):
        raise CaveError("cave_serve_failed", f"others can read {path}; delete it for a new token")
    return Path(path).read_text("utf-8-sig", errors="replace")
