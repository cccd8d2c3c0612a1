"""The conditions that a page is shown under, and the words that change them."""

import re
from typing import Any, NamedTuple

from cavebase.errors import UsageError
from cavebase.text import quote

_SIZE = re.compile(r"(\d{1,5})(?:px)? ?[x×, ] ?(\d{1,5})(?:px)?", re.IGNORECASE | re.ASCII)
_SIDES = range(50, 10_000)
_PLACE = re.compile(r"(-?\d{1,3}(?:\.\d{1,17})?),(-?\d{1,3}(?:\.\d{1,17})?)", re.ASCII)
_LOCALE = re.compile(r"([a-z]{2})(-[a-z]{4})?(-[a-z]{2}|-\d{3})?|[a-z]{3}-[a-z]{2}", re.ASCII)
_ZONE = re.compile(r"[a-z]+(/[\w+-]+){1,2}|utc", re.ASCII | re.IGNORECASE)
_LABEL = re.compile(r"\b(locale|time[ _-]?zone|(geo)?location|device|mode|network)\b[=:]?", re.I)
_MODEL = re.compile(r"\b(iphone|pixel|ipad)[ -]?(\d+|(?=se\b))(se)?( pro)?\b", re.IGNORECASE)
_APPLE = (
    "Mozilla/5.0 ({} OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Version/18.5 Mobile/15E148 Safari/604.1"
)
_ANDROID = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/140.0.0.0 Mobile Safari/537.36"
)


class Device(NamedTuple):
    name: str
    size: tuple[int, int]
    pixel_ratio: float
    user_agent: str


class Conditions(NamedTuple):
    """Each default leaves the browser as it was started."""

    device: Device | None = None
    size: tuple[int, int] | None = None
    scheme: str = ""
    motion: str = ""
    medium: str = ""
    pointer: str = ""
    locale: str = ""
    zone: str = ""
    place: tuple[float, float] | None = None
    network: str = ""

    def __str__(self) -> str:
        said = self._replace(pointer="") if self.device else self
        words = said._asdict() | {
            "device": self.device and self.device.name,
            "size": self.size and "{}x{}".format(*self.size),
            "place": self.place and "at {},{}".format(*self.place),
        }
        return ", ".join(filter(None, words.values()))


_DEVICES = (
    Device("iphone", (393, 852), 3, _APPLE.format("iPhone; CPU iPhone")),
    Device("iphone-se", (375, 667), 2, _APPLE.format("iPhone; CPU iPhone")),
    Device("pixel", (412, 915), 2.625, _ANDROID),
    Device("ipad", (820, 1180), 2, _APPLE.format("iPad; CPU")),
)
_WORDS: dict[str, dict[str, Any]] = {
    "dark": {"scheme": "dark"},
    "light": {"scheme": "light"},
    "reduced-motion": {"motion": "reduced-motion"},
    "print": {"medium": "print"},
    "screen": {"medium": ""},
    "touch": {"pointer": "touch"},
    **{each.name: {"device": each, "size": each.size, "pointer": "touch"} for each in _DEVICES},
    "desktop": {"device": None, "size": None, "pointer": ""},
    "offline": {"network": "offline"},
    "slow": {"network": "slow"},
    "online": {"network": ""},
    "reset": Conditions()._asdict(),
}
_OTHER_WORDS = {"mobile": "iphone", "phone": "iphone", "android": "pixel", "tablet": "ipad"}


def read_size(values: list[str]) -> tuple[int, int]:
    size = _SIZE.fullmatch(text := " ".join(values).strip())
    if not size or int(size[1]) not in _SIDES or int(size[2]) not in _SIDES:
        raise UsageError(f"{quote(text[:40])} is no size; write it as 390x844, from 50 to 9999")
    return int(size[1]), int(size[2])


def read_changes(values: list[str]) -> dict[str, Any]:
    """The fields of `Conditions` that these words set. A later word wins."""
    text = _MODEL.sub(lambda m: m[1] + "-se" * bool(m[3]), _LABEL.sub(" ", " ".join(values)))
    text = re.sub(r"(?<=\d)\s*,\s*(?=[-\d])", ",", text)
    changes: dict[str, Any] = {}
    for word in re.split(r"\s+|(?<!\d),|,(?![-\d])", text):
        changes |= _read(word) if word else {}
    return changes or _read(" ".join(values))


def _read(word: str) -> dict[str, Any]:
    plain = word.lower().replace("_", "-")
    if known := _WORDS.get(_OTHER_WORDS.get(plain, plain)):
        return known
    if place := _PLACE.fullmatch(word):
        if abs(float(place[1])) > 90 or abs(float(place[2])) > 180:
            raise UsageError(f"{word} is not on the globe; give latitude, then longitude")
        return {"place": (float(place[1]), float(place[2]))}
    if _SIZE.fullmatch(word):
        return {"size": read_size([word])}
    if _ZONE.fullmatch(word):
        return {"zone": "UTC" if plain == "utc" else word}
    if _LOCALE.fullmatch(plain):
        language, *rest = plain.split("-")
        parts = (part.title() if len(part) == 4 else part.upper() for part in rest)
        return {"locale": "-".join([language, *parts])}
    raise UsageError(
        f"cannot emulate {quote(word[:40])}; use {', '.join(_WORDS)}, a locale (de-DE), "
        "a time zone (Asia/Tokyo) or a location (52.52,13.40)"
    )
