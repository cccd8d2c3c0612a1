"""Accepts requests from this user alone, and leaves when nobody needs it."""

import asyncio
import hmac
import importlib
import os
import socket
import sys
import time
from contextlib import suppress

from browse.chrome.process import HeadStart, remove_abandoned_profiles
from cavebase.system import endpoint
from cavebase.text import printable
from cavebrowse.ipc import wire
from cavebrowse.ipc.address import run_directory
from cavebrowse.service.dispatch import answer
from cavebrowse.service.sessions import Service
from cavebrowse.version import __version__

IDLE_SECONDS = 30 * 60
_IDLE_WITHOUT_SESSIONS_SECONDS = 60
_READ_SECONDS = 30
_PROGRESS_SECONDS = 0.25
_RETRY_SECONDS = 0.05


class Server:
    def __init__(self, home: str, listener: endpoint.Listener) -> None:
        self._service = Service(home)
        self._listener = listener
        self._run_directory = run_directory(home)
        self._conversations: set[asyncio.Task[None]] = set()
        self._leaving = asyncio.Event()
        self._calls = 0
        self._last_call = time.monotonic()

    async def run(self) -> None:
        for number in endpoint.ENDING_SIGNALS:
            asyncio.get_running_loop().add_signal_handler(number, self._leave)
        accepting = asyncio.create_task(self._accept())
        await asyncio.to_thread(_prepare)
        while not self._leaving.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._leaving.wait(), 1)
            await self._service.close_idle(IDLE_SECONDS)
            if self._abandoned():
                self._leave()
        accepting.cancel()
        await self._service.end_all()
        if self._service.live:
            await self._service.live.stop()
        with suppress(TimeoutError):
            async with asyncio.timeout(2):
                while self._calls:
                    await asyncio.sleep(0.005)

    def _abandoned(self) -> bool:
        if not (self._listener.is_findable() and os.path.isdir(self._run_directory)):
            return True
        idle = time.monotonic() - self._last_call > _IDLE_WITHOUT_SESSIONS_SECONDS
        return idle and not self._calls and not self._service.in_use

    def _leave(self) -> None:
        """The socket goes first, so that the next command starts a new service."""
        self._listener.withdraw()
        self._leaving.set()

    async def _accept(self) -> None:
        """By hand, since on Windows asyncio's server ends at the first connection that fails."""
        with socket.socket(fileno=self._listener.descriptor) as listening:
            listening.setblocking(False)
            while True:
                try:
                    client, _ = await asyncio.get_running_loop().sock_accept(listening)
                except OSError:
                    await asyncio.sleep(_RETRY_SECONDS)
                    continue
                self._conversations.add(conversation := asyncio.create_task(self._serve(client)))
                conversation.add_done_callback(self._conversations.discard)

    async def _serve(self, client: socket.socket) -> None:
        with suppress(OSError, EOFError, ValueError):
            reader, writer = await asyncio.open_connection(sock=client)
            try:
                await self._converse(client, reader, writer)
            finally:
                writer.close()

    async def _converse(
        self, client: socket.socket, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        async with asyncio.timeout(_READ_SECONDS):
            if password := self._listener.password:
                if not hmac.compare_digest(await reader.readexactly(len(password)), password):
                    return
                writer.write(self._listener.reply)
            size = int.from_bytes(await reader.readexactly(4))
            if size > wire.MAX_REQUEST_BYTES:
                return
            version, kind, cwd, env, *words = wire.unpack(await reader.readexactly(size))
        is_idle = not (self._calls or self._service.in_use)
        if is_idle and wire.is_newer(version.decode(), __version__):
            self._leave()
        if self._leaving.is_set():
            writer.write(wire.OUTDATED)
            return
        writer.write(wire.ACCEPTED)
        if _has_hung_up(client):  # it gave up while we were stopped or busy
            return
        if kind == wire.HOLD:
            await self._service.hold(wire.decode(words[0]), _hang_up(reader))
            self._leave_if_done()
            return
        self._calls += 1
        told = _Progress(writer)
        work = asyncio.create_task(answer(self._service, kind, cwd, env, words, told, told.notice))
        hung_up = asyncio.create_task(_hang_up(reader))
        hung_up.add_done_callback(lambda _: work.cancel())
        try:
            await asyncio.wait([work])
            if not work.cancelled():
                self._leave_if_done(others=self._calls - 1)
                status, stdout, stderr = work.result()
                writer.write(wire.pack([b"%d" % status, stdout, stderr]))
                await asyncio.wait_for(writer.drain(), _READ_SECONDS)
        finally:
            hung_up.cancel()
            self._calls -= 1
            self._last_call = time.monotonic()
            if not self._calls and HeadStart.is_waiting():
                await asyncio.to_thread(HeadStart.discard)

    def _leave_if_done(self, others: int | None = None) -> None:
        busy = self._calls if others is None else others
        if self._service.closed_last_session and not busy:
            self._leave()


class _Progress:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer, self._told = writer, time.monotonic()

    def __call__(self, text: str) -> None:
        is_due = time.monotonic() - self._told > _PROGRESS_SECONDS
        if is_due and not self._writer.is_closing():
            self._told = time.monotonic()
            self._writer.write(wire.pack([wire.PROGRESS, wire.encode(text), b""]))

    def notice(self, text: str) -> None:
        if not self._writer.is_closing():
            self._writer.write(wire.pack([wire.NOTICE, wire.encode(printable(text)), b""]))


def _prepare() -> None:
    """While the first browser starts. Importing the CLI leaves its bytecode cached for callers."""
    remove_abandoned_profiles()
    for module in ("cavebrowse.service.handlers.act", "cavebrowse.frontends.cli.dispatch"):
        importlib.import_module(module)


def _has_hung_up(client: socket.socket) -> bool:
    try:
        return not client.recv(1, socket.MSG_PEEK)
    except OSError as error:
        return not isinstance(error, BlockingIOError)


async def _hang_up(reader: asyncio.StreamReader) -> None:
    with suppress(OSError):
        await reader.read(1)


def main(home: str, listener: endpoint.Listener) -> None:
    asyncio.run(Server(home, listener).run())
    sys.stderr.flush()
