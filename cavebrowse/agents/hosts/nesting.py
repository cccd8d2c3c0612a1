"""Settings as nested dictionaries."""

from collections.abc import Sequence
from typing import Any


def nested(keys: Sequence[str], value: Any) -> Any:
    return {keys[0]: nested(keys[1:], value)} if keys else value


def merged(under: Any, over: Any) -> Any:
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {key: merged(under.get(key), value) for key, value in over.items()}
