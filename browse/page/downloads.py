"""Downloads, saved under a safe form of the name that the site gave."""

import itertools
import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress

from browse.cdp.connection import CdpSession, Json
from browse.events import Journal

_SHELL_SYNTAX = re.compile(r"[^\w.,+=@() -]")  # agents paste the path into commands
_LONGEST_STEM_BYTES = 120
_READ_A_PDF = "read the PDF with `cavebrowse compress FILE`, and search it with --query"
_AS_IT_IS = {"behavior": "default"}


class Downloads:
    def __init__(self, journal: Journal) -> None:
        self.running: dict[str, str] = {}
        self.started = 0
        self._folder = self._hatch = ""
        self._journal = journal

    def follow(
        self, browser: CdpSession, is_ours: Callable[[str], bool], folder: str = "", hatch: str = ""
    ) -> None:
        """Report what the frames that are ours download. Without `folder`, Chrome names files."""

        def began(event: Json) -> None:
            if is_ours(event["frameId"]):
                self.running[event["guid"]] = safe_name(event["suggestedFilename"])
                self.started += 1
                self._journal.pulse()

        self._folder, self._hatch = folder, hatch
        browser.on("Browser.downloadWillBegin", began)
        browser.on("Browser.downloadProgress", self._progressed)
        where = {"behavior": "allowAndName", "downloadPath": hatch or folder} if folder else {}
        browser.send("Browser.setDownloadBehavior", **where or _AS_IT_IS, eventsEnabled=True)

    def _progressed(self, event: Json) -> None:
        if event["state"] == "inProgress" or event["guid"] not in self.running:
            return None
        name = self.running.pop(event["guid"])
        if event["state"] != "completed":
            return self._journal.add("note", f"the download of {name} failed")
        if not self._folder:
            if os.path.isfile(path := event.get("filePath", "")):
                return self._saved(path)
            return self._journal.add("note", f"{name} is in the attached browser's downloads")
        try:
            if self._hatch:
                shutil.move(os.path.join(self._hatch, event["guid"]), self._folder)
            self._saved(self._keep(event["guid"], name))
        except OSError as error:
            self._journal.add("note", f"{name} was not saved on this machine: {error.strerror}")
        return None

    def _saved(self, path: str) -> None:
        self._journal.add("download", path)
        if path.lower().endswith(".pdf"):
            self._journal.add("note", _READ_A_PDF)

    def save(self, name: str, data: bytes) -> None:
        """Keep a file that Chrome has shown and not downloaded."""
        from tempfile import NamedTemporaryFile

        if self._folder:
            with suppress(OSError):
                with NamedTemporaryFile(dir=self._folder, delete=False) as file:
                    file.write(data)
                self._journal.add("download", self._keep(file.name, safe_name(name)))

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
    from pathvalidate import sanitize_filename

    stem, ending = os.path.splitext(_SHELL_SYNTAX.sub("_", suggested).strip(" .-"))
    return (sanitize_filename(stem, "_", max_len=_LONGEST_STEM_BYTES) or "download") + ending[:20]
