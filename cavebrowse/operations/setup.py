"""Operations that prepare a machine."""

from typing import Annotated

from cavebrowse.operations.model import Json, Request, operation, word
from cavebrowse.operations.results import Reply


@operation("install", "machine:install", "Set up", runs="terminal")
class Install(Request[Reply]):
    """install a browser, unless one is found

    Uses the system's package on Debian and Playwright's download elsewhere. Where AppArmor allows
    only packaged browsers a sandbox, as on Ubuntu, it installs Google Chrome's package.
    """


@operation("doctor", "machine:doctor", "Set up", read_only=True, runs="terminal")
class Doctor(Request[Reply]):
    """check the browser, the store and each host's entry, and say how to mend them"""

    json: Json = False


@operation("completions", "frontends.cli.completions:completions", "Set up", runs="terminal")
class Completions(Request[Reply]):
    """print a script that completes commands and flags in your shell

    Load it from the shell's start-up file:
      bash         eval "$(cavebrowse completions bash)"
      zsh          eval "$(cavebrowse completions zsh)"    after compinit
      fish         cavebrowse completions fish | source
      powershell   cavebrowse completions powershell | Out-String | Invoke-Expression
    """

    shell: Annotated[str, word("the shell", choices=("bash", "zsh", "fish", "powershell"))]
    command: Annotated[list[str], word("for the script: what is typed so far", "[WORD...]")] = []
