"""Moving a slider as a person would, since applications listen for the key or the release."""

from math import copysign, isclose
from time import monotonic

from browse.actions import leaving, pointer
from browse.actions.actionability import Aim, Aimed, Stage
from browse.actions.devices import Keyboard, Mouse
from browse.actions.fields import Field
from browse.page.geometry import Point

_PAIRS = (("ArrowRight", "ArrowLeft"), ("ArrowUp", "ArrowDown"))
_LEAPS = ("PageUp", "PageDown")
_WORTH_A_LEAP = 20  # steps
_MOST_AT_ONCE = 25  # presses between two readings
_MOST_SECONDS = 18
_HALVINGS = 14


async def set_range(stage: Stage, aimed: Aimed, field: Field, wanted: float) -> None:
    """A native range is put one step away, and a real key takes the last step."""
    element = aimed.element
    keyboard = await _focus(stage, aimed)
    # A page that handles the key itself steps from the value that it was last told.
    for tell in (False, True) if keyboard and float(field["text"]) != wanted else ():
        if keyboard and (key := await element.run("approach", wanted, tell)):
            await _press(aimed, keyboard, key)
            if await element.run("sliderValue") == wanted:
                break
    if await element.run("sliderValue") != wanted:
        await element.run("setValue", repr(wanted))
    await element.run("letGo")


async def move(stage: Stage, aimed: Aimed, wanted: float) -> None:
    keyboard = await _focus(stage, aimed)
    if not (keyboard and await _step(aimed, keyboard, wanted)) and aimed.node.role == "slider":
        await _drag(stage, aimed, wanted)


async def _focus(stage: Stage, aimed: Aimed) -> Keyboard | None:
    has_focus = await leaving.for_field(stage, aimed)
    return Keyboard((await stage.tab()).session) if has_focus else None


async def _press(aimed: Aimed, keyboard: Keyboard, key: str) -> None:
    """A widget reports the value that it has drawn when the key comes up, so it is given time."""
    async with keyboard.holding_key(key):
        await aimed.element.run("paint")
        await aimed.element.run("yield")


async def _step(aimed: Aimed, keyboard: Keyboard, wanted: float) -> bool:
    """Learns what each key does, since a slider may run either way. False if none moves it."""
    pairs = list(_PAIRS[::-1] if aimed.node.role == "spinbutton" else _PAIRS)
    now = await aimed.element.run("sliderValue")
    if now is None or isclose(now, wanted):
        return now is not None
    untried = [key for pair in pairs for key in pair[:: 1 if wanted > now else -1]]
    leaps = [_LEAPS[wanted < now]]
    opposite = {a: b for pair in (*pairs, _LEAPS) for a, b in (pair, pair[::-1])}
    effects: dict[str, float] = {}
    deadline = monotonic() + _MOST_SECONDS
    while now is not None and not isclose(now, wanted) and monotonic() < deadline:
        gap = wanted - now
        fits = {key: round(gap / by, 6) for key, by in effects.items() if round(gap / by, 6) >= 1}
        times = 1
        if fits and leaps and min(fits.values()) > _WORTH_A_LEAP:
            key = leaps.pop()
        elif fits:
            key = min(fits, key=fits.__getitem__)
            times = min(int(fits[key]), _MOST_AT_ONCE)
        elif untried and not effects:
            key = untried.pop(0)
        else:
            break
        for _ in range(times):
            await _press(aimed, keyboard, key)
        before, now = now, await aimed.element.run("sliderValue", now)
        if now is None or now == before:
            effects.pop(key, None)
            effects.pop(opposite[key], None)
        elif times == 1 or copysign(1, now - before) != copysign(1, effects[key]):
            effects |= {key: (now - before) / times, opposite[key]: (before - now) / times}
    return bool(effects) or now is None or isclose(now, wanted)


async def _drag(stage: Stage, aimed: Aimed, wanted: float) -> None:
    """For one that takes no keys: hold its thumb, and halve the track until the value is met."""
    mouse = Mouse((await stage.tab()).session)
    aimed, at = await pointer.press_on(stage, mouse, aimed.node, Aim(anywhere=True))
    try:
        shift = Point(aimed.point.x - aimed.local.x, aimed.point.y - aimed.local.y)
        low, high = (Point(x + shift.x, y + shift.y) for x, y in await aimed.element.run("track"))

        async def value_at(point: Point) -> float | None:
            await mouse.move(point)
            await aimed.element.run("paint")
            value: float | None = await aimed.element.run("sliderValue")
            return value

        start, first, last = at, await value_at(low), await value_at(at := high)
        if first is None or last is None or first == last:
            await mouse.move(at := start)
            return
        now = await value_at(at := low) if isclose(first, wanted) else last
        for _ in range(_HALVINGS):
            if now is None or isclose(now, wanted):
                break
            now = await value_at(at := Point((low.x + high.x) / 2, (low.y + high.y) / 2))
            is_short = now is not None and (now < wanted) == (first < last)
            low, high = (at, high) if is_short else (low, at)
    finally:
        mouse.release(at)
