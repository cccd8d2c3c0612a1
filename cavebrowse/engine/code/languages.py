"""The languages that can be outlined, and their parsers."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import tree_sitter

MAX_SOURCE_BYTES = 2 * 2**20


class Language(NamedTuple):
    suffixes: tuple[str, ...]
    grammars: tuple[str, ...]  # "module:function", tried in turn
    functions: frozenset[str]  # the types of node whose "body" is elided
    line_comment: str = "//"


_SCRIPT_FUNCTIONS = frozenset(
    {
        *("function_declaration", "function_expression", "arrow_function", "method_definition"),
        *("generator_function_declaration", "generator_function", "class_static_block"),
    }
)
LANGUAGES = {
    "python": Language(
        (".py", ".pyi", ".pyw"),
        ("tree_sitter_python:language",),
        frozenset({"function_definition"}),
        line_comment="#",
    ),
    "javascript": Language(
        (".js", ".mjs", ".cjs", ".jsx"), ("tree_sitter_javascript:language",), _SCRIPT_FUNCTIONS
    ),
    "typescript": Language(
        (".ts", ".mts", ".cts", ".tsx"),
        ("tree_sitter_typescript:language_typescript", "tree_sitter_typescript:language_tsx"),
        _SCRIPT_FUNCTIONS,
    ),
    "go": Language(
        (".go",),
        ("tree_sitter_go:language",),
        frozenset({"function_declaration", "method_declaration", "func_literal"}),
    ),
    "rust": Language((".rs",), ("tree_sitter_rust:language",), frozenset({"function_item"})),
    "java": Language(
        (".java",),
        ("tree_sitter_java:language",),
        frozenset(
            {
                *("method_declaration", "lambda_expression"),
                *("constructor_declaration", "compact_constructor_declaration"),
            }
        ),
    ),
}


def comment(language: str, text: str) -> str:
    """`text` as line comments, which nothing in it can end."""
    if language == "java":
        text = text.replace("\\u", "\\ u")  # javac reads \u000a as a line break, even here
    mark = LANGUAGES[language].line_comment
    return "\n".join(f"{mark} {line}".rstrip() for line in text.splitlines() or [""])


def source_of(text: str) -> bytes:
    plain = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\n\f\n", "\n\n")
    return plain.encode(errors="replace")


@lru_cache(maxsize=1)  # detecting and outlining ask for the same tree
def parse(source: bytes, language: str) -> tree_sitter.Tree | None:
    """None for a syntax error, for too large a source, and without the extra `code`."""
    if len(source) > MAX_SOURCE_BYTES:
        return None
    try:
        from tree_sitter import Parser

        grammars = [_grammar(name) for name in LANGUAGES[language].grammars]
    except ImportError:
        return None
    if language == "python":  # the grammar lacks 3.15's lazy imports; offsets must stay the same
        source = re.sub(rb"(?m)^([ \t]*)(lazy +)(import|from)\b", _without_lazy, source)
    trees = (Parser(grammar).parse(source) for grammar in grammars)
    return next((tree for tree in trees if not tree.root_node.has_error), None)


def _without_lazy(statement: re.Match[bytes]) -> bytes:
    return (statement[1] + statement[3]).ljust(len(statement[0]))


@cache
def _grammar(name: str) -> tree_sitter.Language:
    from tree_sitter import Language

    module, _, function = name.partition(":")
    return Language(getattr(import_module(module), function)())
