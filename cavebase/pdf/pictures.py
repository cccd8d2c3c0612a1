"""A page as a PNG, for one whose text cannot be read."""

import struct
import zlib

import pypdfium2 as pdfium

from cavebase.pdf.document import Picture

_LONGEST_SIDE = 1500  # pixels; small print stays legible
_RGB = (8, 2, 0, 0, 0)


def picture(page: pdfium.PdfPage) -> Picture:
    bitmap = page.render(scale=_LONGEST_SIDE / max(*page.get_size(), 1), rev_byteorder=True)
    pixels, width, height = bytes(bitmap.buffer), bitmap.width, bitmap.height
    rows = (b"\0" + pixels[at : at + width * 3] for at in range(0, len(pixels), bitmap.stride))
    png = b"\x89PNG\r\n\x1a\n"
    for chunk in (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, *_RGB),
        b"IDAT" + zlib.compress(b"".join(rows)),
        b"IEND",
    ):
        png += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return Picture(png, width, height)
