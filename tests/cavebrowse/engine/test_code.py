import ast
import inspect
import subprocess
import sys
from importlib import import_module

import pytest

from cavebrowse.engine.code import comment, language_of, outline
from cavebrowse.engine.code.languages import parse

STEPS = "\n".join(f"        hidden_step({n}, total);" for n in range(6))
# Each has STEPS in its bodies. Everything else must survive.
SOURCES = {
    "python": """import os
lazy from json import loads
class Cart(Base):
    limit: int = 3
    @property
    async def total(self, tax: float = 0.2) -> int:
STEPS
""",
    "javascript": """import { x } from "./x.js";
export class Cart extends Base {
    async total(tax = 0.2) {
STEPS
    }
}
export const view = ({ items }) => {
STEPS
};
""",
    "typescript": """import type { X } from "./x";
export interface Item { price: number }
export function total<T extends Item>(items: T[]): number {
STEPS
}
const badge = <b>new</b>;
""",
    "go": """package cart
import "fmt"
type Cart struct { Items []int }
func (c *Cart) Total(tax float64) (int, error) {
STEPS
}
""",
    "rust": """use std::fmt;
pub struct Cart { items: Vec<u32> }
impl Cart {
    pub fn total(&self, tax: f64) -> Result<u32, Error> {
STEPS
    }
}
""",
    "java": """package shop;
import java.util.List;
public class Cart {
    private final List<Item> items;
    public Cart(List<Item> items) throws IOException {
STEPS
    }
}
""",
}


@pytest.mark.parametrize("language", SOURCES)
def test_only_bodies_go(language):
    source = SOURCES[language].replace("STEPS", STEPS)
    assert language_of(source) == language
    shorter = outline(source, language)
    assert "hidden_step" not in shorter and "6 lines" in shorter
    assert all(
        line.strip() in shorter for line in SOURCES[language].replace("STEPS", "").split("\n")
    )
    assert outline("\ufeff" + source.replace("\n", "\r\n"), language) == shorter
    assert parse((shorter + comment(language, "a */ b\n}\u2028{") + "\n").encode(), language)


def definitions(node):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef):
            yield child.name, ast.dump(child.args)
        else:
            yield from definitions(child)


@pytest.mark.parametrize("module", ["argparse", "dataclasses", "difflib", "pathlib", "tokenize"])
def test_python_itself_accepts_the_outline(module):
    source = inspect.getsource(import_module(module))
    shorter = outline(source, "python")
    assert list(definitions(ast.parse(shorter))) == list(definitions(ast.parse(source)))
    assert len(shorter) < 0.7 * len(source)


@pytest.mark.parametrize(
    "docstring", ['"""Says "hi"\n\n    More."""', 'r"""Ends in \\\n\n    More."""', "'One. Two.'"]
)
def test_a_cut_docstring_is_still_closed(docstring):
    source = f"def f():\n    {docstring}\n" + STEPS.replace(" " * 8, " " * 4)
    function = ast.parse(outline(source, "python")).body[0]
    assert ast.get_docstring(function).split()[0] in ("Says", "Ends", "One.")


def test_the_marker_names_what_the_body_raises():
    source = f"def f(x):\n{STEPS}\n        raise errors.Timeout(x)\n"
    assert outline(source, "python") == "def f(x): ...  # 7 lines; raises errors.Timeout\n"


def test_a_query_keeps_the_function_that_it_names():
    source = f"def parse_header():\n{STEPS}\n        return 41\ndef other():\n{STEPS}\n"
    shorter = outline(source, "python", "parseHeader")
    assert "return 41" in shorter and "def other(): ...  # 6 lines" in shorter


def test_an_exact_name_is_not_crowded_out_by_similar_ones():
    source = "def _put():\n    put(put, put)\n" * 5 + f"def put():\n{STEPS}\ndef get():\n{STEPS}\n"
    assert f"def put():\n{STEPS}" in outline(source, "python", "put")


def test_wrappers_are_opened():
    source = f'describe("cart", () => {{\n  it("adds tax", () => {{\n{STEPS}\n  }});\n}});\n'
    assert 'it("adds tax", () => { /* 6 lines */ });' in outline(source, "javascript")


def test_long_comments_keep_their_lead_and_directives_stay():
    licence = "// Copyright the authors.\n" + "// Some terms that go on and on\n" * 9
    directive = "// Builds it.\n// Twice.\n// Thrice.\n//go:generate stringer\n"
    shorter = outline(f"{licence}\n{directive}package a\n", "go")
    assert shorter == f"// Copyright the authors. [+9 lines]\n\n{directive}package a\n"


@pytest.mark.parametrize(
    "text",
    [
        'Traceback (most recent call last):\n  File "a.py", line 1\n    import os\n',
        "# Guide\n\nUse it so:\n\n```python\nimport os\ndef f():\n    pass\n```\n",
        "--- a/x.py\n+++ b/x.py\n@@ -1 +1 @@\n def f():\n-    a\n+    b\n",
        "# settings\nname: app\ntype: string\nport: 80\n",
        '# settings\nname = "app"\n',
        "import duties rose sharply last year.\n",
        "",
    ],
)
def test_other_text_is_not_code(text):
    assert language_of(text) is None


def test_a_syntax_error_passes_through():
    broken = f"def f(:\n{STEPS}\n"
    assert language_of(broken, "A.PY") == "python"
    assert outline(broken, "python") is None


def test_code_passes_through_without_the_extra():
    script = (
        "import sys; sys.modules['tree_sitter'] = None\n"
        "from cavebrowse.engine.code import outline\n"
        "print(outline(sys.argv[1], 'python'))"
    )
    command = [sys.executable, "-c", script, f"def f():\n{STEPS}\n"]
    assert subprocess.check_output(command, timeout=60) == b"None\n"
