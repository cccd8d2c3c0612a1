"""Lines as text, in the view's grammar."""

import re
from collections.abc import Container, Iterable

from a11y.identity.uids import Draft, Fold
from a11y.lines.line import BAR, Line, Part
from a11y.render.quoting import bare_or_quoted
from a11y.tree import roles
from a11y.tree.node import Node
from cavebase.text import UNSAFE, quote

_CLOSERS = frozenset(",.;:!?)”’、。，")
_FORGERY = re.compile(r'\[\w+\] [\w-]|\bdownload "')
_ORIGIN = re.compile(r"https?://[^/]+")


class Printer:
    """Without a draft, controls are printed with no uid, as those that have gone are."""

    def __init__(self, draft: Draft | None, *, urls_from: str | None = None) -> None:
        self.draft = draft
        self.urls_from = urls_from  # the page's URL, if links are to show theirs

    def lines(self, lines: Iterable[Line], only: Container[Line] | None = None) -> list[str]:
        out: list[str] = []
        stack = [(line, 0) for line in reversed(list(lines))]
        while stack:
            line, depth = stack.pop()
            if only is not None and line not in only:
                continue
            if line.parts:
                out.append(self.indent(depth) + self.line(line))
            if line.children:
                below = depth + line.indents
                stack += [(child, below) for child in reversed(line.children)]
        return out

    def indent(self, depth: int) -> str:
        return " " * depth

    def finish(self, printed: list[str]) -> list[str]:
        return printed

    def line(self, line: Line) -> str:
        if line.kind == "code":
            return code_line(str(line.parts[0]))
        text = self.parts(line.parts)
        return f"{'#' * line.level} {text}" if line.kind == "heading" else text

    def parts(self, parts: list[Part]) -> str:
        out = ""
        for part in parts:
            if isinstance(part, str):
                text = bare_or_quoted(part, starts_line=not out)
                attached = text[:1] in _CLOSERS and out[-1:] in ('"', "}")
            else:
                text = "|" if part is BAR else self.node(part)
                attached = out[-1:] in ("(", "“") and text[0] == "["
            out += text if attached or not out else " " + text
        return out

    def node(self, node: Node) -> str:
        if node.role == "options":
            return _options(node)
        if node.role == roles.TRANSPARENT:
            return f"{{{node.role}}}"
        if not node.control:
            named = node.name or node.role in roles.GAUGES
            text = f"{node.role} {quote(node.name)}" if named else node.role
            return f"{text} = {quote(node.value)}" if node.value else text
        text = f"{node.role} {quote(node.name)}"
        if self.draft:
            text = f"[{self.draft.control(node)}] {text}"
        if node.value:
            text += f" = {quote(node.value)}"
        if node.states:
            text += f" {{{','.join(node.states)}}}"
        if node.error:
            text += f" error {quote(node.error)}"
        if node.options:
            text += " " + _options(node)
        if node.url and self.urls_from is not None:
            text += f" url {quote(relative(node.url, self.urls_from))}"
        return text

    def fold(self, fold: Fold, amount: str, container: Node | None = None) -> str:
        uid = self.draft.fold(fold) if self.draft else 0
        return f"[{uid}] {self.node(container) if container else 'more'} {{{amount}}}"


def code_line(text: str) -> str:
    """Code is verbatim after a backtick and a space, or a JSON string right after the backtick."""
    if _FORGERY.search(text) or UNSAFE.search(text.replace("\t", "")):
        return "`" + quote(text)
    return f"` {text}".rstrip()


def relative(url: str, base: str) -> str:
    if url.startswith(page := base.partition("#")[0] + "#"):
        return url[len(page) - 1 :]
    origin = _ORIGIN.match(base)
    return url[origin.end() :] if origin and url.startswith(origin[0] + "/") else url


def _options(node: Node) -> str:
    return f"options [{','.join(map(quote, node.options))}]"
