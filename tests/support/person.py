"""A person at the live view, played by a second browser with a service of its own."""

import json
import re
import subprocess
from contextlib import contextmanager

from tests.support.cli import PROGRAM


class Person:
    def __init__(self, browser):
        self.browser = browser

    def open(self, address):
        self.browser("snapshot", address)
        self.wait("has control")

    def wait(self, text):
        self.browser.act("page", "wait", text)

    def take_over(self):
        self.browser.act("Take over", "click", "--then", "page", "wait", "You have control")

    def click(self, x, y):
        """In the watched tab's own pixels."""
        script = "picture.decode().then(() => ({...picture.getBoundingClientRect().toJSON(), whole: picture.naturalWidth}))"
        self.browser(
            "eval", "new Promise(ready => setInterval(() => picture.hidden || ready(1), 20))"
        )
        box = json.loads(self.browser("eval", script))
        scale = box["width"] / box["whole"]
        self.browser.act("page", "click", f"{box['x'] + x * scale:.0f},{box['y'] + y * scale:.0f}")

    def type(self, text):
        self.browser.act("page", "type", text)

    def finish(self):
        self.browser.act("Done", "click")


@contextmanager
def waiting(cli, *words, env=None):
    """A command that waits for a person, and the address that it printed."""
    command = [PROGRAM, *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=cli.env | (env or {}), cwd=cli.cwd, **pipes) as process:
        try:
            yield process, address_in(process.stderr.readline())
        finally:
            process.kill()


def address_in(text):
    found = re.search(r"http://127\S+token=[\w-]+", text)
    assert found, text
    return found[0]
