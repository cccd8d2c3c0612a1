"""Puts a session's conditions on each of its tabs and frames, also on those that come later."""

import asyncio
from collections.abc import Iterable

from browse.cdp.connection import CdpSession, Json
from browse.errors import ProtocolError
from browse.options import DEFAULT_VIEWPORT
from browse.page.conditions import Conditions

_SLOW = {"latency": 560, "downloadThroughput": 180_000, "uploadThroughput": 84_000}
_UNTHROTTLED = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
_TOUCH = "Emulation.setTouchEmulationEnabled"
_SIZE = "Emulation.setDeviceMetricsOverride"
_NETWORK = "Network.emulateNetworkConditions"
_SPECK = {"x": 0, "y": 0, "width": 1, "height": 1, "scale": 1}
_OF_A_WHOLE_TAB = ("DeviceMetricsOverride", "GeolocationOverride")

Commands = dict[str, Json]


class Emulator:
    def __init__(self, viewport: tuple[int, int] | None, *, attended: bool) -> None:
        self.conditions = Conditions()
        self._workers: list[CdpSession] = []
        self._viewport = viewport or (None if attended else DEFAULT_VIEWPORT)

    @property
    def pixel_ratio(self) -> float:
        return self.conditions.device.pixel_ratio if self.conditions.device else 1

    def follow(self, session: CdpSession, *, is_a_tab: bool) -> None:
        """For a new target, before it runs."""
        untouched = _commands(Conditions(), None)
        _send(session, untouched, _commands(self.conditions, self._viewport), is_a_tab)

    def follow_worker(self, session: CdpSession) -> None:
        """A worker has a network of its own, through which an offline page would still load."""
        self._workers = [*(s for s in self._workers if s.id in s.connection.sessions), session]
        if self.conditions.network:
            self._throttle(session)

    def _throttle(self, worker: CdpSession) -> None:
        worker.send("Network.enable", maxPostDataSize=1)
        worker.send(_NETWORK, **_commands(self.conditions, None)[_NETWORK])

    def restore_size(self, tab: CdpSession) -> None:
        """After its window has changed, which gives a page the window's size for input."""
        tab.send(_SIZE, **_commands(self.conditions, self._viewport)[_SIZE])

    def restore_touch(self, session: CdpSession) -> None:
        """After a screenshot, which may have put Chrome's own settings back."""
        if self.conditions.pointer:
            session.send(_TOUCH, enabled=False)
            session.send(_TOUCH, enabled=True, maxTouchPoints=5)

    async def change(self, new: Conditions, sessions: Iterable[tuple[CdpSession, bool]]) -> None:
        """Waits only for the first session, since a tab in the background may be stuck."""
        before, after = (_commands(each, self._viewport) for each in (self.conditions, new))
        self.conditions = new
        for worker in self._workers if before[_NETWORK] != after[_NETWORK] else ():
            self._throttle(worker)
        replies = [_send(session, before, after, is_a_tab) for session, is_a_tab in sessions]
        for reply in replies[0]:
            try:
                await reply
            except ProtocolError as error:
                # A process has one locale and one zone, which another of our tabs may hold.
                if "already in effect" not in error.reason:
                    raise


def _send(
    session: CdpSession, before: Commands, after: Commands, is_a_tab: bool
) -> list[asyncio.Future[bytes]]:
    replies = [
        session.send(method, **params)
        for method, params in after.items()
        if before.get(method) != params and (is_a_tab or not method.endswith(_OF_A_WHOLE_TAB))
    ]
    if is_a_tab and before[_TOUCH]["enabled"] and not after[_TOUCH]["enabled"]:
        # Chrome forgets the mouse that its flags gave it. Only such a picture brings that back.
        picture = session.send("Page.captureScreenshot", clip=_SPECK, captureBeyondViewport=True)
        replies.append(picture)
    return replies


def _commands(conditions: Conditions, viewport: tuple[int, int] | None) -> Commands:
    device, size, place = conditions.device, conditions.size or viewport, conditions.place
    features = {
        "prefers-color-scheme": conditions.scheme,
        "prefers-reduced-motion": conditions.motion and "reduce",
    }
    language = conditions.locale.partition("-")[0]
    commands: Commands = {
        "Emulation.setEmulatedMedia": {
            "media": conditions.medium,
            "features": [{"name": name, "value": value} for name, value in features.items()],
        },
        _TOUCH: {
            "enabled": bool(conditions.pointer),
            "maxTouchPoints": 5,
        },
        "Emulation.setUserAgentOverride": {
            "userAgent": device.user_agent if device else "",
            "acceptLanguage": ",".join(dict.fromkeys((conditions.locale, language))),
        },
        "Emulation.setLocaleOverride": {"locale": conditions.locale},
        "Emulation.setTimezoneOverride": {"timezoneId": conditions.zone},
        _NETWORK: {"offline": conditions.network == "offline"}
        | (_SLOW if conditions.network == "slow" else _UNTHROTTLED),
    }
    if size:
        commands[_SIZE] = {
            "width": size[0],
            "height": size[1],
            "deviceScaleFactor": device.pixel_ratio if device else 1,
            "mobile": bool(device),
        }
    else:
        commands["Emulation.clearDeviceMetricsOverride"] = {}
    if place:
        position = {"latitude": place[0], "longitude": place[1], "accuracy": 10}
        commands["Emulation.setGeolocationOverride"] = position
    else:
        commands["Emulation.clearGeolocationOverride"] = {}
    return commands
