"""Runs the agent-side commands in this process, where none of the machine's own agents is seen."""

import os
from pathlib import Path

import pytest

from cavebase.errors import CaveError
from cavebrowse.operations.argv import parse
from cavebrowse.operations.model import Call, load
from tests.support.cli import PROGRAM


class Kit:
    def __init__(self, home):
        self.home = Path(home)
        self.cwd = self.home / "work"
        self.cwd.mkdir(exist_ok=True)
        # Built from nothing, so that no host's variable, key or base URL is inherited.
        self.env = {
            "HOME": str(home),
            "CAVEMAN_HOME": str(self.home / ".caveman"),
            "PATH": os.pathsep.join([os.path.dirname(PROGRAM), os.defpath]),
        }

    def reply(self, *args, **env):
        request = parse([str(word) for word in args])
        return load(request.operation.handler)(Call(request, str(self.cwd), self.env | env))

    def __call__(self, *args, **env):
        reply = self.reply(*args, **env)
        assert reply.status == 0, reply
        return reply.output

    def fails(self, code, *args, **env):
        with pytest.raises(CaveError) as caught:
            self.reply(*args, **env)
        assert caught.value.code == code, caught.value
        return caught.value.message

    def write(self, path, content):
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def tree(self):
        """Every directory and file of the user's, with the files' bytes."""
        names = (path.relative_to(self.home) for path in self.home.rglob("*"))
        return {
            str(name): (self.home / name).is_file() and (self.home / name).read_bytes()
            for name in names
            if name.parts[0] != ".caveman"
        }
