"""A control's states and value, from Chrome's properties."""

from typing import Any

from a11y.tree.payload import RawNode

Properties = dict[str, Any]
MASKED = "•••"


def properties_of(raw: RawNode) -> Properties:
    return {p.name: p.value.related or p.value.value for p in raw.properties}


def states_of(role: str, properties: Properties) -> tuple[str, ...]:
    states = []
    for name in ("checked", "pressed"):
        if (setting := properties.get(name)) in ("true", "mixed"):
            states.append(name if setting == "true" else "mixed")
    if properties.get("selected"):
        states.append("selected")
    # Nearly every combobox is collapsed, so that is not worth its tokens.
    if (expanded := properties.get("expanded")) or (expanded is False and role != "combobox"):
        states.append("expanded" if expanded else "collapsed")
    states += [name for name in ("disabled", "readonly", "required") if properties.get(name)]
    if properties.get("invalid", "false") != "false":
        states.append("invalid")
    if properties.get("focused"):
        states.append("focused")
    return tuple(states)


def value_of(raw: RawNode, properties: Properties) -> str:
    value = properties.get("valuetext") or (raw.value.value if raw.value else None)
    if isinstance(value, float):
        return f"{value:.7g}"  # Chrome keeps these as 32-bit floats
    return "" if value is None else str(value)
