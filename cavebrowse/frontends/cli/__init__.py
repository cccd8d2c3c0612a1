"""The command line. Its common path hands argv to a running service and imports almost nothing."""

import _socket
import sys

from cavebrowse.ipc import exchange, wire
from cavebrowse.version import __version__

if sys.platform == "win32":
    import os
else:
    import posix as os  # importing `os` would add a tenth to a small command

# A test keeps this equal to the table, which is too slow to import here.
SERVICE_COMMANDS = (
    *("snapshot", "act", "rows", "flow", "eval", "recover", "close"),
    *("screenshot", "console", "network", "tabs", "state", "status", "policy"),
    *("watch", "inspect"),
)


def main() -> None:
    if sys.platform == "win32":  # where a pipe would get the code page
        for stream in (sys.stdout, sys.stderr):
            if reconfigure := getattr(stream, "reconfigure", None):
                reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        status = _run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        _discard(1)
        status = 141
    except Exception as error:  # noqa: BLE001 - no traceback reaches a user
        status = _fail(error)
    sys.exit(status)


def _run(argv: list[str]) -> int:
    if argv and argv[0] in SERVICE_COMMANDS and (answer := _ask_a_running_service(argv)):
        os._exit(_print(answer))  # nothing else is open, and tidying up costs milliseconds
    if sys.flags.no_site:  # as bin/cavebrowse starts us
        import site

        site.main()
    from cavebrowse.frontends.cli.dispatch import dispatch

    return _print(dispatch(argv))


def _ask_a_running_service(argv: list[str]) -> exchange.Answer | None:
    """At the socket's usual place. What is unusual, or wrong, is left to the slower path."""
    words = [word.encode(sys.getfilesystemencoding(), "surrogateescape") for word in argv]
    if sys.platform == "win32":
        from cavebrowse.ipc.connection import request

        return request(wire.ARGV, words, dict(os.environ), start=False)
    env = os.environ
    home = env.get(b"CAVEMAN_HOME") or env.get(b"HOME", b"~") + b"/.caveman"
    forwarded = wire.pack_environment({wire.decode(k): wire.decode(v) for k, v in env.items()})
    try:
        message = wire.pack([__version__.encode(), wire.ARGV, os.getcwdb(), forwarded, *words])
        call = exchange.Exchange(_socket.socket(_socket.AF_UNIX), message)
        call.connection.connect(home + b"/browse/run/socket")
        is_accepted = call.offer()
    except OSError:
        return None
    return call.receive() if is_accepted else None


def _print(answer: exchange.Answer) -> int:
    status, stdout, stderr = answer
    for stream, data in ((sys.stdout, stdout), (sys.stderr, stderr)):
        if data and stream is not None:
            try:
                stream.flush()
                stream.buffer.write(data)
                stream.buffer.flush()
            except BrokenPipeError:
                raise
            except OSError as error:
                from errno import EINVAL

                from cavebase.errors import CaveError

                if sys.platform == "win32" and error.errno == EINVAL:
                    raise BrokenPipeError from None
                _discard(stream.fileno())
                raise CaveError("cave_output_failed", f"{error}; write it elsewhere") from None
    return status


def _discard(descriptor: int) -> None:
    """Or Python's last flush fails too."""
    from os import devnull

    os.dup2(os.open(devnull, os.O_WRONLY), descriptor)


def _fail(error: Exception) -> int:
    from cavebase.errors import CaveError, InternalError

    known = error if isinstance(error, CaveError) else InternalError(error)
    print(known, file=sys.stderr)
    return known.status
