"""Keeps passwords out of what is printed or stored, also where a page repeats them."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple, TypeVar
from urllib.parse import quote, quote_plus

import msgspec

from a11y.tree.states import MASKED
from cavebase.spellings import any_spelling
from cavebase.text import quote as text_quote

T = TypeVar("T")

# typed: by the agent, which knows it anyway. person: by someone at the page. vault: a secret.
Source = Literal["typed", "person", "vault"]

_MOST = {"typed": 64, "person": 256, "vault": 1024}  # apart, so that none can crowd out another
_SHORTEST_START = 4
_SHORTEST_UNKNOWN_START = 6  # with fewer, a page of guesses could spell a secret out
_SHORTEST_PERSONAL = 4
_SHORTEST_ANYWHERE = 8
_SECRET_PARAMETER = re.compile(
    r"(?<=[?&#;])([\w.-]{0,64}(?:password|passwd|pwd|secret|token|api[_-]?key|signature|credential)"
    r"[\w.-]{0,64}|pass|key|sig|auth|code)=[^&#\s\"]+",
    re.IGNORECASE,
)
_JSON_STRING = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"')
# A secret may be a word such as "button", or a node's number. The tree's own words are left alone.
_AFTER_A_KEY = (b":", b',"value":{')
_BEFORE_STRUCTURE = (
    *(b"[", b",", b'Id":', b'"type":', b'"attribute":', b'Source":', b'"role":{"value":'),
    *(b'ole","value":', b'"token","value":', b'"tristate","value":'),
)
_WRAPPED_LINE = re.compile(
    rb'("InlineTextBox"\}.{0,99}?"name":\{"type":"computedString","value":)' + _JSON_STRING.pattern
)
_USER_INFO = re.compile(r"(?<=://)[^/@\s]+@")


class _Known(NamedTuple):
    value: str
    source: Source
    is_strict: bool  # hidden in any spelling, even if it is an ordinary word
    pattern: str


class Secrets:
    def __init__(self, passwords: Iterable[str] = ()) -> None:
        self.fields: dict[str, set[int]] = {}  # that a secret went into, by document
        self.is_attended = False  # a password that the agent did not type may be a person's
        self._known: dict[str, _Known] = {}
        self._pattern: re.Pattern[str] | None = None
        for password in passwords:
            self.add(password)

    def add(self, password: str, *, is_a_word: bool = True) -> None:
        """One that the agent typed. Hiding a word that pages use would only garble them."""
        if password and password not in self:
            is_strict = not (is_a_word or _is_distinctive(password))
            self._keep(
                password, password, "typed", is_strict and len(password) >= _SHORTEST_ANYWHERE
            )

    def add_secret(self, value: str) -> None:
        self._keep("\0" + value, value, "vault", True)

    def add_personal(self, password: str, field: str = "") -> None:
        """As a person types, each text takes the place of the last one in its `field`."""
        key = f"\n{field or password}"
        if password in self._known:  # it was the agent that typed
            self._known.pop(key, None)
            self._pattern = None
        elif len(password) >= _SHORTEST_PERSONAL:
            self._keep(key, password, "person", password.lower() != "password")

    def add_found(self, password: str) -> None:
        """One that stands in a password field."""
        (self.add_personal if self.is_attended else self.add)(password)

    def include(self, other: "Secrets") -> None:
        self._known |= other._known
        self._pattern = None

    def _keep(self, key: str, value: str, source: Source, is_strict: bool) -> None:
        if key in self._known and self._known[key].value == value:
            return
        pattern = any_spelling(value) if is_strict else _pattern_for(value)
        self._known[key] = _Known(value, source, is_strict, pattern)
        alike = [key for key, each in self._known.items() if each.source == source]
        if len(alike) > _MOST[source]:
            del self._known[alike[0]]
        self._pattern = None

    def __iter__(self) -> Iterator[str]:
        return (each.value for each in list(self._known.values()))

    @property
    def pattern(self) -> re.Pattern[str] | None:
        if self._pattern is None and self._known:
            longest_first = sorted(self._known.values(), key=lambda each: -len(each.value))
            self._pattern = re.compile("|".join(each.pattern for each in longest_first))
        return self._pattern

    def hide(self, text: str) -> str:
        if (pattern := self.pattern) is None:
            return text
        *shortened, rest = pattern.sub(MASKED, text).split("…")
        return "…".join([*map(self._hide_start, shortened), rest])

    def _hide_start(self, text: str) -> str:
        """A text that was shortened may end within a password."""
        for each in list(self._known.values()):
            least = _SHORTEST_START if each.source == "typed" else _SHORTEST_UNKNOWN_START
            for form in _forms(each.value) if each.is_strict or _is_distinctive(each.value) else ():
                at = text.find(form[:least], max(0, len(text) - len(form)))
                while at >= 0 and not form.startswith(text[at:]):
                    at = text.find(form[:least], at + 1)
                text = text if at < 0 else text[:at] + MASKED
        return text

    def hide_in_bytes(self, data: bytes) -> bytes:
        if not self._known:
            return data
        return self.hide(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")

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
        for password in self:
            text = text.replace(json.dumps(password, ensure_ascii=False), f'"{MASKED}"')
        return self.hide(text)

    def hide_in_json(self, payload: bytes) -> bytes:
        """The same bytes, unless the page shows a password."""
        if not self._may_be_in(payload):
            return payload
        hidden = _JSON_STRING.sub(self._hide_in_string, payload)
        # Chrome repeats a text line by line, and a password may wrap. No view uses those.
        return payload if hidden == payload else _WRAPPED_LINE.sub(rb'\1""', hidden)

    def _may_be_in(self, payload: bytes) -> bool:
        known = list(self._known.values())
        marks = (
            (form if _is_distinctive(each.value) else "=" + form).encode(errors="replace")
            for each in known
            for form in _forms(each.value)
        )
        if strict := "|".join(each.pattern for each in known if each.is_strict):
            if re.search(strict, payload.decode(errors="replace")):
                return True
        return any(mark in payload for mark in marks)

    def _hide_in_string(self, match: re.Match[bytes]) -> bytes:
        """String by string, since a page may choose a password that looks like JSON."""
        payload, (start, end) = match.string, match.span()
        if payload.endswith(_BEFORE_STRUCTURE, 0, start) or payload.startswith(_AFTER_A_KEY, end):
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
