import ast
import json

import pytest

import cavebrowse
from tests.support.payloads import WORDS, log, orders, shortened

PROSE = "\n\n".join(
    f"The {word} team meets on the first floor and talks about what it has learned. It is brief."
    for word in WORDS
)
CODE = "".join(f"def {word}(x: int) -> int:\n" + "    x += 1\n" * 9 + "\n\n" for word in WORDS)
PAGE = "<!doctype html><body>" + "".join(f'<p class="a b c d e f">{word}</p>' for word in WORDS)
TOOLS = [
    {"name": word, "inputSchema": {"type": "object", "title": "Arguments " * 9}} for word in WORDS
]


def diff(path, removed, added, context=3, target=None):
    around = [f" context {n}" for n in range(context)]
    sizes = f"-1,{len(removed) + 2 * context} +1,{len(added) + 2 * context}"
    head = [f"diff --git a/{path} b/{path}", f"--- a/{path}", f"+++ {target or 'b/' + path}"]
    edits = [f"-{line}" for line in removed] + [f"+{line}" for line in added]
    return "\n".join([*head, f"@@ {sizes} @@", *around, *edits, *around]) + "\n"


@pytest.mark.parametrize(
    ("payload", "content_type"),
    [
        (json.dumps(orders()), "json"),
        ("\n".join(map(json.dumps, orders())), "ndjson"),
        ("\n".join(json.dumps(row, indent=2) for row in orders()), "ndjson"),
        (log(), "log"),
        ('{"starting": true}\n' + log(), "log"),
        (log().replace("Z ", ",123 "), "log"),
        ("\x1b[31m" + log(), "terminal"),
        (diff("a.py", ["x"], ["y"]), "diff"),
        ("src/a.py:1:import os\nsrc/b.py:7:import os\n", "search-result"),
        ("a;b\n1;2\n3;4\n", "tabular"),
        ("name: shop\nreplicas: 3\n", "config"),
        ("[[bin]]\nname = 'shop'\n", "config"),
        (PROSE, "text"),
        (CODE, "code"),
        (PAGE, "html"),
        (json.dumps({"tools": TOOLS}), "toolschema"),
        ('{"nodes":[{"nodeId":"1"}]}', "a11y"),
        (b"\x89PNG\r\n\x1a\n\0", "binary"),
    ],
    ids=lambda value: value[:14] if len(value) < 15 else "",
)
def test_detection(payload, content_type):
    assert cavebrowse.detect(payload) == content_type


def test_a_diff_keeps_every_edit_even_one_that_looks_like_a_header():
    output = shortened(diff("q.sql", ["-- a comment", "select 1"], ["++ x"], context=40), "diff")
    assert " context 39\n--- a comment\n-select 1\n+++ x\n context 0\n" in output


def test_a_diff_sums_up_lock_files_and_deletions():
    def locked(version):
        return [line for w in WORDS for line in (f'name = "{w}"', f'version = "{version}"')]

    gone = diff("old.py", CODE.splitlines(), [], context=0, target="/dev/null")
    output = shortened(diff("uv.lock", locked("1.0"), locked("1.1")) + gone)
    assert "96 added and 96 removed lines of a generated file" in output
    assert f"{WORDS[5]} -1.0 +1.1" in output
    assert f"the whole file, which defined {WORDS[0]}, {WORDS[1]}" in output


def test_search_results_keep_every_place_and_every_distinct_line():
    hits = [f"src/{word}.py:{n}:    return convert(cents)" for word in WORDS for n in (4, 9)]
    output = shortened("\n".join([*hits, "src/x.py:3:def convert(cents):"]), "search-result")
    assert all(f"src/{word}.py:4,9" in output for word in WORDS[1:])
    assert "src/x.py:3:def convert(cents):" in output


def test_prose_is_cut_only_for_a_query():
    assert cavebrowse.compress(PROSE).recovery_handle is None
    lines = shortened(PROSE, query=WORDS[20]).splitlines()
    assert lines[:3] == ["… 20 passages", PROSE.split("\n\n")[20], "… 27 passages"]


def test_code_with_its_handle_still_parses():
    assert [node.name for node in ast.parse(shortened(CODE, "code")).body] == WORDS


def test_a_page_becomes_markdown():
    output = shortened(PAGE, "html")
    assert "<p" not in output and all(word in output for word in WORDS)


def test_no_budget_takes_a_tool_from_a_catalog():
    output = shortened(json.dumps({"tools": TOOLS}), "toolschema", budget=50)
    assert [tool["name"] for tool in json.loads(output)["tools"]] == WORDS


def test_files_that_repeat_one_edit_are_listed_and_a_different_edit_stays():
    file = "diff --git a/{0} b/{0}\n--- a/{0}\n+++ b/{0}\n@@ -7 +7 @@\n-x * rate\n+x {1} factor\n"
    output = shortened("".join(file.format(w, "+" if w == WORDS[9] else "*") for w in WORDS))
    assert output.count("+x * factor") == 1 and f"b/{WORDS[9]}\n@@ -7 +7 @@\n" in output
    assert all(f" b/{word}:7" in output for word in WORDS if word != WORDS[9])


def test_search_results_without_line_numbers_keep_every_file():
    text = "".join(f"src/{word}.py:from shop.money import convert, rounded\n" for word in WORDS)
    output = shortened(text, "search-result")
    assert output.count("convert") == 1 and all(f"src/{word}.py" in output for word in WORDS)


def test_a_hunk_that_loses_context_keeps_true_line_numbers():
    output = shortened(diff("a.py", ["x"], ["y", "z"], context=40), "diff")
    assert "@@ -40,3 +40,4 @@\n context 39\n-x\n+y\n+z\n context 0\n" in output


@pytest.mark.parametrize(
    "file",
    [
        "diff --cc {0}\n--- a/{0}\n+++ b/{0}\n@@@ -1 -1 +1,3 @@@\n +a = {1}\n++=======\n+ a = {2}\n",
        "diff -r a/{0} b/{0}\n3c3\n< took {1}ms\n---\n> took {2}ms\n",
        "*** a/{0}\n--- b/{0}\n***************\n*** 1 ****\n! a = {1}\n--- 1 ----\n! a = {2}\n",
        "diff --git a/{0} b/{0}\n--- a/{0}\n+++ b/{0}\n@@ -1,3 +1,3 @@\n if x:\n   a = [-{1}-]{{+{2}+}}\n end\n",
        " src/{0}.py | {1} ++++--\n",
    ],
    ids=["combined", "plain", "context", "word", "stat"],
)
@pytest.mark.parametrize("before", ["", log()], ids=["alone", "in-a-log"])
def test_other_diffs_keep_both_sides_under_their_file(file, before):
    files = [file.format(word, 100 + n, 200 + n) for n, word in enumerate(WORDS)]
    output = cavebrowse.compress(before + "".join(files)).compressed
    assert all(each in output for each in files)
