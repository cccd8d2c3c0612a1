"""`compress-file`."""

from pathlib import Path

from cavebase.errors import CaveError, UsageError
from cavebrowse import tokens
from cavebrowse.agents.hosts import files
from cavebrowse.agents.memory_files import document, rewriting, rules, validator
from cavebrowse.agents.memory_files.backups import Backups
from cavebrowse.agents.memory_files.document import Document
from cavebrowse.operations.agents import CompressFile
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply


class Rejected(CaveError):
    status = 2


def compress_file(call: Call[CompressFile]) -> Reply:
    path = call.path(call.args.file)
    if call.args.revert:
        return _revert(call, path)
    file = document.read(path)
    shorter = (
        _by_model(call, file, model) if (model := call.args.model) else rules.shorten(file.text)
    )
    check(file, shorter)
    before, after = tokens.count_each([file.text, shorter])
    if after >= before:
        return Reply(f"{path} is left alone: it would be no shorter than its {before} tokens")
    saving = f"from {before} to {after} tokens (inferred)"
    if call.args.dry_run:
        return Reply(f"{path} would go {saving}:\n{files.Edit(path, file.text, shorter).diff()}")
    backup = write(call, file, shorter)
    return Reply(f"{path} went {saving}\n--revert restores it from {backup}")


def check(file: Document, shorter: str) -> None:
    if found := validator.faults(file.text, shorter):
        more = f" and {len(found) - 3} more" if len(found) > 3 else ""
        listed = ", ".join(fault.text for fault in found[:3]) + more
        raise Rejected(
            "cave_compress_failed",
            f"{file.path} is unchanged, as the shorter text {listed}; try another --model",
        )


def write(call: Call, file: Document, shorter: str) -> Path:
    """Return the backup, which is on disk before the file is touched."""
    data = file.encoded(shorter)
    with files.explained(file.path):
        backup = Backups(call, file.path).keep(file.data, data)
        files.replace(file.path, file.data, data)
    return backup


def _by_model(call: Call, file: Document, model: str) -> str:
    from cavebrowse.agents.memory_files.endpoint import Endpoint

    if "\r" in file.text:
        raise CaveError(
            "cave_file_refused",
            f"{file.path} has line ends that a model would not keep; save it with LF or CRLF",
        )
    return rewriting.shorten(file.text, Endpoint(model, call.env).ask)


def _revert(call: Call[CompressFile], path: str) -> Reply:
    if call.args.model:
        raise UsageError("--revert uses no model; leave out --model")
    with files.explained(path):
        backups = Backups(call, document.checked(path))
        backup, edited = backups.restore(dry_run=call.args.dry_run)
    if call.args.dry_run:
        return Reply(f"would restore {path} from {backup}")
    return Reply(f"restored {path}" + (f"; your later edits are in {edited}" if edited else ""))
