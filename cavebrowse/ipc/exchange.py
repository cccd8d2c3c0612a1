"""One blocking request and its answer. Every command runs this, so not even `os` is imported."""

import _socket
import _thread
import sys

from cavebrowse.ipc import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cavebrowse.ipc.stalls import Watch

LOOK_SECONDS = 1.0  # of silence, after which we ask why
# A Windows console may not know escapes.
_CLEAR_LINE = b"\r" + b" " * 79 + b"\r" if sys.platform == "win32" else b"\r\x1b[K"

Answer = tuple[int, bytes, bytes]  # exit status, stdout, stderr


class Exchange:
    """Closing it cancels the call."""

    def __init__(self, connection: _socket.socket, request: bytes) -> None:
        self.connection = connection
        self._request = request
        self._is_accepted = False
        self._closing = _thread.allocate_lock()
        self._watch: Watch | None = None
        connection.settimeout(LOOK_SECONDS)

    def offer(self, password: bytes = b"", reply: bytes = b"") -> bool:
        """False if nothing was begun, and another service may be asked."""
        try:
            self._send(password)
            if self._read(len(reply)) == reply:
                self._send(self._request)
                self._is_accepted = self._read(1) == wire.ACCEPTED
        except ConnectionError:
            pass
        finally:
            if not self._is_accepted:
                self.close()
        return self._is_accepted

    def receive(self) -> Answer:
        """For the command line. A first Ctrl-C asks a long call for what it has so far."""
        is_long = False
        while True:
            try:
                status, stdout, stderr = self.read_message()
            except KeyboardInterrupt:
                if not is_long:
                    raise
                is_long = False
                self.hang_up()
                continue
            if status == wire.NOTICE:
                show_notice(stdout)
                continue
            if is_long or status == wire.PROGRESS:
                _show(_CLEAR_LINE + stdout * (status == wire.PROGRESS), only_to_a_person=True)
            if status != wire.PROGRESS:
                return int(status), stdout, stderr
            is_long = True

    def read_message(self) -> list[bytes]:
        try:
            return wire.unpack(self._read(int.from_bytes(self._read(4))))
        except OSError:
            from cavebase.errors import CaveError

            raise CaveError(
                "cave_service_unavailable",
                "the service stopped during the call, which may or may not have taken effect; "
                "take a new snapshot",
            ) from None

    def hang_up(self) -> None:
        """Cancels the call, whose last words can still be read. Any thread may."""
        with self._closing:
            try:  # noqa: SIM105 - contextlib is not on the fast path
                self.connection.shutdown(_socket.SHUT_WR)
            except OSError:
                pass

    def close(self) -> None:
        with self._closing:
            self.connection.close()

    def _send(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[self.connection.send(rest[: 2**20]) :]
            except TimeoutError:
                self._bear_silence()

    def _read(self, size: int) -> bytes:
        chunks = []
        while size:
            try:
                chunk = self.connection.recv(min(size, 2**20))
            except TimeoutError:
                self._bear_silence()
                continue
            if not chunk:
                raise ConnectionResetError
            chunks.append(chunk)
            size -= len(chunk)
        if self._watch:
            self._watch.heard()
        return b"".join(chunks)

    def _bear_silence(self) -> None:
        from cavebrowse.ipc.stalls import Watch

        self._watch = self._watch or Watch(self._request, LOOK_SECONDS)
        if self._watch.is_in_vain(self._is_accepted):
            # The service accepts and then looks for a hang-up, and we do the reverse.
            # So it does not begin a request that we see as not accepted.
            self.hang_up()
            raise self._watch.refusal(self._is_accepted or self._was_just_accepted())

    def _was_just_accepted(self) -> bool:
        self.connection.setblocking(False)
        try:
            return self.connection.recv(1) == wire.ACCEPTED
        except OSError:
            return False


def show_notice(text: bytes) -> None:
    _show(text + b"\n", only_to_a_person=False)


def _show(text: bytes, *, only_to_a_person: bool) -> None:
    try:
        with open(2, "wb", closefd=False) as stderr:
            if stderr.isatty() or not only_to_a_person:
                stderr.write(text)
    except OSError:
        pass
