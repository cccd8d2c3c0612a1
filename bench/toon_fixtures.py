"""Runs the fixtures of the npm package @toon-format/spec through `toon encode` and `toon decode`.

python bench/toon_fixtures.py node_modules/@toon-format/spec
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from cavebase.errors import CaveError
from cavebrowse.engine import toon


def passes(direction: str, case: dict[str, Any]) -> bool:
    options = case.get("options", {})
    indent = options.get("indentSize", 2)
    try:
        if direction == "encode":
            delimiter = options.get("delimiter", ",")
            result = toon.encode(json.dumps(case["input"]), delimiter=delimiter, indent=indent)
        else:
            strict = options.get("strict", True)
            result = json.loads(toon.decode(case["input"], indent=indent, strict=strict))
    except CaveError:
        return bool(case.get("shouldError"))
    return not case.get("shouldError") and result == case["expected"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Run the TOON specification's fixtures.")
    parser.add_argument("spec", type=Path, help="the folder of @toon-format/spec")
    files = sorted(parser.parse_args().spec.glob("tests/fixtures/*/*.json"))
    cases = [(f.parent.name, case) for f in files for case in json.loads(f.read_bytes())["tests"]]
    failed = [f"{way}: {case['name']}" for way, case in cases if not passes(way, case)]
    print(*failed, f"{len(cases) - len(failed)} of {len(cases)} fixtures pass", sep="\n")
    sys.exit(1 if failed or not cases else 0)


if __name__ == "__main__":
    main()
