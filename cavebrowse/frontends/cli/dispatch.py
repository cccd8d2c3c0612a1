"""The command line's slower path: local commands, and the call that starts the service."""

import os
from typing import Any

from cavebrowse.ipc import connection, exchange, wire
from cavebrowse.ipc.start import EXPECTS_PAGE
from cavebrowse.operations.argv import parse
from cavebrowse.operations.browser import LAUNCH, POLICY
from cavebrowse.operations.model import Call, Operation, Reply, load


def dispatch(argv: list[str]) -> exchange.Answer:
    env = dict(os.environ)
    parsed = parse(argv)
    if isinstance(parsed, Reply):
        return parsed.streams()
    operation, args = parsed
    handler = operation.handler
    if operation.runs == "service":
        if _needs_the_default_browser(operation, args, env):
            env = {**env, EXPECTS_PAGE: "1"}
        words = [os.fsencode(word) for word in argv]
        answer = connection.request(wire.ARGV, words, env, start=not operation.without_service)
        if answer is not None:
            return answer
        handler = operation.without_service
    reply: Reply = load(handler)(Call(args, connection.working_directory(), env))
    return reply.streams()


def _needs_the_default_browser(
    operation: Operation, args: dict[str, Any], env: dict[str, str]
) -> bool:
    """A guess is enough: the service discards a Chrome that the call cannot use."""
    flagged = any(args.get(param.name) for param in (*LAUNCH, *POLICY))
    opens_page = operation.name == "snapshot" and bool(args["words"])
    return opens_page and not flagged and "CAVEMAN_BROWSE_CDP" not in env
