"""The command line's own requests, sent from this process to a browser that tests share."""

import re

from cavebrowse.ipc import connection, wire
from tests.support.cli import Result


class Driver:
    def __init__(self, cli, site):
        self.cli = cli
        self.site = site

    def run(self, *args):
        words = [wire.encode(str(word)) for word in args]
        status, out, err = connection.request(wire.ARGV, words, dict(self.cli.env), start=True)
        return Result(status, out, err.decode())

    def __call__(self, *args):
        result = self.run(*args)
        assert result.status == 0, result
        return result.out

    def open(self, html, *args):
        return self("snapshot", self.site.page(html), *(args or ["--full"]))

    def lines(self, html, *args):
        """The view between its first and last lines, with uids counted from 1."""
        return renumbered(self.open(html, *args)).split("\n")[1:-2]

    def act(self, *words):
        return self("act", *words)

    def refused(self, *words, code="cave_browser_action_failed"):
        result = self.run("act", *words, "--timeout", 300)
        assert result.status == 1 and result.err.startswith(code + ": "), result
        return result.err

    def tidy_up(self):
        """Leaves one blank tab, and no event for the next test to find."""
        if any("type=password" in str(body) for body, *_ in self.site.routes.values()):
            self.run("close")  # or it would go on hiding the password in other tests' pages
        listing = self.run("tabs").out
        for line in listing.splitlines()[1:]:
            self.run("tabs", "close", line.split()[1])
        if listing:
            self.run("snapshot", "about:blank", "--full")


def renumbered(view):
    numbers = {}
    return re.sub(
        r"\[(\d+)\] (?=[a-z]+ [\"{])",
        lambda match: f"[{numbers.setdefault(match[1], len(numbers) + 1)}] ",
        view,
    )
