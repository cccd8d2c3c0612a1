"""Someone who has just installed a host: a new home, a project, a made-up key and nothing else."""

import json
import os
import subprocess
from pathlib import Path

from tests.hosts.model import PROMPT
from tests.support.cli import PROGRAM, Result


class User:
    def __init__(self, home, host, model):
        self.home, self.host, self.model = Path(home), host, model
        self.cwd = self.home / "project"
        self.cwd.mkdir()
        path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
        # A user has no variable of pytest's, and Hermes behaves otherwise when it sees one.
        self.env = {name: text for name, text in os.environ.items() if "PYTEST" not in name}
        self.env |= {"HOME": str(home), "PATH": path, "PWD": str(self.cwd)}
        self.env.pop("CAVEMAN_HOME", None)
        host.set_up(self)

    def write(self, name, content):
        (file := self.home / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content))
        return file

    def run(self, *command):
        done = subprocess.run(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=self.cwd,
            env=self.env,
            timeout=400,
        )
        return Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))

    def cavebrowse(self, *words):
        result = self.run(PROGRAM, *words)
        assert result.status == 0, result
        return result.out

    def ask(self, script, *flags, through=()):
        """One unattended run of the host, in which the model must get to the script's end."""
        self.model.play(script, needs_tools=self.host.has_tools)
        result = self.run(*[PROGRAM] * bool(through), *through, *self.host.command(PROMPT, flags))
        assert not self.model.faults, "\n".join([*self.model.faults, result.err[-2000:]])
        assert result.status == 0 and self.model.is_done, (result.out[-900:], result.err[-1500:])
        return result
