"""A prose file of the user's: which ones we open, and how their bytes are kept."""

import codecs
import os
import re
from pathlib import Path
from typing import NamedTuple

from cavebase.errors import CaveError
from cavebrowse.agents.hosts import files

_LARGEST_BYTES = 500_000
_PROSE_SUFFIXES = (".md", ".markdown", ".mdc", ".txt")
_PROSE_NAMES = (".cursorrules", ".windsurfrules", ".clinerules", "readme", "notes", "todo")
_CONFIGURATION = re.compile(
    r"(?:.*[-_.])?(?:requirements|constraints)(?:[-_.].*)?\.txt|(?:cmake\w+|robots|runtime)\.txt"
)
_SECRET_NAME = re.compile(
    r"secret|credential|passw(?:or)?d|(?:api|private|access|ssh)[-_. ]?key|^\.env|^id_[a-z\d]+sa"
    r"|(?:^|[-_. ])(?:tokens?|keys?|creds|(?:recovery|backup)[-_. ]codes)(?:[-_. ]|$)"
)
_SECRET_DIRECTORIES = frozenset(".ssh .aws .gnupg .kube .docker secrets .secrets".split())
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Document(NamedTuple):
    path: str  # with links resolved, so that a link stays a link
    data: bytes
    text: str  # with no BOM, and LF for CRLF unless the file mixes them
    mark: bytes
    crlf: bool

    def encoded(self, text: str) -> bytes:
        text = text.replace("\n", "\r\n") if self.crlf else text
        return self.mark + text.encode(_MARKS.get(self.mark, "utf-8"), "replace")


def checked(path: str) -> str:
    """The real path, if neither its name nor that of a link to it forbids reading it."""
    real = os.path.realpath(path)
    for each in (Path(path.lower()), Path(real.lower())):
        if _SECRET_NAME.search(each.name) or _SECRET_DIRECTORIES.intersection(each.parts):
            raise _refused(path, "is named like a secret, and was not read; rename it if it is not")
        is_prose = each.suffix in _PROSE_SUFFIXES or each.name in _PROSE_NAMES
        if not is_prose or _CONFIGURATION.fullmatch(each.name):
            raise _refused(path, "is not named like prose, and was not read; give a Markdown file")
        if each.name.endswith((".original.md", ".orig.md")):
            raise _refused(path, "is a backup; give the file that it was made from")
    return real


def read(path: str) -> Document:
    real = checked(path)
    if not os.path.isfile(real):
        raise _refused(path, "is not a file; check the path")
    with files.explained(path), open(real, "rb") as file:
        data = file.read(_LARGEST_BYTES + 1)
    if len(data) > _LARGEST_BYTES:
        raise _refused(path, f"is over {_LARGEST_BYTES:,} bytes; split it")
    mark = next(filter(data.startswith, _MARKS), b"")
    try:
        text = data.removeprefix(mark).decode(_MARKS.get(mark, "utf-8"))
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise _refused(path, "is neither UTF-8 nor UTF-16 with a BOM; save it as UTF-8")
    crlf = text.count("\r\n") == text.count("\n") == text.count("\r") > 0
    return Document(real, data, text.replace("\r\n", "\n") if crlf else text, mark, crlf)


def _refused(path: str, why: str) -> CaveError:
    return CaveError("cave_file_refused", f"{path} {why}")
