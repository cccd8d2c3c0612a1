"""Rows of whole cells under their headers."""

from msgspec import Struct, json


class Table(Struct):
    """This is also what a handle of `rows` holds, as JSON."""

    headers: list[str]
    rows: list[list[str]]
    remarks: list[str] = []  # a title or a footer, which is no row
    language: str = ""  # of the page, for numbers such as 1.204
    ending: str = ""  # why the reading stopped
    is_whole: bool = True
    version: int = 1

    def encoded(self) -> bytes:
        return json.encode(self)

    def names(self) -> list[str]:
        """The headers as keys: none is empty, and no two differ only in letter case."""
        taken: dict[str, str] = {}
        for at, header in enumerate(self.headers, 1):
            name = base = header or f"column_{at}"
            count = 1
            while name.casefold() in taken:
                name = f"{base}_{(count := count + 1)}"
            taken[name.casefold()] = name
        return list(taken.values())
