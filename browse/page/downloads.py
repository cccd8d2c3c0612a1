"""Downloads, saved under a safe form of the name that the site gave."""

import itertools
import os
import re

from browse.cdp.connection import Json, Session
from browse.events import Journal

_UNSAFE = re.compile(r"[^\w.,+=@() -]")
_LONGEST_STEM_BYTES = 120


class Downloads:
    def __init__(self, browser: Session, folder: str, journal: Journal) -> None:
        self.running: dict[str, str] = {}
        self.started = 0
        self._folder = folder
        self._journal = journal
        browser.on("Browser.downloadWillBegin", self._began)
        browser.on("Browser.downloadProgress", self._progressed)
        browser.send(
            "Browser.setDownloadBehavior",
            behavior="allowAndName",
            downloadPath=folder,
            eventsEnabled=True,
        )

    def _began(self, event: Json) -> None:
        self.running[event["guid"]] = safe_name(event["suggestedFilename"])
        self.started += 1
        self._journal.pulse()

    def _progressed(self, event: Json) -> None:
        if event["state"] == "inProgress" or event["guid"] not in self.running:
            return None
        name = self.running.pop(event["guid"])
        if event["state"] != "completed":
            return self._journal.add("note", f"the download of {name} failed")
        try:
            self._journal.add("download", self._keep(event["guid"], name))
        except OSError as error:
            self._journal.add("note", f"{name} was not saved on this machine: {error.strerror}")
        return None

    def _keep(self, guid: str, name: str) -> str:
        saved = os.path.join(self._folder, os.path.basename(guid))
        os.stat(saved)
        stem, ending = os.path.splitext(name)
        for number in itertools.count(1):
            path = os.path.join(self._folder, name if number == 1 else f"{stem}-{number}{ending}")
            try:
                os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
            except FileExistsError:
                continue
            os.replace(saved, path)
            break
        return path


def safe_name(suggested: str) -> str:
    name = _UNSAFE.sub("_", re.split(r"[/\\]", suggested)[-1]).strip(" .-")
    stem, ending = os.path.splitext(name)
    short = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    return (short or "download") + ending[:20]
