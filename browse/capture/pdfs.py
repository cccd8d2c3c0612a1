"""The frames that show a PDF: each is read once, and its text takes the place of the viewer."""

import asyncio
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit
from weakref import WeakKeyDictionary

from a11y.tree import payload
from a11y.tree.node import Node
from browse.capture.pdf_source import bytes_of
from browse.capture.pdf_tree import tree_of
from browse.errors import ActionFailed
from browse.page.frames import Frame
from browse.page.tab import Tab
from browse.redaction import Secrets
from cavebase.errors import CaveError
from cavebase.pdf.document import Pdf, Picture
from cavebase.pdf.reading import picture_of, read_pdf

_SEE_A_SCAN = 'take a screenshot of "Page N"'


@dataclass
class _Read:
    loader: str
    content: asyncio.Task[tuple[Pdf | str, bytes]]
    hidden: tuple[str, ...] = ()  # the secrets that were known when the tree was made
    made: tuple[payload.Frame, bytes] | None = None


_read: WeakKeyDictionary[Frame, _Read] = WeakKeyDictionary()


async def tree(
    tab: Tab, frame: Frame, root_id: int, secrets: Secrets
) -> tuple[payload.Frame, bytes]:
    """The frame's tree, and the bytes to store for it."""
    read, document, url = _read.get(frame), frame.document, frame.url
    if read is None or read.loader != frame.loader:
        read = _read[frame] = _Read(frame.loader, asyncio.create_task(_content(tab, frame)))
    content, _ = await asyncio.shield(read.content)  # it outlives a call that runs out of time

    def make() -> tuple[payload.Frame, bytes]:
        title = (isinstance(content, Pdf) and content.title) or _file_name(url)
        address = url if url.startswith("http") else ""
        raw = secrets.hide_in_json(tree_of(content, root_id, title, address))
        made = payload.decode_frame(raw, document)
        made.layout.pdf_notes = _notes(content)
        return made, raw

    if read.made is None or read.hidden != tuple(secrets):
        hidden = tuple(secrets)
        read.made, read.hidden = await asyncio.to_thread(make), hidden
    return read.made


async def picture(tab: Tab, node: Node) -> Picture:
    """Of the page that the node is on. Chrome's viewer would show only a part of it."""
    frame = tab.frames.holding(node.key[0])
    if frame is None:
        raise ActionFailed("the PDF has gone", "take a snapshot")
    _, data = await asyncio.shield(_read[frame].content)
    return await asyncio.to_thread(picture_of, data, node.key[1] // payload.PDF_PAGE_IDS)


async def _content(tab: Tab, frame: Frame) -> tuple[Pdf | str, bytes]:
    """The document or the reason why there is none, and the file. The tab stays usable."""
    data, name = b"", _file_name(frame.url).removesuffix(".pdf") + ".pdf"
    try:
        data = await bytes_of(tab, frame)
        content = await asyncio.to_thread(read_pdf, data)
    except CaveError as error:
        if data:  # the next step needs the file
            tab.downloads.save(name, data)
        return error.message, data
    if content.is_scan:
        tab.downloads.save(name, data)
    return content, data


def _file_name(url: str) -> str:
    name = unquote(urlsplit(url).path.rpartition("/")[2]) if url.startswith("http") else ""
    return name or "PDF"


def _notes(content: Pdf | str) -> list[str]:
    if isinstance(content, str):
        return [f"PDF text not read: {content}"]
    return content.notes(f": {_SEE_A_SCAN}")
