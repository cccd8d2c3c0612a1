"""Masks the credentials in headers and bodies, by their names and by their shapes."""

import json
import re
from collections.abc import Container, Mapping
from functools import lru_cache

from a11y.tree.states import MASKED
from browse.redaction import mask_url

_SECRET_HEADER = re.compile(r"auth|cookie|token|secret|key|session|csrf|xsrf|password", re.I)
_ADDRESS_HEADER = re.compile(r"referer|location|link|refresh|protocol", re.I)
_SECRET_NAME = re.compile(
    r"passw(or)?d|passphrase|passcode|secret|credential|authorization|cookie|[cx]srf|signature"
    r"|(api|access|private|auth|license)key|card(number|no)|codeverifier|samlresponse"
    r"|(token|jwt|sessionid|sessionkey|pwd)$|^(pass|pin|t?otp|cv[vc]|auth|session|sid|tokens)$"
)
_NAME = r"[\w.%\[\]-]{1,64}"
# A text that was cut may end inside a string.
_JSON_PART = re.compile(r'"((?:[^"\\]+|\\.)*+)("|\\?$)(\s*:)?|[\[\]{},]|-?\d[\d.]*', re.DOTALL)
_NAMED_VALUES = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:^|(?<=[?&;#\s]))(?P<name>{_NAME})=(?P<value>[^&\s\"'<>]+)",  # a form
        rf"(?<![\w.-])(?P<name>{_NAME}) ?[:=] ?\"(?P<value>(?:[^\"\\]+|\\.)++)",  # GraphQL, code
        rf"(?<![\w.-])(?P<name>{_NAME}) ?[:=] ?'(?P<value>[^'\n]+)",
        rf"; name=\"(?P<name>{_NAME})\"\r?\n\r?\n(?P<value>[^\r\n]+)",  # multipart
        rf"<(?:\w+:)?(?P<name>{_NAME})(?: [^<>]{{0,200}})?>(?P<value>[^<]+)",  # XML
        rf"name=[\"'](?P<name>{_NAME})[\"'][^<>]{{0,80}}?(?:value|content)=[\"'](?P<value>[^\"']+)",
        r"(?m)^(?P<name>[\w-]{1,64}): ?(?P<value>[^\s\"'{\[][^\r\n]*)",  # STOMP, YAML
    )
)
_SHAPES = re.compile(r"(?<![\w-])eyJ[\w-]{8,}+(?:\.[\w-]*){1,4}|(?<=\bBearer )[\w.~+/=-]{8,}")
_SHORTEST_ECHO = 6
_LONGEST_ADDRESS = 2048
_MOST_ECHOES = 64
_DEEPEST = 3  # JSON inside a string inside JSON


class Masker:
    """For one request. What it has masked once is also masked where the answer repeats it."""

    def __init__(self, own_headers: Container[str] = ()) -> None:
        self._own_headers = own_headers
        self._masked: dict[str, None] = {}
        self._keeps_sentences = False

    def headers(self, headers: Mapping[str, str]) -> dict[str, str]:
        shown = {n: v for n, v in headers.items() if not n.lower().startswith("sec-ch-")}
        return {name: self._header(name.lower(), value) for name, value in shown.items()}

    def body(self, text: str, *, is_a_complaint: bool = False) -> str:
        """A complaint says what is wrong with a password under that very name."""
        self._keeps_sentences = is_a_complaint
        text = self._text(text, 0)
        for value in sorted(self._masked, key=len, reverse=True):
            for form in {value, json.dumps(value)[1:-1]}:
                text = text.replace(form, MASKED)
        return text

    def _header(self, name: str, value: str) -> str:
        is_cors = name.startswith("access-control-")
        if (_SECRET_HEADER.search(name) and not is_cors) or name in self._own_headers:
            return self._mask(value.rpartition(" ")[2] if name == "authorization" else value)
        return _SHAPES.sub(MASKED, mask_url(value) if _ADDRESS_HEADER.search(name) else value)

    def _mask(self, value: str) -> str:
        is_a_word = (value.isalpha() or value.isdecimal()) and len(value) < 2 * _SHORTEST_ECHO
        if len(value) >= _SHORTEST_ECHO and not is_a_word and len(self._masked) < _MOST_ECHOES:
            self._masked[value] = None
        return MASKED

    def _text(self, text: str, depth: int) -> str:
        if '"' in text and depth < _DEEPEST:
            text = self._json(text, depth)
        if depth and not re.search(r"[=:<]|eyJ|Bearer", text):
            return text
        # In JSON the strings have been seen to, each without its escapes.
        for pattern in () if text.lstrip()[:2] in ('{"', "[{") else _NAMED_VALUES:
            text = pattern.sub(self._named, text)
        is_an_address = depth and len(text) <= _LONGEST_ADDRESS and "://" in text
        return _SHAPES.sub(MASKED, mask_url(text) if is_an_address else text)

    def _named(self, found: re.Match[str]) -> str:
        if not _is_secret(found["name"]) or self._is_a_sentence(found["value"]):
            return found[0]
        return found[0][: found.start("value") - found.start()] + self._mask(found["value"])

    def _is_a_sentence(self, value: str) -> bool:
        return self._keeps_sentences and " " in value.strip()

    def _json(self, text: str, depth: int) -> str:
        """Part by part, so that all else keeps its bytes, even in JSON that is cut or wrapped."""
        level, secret_at = 0, None  # the level of the secret's key

        def masked(part: re.Match[str]) -> str:
            nonlocal level, secret_at
            if part[0] in "[{]},":
                level += (part[0] in "[{") - (part[0] in "]}")
                if secret_at is not None and part[0] not in "[{":
                    secret_at = secret_at if level >= secret_at + (part[0] == ",") else None
                return part[0]
            if part[3]:
                if secret_at is None and _is_secret(part[1][:200]):
                    secret_at = level
                return part[0]
            is_secret = secret_at is not None
            secret_at = None if secret_at == level else secret_at
            if part[1] is None:
                return f'"{MASKED}"' if is_secret else part[0]
            value = _unescaped(part[1])
            if is_secret and value and not self._is_a_sentence(value):
                return f'"{self._mask(value)}"'
            shown = self._text(value, depth + 1)
            return part[0] if shown == value else json.dumps(shown, ensure_ascii=False)

        return _JSON_PART.sub(masked, text)


@lru_cache(maxsize=4096)
def _is_secret(name: str) -> bool:
    last = re.split(r"\[|%5B", name, flags=re.I)[-1].removesuffix("%5D")
    return bool(_SECRET_NAME.search(re.sub(r"[\W_]", "", last).lower()))


def _unescaped(inside: str) -> str:
    try:
        return str(json.loads(f'"{inside}"', strict=False)) if "\\" in inside else inside
    except ValueError:
        return inside
