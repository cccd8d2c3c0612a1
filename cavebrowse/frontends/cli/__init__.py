"""The command line. Its common path hands argv to a running service and imports almost nothing."""

import posix  # importing `os` would add a tenth to a small command
import sys

from cavebrowse.ipc import exchange, wire
from cavebrowse.version import __version__

# A test keeps this equal to the table, which is too slow to import here.
SERVICE_COMMANDS = (
    *("snapshot", "act", "rows", "flow", "eval", "recover", "close"),
    *("screenshot", "console", "network", "tabs", "state", "status", "policy"),
    *("watch", "inspect"),
)


def main() -> None:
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
        posix._exit(_print(answer))  # nothing else is open, and tidying up costs milliseconds
    if sys.flags.no_site:  # as bin/cavebrowse starts us
        import site

        site.main()
    from cavebrowse.frontends.cli.dispatch import dispatch

    return _print(dispatch(argv))


def _ask_a_running_service(argv: list[str]) -> exchange.Answer | None:
    """At the socket's usual place. What is unusual, or wrong, is left to the slower path."""
    env = posix.environ
    home = env.get(b"CAVEMAN_HOME") or env.get(b"HOME", b"~") + b"/.caveman"
    forwarded = wire.pack_environment({wire.decode(k): wire.decode(v) for k, v in env.items()})
    words = [word.encode(sys.getfilesystemencoding(), "surrogateescape") for word in argv]
    try:
        message = wire.pack([__version__.encode(), wire.ARGV, posix.getcwdb(), forwarded, *words])
        connection = exchange.offer(home + b"/browse/run/socket", message)
    except TimeoutError:
        raise _frozen() from None
    except OSError:
        return None
    return exchange.receive(connection) if connection else None


def _frozen() -> Exception:
    from cavebase.errors import CaveError

    return CaveError(
        "cave_service_unavailable", "the service does not answer; end its process and try again"
    )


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
                from cavebase.errors import CaveError

                _discard(stream.fileno())
                raise CaveError("cave_output_failed", f"{error}; write it elsewhere") from None
    return status


def _discard(descriptor: int) -> None:
    """Or Python's last flush fails too."""
    posix.dup2(posix.open("/dev/null", posix.O_WRONLY), descriptor)


def _fail(error: Exception) -> int:
    from cavebase.errors import CaveError, InternalError

    known = error if isinstance(error, CaveError) else InternalError(error)
    print(known, file=sys.stderr)
    return known.status
