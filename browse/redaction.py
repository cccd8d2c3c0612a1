"""Keeps passwords out of what is printed or stored, also where a page repeats them."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus

import msgspec

from a11y.tree.states import MASKED
from cavebase.text import quote as text_quote

T = TypeVar("T")

_MOST = 64
_SHORTEST_START = 4
_SHORTEST_ANYWHERE = 8
_SECRET_PARAMETER = re.compile(
    r"(?<=[?&#;])([\w.-]*(?:password|passwd|pwd|secret|token|api[_-]?key|signature|credential)"
    r"[\w.-]*|pass|key|sig|auth|code)=[^&#\s\"]+",
    re.IGNORECASE,
)
_JSON_STRING = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"')
_USER_INFO = re.compile(r"(?<=://)[^/@\s]+@")


class Secrets:
    def __init__(self, passwords: Iterable[str] = ()) -> None:
        self._known: dict[str, None] = {}
        self._pattern: re.Pattern[str] | None = None
        for password in passwords:
            self.add(password)

    def add(self, password: str) -> None:
        if not password or password in self._known:
            return
        self._known[password] = None
        if len(self._known) > _MOST:
            del self._known[next(iter(self._known))]
        longest_first = sorted(self._known, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_pattern_for, longest_first)))

    def __iter__(self) -> Iterator[str]:
        return iter(self._known)

    def hide(self, text: str) -> str:
        if self._pattern is None:
            return text
        *shortened, rest = self._pattern.sub(MASKED, text).split("…")
        return "…".join([*map(self._hide_start, shortened), rest])

    def _hide_start(self, text: str) -> str:
        """A text that was shortened may end within a password."""
        for form in (form for each in filter(_is_distinctive, self) for form in _forms(each)):
            at = text.find(form[:_SHORTEST_START], max(0, len(text) - len(form)))
            while at >= 0 and not form.startswith(text[at:]):
                at = text.find(form[:_SHORTEST_START], at + 1)
            text = text if at < 0 else text[:at] + MASKED
        return text

    def hide_in(self, value: T) -> T:
        """A result or refusal, with every text in it hidden."""

        def hidden(part: Any) -> Any:
            if isinstance(part, dict):
                return {key: each if key == "code" else hidden(each) for key, each in part.items()}
            if isinstance(part, list | tuple):
                return list(map(hidden, part))
            return self.hide(part) if isinstance(part, str) else part

        if not self._known:
            return value
        return msgspec.convert(
            hidden(msgspec.to_builtins(value, builtin_types=[bytes])), type(value)
        )

    def hide_value(self, text: str) -> str:
        """For a script's result, where even a plain password is hidden if it is a whole string."""
        for password in self._known:
            text = text.replace(json.dumps(password, ensure_ascii=False), f'"{MASKED}"')
        return self.hide(text)

    def hide_in_json(self, payload: bytes) -> bytes:
        """The same bytes, unless the page shows a password."""
        marks = (
            (form if _is_distinctive(each) else "=" + form).encode(errors="replace")
            for each in self._known
            for form in _forms(each)
        )
        if not any(mark in payload for mark in marks):
            return payload
        return _JSON_STRING.sub(self._hide_in_string, payload)

    def _hide_in_string(self, match: re.Match[bytes]) -> bytes:
        """String by string, since a page may choose a password that looks like JSON."""
        if len(match[0]) < _SHORTEST_ANYWHERE:
            return match[0]
        text = json.loads(match[0].decode(errors="replace"), strict=False)
        hidden = self.hide(text)
        return match[0] if hidden == text else json.dumps(hidden).encode()


def mask_url(url: str) -> str:
    return _SECRET_PARAMETER.sub(rf"\1={MASKED}", _USER_INFO.sub("", url))


def _forms(password: str) -> set[str]:
    sendable = password.encode(errors="replace")
    quoted = (json.dumps(password)[1:-1], text_quote(password)[1:-1], repr(password)[1:-1])
    return {password, *quoted, quote(sendable, safe=""), quote_plus(sendable, safe="*")}


def _is_distinctive(password: str) -> bool:
    """A password such as "admin" is also an ordinary word, so it is hidden only in URLs."""
    plain = password.isalpha() or password.lstrip("-").isdecimal()
    return len(password) >= _SHORTEST_ANYWHERE and not plain


def _pattern_for(password: str) -> str:
    forms = sorted(_forms(password), key=len, reverse=True)
    any_form = "|".join(map(re.escape, forms))
    if _is_distinctive(password):
        return f"(?:{any_form})"
    return rf"(?<==)(?:{any_form})(?=[&#\"\s]|$)"
