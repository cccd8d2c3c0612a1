"""Compresses one payload: shorten it, store the original, and only then hand the result over."""

import hashlib
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from cavebase.errors import CaveError, UsageError
from cavebase.pdf.document import is_pdf
from cavebrowse import tokens
from cavebrowse.engine import budget as budgets
from cavebrowse.engine.output import Draft
from cavebrowse.engine.registry import PDF, identify
from cavebrowse.engine.source import Document, Source
from cavebrowse.engine.streams import MAX_INPUT_BYTES, too_large
from cavebrowse.operations.browser import BUDGET
from cavebrowse.store import Store, StoreError, open_store
from cavebrowse.store.database import IN_MEMORY
from cavebrowse.store.handles import handle_of

_LARGE = 2**20


@dataclass(frozen=True, slots=True)
class Compressed:
    """The outcome of `compress`. With no `recovery_handle`, `data` is the input, unchanged."""

    data: bytes
    content_type: str
    tokens_before: int
    tokens_after: int
    recovery_handle: str | None = None
    method: str = "passthrough"
    lossless_to_model: bool = True
    error: str | None = None  # the store's or the PDF reader's code, if it is why nothing changed
    basis: str = tokens.BASIS

    @property
    def compressed(self) -> str:
        """`data` as text."""
        return self.data.decode(errors="replace")

    @property
    def ratio(self) -> float:
        """The fraction of tokens removed."""
        return tokens.ratio(self.tokens_before, self.tokens_after)

    def report(self) -> dict[str, Any]:
        """Every field but the payload, ready for JSON."""
        return {
            "content_type": self.content_type,
            "tokens_before": self.tokens_before,
            "tokens_after": self.tokens_after,
            "token_count_basis": "o200k_base",
            "ratio": self.ratio,
            "basis": self.basis,
            "recovery_handle": self.recovery_handle,
            "method": self.method,
            "lossless_to_model": self.lossless_to_model,
            **({"error": self.error} if self.error else {}),
        }


def compress(
    data: bytes | str,
    *,
    content_type: str = "auto",
    query: str = "",
    budget: int | None = None,
    filename: str = "",
    store: Store | None = None,
) -> Compressed:
    """Shorten a payload and keep the original for `retrieve`.

    Whatever matches `query` stays whole. `budget` is the most tokens to return. `filename` helps
    to tell a programming language. `store` defaults to the one that the environment names.
    """
    if budget is not None and (not isinstance(budget, int) or budget < BUDGET.minimum):
        raise UsageError(f"budget is {budget!r}; give a whole number of at least {BUDGET.minimum}")
    job = Job(store or open_store(os.environ), os.environ, content_type, query, budget)
    source = Source(as_bytes(data), filename)
    try:
        return job.run_on_file(source)
    except CaveError as error:
        if not is_pdf(source.data) or isinstance(error, UsageError):
            raise
        return Compressed(source.data, PDF, 0, 0, error=error.code)


def detect(data: bytes | str, *, filename: str = "") -> str:
    """The type that `compress` would take a payload for."""
    return identify(Source(as_bytes(data), filename))[0]


def as_bytes(data: bytes | str) -> bytes:
    if not isinstance(data, str | bytes | bytearray | memoryview):
        raise UsageError(f"the payload is a {type(data).__name__}; give bytes or text")
    payload = data.encode(errors="surrogatepass") if isinstance(data, str) else bytes(data)
    if len(payload) > MAX_INPUT_BYTES:
        raise too_large(MAX_INPUT_BYTES)
    return payload


def size_in_lines(source: Source, tokens_before: int) -> str:
    count = len(source.lines)
    return f"shortened from {count} lines" if count > 1 else "shortened"


