"""A large tool result, and the reasons to leave one whole."""

import hashlib
import re
from typing import NamedTuple

from cavebrowse.engine.code import language_of

# This may fall but never rise, or blocks that were once shortened would no longer be looked up.
LEAST_CHARACTERS = 2048

_OURS = re.compile(
    r"(?:^|[\W_])(?:caveman|cavemem|cavebrowse)[\W_]|browser_(?:recover|snapshot|act)$"
)
_OUR_COMMAND = re.compile(
    r"\bcave(?:browse|man)\b[^|;&]{0,200}?\b(?:retrieve|recover|snapshot|act|shrink|compress)\b"
)
_OUR_TOOL_IN_A_SCRIPT = re.compile(r"tools\W+\w*(?:caveman_retrieve|cavebrowse__)")
_OUR_MARKER = re.compile(r"(?:<<ccr:|cavebrowse retrieve |caveman_retrieve )ccr_[0-9a-f]{12}")
_ASKS_A_PERSON = re.compile(r"ask.?user|user.?input|human|question$|plan.?mode|skill", re.I)
_READS_A_FILE = re.compile(r"read|view|edit|open", re.I)
_EDITED_SUFFIX = (
    r"\.(?:pyi?|[cm]?[jt]sx?|go|rs|java|kt|scala|swift|[ch](?:pp|c|h)?|cs|rb|php|lua|sh|sql|"
    r"s?css|html?|vue|svelte|mdx?|rst|toml|ya?ml|ini|tf|proto)"
)
_EDITED_FILE = re.compile(rf"{_EDITED_SUFFIX}[\"']", re.I)
# Codex has no tool for reading, and prints files in its shell.
_PRINTS_AN_EDITED_FILE = re.compile(
    rf"(?<![\w-])(?:cat|sed|nl|head|tail)\b[^|;&<>]{{1,200}}?{_EDITED_SUFFIX}(?![\w./-])", re.I
)
_LINE_NUMBER = re.compile(r"^ *(?:L?\d+(?:\t|→|[:|] ?))", re.MULTILINE)
# Claude Code appends these to tool results, and they may carry what the user typed meanwhile.
_REMINDER = "<system-reminder>"


class Block(NamedTuple):
    call: str  # the id of the call that it answers
    text: str
    tool: str = ""
    arguments: object = ""
    is_new: bool = False  # the model has not answered it yet
    is_protected: bool = False  # for a reason that only the request shows

    @property
    def key(self) -> bytes:
        return digest(self.call, self.text)

    def parts(self) -> tuple[str, str]:
        """The tool's output, and whatever the agent added after it."""
        output, mark, rest = self.text.partition(_REMINDER)
        return output, mark + rest

    def must_stay_whole(self) -> bool:
        return self.is_protected or any(rule(self) for rule in _RULES)


def digest(*parts: str) -> bytes:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).digest()


def comes_from_us(block: Block) -> bool:
    """A retrieved original, or output that is already as short as it should be."""
    is_ours = _OURS.search(block.tool) or _OUR_COMMAND.search(str(block.arguments))
    is_ours = is_ours or _OUR_TOOL_IN_A_SCRIPT.search(str(block.arguments))
    return bool(is_ours or _OUR_MARKER.search(block.parts()[0][-200:]))


def comes_from_a_person(block: Block) -> bool:
    return bool(_ASKS_A_PERSON.search(block.tool))


def is_a_file_to_edit(block: Block) -> bool:
    """An edit must quote the file exactly."""
    named = _EDITED_FILE if _READS_A_FILE.search(block.tool) else _PRINTS_AN_EDITED_FILE
    if named.search(str(block.arguments)):
        return True
    return bool(language_of(_LINE_NUMBER.sub("", block.parts()[0])))


_RULES = (comes_from_us, comes_from_a_person, is_a_file_to_edit)
