"""The README's example, run as it is written."""

import re
import shlex
from pathlib import Path

README = Path(__file__).parents[2] / "README.md"


def check_the_example(run, site):
    """`run` takes a command's words and returns its output."""
    example = re.search(r"```console\n(.*?)```", README.read_text("utf-8"), re.S)[1]
    example = example.replace("localhost:8000", f"localhost:{site.server_port}")
    steps = re.findall(r"(?m)^\$ cavebrowse (.*)\n((?:[^$\n].*\n)*)", example)
    assert len(steps) >= 4
    for command, shown in steps:
        printed = run(*shlex.split(command))
        assert re.sub(r"ccr_\w+", "ccr_", printed) == re.sub(r"ccr_\w+", "ccr_", shown)
