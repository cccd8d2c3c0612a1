"""What a one-line click, and a query after it, cost on saved real pages, beside the release.

The folder has the pages as NAME.html.gz. Each gets a button that counts, in a corner of the window.
"""

import argparse
import re
import sys
from pathlib import Path
from statistics import geometric_mean, median

from pages import serve
from released import Version, both
from scale import timed

_COUNTER = """{ document.body.insertAdjacentHTML('afterbegin', `<div style="position:fixed;
  top:0;left:0;z-index:2147483647;background:white"><button>Zcount</button><p>None</p></div>`);
  const [button, said] = document.body.firstChild.children; let count = 0;
  button.onclick = () => (said.textContent = 'Counted' + ++count);
  document.querySelectorAll('*').length }"""
_CLICKS = 5


def measure(version: Version, url: str) -> tuple[int, float, float]:
    """The page's elements, and the medians of the clicks and the queries."""
    version("snapshot", url)
    elements = int(version("eval", _COUNTER))
    uid = re.findall(r'\[(\d+)\] button "Zcount"', version("snapshot", "Zcount"))[0]
    clicks, queries = [], []
    for count in range(1, _CLICKS + 1):
        clicks.append(timed(version, f"Counted{count}", "act", uid, "click"))
        queries.append(timed(version, f"Counted{count}", "snapshot", f"Counted{count}"))
    return elements, median(clicks), median(queries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    names = sorted(path.name.removesuffix(".html.gz") for path in folder.glob("*.html.gz"))
    if not names:
        sys.exit(f"{folder} has no NAME.html.gz")
    rows = []
    print("| Page | Elements | Click, ms | Query, ms | The release's click | Its query |")
    with serve(folder) as origin, both() as versions:
        for name in names:
            today, release = (measure(each, f"{origin}/{name}") for each in versions)
            rows.append((*today, *release[1:]))
            print(f"| {name} | {' | '.join(f'{each:,.0f}' for each in rows[-1])} |", flush=True)
    means = (f"{geometric_mean(column):,.0f}" for column in zip(*rows, strict=True))
    print(f"| Geometric mean | {' | '.join(means)} |")


if __name__ == "__main__":
    main()
