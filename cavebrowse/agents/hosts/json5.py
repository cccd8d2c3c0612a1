"""Changes one value of a JSON5 file. Its keys and strings get double quotes, and the rest stays."""

import re
from collections.abc import Sequence
from typing import Any

from cavebrowse.agents.hosts import jsonc

_TOKEN = re.compile(
    r""""(?:[^"\\\n]|\\.)*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)"""
    r"""|'(?P<string>(?:[^'\\\n]|\\.)*+)(?P<closed>')?|(?P<word>[\w$]++)(?P<colon>\s*+:)?""",
    re.DOTALL,
)
_REQUOTED = {"\\'": "'", '"': '\\"'}


def parse(text: str) -> Any:
    return jsonc.parse(_quoted(text))


def put(text: str, keys: Sequence[str], value: Any) -> str:
    return jsonc.put(_quoted(text), keys, value)


def remove(text: str, keys: Sequence[str]) -> str:
    return jsonc.remove(_quoted(text), keys)


def _quoted(text: str) -> str:
    def token(found: re.Match[str]) -> str:
        if found["closed"]:
            inner = re.sub(r'\\.|"', lambda each: _REQUOTED.get(each[0], each[0]), found["string"])
            return f'"{inner}"'
        return f'"{found["word"]}"{found["colon"]}' if found["colon"] else found[0]

    return _TOKEN.sub(token, text)
