"""The Agent Skills that we ship. Hooks import this, so it stays light."""

import os


def text_of(name: str) -> str:
    path = os.path.join(os.path.dirname(__file__), "texts", f"{name}.md")
    with open(path, encoding="utf-8") as file:
        return file.read()


def parts_of(name: str) -> tuple[str, str]:
    """The front matter, which a host always loads, and the body, which it loads on use."""
    _, front_matter, body = text_of(name).split("---\n", 2)
    return front_matter, body.strip()