@dataclass(frozen=True)
class Job:
    store: Store
    env: Mapping[str, str]
    content_type: str = "auto"
    query: str = ""
    budget: int | None = None
    # What the last marker says before it gives the handle.
    preface: Callable[[Source, int], str] = size_in_lines
    pointer: str = "cavebrowse retrieve {}"  # how the reader gets the original back
    least_saving: float = 0  # the fraction of tokens that makes a short form worth having

    def run(self, source: Source) -> Compressed:
        count = _counting(source)
        kind, document = identify(source, self.content_type, pdfs=False)
        draft = self._draft(document) if document else None
        before = count()
        if document and not draft and self.budget and before > self.budget and source.text:
            draft = Draft(source.lines, "budget")
        result = unchanged = Compressed(source.data, kind, before, before)
        try:
            if document and kind == "a11y":
                result = self._viewed(unchanged)
            elif draft:
                result = self._stored(
                    unchanged, draft, self.preface(source, before) + _read_as(source)
                )
        except StoreError as error:
            return replace(unchanged, error=error.code)
        with suppress(StoreError):  # losing a count is no reason to lose the result
            self.store.record(kind, before, result.tokens_after)
        return result

    def run_on_file(self, source: Source) -> Compressed:
        """As `run`, but a PDF becomes its text, or is refused. A tool's output never does."""
        if self.content_type != "auto" or not is_pdf(source.data):
            return self.run(source)
        from cavebrowse.engine.formats.pdf import PdfFile

        pdf = PdfFile(source.data)
        draft = pdf.shorten(self.query)
        handle = self.store.put(source.data, PDF)
        # No model reads the file's bytes, so a saving counts only against the whole text.
        whole = pdf.shorten("").render(f"{pdf.preface}; {self.pointer.format(handle)}")
        before = tokens.count(whole)
        unchanged = Compressed(source.data, PDF, before, before)
        result = self._rendered(unchanged, draft, pdf.preface, handle)
        with suppress(StoreError):
            self.store.record(PDF, before, result.tokens_after)
        return result

    def _draft(self, document: Document) -> Draft | None:
        try:
            return document.shorten(self.query)
        except RecursionError:
            return None

    def _stored(self, unchanged: Compressed, draft: Draft, preface: str) -> Compressed:
        # Nothing is stored for a result that is not smaller, so the handle is first foreseen.
        foreseen = handle_of(hashlib.sha256(unchanged.data).hexdigest())
        result = self._rendered(unchanged, draft, preface, foreseen)
        if result.tokens_after >= unchanged.tokens_before * (1 - self.least_saving):
            return unchanged
        handle = self.store.put(unchanged.data, unchanged.content_type)
        return result if handle == foreseen else self._rendered(unchanged, draft, preface, handle)

    def _rendered(
        self, unchanged: Compressed, draft: Draft, preface: str, handle: str
    ) -> Compressed:
        closing = f"{preface}; {self.pointer.format(handle)}"
        if self.budget:
            draft = budgets.within(draft, self.budget, self.query, closing)
        return _changed(unchanged, draft.render(closing), handle, draft.method, draft.lossless)

    def _viewed(self, unchanged: Compressed) -> Compressed:
        from cavebrowse.engine.formats.a11y import view

        if self.store.database.path == IN_MEMORY:  # which the service cannot read
            return unchanged
        handle = self.store.put(unchanged.data, unchanged.content_type)
        env = {**self.env, "CAVEMAN_CCR_DB": self.store.database.path}
        shown = view(handle, self.query, self.budget, env)
        result = _changed(unchanged, shown.decode(), handle, "view", False) if shown else unchanged
        return result if result.ratio else unchanged


def _read_as(source: Source) -> str:
    return f", read as {source.decoded.encoding}" if source.decoded.is_legacy else ""


def _counting(source: Source) -> Callable[[], int]:
    """Gives the count when called. A large payload is counted meanwhile, on another core."""
    text = source.decoded.text or source.data.decode(errors="replace")

    def count() -> int:
        return tokens.count(text)

    if len(text) < _LARGE:
        return count
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(1)
    counted = pool.submit(count)
    pool.shutdown(wait=False)
    return counted.result


def _changed(
    unchanged: Compressed, text: str, handle: str, method: str, lossless: bool
) -> Compressed:
    return replace(
        unchanged,
        data=text.encode(),
        tokens_after=tokens.count(text),
        recovery_handle=handle,
        method=method,
        lossless_to_model=lossless,
    )
