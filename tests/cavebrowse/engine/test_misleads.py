"""Inputs whose short form could mislead a reader, each with what must and must not be shown."""

import json
import re
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[3] / "fixtures" / "misleads"
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_short_form_can_be_acted_on(cli, case):
    copy = cli.cwd / case["file"]
    copy.write_bytes((FOLDER / case["file"]).read_bytes())
    result = cli.run(*(arg.format(file=copy) for arg in case["args"]), stdin=copy.read_bytes())
    assert result.status == 0, result
    output = (copy.read_bytes() if "{file}" in case["args"] else result.raw).decode()
    assert [pattern for pattern in case["must"] if not re.search(pattern, output)] == []
    assert [pattern for pattern in case["must_not"] if re.search(pattern, output)] == []
