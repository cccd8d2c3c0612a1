"""The fixes that `learn apply` can make by itself, measure and take back."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Protocol

from cavebase.errors import CaveError
from cavebrowse import tokens
from cavebrowse.agents.hooks import installer
from cavebrowse.agents.hooks.rewriting import rewritten
from cavebrowse.agents.hosts import files, jsonc
from cavebrowse.agents.learn import kinds
from cavebrowse.agents.learn.tally import Sink
from cavebrowse.agents.memory_files import commands as prose
from cavebrowse.agents.memory_files import document, rules
from cavebrowse.agents.memory_files.backups import Backups
from cavebrowse.operations.model import Call


class Fix(Protocol):
    edit: files.Edit
    afterwards: str  # how to take it back later

    def make(self) -> None: ...
    def undo(self) -> None: ...
    def saving(self) -> int:
        """The tokens that the same sessions would now be spared, by what is on disk."""


class ShorterFile:
    def __init__(self, call: Call, sink: Sink) -> None:
        self._call, self._loads = call, sink.count
        self._file = document.read(sink.subject)
        self.edit = files.Edit(self._file.path, self._file.text, rules.shorten(self._file.text))
        prose.check(self._file, self.edit.after)
        self.afterwards = "`cavebrowse compress-file FILE --revert` undoes it"

    def make(self) -> None:
        prose.write(self._call, self._file, self.edit.after)

    def undo(self) -> None:
        with files.explained(self._file.path):
            Backups(self._call, self._file.path).withdraw(self._file.data)

    def saving(self) -> int:
        before, after = tokens.count_each([self._file.text, document.read(self._file.path).text])
        return (before - after) * self._loads


class ShrinkHook:
    def __init__(self, call: Call, commands: Counter[tuple[str, str]]) -> None:
        self._call, self._commands = call, commands
        self.edit = installer.add(call, ["shrink"], project=False, dry_run=True)
        self.afterwards = (
            f"`cavebrowse hooks uninstall shrink` undoes it\n{installer.allow_rules(call)}"
        )

    def make(self) -> None:
        self.edit = installer.add(self._call, ["shrink"], project=False, dry_run=False)

    def undo(self) -> None:
        installer.remove(self._call, ["shrink"], project=False, dry_run=False)

    def saving(self) -> int:
        """The hook is asked about each command, since permission rules may keep it from some."""
        if jsonc.parse(self.edit.after).get("disableAllHooks"):
            return 0
        return sum(
            saved
            for (command, directory), saved in self._commands.items()
            if rewritten(command, self._call.path(directory), self._call.env)
        )


def fixes_for(call: Call, sinks: list[Sink], problems: list[CaveError]) -> Iterator[Fix]:
    """Each is planned when its turn comes. One that cannot be goes to `problems`."""
    commands = sum((sink.hookable for sink in sinks), Counter[tuple[str, str]]())
    plans: list[Callable[[], Fix]] = [partial(ShrinkHook, call, commands)] if commands else []
    plans += [partial(ShorterFile, call, sink) for sink in sinks if sink.kind is kinds.MEMORY]
    for plan in plans:
        try:
            fix = plan()
        except CaveError as error:
            problems.append(error)
            continue
        if fix.edit.changed:
            yield fix
