"""`make demo`: snapshot, act and recover on a page from fixtures/html, in a throwaway home."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PAGES = Path(__file__).parent.parent / "fixtures" / "html"
PROGRAM = (sys.executable, "-m", "cavebrowse")


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def run(*words: str, shown: int | None = None) -> str:
    print("\n$ cavebrowse", shlex.join(words), flush=True)
    output = subprocess.check_output([*PROGRAM, *words], encoding="utf-8")
    print(output.rstrip() if shown is None else f"{output[:shown]}… ({len(output):,} characters)")
    return output


def main() -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(PAGES)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:  # its log may be open
        os.environ["CAVEMAN_HOME"] = home
        try:
            view = run("snapshot", f"127.0.0.1:{server.server_port}/orders.html", "ORD-0173")
            run("act", re.findall(r"\[(\d+)\] button", view)[0], "click")
            run("eval", "document.title")
        finally:
            run("close")
        run("recover", re.findall(r"ccr_\w+", view)[0], shown=100)


if __name__ == "__main__":
    main()
