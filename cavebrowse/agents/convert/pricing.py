"""What providers charge for an image. Where their models differ, the dearer formula counts."""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple


class Provider(NamedTuple):
    # A page this size reaches the model unscaled.
    width: int
    height: int
    tokens: Callable[[int, int], int]


def _cells(width: int, height: int, side: int) -> int:
    return ceil(width / side) * ceil(height / side)


def _anthropic(width: int, height: int) -> int:
    return max(_cells(width, height, 28), ceil(width * height / 750))


def _openai(width: int, height: int) -> int:
    """By tiles, after the shorter side is made 768, or by patches."""
    scale = min(768 / min(width, height), 2048 / max(width, height))
    tiles = _cells(round(width * scale), round(height * scale), 512)
    return max(85 + 170 * tiles, ceil(_cells(width, height, 32) * 1.2))


def _gemini(width: int, height: int) -> int:
    """By tiles before Gemini 3, which has one price for every image."""
    side = min(768, max(256, int(min(width, height) / 1.5)))
    return max(258 * _cells(width, height, side), 1120)


PROVIDERS = {
    "anthropic": Provider(1064, 1064, _anthropic),
    "openai": Provider(768, 1024, _openai),
    "gemini": Provider(1064, 1064, _gemini),
}
