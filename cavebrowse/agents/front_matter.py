"""Parts a Markdown file's YAML or TOML front matter from its body."""

import re

_END = r"(?>\r\n?|\n)"
_FRONT_MATTER = re.compile(
    rf"\ufeff?(---|\+\+\+)[ \t]*{_END}(?:[^\r\n]*+{_END})*?(?:\1|\.\.\.)[ \t]*(?:{_END}|\Z)"
)


def split(text: str) -> tuple[str, str]:
    """Joined, the two are `text`. The first is empty if there is no front matter."""
    end = found.end() if (found := _FRONT_MATTER.match(text)) else 0
    return text[:end], text[end:]
