"""A document of a user's settings. Each edit is read back, to prove that it did no more."""

import copy
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any


class Settings:
    """Whatever cannot be read or safely changed is a ValueError."""

    def __init__(self, text: str, file_name: str, syntax: str = "") -> None:
        """`syntax` names a module here, for a file that is neither TOML nor JSON."""
        syntax = syntax or ("toml" if file_name.endswith(".toml") else "jsonc")
        self._format = import_module(f"{__package__}.{syntax}")
        self.text = text
        self._data = self._format.parse(text)

    def get(self, keys: Sequence[str]) -> Any:
        """None if it is not there."""
        value = self._data
        for depth, key in enumerate(keys):
            if not isinstance(value, dict):
                raise ValueError(f"{'.'.join(keys[:depth]) or 'its top level'} is not an object")
            if key not in value:
                return None
            value = value[key]
        return value

    def put(self, keys: Sequence[str], value: Any) -> None:
        if self.get(keys) != value:
            text = self._format.put(self.text, keys, value)
            self._accept(text, keys, lambda parent: parent.update({keys[-1]: value}))

    def remove(self, keys: Sequence[str]) -> None:
        if self.get(keys) is not None:
            text = self._format.remove(self.text, keys)
            self._accept(text, keys, lambda parent: parent.pop(keys[-1]))

    def _accept(
        self, text: str, keys: Sequence[str], change: Callable[[dict[str, Any]], object]
    ) -> None:
        expected, found = copy.deepcopy(self._data), self._format.parse(text)
        change(_parent(expected, keys))
        _parent(compared := copy.deepcopy(found), keys)  # a table may go with its last child
        if compared != expected:
            raise ValueError(f"{'.'.join(keys)} cannot be changed without changing more")
        self.text, self._data = text, found


def _parent(data: dict[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    for key in keys[:-1]:
        data = data.setdefault(key, {})
    return data
