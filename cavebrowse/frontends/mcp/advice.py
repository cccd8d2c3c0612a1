"""The service names next steps as commands and flags. A model that has only tools needs those."""

import re

_QUOTED = r'"(?:[^"\\]|\\.)*"' + r"|(?<!\w)'(?:[^'\\]|\\.)*'"
_AS_TOOLS = {
    r" in session '[^']*'": "",
    r"`snapshot URL`": "browser_snapshot and a url",
    r"`snapshot --under (\d+)`": r"browser_snapshot and under \1",
    r"`act page accept` or `act page dismiss`": "action accept or dismiss",
    r"`eval`": "browser_eval",
    r"`cavebrowse mem (\w+)( \w+)?`": r"cavemem_\1\2",
    r"see `cavebrowse act --help`": "see below",
    r"run (`cavebrowse [^`]*`)": r"ask the user to run \1",
    r"start a session with (--)": r"ask the user to start the server with \1",
    r"--(interactive|text|urls|diff)\b": r"view \1",
    r"--(budget|full|timeout|under|query|wait|lines|limit)\b": r"\1",
}
_ANY = re.compile("|".join([*_AS_TOOLS, _QUOTED]))


def for_tools(message: str) -> str:
    """What is in quotes came from a page or the caller, and stays as it is."""
    return _ANY.sub(lambda found: _reworded(found[0]), message)


def in_last_line(view: str) -> str:
    """Only a view's last line, in parentheses, gives advice."""
    above, newline, last = view.rpartition("\n")
    return above + newline + for_tools(last) if last.startswith("(") else view


def _reworded(phrase: str) -> str:
    for pattern, wording in _AS_TOOLS.items():
        if found := re.fullmatch(pattern, phrase):
            return found.expand(wording)
    return phrase
