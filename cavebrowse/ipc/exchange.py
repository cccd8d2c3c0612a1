"""One blocking request and its answer. Every command runs this, so not even `os` is imported."""

import _socket
import posix

from cavebrowse.ipc import wire

_ACCEPT_SECONDS = 60
# The service ends every call by its own deadline; this only guards against a frozen service.
_ANSWER_SECONDS = 660

Answer = tuple[int, bytes, bytes]  # exit status, stdout, stderr


def offer(path: str | bytes, message: bytes) -> _socket.socket | None:
    """The connection on which the request was accepted, or None if nothing was begun."""
    connection = _socket.socket(_socket.AF_UNIX)
    connection.settimeout(_ACCEPT_SECONDS)
    try:
        connection.connect(path)
        connection.sendall(message)
        if connection.recv(1) == wire.ACCEPTED:
            return connection
    except (FileNotFoundError, ConnectionError):
        pass
    except BaseException:
        connection.close()
        raise
    connection.close()
    return None


def receive(connection: _socket.socket) -> Answer:
    """For the command line. A first Ctrl-C asks a long call for what it has so far."""
    is_long = False
    while True:
        try:
            status, stdout, stderr = read_message(connection)
        except KeyboardInterrupt:
            if not is_long:
                raise
            is_long = False
            connection.shutdown(_socket.SHUT_WR)
            continue
        if status == wire.NOTICE:
            show_notice(stdout)
            continue
        if posix.isatty(2) and (is_long or status == wire.PROGRESS):
            posix.write(2, b"\r\x1b[K" + stdout * (status == wire.PROGRESS))
        if status != wire.PROGRESS:
            return int(status), stdout, stderr
        is_long = True


def show_notice(text: bytes) -> None:
    try:  # noqa: SIM105 - contextlib is not on the fast path
        posix.write(2, text + b"\n")
    except OSError:
        pass


def read_message(connection: _socket.socket) -> list[bytes]:
    connection.settimeout(_ANSWER_SECONDS)
    try:
        size = int.from_bytes(_read(connection, 4))
        return wire.unpack(_read(connection, size))
    except OSError:
        from cavebase.errors import CaveError

        raise CaveError(
            "cave_service_unavailable",
            "the service stopped during the call, which may or may not have taken effect; "
            "take a new snapshot",
        ) from None


def _read(connection: _socket.socket, size: int) -> bytes:
    chunks = []
    while size:
        chunk = connection.recv(min(size, 2**20))
        if not chunk:
            raise ConnectionResetError
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)
