"""Tells a page from other text."""

import re

from cavebrowse.engine.decoding import decode

_HEAD = 2**16
_PROLOG = re.compile(r"(?:\s++|<!--.*?-->|<\?xml[^>]*>)*+", re.DOTALL)
_DOCUMENT = re.compile(r"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_FRAGMENT = re.compile(
    r"<(?:a|article|aside|b|blockquote|br|button|center|div|dl|fieldset|figure|font|footer|form"
    r"|h[1-6]|header|iframe|img|input|label|li|link|main|meta|nav|ol|p|pre|script|section|select"
    r"|span|style|table|title|ul)[\s>/]",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"</(?:a|body|div|form|h[1-6]|html|label|li|p|span|t[dr]|table)>", re.I)
_COMPONENT = re.compile(r"^(?:import .* from |export )|^#{1,6} \w|^```", re.MULTILINE)


def decode_html(data: bytes) -> str:
    return decode(data).text


def looks_like_html(data: bytes) -> bool:
    """A document or a fragment that starts with HTML. XML, Markdown and source code do not."""
    head = decode_html(data[:_HEAD])
    prolog = _PROLOG.match(head)
    start = prolog.end() if prolog else 0
    if _DOCUMENT.match(head, start):
        return True
    return bool(_FRAGMENT.match(head, start) and _MARKUP.search(head)) and not (
        _COMPONENT.search(head) and "<body" not in head and "<pre" not in head
    )
