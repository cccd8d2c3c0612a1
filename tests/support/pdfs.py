"""PDFs for tests: printed by Chromium, or written object by object."""

import asyncio
import base64
import os
import tempfile

from browse.chrome.launched import LaunchedBrowser
from browse.options import Options
from tests.support.cli import _playwright_cache

PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
ENCRYPTED = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"


def printed(pages):
    """A PDF for each HTML text in the dict."""

    async def run(home):
        browser = LaunchedBrowser(Options())
        env = {"PLAYWRIGHT_BROWSERS_PATH": str(_playwright_cache()), **os.environ, "HOME": home}
        await browser.start(env, home)
        try:
            tab, made = await browser.tab(), {}
            for name, html in pages.items():
                await tab.session.call("Page.setDocumentContent", frameId=tab.id, html=html)
                made[name] = base64.b64decode((await tab.session.call("Page.printToPDF"))["data"])
            return made
        finally:
            await browser.close()

    with tempfile.TemporaryDirectory() as home:
        return asyncio.run(run(home))


def text(words, x=72, y=700, size=10):
    escaped = words.replace("\\", "\\\\").replace("(", r"\(").replace(")", r"\)")
    return f"BT /F {size} Tf {x} {y} Td ({escaped}) Tj ET\n"


def written(*pages, annotations=(), trailer="", page_extras=""):
    """Each page is a content stream. The annotations are on the first."""
    notes = " ".join(f"{4 + n} 0 R" for n in range(len(annotations)))
    first = 4 + len(annotations)
    kids = " ".join(f"{first + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[{notes}]>>>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        *(f"<</Type/Annot{each}>>" for each in annotations),
    ]
    for n, content in enumerate(pages):
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {first + 2 * n + 1} 0 R/Annots[{'' if n else notes}]{page_extras}>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    ending = (
        f"trailer<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    )
    return (body + table + ending).encode("latin-1")
