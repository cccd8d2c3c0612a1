"""An address in Gemini CLI's variable makes it expect a gateway's sign-in, and an unattended run
then stops. Only a setting says otherwise, so that run gets a stand-in for its home."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cavebrowse.agents.hosts import files
from cavebrowse.agents.hosts.nesting import merged
from cavebrowse.agents.hosts.places import own_directory
from cavebrowse.agents.wrap import gateways
from cavebrowse.agents.wrap.gateways import gemini
from cavebrowse.agents.wrap.launch import Launch
from cavebrowse.operations.proxy import AgentCall

_SETTINGS = "settings.json"
_BY_KEY = {"security": {"auth": {"selectedType": "gemini-api-key"}}}


@contextmanager
def prepared(launch: Launch, call: AgentCall, folder: Path) -> Iterator[Launch]:
    is_unattended = gateways.flag_values(call.args.command, "--prompt", "-p") or not (
        os.isatty(0) and os.isatty(1)
    )
    if not (is_unattended and gemini.would_choose_its_key(call)):
        yield launch
        return
    real, stand_in = Path(own_directory("gemini", call)), folder / "home" / ".gemini"
    settings = merged(gateways.setting(real / _SETTINGS, (), "gemini"), _BY_KEY)
    with files.explained(str(real)):
        (real / "tmp").mkdir(parents=True, exist_ok=True)  # so that a killed run's chat is kept
        stand_in.mkdir(parents=True)
        _link(real.parent, stand_in.parent, but=real.name)
        _link(real, stand_in, but=_SETTINGS)
        (stand_in / _SETTINGS).write_text(json.dumps(settings))
    try:
        yield launch._replace(env=launch.env | {"GEMINI_CLI_HOME": str(stand_in.parent)})
    finally:
        with files.explained(str(real)):
            _keep_what_it_wrote(stand_in, real)


def _link(real: Path, stand_in: Path, but: str) -> None:
    for each in real.iterdir():
        if each.name != but:
            (stand_in / each.name).symlink_to(each)


def _keep_what_it_wrote(stand_in: Path, real: Path) -> None:
    for each in stand_in.iterdir():
        if each.is_symlink() or each.name.startswith(_SETTINGS):
            continue
        if each.is_dir():
            shutil.copytree(each, real / each.name, symlinks=True, dirs_exist_ok=True)
        else:
            shutil.copy2(each, real / each.name)
