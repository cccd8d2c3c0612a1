"""Key names and chords, on a US layout."""

import string
from typing import NamedTuple

from browse.chrome.platform import SHORTCUT_KEY
from cavebase.errors import UsageError

MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}


class Key(NamedTuple):
    key: str
    code: str
    number: int  # Windows' virtual key code, which pages read as keyCode
    text: str = ""
    shifted: bool = False


class Chord(NamedTuple):
    modifiers: tuple[str, ...]
    key: Key


_NAMED_NUMBERS = {
    "Backspace": 8,
    "Tab": 9,
    "Escape": 27,
    "PageUp": 33,
    "PageDown": 34,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
    "Insert": 45,
    "Delete": 46,
    "ContextMenu": 93,
    "CapsLock": 20,
    **{f"F{n}": 111 + n for n in range(1, 13)},
}
NAMED = {
    **{name: Key(name, name, number) for name, number in _NAMED_NUMBERS.items()},
    **{
        name: Key(name, name + "Left", number)
        for name, number in {"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91}.items()
    },
    "Enter": Key("Enter", "Enter", 13, "\r"),
    "Space": Key(" ", "Space", 32, " "),
}
_ALIASES = {
    "ctrl": "Control",
    "cmd": "Meta",
    "command": "Meta",
    "option": "Alt",
    "esc": "Escape",
    "return": "Enter",
    "del": "Delete",
    "controlormeta": SHORTCUT_KEY,
    "mod": SHORTCUT_KEY,
    **{way.lower(): "Arrow" + way for way in ("Up", "Down", "Left", "Right")},
    **{name.lower(): name for name in NAMED},
}
# Each key's character, its shifted character, its code and its number.
_PRINTING = [
    *((c, c.upper(), "Key" + c.upper(), ord(c.upper())) for c in string.ascii_lowercase),
    *((c, s, "Digit" + c, ord(c)) for c, s in zip("1234567890", "!@#$%^&*()", strict=True)),
    *((";", ":", "Semicolon", 186), ("=", "+", "Equal", 187), (",", "<", "Comma", 188)),
    *(("-", "_", "Minus", 189), (".", ">", "Period", 190), ("/", "?", "Slash", 191)),
    *(("`", "~", "Backquote", 192), ("[", "{", "BracketLeft", 219), ("'", '"', "Quote", 222)),
    *(("\\", "|", "Backslash", 220), ("]", "}", "BracketRight", 221)),
]
_CHARACTERS = {
    **{plain: Key(plain, code, number, plain) for plain, _, code, number in _PRINTING},
    **{shift: Key(shift, code, number, shift, True) for _, shift, code, number in _PRINTING},
    " ": NAMED["Space"],
    "\n": NAMED["Enter"],
}
_SHIFTED = {plain: shift for plain, shift, _, _ in _PRINTING}
_MAC_MOVES = {
    "Meta+ArrowLeft": "moveToLeftEndOfLine",
    "Meta+ArrowRight": "moveToRightEndOfLine",
    "Meta+ArrowUp": "moveToBeginningOfDocument",
    "Meta+ArrowDown": "moveToEndOfDocument",
    "Alt+ArrowLeft": "moveWordLeft",
    "Alt+ArrowRight": "moveWordRight",
}
_MAC_COMMANDS = {
    **_MAC_MOVES,
    **{k.replace("+", "+Shift+"): f"{move}AndModifySelection" for k, move in _MAC_MOVES.items()},
    "Meta+Backspace": "deleteToBeginningOfLine",
    "Alt+Backspace": "deleteWordBackward",
    "Alt+Delete": "deleteWordForward",
    "Meta+KeyA": "selectAll",
    "Meta+KeyC": "copy",
    "Meta+KeyV": "paste",
    "Meta+KeyX": "cut",
    "Meta+KeyZ": "undo",
    "Meta+Shift+KeyZ": "redo",
}


def mac_command(modifiers: tuple[str, ...], key: Key) -> str:
    """On macOS these shortcuts belong to the system, which input events do not reach."""
    return _MAC_COMMANDS.get("+".join([*sorted(set(modifiers)), key.code]), "")


def key_for(character: str) -> Key | None:
    return _CHARACTERS.get(character)


def read_modifiers(text: str) -> tuple[str, ...] | None:
    names = tuple(_ALIASES.get(part.lower(), "") for part in text.split("+"))
    return names if all(name in MODIFIERS for name in names) else None


def read_chord(text: str) -> Chord:
    held, last = (
        (text[:-2], "+") if text.endswith("++") or text == "+" else text.rpartition("+")[::2]
    )
    modifiers = read_modifiers(held) if held else ()
    if len(last) == 1 and modifiers:
        last = _SHIFTED.get(last, last) if "Shift" in modifiers else last.lower()
    if len(last) == 1:
        key = key_for(last) or Key(last, "", 0, last)
    elif last.lower() in _ALIASES:
        key = NAMED[_ALIASES[last.lower()]]
    else:
        modifiers = None
    if modifiers is None:
        raise UsageError(f"{text!r} is not a key; write it as Enter, ArrowDown, a or Control+a")
    return Chord(modifiers, key)


def mask(modifiers: tuple[str, ...]) -> int:
    return sum(MODIFIERS[name] for name in set(modifiers))
