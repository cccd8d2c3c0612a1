"""The command line's slower path: local commands, and the call that starts the service."""

import os

from cavebrowse.ipc import connection, exchange, wire
from cavebrowse.ipc.start import EXPECTS_PAGE

_OF_THE_VIEW = ("--full", "--interactive", "--text", "--urls")  # these bear on no browser


def dispatch(argv: list[str]) -> exchange.Answer:
    env, words = dict(os.environ), [os.fsencode(word) for word in argv]
    plain = [word for word in argv if word not in _OF_THE_VIEW]
    if argv[:1] == ["snapshot"] and plain[1:] and not any(w.startswith("-") for w in plain):
        # The commonest first command need not wait for the table: the service reads it too.
        if answer := connection.request(wire.ARGV, words, _expecting_a_page(env), start=True):
            return answer
    from cavebase.errors import UsageError
    from cavebrowse.frontends.cli.rendering import streams
    from cavebrowse.operations.argv import parse
    from cavebrowse.operations.browser import Snapshot
    from cavebrowse.operations.model import Call, load
    from cavebrowse.operations.options import OPTIONS
    from cavebrowse.operations.results import Refusal, Reply

    try:
        request = parse(argv)
    except UsageError as error:
        return streams(None, Refusal.of(error))
    if isinstance(request, Reply):
        return streams(None, request)
    operation = request.operation
    if operation.runs == "service":
        if isinstance(request, Snapshot) and request.words:
            if not any(getattr(request, option.name) for option in OPTIONS):
                env = _expecting_a_page(env)
        start = not operation.without_service
        if answer := connection.request(wire.ARGV, words, env, start=start):
            return answer
    handler = load(operation.without_service or operation.handler)
    return streams(request, handler(Call(request, connection.working_directory(), env)))


def _expecting_a_page(env: dict[str, str]) -> dict[str, str]:
    """A guess is enough: the service discards a Chrome that the call cannot use."""
    return env if "CAVEMAN_BROWSE_CDP" in env else {**env, EXPECTS_PAGE: "1"}
