"""`mcp install` and `mcp uninstall`."""

import os
import shlex
import shutil
import sys

from msgspec import structs

from cavebase.errors import UsageError
from cavebrowse.agents.hosts import files
from cavebrowse.agents.hosts.entries import NAME, enter, needed_names, place
from cavebrowse.agents.hosts.ledger import Ledger
from cavebrowse.agents.hosts.nesting import merged, nested
from cavebrowse.agents.hosts.places import Host, host_named
from cavebrowse.agents.hosts.settings import Settings
from cavebrowse.frontends.mcp.setup import Setup
from cavebrowse.ipc.client import options_of
from cavebrowse.operations.browser import Policy
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply
from cavebrowse.operations.servers import SERVER, McpInstall, McpUninstall

# Hosts start servers with little of the user's environment, and these say where things are.
_PATH_VARIABLES = ("CAVEMAN_HOME", "CAVEMAN_CCR_DB")
_PROGRAM_VARIABLE = "CAVEMAN_BROWSE_CHROME"
_SECRETS = ("auth", "header")


def install(call: Call[McpInstall]) -> Reply:
    host = host_named(call.args.host, call)
    _check_flags(call)
    command = [*launcher(shared=call.args.project), "mcp", *_flags(call)]
    variables = {} if call.args.project else _variables(call)
    names = needed_names({} if call.args.project else call.env)
    if host.passing == "placeholder":  # OpenClaw warns of each one that is not set
        names = [name for name in names if call.env.get(name)]
    if call.args.project:  # a colleague without cavebrowse must still be able to start the host
        host = host._replace(defaults={k: v for k, v in host.defaults.items() if k != "required"})
    ledger = _ledger(call, host)

    def entered(text: str) -> str:
        settings = Settings(text, ledger.path, host.syntax)
        enter(settings, host, command, variables, names)
        return settings.text

    edit = ledger.install(entered, dry_run=call.args.dry_run)
    if not edit.changed:
        return Reply(f"{edit.path} already has this entry; nothing changed")
    steps = [f"restart {host.title}, which will run: {shlex.join(command)}"]
    if host.approval:
        steps.append(f"to approve its tools once, and for unattended runs, {host.approval}")
    return _report(call, edit, "\n".join(filter(None, [*steps, host.advice])))


def uninstall(call: Call[McpUninstall]) -> Reply:
    host = host_named(call.args.host, call)
    ledger = _ledger(call, host)

    def removed(text: str) -> str:
        (settings := Settings(text, ledger.path, host.syntax)).remove(place(host))
        return settings.text

    def meaning(text: str) -> object:
        """An empty list of servers is as good as none."""
        found = Settings(text, ledger.path, host.syntax).get(())
        return merged(nested(place(host)[:-1], {}), found)

    edit = ledger.uninstall(removed, meaning, dry_run=call.args.dry_run)
    if not edit.changed:
        return Reply(f"{edit.path} has no entry for {NAME}; nothing changed")
    return _report(call, edit, f"restart {host.title} to drop the tools")


def launcher(*, shared: bool) -> list[str]:
    """A whole path, since desktop hosts have a short PATH, unless others will use the file too."""
    if shared and shutil.which(NAME):
        return [NAME]
    script = os.path.join(os.path.dirname(sys.executable), NAME + ".exe" * (os.name == "nt"))
    return [script] if os.access(script, os.X_OK) else [sys.executable, "-P", "-m", NAME]


def _check_flags(call: Call[McpInstall]) -> None:
    """Now, since a host says little about a server that does not start."""
    setup = Setup.of(call)
    if call.args.project and (secret := [name for name in _SECRETS if getattr(call.args, name)]):
        raise UsageError(f"--{secret[0]} would put a secret in a shared file; leave out --project")
    if setup.options:
        client = setup.client("mcp")
        try:
            client.call(Policy())
        finally:
            client.release()


def _flags(call: Call[McpInstall]) -> list[str]:
    args = structs.asdict(call.args)
    args |= {} if call.args.project else options_of(call.args, call.env)
    words = []
    for param in SERVER:
        if param.kind == "flag":
            words += [param.flag] * args[param.name]
        elif given := args[param.name]:
            words += [word for v in (given if param.many else [given]) for word in (param.flag, v)]
    return words


def _variables(call: Call) -> dict[str, str]:
    found = {name: call.path(call.env[name]) for name in _PATH_VARIABLES if call.env.get(name)}
    if program := call.env.get(_PROGRAM_VARIABLE):
        found[_PROGRAM_VARIABLE] = call.path(shutil.which(program) or program)
    return found


def _ledger(call: Call[McpInstall | McpUninstall], host: Host) -> Ledger:
    return Ledger(call.home, host.file(call, project=call.args.project), backup=True)


def _report(call: Call[McpInstall | McpUninstall], edit: files.Edit, next_step: str) -> Reply:
    if call.args.dry_run:
        return Reply(f"{edit.path} would change:\n{edit.diff()}")
    backup = f"; the old file is {edit.backup}" if edit.backup else ""
    verb = "wrote" if os.path.lexists(edit.path) else "removed"
    return Reply(f"{verb} {edit.path}{backup}\n{next_step}")
