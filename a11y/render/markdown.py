"""Lines as Markdown, for the reading view."""

import re
from collections.abc import Iterator
from itertools import groupby

from a11y.lines.line import BAR, Line, Part
from a11y.render.printer import Printer, relative
from a11y.tree import roles
from a11y.tree.node import Node
from cavebase.text import escape_unsafe

_CODE = "\0"  # marks a code line until its fence is drawn; page text never holds one
_SPECIAL = re.compile(r"[\\\[\]|`<]")
_BLOCK_START = re.compile(r"^(?=[(>]|[#+*=~-]+(?: |$)|page \")")
_BACKTICKS = re.compile(r"`+")
_CLOSERS = frozenset(",.;:!?)、。，")


class MarkdownPrinter(Printer):
    def indent(self, depth: int) -> str:
        return "  " * depth

    def line(self, line: Line) -> str:
        if line.kind == "code":
            return _CODE + "\t".join(map(escape_unsafe, str(line.parts[0]).split("\t")))
        text = _BLOCK_START.sub(r"\\", self.parts(line.parts))
        if line.kind == "heading":
            return f"{'#' * line.level} {text}"
        if line.kind == "header":
            return f"| {text} |\n|" + "-|" * (line.parts.count(BAR) + 1)
        if line.kind == "row":
            return f"| {text} |"
        return f"- {text}" if line.item else text

    def parts(self, parts: list[Part]) -> str:
        out = ""
        previous: Part = BAR
        for part in parts:
            text = (
                "|" if part is BAR else self.node(part) if isinstance(part, Node) else _text(part)
            )
            if isinstance(part, Node) and isinstance(previous, Node):
                out += " ·"
            out += text if not out or text[:1] in _CLOSERS or out[-1] == "(" else " " + text
            previous = part
        return out

    def node(self, node: Node) -> str:
        text = _text(node.name)
        if node.role == "img":
            return f"![{text}]"
        if node.url and self.urls_from is not None:
            address = escape_unsafe(relative(node.url, self.urls_from))
            return f"[{text}](<{re.sub('[<> ]', lambda m: f'%{ord(m[0]):02X}', address)}>)"
        if node.role in roles.TOGGLES:
            return f"{'☑' if 'checked' in node.states else '☐'} {text}"
        value = " ".join(f"{node.value} {node.error}".split())
        return f"{text.rstrip(':')}: {_text(value)}" if value else text

    def finish(self, printed: list[str]) -> list[str]:
        return list(_fenced(printed))


def _text(text: str) -> str:
    return escape_unsafe(_SPECIAL.sub(r"\\\g<0>", text))


def _fenced(printed: list[str]) -> Iterator[str]:
    for is_code, run in groupby(printed, key=lambda line: _CODE in line):
        if not is_code:
            yield from run
            continue
        code = [line.partition(_CODE)[2] for line in run]
        longest = max(map(len, _BACKTICKS.findall("\n".join(code))), default=0)
        fence = "`" * max(3, longest + 1)
        yield from (fence, *code, fence)
