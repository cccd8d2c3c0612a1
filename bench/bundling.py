"""Turns the scripts in bench/widgets into pages, with libraries from a folder of the caller's."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

WIDGETS = Path(__file__).with_name("widgets")
_PAGE = """<!doctype html><meta charset=utf-8><title>{0}</title><link rel=stylesheet href={0}.css>
<div id=host></div><p><button id=save>Save</button><script type=module src={0}.js></script>"""
_FLAGS = (
    *("--bundle", "--minify", "--format=esm", "--log-level=error"),
    *("--loader:.ttf=file", "--loader:.js=jsx", "--jsx=automatic"),
)


def can_bundle(modules: Path) -> bool:
    return (modules / ".bin" / "esbuild").exists()


def bundle(modules: Path, names: Iterable[str], folder: Path) -> None:
    """NAME.js, which may hold JSX, becomes NAME.html. It draws in `host`, above a Save button."""
    sources = [WIDGETS / f"{name}.js" for name in set(names)]
    if not sources:
        return
    subprocess.run(
        [modules / ".bin" / "esbuild", *sources, *_FLAGS, f"--outdir={folder}"],
        env={**os.environ, "NODE_PATH": str(modules.resolve())},
        timeout=300,
        check=True,
    )
    for source in sources:
        (folder / f"{source.stem}.css").touch()
        (folder / f"{source.stem}.html").write_text(_PAGE.format(source.stem), "utf-8")
