"""Runs an operation by name, for the front doors that have structured arguments."""

import json
import os
from collections.abc import Mapping
from typing import Any

from cavebrowse import operations
from cavebrowse.ipc import connection, exchange, wire
from cavebrowse.operations.model import Call, Door, Reply, load
from cavebrowse.operations.validate import validate


def call_words(name: str, args: Mapping[str, Any], door: Door) -> list[bytes]:
    return [name.encode(), json.dumps(dict(args)).encode(), door.encode()]


def call(
    name: str, args: Mapping[str, Any], door: Door, env: Mapping[str, str] | None = None
) -> exchange.Answer:
    """A local handler's failure is raised; the service's comes back as a status and stderr."""
    operation = operations.named(name)
    environment = dict(os.environ if env is None else env)
    if operation.runs == "service":
        answer = connection.request(
            wire.CALL, call_words(name, args, door), environment, start=True
        )
        assert answer is not None
        return answer
    use = Call(validate(operation, args), connection.working_directory(), environment, door)
    reply: Reply = load(operation.handler)(use)
    return reply.streams()
